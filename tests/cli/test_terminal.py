"""The shell, the live screen, the replay and completion, in a real pseudo-terminal."""

import os
import shutil
import sys
import time
from pathlib import Path

import pytest

from tests.support import ENC, installed, missing

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")


class Terminal:
    def __init__(self, *command, columns=80, **env):
        import pexpect
        import pyte

        path = f"{Path(ENC).parent}{os.pathsep}{os.environ['PATH']}"
        env = os.environ | {"TERM": "xterm", "LANG": "C.UTF-8", "PATH": path} | env
        self.child = pexpect.spawn(command[0], list(command[1:]), env=env, dimensions=(40, columns))
        self.screen = pyte.Screen(columns, 40)
        self.screen.write_process_input = self.child.send  # answers "where is the cursor?"
        self.stream, self.raw = pyte.ByteStream(self.screen), b""
        self.quiet = (pexpect.TIMEOUT, pexpect.EOF)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def shows(self, wanted):
        deadline = time.monotonic() + 20
        while wanted not in self.text:
            assert time.monotonic() < deadline, f"{wanted!r} is not in:\n{self.text}"
            try:
                self.raw += (data := self.child.read_nonblocking(65536, 0.1))
                self.stream.feed(data)
            except self.quiet:
                continue

    def type(self, keys, then):
        self.child.send(keys)
        self.shows(then)

    def exit_status(self):
        self.child.expect(self.quiet[1])
        return self.child.wait()


@pytest.fixture
def terminal():
    opened = []
    yield lambda *command, **options: opened.append(Terminal(*command, **options)) or opened[-1]
    for each in opened:
        each.child.close(force=True)


@pytest.fixture
def shell(gm, terminal):
    gm(["add", "Tasha's Imp", "--npc", "health=9"], "encounter start", "initiative Kara=9 Tas=5")
    shell = terminal(ENC, "shell")
    shell.shows("Kara 12/12 4/4")
    return shell


def test_the_shell_records_and_its_toolbar_follows(shell, gm):
    shell.type("hit Tasha's 3\r", "6  Kara hits Tasha's Imp for 3")
    shell.type("n\r", " Episode 1 · Encounter 1 · Round 1 · Tasha's Imp's turn")
    gm("hit Kara 5")
    shell.shows("Kara 7/12 4/4")
    shell.child.send("quit\r")
    assert shell.exit_status() == 0


def test_neither_an_error_nor_ctrl_c_ends_the_shell(shell):
    shell.type("hit nobody 1\r", "Nobody at the table matches")
    shell.type('note "unclosed\r', "never closed")
    shell.type("hit --help\r", "Examples:")
    shell.type("half a line", "enc> half a line")
    shell.child.send("\x03")
    shell.type("shield kara 2\r", "Shield 0 → 2")


def test_tab_completes_commands_names_types_conditions_and_options(shell):
    for keys, line in [
        ("ins\t", "insert "),
        ("--after 5 hi\t", "5 hit "),
        ("kara,ta\t", "kara,Tasha'sImp "),
        ("2 cau\t", "2 caustic "),
        ("--inf\t", "--inflict "),
        ("pr\t", "--inflict prone"),
    ]:
        shell.type(keys, line)
    shell.type("\r", "Insert after 5: Kara and Tasha's Imp are hit for 2 caustic")


def test_a_bare_amend_offers_the_command_and_history_outlives_the_shell(shell, terminal):
    shell.type("hit kara 2d1 fire\r", "Health 12 → 10")
    shell.type("amend 6\r", "enc> amend 6 hit Kara 2 fire --by none")
    shell.type(" --half kara\r", "Kara: Health 10 → 11")
    again = terminal(ENC, "shell")
    again.shows("Kara 11/12 4/4")
    again.type(UP, "enc> amend 6 hit Kara 2 fire --by none --half kara")


def test_a_piped_shell_goes_on_after_an_error(gm):
    result = installed("shell", input="hit nobody 1\nhit kara 2\n")
    assert "Health 12 → 10" in result.out and "Nobody" in result.err


def test_the_players_screen_stays_live(gm, terminal):
    screen = terminal(ENC, "status", "--players", "--watch")
    screen.shows("12/12")
    gm("add Spy --npc --hidden", "hit Kara 5 --by Spy")
    screen.shows("7/12")
    screen.child.sendintr()
    assert screen.exit_status() == 0 and b"Spy" not in screen.raw


@pytest.mark.parametrize("columns", [80, 120])
def test_replay_steps_by_entry_and_by_round(gm, terminal, columns):
    gm("encounter start", "hit Kara 5", "next --round", "hit Kara 1")
    replay = terminal(ENC, "replay", columns=columns)
    replay.shows("1/6")
    replay.type(DOWN + RIGHT, "4/6")
    replay.type(DOWN + RIGHT, "6/6")
    assert " 6/12" in replay.text
    replay.type(UP + LEFT, "4/6")
    assert " 7/12" in replay.text and "Health 12 → 7" in replay.text
    replay.child.send("q")
    assert replay.exit_status() == 0


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_follows_the_terminal_and_no_color(gm, terminal, no_color, coloured):
    screen = terminal(ENC, "status", NO_COLOR=no_color)
    screen.shows("12/12")
    assert (b"\x1b[" in screen.raw) == coloured
    assert "\x1b" not in installed("status").out


def test_long_work_shows_progress_and_then_clears_it(gm, terminal):
    slow_clock = "import time, itertools; time.monotonic = itertools.count().__next__"
    code = f"{slow_clock}; from encounter_log_cli import main; main()"
    screen = terminal(sys.executable, "-c", code, "export", "log.jsonl")
    screen.shows("Wrote log.jsonl")
    assert b"Working" in screen.raw and "Working" not in screen.text


SHELLS = {
    "bash": (["--norc"], 'eval "$(enc completion bash)"'),
    "zsh": (["-f"], 'autoload -U compinit; compinit -u -D; eval "$(enc completion zsh)"'),
    "fish": (["--no-config", "--private"], "enc completion fish | source"),
}


@pytest.mark.parametrize("name", SHELLS)
def test_other_shells_complete_character_names(gm, terminal, name, tmp_path):
    if not shutil.which(name):
        missing(name, f"apt-get install {name}")
    gm(["add", "Tasha's $Imp"])
    flags, set_up = SHELLS[name]
    shell = terminal(name, *flags, columns=150, HISTFILE=os.devnull, XDG_DATA_HOME=str(tmp_path))
    shell.type(f"{set_up}; echo READY | tr A-Z a-z\r", "ready")
    shell.type("enc hit Ta\t", "Imp")
    shell.type(" 3\r", "Tasha's $Imp is hit for 3")
