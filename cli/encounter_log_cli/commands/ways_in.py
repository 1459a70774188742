"""Other ways to give commands."""

from pathlib import Path

import click

from encounter_log import systems
from encounter_log_cli.grammar import FILE, completes, verb
from encounter_log_cli.recording import COMMON
from encounter_log_cli.session import Session


@verb("shell", "shell", scriptable=False)
def shell(session: Session) -> None:
    """Type commands without `enc`, with history and Tab."""
    from encounter_log_cli.shell import run_shell

    run_shell(session)


@verb("run", "run ambush.txt", scriptable=False)
@click.argument("file", type=FILE, metavar="FILE|-")
def run(
    session: Session, file: Path, reason: str | None, dry_run: bool, author: str | None
) -> None:
    """Record a script, whole or not at all.

    It has one command a line, without `enc`. Blank lines and those that begin with # are
    skipped. A --reason serves every line that gives none."""
    from encounter_log_cli.script import run_script

    run_script(session, file, reason or "", dry_run, author)


@verb("demo", "demo", "demo --rules dnd5e", scriptable=False)
@click.option(
    "--rules",
    default=systems.DEFAULT,
    metavar="SYSTEM",
    shell_complete=completes("systems"),
    help=f"One of {', '.join(systems.MODULES)}.",
)
def demo(session: Session, rules: str) -> None:
    """Play a short story in a new, temporary campaign."""
    from encounter_log_cli.demo import run_demo

    run_demo(systems.load(rules.lower()))


@verb("completion", "completion bash >> ~/.bashrc", scriptable=False)
@click.argument("name", type=click.Choice(["bash", "zsh", "fish"]))
def completion(session: Session, name: str) -> None:
    """Print the script that gives your own shell Tab completion."""
    from click.shell_completion import get_completion_class

    completer = get_completion_class(name)
    assert completer
    root = click.get_current_context().find_root().command
    session.write(completer(root, {}, "enc", "_ENC_COMPLETE").source() + "\n")


run.params += [param() for param in COMMON]
COMMANDS = {each.name: each for each in (shell, run, demo, completion)}
