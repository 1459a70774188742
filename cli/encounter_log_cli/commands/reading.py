"""Commands that ask about the past."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from encounter_log.rules import settings
from encounter_log_cli import terminal
from encounter_log_cli.grammar import completes, entry_number, json_option, scope_options, verb
from encounter_log_cli.screens import history as screens
from encounter_log_cli.session import Session
from encounter_log_cli.terminal import Row, paragraph

T = TypeVar("T")
RECENT = 40


def _answer(session: Session, found: T, as_json: bool, rows: Callable[[T], Iterable[Row]]) -> None:
    session.write(terminal.as_json(found) if as_json else terminal.rendered(rows(found)))


@verb("log", "log", "log kara --episode last", "log --all --search fire")
@click.argument("targets", required=False, default="", shell_complete=completes("names"))
@scope_options
@click.option("--round", type=click.IntRange(1), metavar="N", help="Only this round.")
@click.option(
    "--by",
    default="",
    metavar="NAME",
    help="Only their attacks.",
    shell_complete=completes("names"),
)
@click.option("--search", default="", metavar="TEXT", help="Only entries that mention this.")
@click.option("--last", type=click.IntRange(0, 10**9), metavar="N", help="How many; 0 for all.")
@click.option("--all", "everything", is_flag=True, help="Every entry, in the order recorded.")
@json_option
def log(
    session: Session, targets: str, last: int | None, everything: bool, as_json: bool, **only: Any
) -> None:
    """Show the story as it now stands.

    It shows the most recent entries, or the whole of an Episode or an Encounter."""
    from encounter_log_projections.history import Filter, history
    from encounter_log_projections.scope import Scope

    scope = Scope(session.campaign.story, only["episode"], only["encounter"])
    wanted = Filter(scope, targets, only["by"], only["round"], only["search"])
    count = RECENT if last is None and scope.whole else last or None
    found = history(wanted, count, everything)
    _answer(session, found, as_json, lambda each: screens.log_rows(each, headings=not everything))


@verb("show", "show 7")
@click.argument("entry", metavar="N")
@json_option
def show(session: Session, entry: str, as_json: bool) -> None:
    """Show one entry: who, when, why, and what became of it."""
    from encounter_log_projections.account import account

    found = account(session.campaign.story, entry_number(entry))
    _answer(session, found, as_json, screens.account_rows)


@verb("why", "why kara health")
@click.argument("name", shell_complete=completes("names"))
@click.argument("bank", required=False, default="", shell_complete=completes("banks"))
@click.option("--all", "everything", is_flag=True, help="Go all the way back to the last reset.")
@json_option
def why(session: Session, name: str, bank: str, everything: bool, as_json: bool) -> None:
    """Explain a number, line by line since its last reset."""
    from encounter_log_projections.ledger import why

    _answer(session, why(session.campaign.story, name, bank, everything), as_json, screens.why_rows)


@verb("diff", "diff 7", "diff 7 12")
@click.argument("first", metavar="N")
@click.argument("second", metavar="[M]", required=False)
@json_option
def diff(session: Session, first: str, second: str | None, as_json: bool) -> None:
    """Show what changed from entry N to M, or to now."""
    from encounter_log_projections.differences import differences, told

    story = session.campaign.story
    start, end = entry_number(first), None if second is None else entry_number(second)
    later = story.table if end is None else story.at(end).table
    found = differences(story.system, story.at(start).table, later)
    if as_json:
        session.write(terminal.as_json({"from": start, "to": end, "changes": found}))
        return
    session.say(f"From entry {start} to {f'entry {end}' if end else 'now'}", style="bold")
    session.show(
        row for line in told(found) or ["Nothing changed."] for row in paragraph(line, lead="  ")
    )


@verb("rules show", "rules show")
@json_option
def rules_show(session: Session, as_json: bool) -> None:
    """List the house rules and what each means."""
    system, values = session.campaign.system, session.campaign.story.table.settings
    if as_json:
        found = {
            each.key: {"value": values[each.key], "default": each.default, "meaning": each.meaning}
            for each in system.settings
        }
        session.write(terminal.as_json({"rules": system.name, "settings": found}))
        return
    session.say(f"{system.name}: {system.game}", style="bold")
    for each in system.settings:
        value, usual = (settings.show(v) or "none" for v in (values[each.key], each.default))
        meaning = each.meaning + f" House rule; usually {usual}." * (value != usual)
        lead = terminal.padded(f"  {each.key} = {value}", 39) + " "
        session.show(paragraph(meaning, "warn" if value != usual else "dim", lead))
    session.say("Change one with: enc rules set KEY=VALUE", style="dim")


COMMANDS = {each.name: each for each in (log, show, why, diff, rules_show)}
