"""Commands about the campaign file."""

from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from encounter_log import Campaign, Refusal, systems
from encounter_log.rules import settings
from encounter_log_cli import terminal
from encounter_log_cli.grammar import FILE, completes, json_option, verb
from encounter_log_cli.recording import COMMON
from encounter_log_cli.screens.outcome import entry_rows
from encounter_log_cli.session import Session


@verb(
    "init",
    'init "The Salt Road"',
    "init --rules dnd5e",
    "init --rules house.toml",
    scriptable=False,
)
@click.argument("title", nargs=-1)
@click.option(
    "--rules",
    default=systems.DEFAULT,
    metavar="SYSTEM | FILE.toml",
    shell_complete=completes("systems"),
    help=f"One of {', '.join(systems.MODULES)}, or a file of house rules.",
    show_default=True,
)
def init(
    session: Session,
    title: tuple[str, ...],
    rules: str,
    reason: str | None,
    dry_run: bool,
    author: str | None,
) -> None:
    """Start a campaign in a new file."""
    name = " ".join(title)
    if "=" in name and session.path.exists():
        raise Refusal(f"{session.path} already exists.", f"for turn order: enc initiative {name}")
    if dry_run and session.path.exists():
        raise Refusal(f"{session.path} already exists.")
    with TemporaryDirectory() if dry_run else nullcontext("") as folder:
        path = Path(folder, "trial.db") if dry_run else session.path
        options = {"author": author or session.author, "reason": reason or "", **session.options}
        with Campaign.create(path, name, rules, **options) as campaign:
            story = campaign.story
            text = story.at(1).line.action.tell(story.names(story.at(1)))
            usual = campaign.system.defaults
            changed = {key: n for key, n in story.table.settings.items() if n != usual[key]}
    details = [f"House rule: {key}={settings.show(value)}" for key, value in changed.items()]
    last = "Dry run: nothing was created." if dry_run else f"It is kept in {session.path}"
    session.show(entry_rows("1", text, [*details, last]))


@verb("import", "--file restored.db import log.jsonl", scriptable=False)
@click.argument("file", type=FILE, metavar="FILE.jsonl")
def import_(session: Session, file: Path) -> None:
    """Build a new campaign from a JSON Lines export."""
    from encounter_log.archive import import_log

    count = import_log(file, session.path, terminal.PROGRESS)
    session.say(f"Imported {count:,} entries into {session.path}.")


@verb("backup", "backup salt-road-copy.db", scriptable=False)
@click.argument("file", type=FILE)
def backup(session: Session, file: Path) -> None:
    """Write a consistent copy of the campaign to a new file."""
    session.campaign.backup(file)
    session.say(f"Copied {session.path} to {file}.")


@verb("verify", "verify", scriptable=False)
@json_option
def verify(session: Session, as_json: bool) -> None:
    """Check the file, every entry and the cache."""
    try:
        report = session.campaign.verify()
    except Refusal as fault:
        if as_json:
            session.write(terminal.as_json({"ok": False, "report": [fault.message]}))
        raise
    if as_json:
        session.write(terminal.as_json({"ok": True, "report": report}))
    else:
        session.say(*report)


init.params += [param() for param in COMMON]
COMMANDS = {each.name: each for each in (init, import_, backup, verify)}
