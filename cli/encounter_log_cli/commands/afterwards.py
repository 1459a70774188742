"""Commands for after the game."""

import sys
from pathlib import Path

import click

from encounter_log import Malformed
from encounter_log_cli import terminal
from encounter_log_cli.grammar import FILE, json_option, scope_options, verb
from encounter_log_cli.session import Session
from encounter_log_projections import exports
from encounter_log_projections.scope import Scope, Which

players_option = click.option("--players", is_flag=True, help="Only what the players may know.")


@verb("stats", "stats --episode last")
@scope_options
@players_option
@json_option
def stats(session: Session, episode: Which, encounter: Which, players: bool, as_json: bool) -> None:
    """Count damage, healing and spending."""
    from encounter_log_cli.screens.stats import stats_rows
    from encounter_log_projections.stats import stats

    scope = Scope(session.campaign.story, episode, encounter, players)
    found = stats(scope)
    session.write(
        terminal.as_json(found) if as_json else terminal.rendered(stats_rows(scope, found))
    )


@verb("replay", "replay --episode last", scriptable=False)
@scope_options
@players_option
def replay(session: Session, episode: Which, encounter: Which, players: bool) -> None:
    """Step through the story, with the Status Boxes beside it.

    Left and Right move by entry, Up and Down by round, and q leaves. When piped, it prints the
    steps."""
    from encounter_log_cli.replay import print_steps, step_through

    scope = Scope(session.campaign.story, episode, encounter, players)
    (step_through if sys.stdin.isatty() and sys.stdout.isatty() else print_steps)(scope)


@verb("export", "export night.html --episode last", "export log.jsonl", scriptable=False)
@click.argument("file", type=FILE, required=False)
@click.option("--format", type=click.Choice(list(exports.FORMATS)), help="Else by FILE's ending.")
@scope_options
@players_option
@click.option("--gm", is_flag=True, help="Everything, secrets included.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def export(
    session: Session,
    file: Path | None,
    format: str | None,
    episode: Which,
    encounter: Which,
    players: bool,
    gm: bool,
    force: bool,
) -> None:
    """Write a replay page, a recap, a spreadsheet or the log.

    Markdown and HTML are the players' version unless --gm. CSV and SQLite are whole unless
    --players. JSON Lines is always the whole log. Without FILE, it prints."""
    if players and gm:
        raise Malformed("Choose --players or --gm, not both.")
    file = None if str(file) == "-" else file
    format = format or (exports.format_of(file) if file else "md")
    players = players or (format in exports.FOR_SHARING and not gm)
    scope = Scope(session.campaign.story, episode, encounter, players)
    version = "the GM's version, with secrets"
    if players:
        version = "the players' version; for secrets too, add --gm"
    if file:
        exports.export(scope, file, format, force)
        session.say(f"Wrote {file}: {version}.")
    else:
        terminal.write_file(exports.text(scope, format))
        terminal.write(f"That is {version}.\n", sys.stderr)


COMMANDS = {each.name: each for each in (stats, replay, export)}
