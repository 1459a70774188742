"""Every command, by purpose, with the module that defines it. Modules load only when used."""

from functools import cache
from importlib import import_module

import click


def _in(module: str, *names: str) -> dict[str, str]:
    return dict.fromkeys(names, module)


SECTIONS = {
    "Set up": _in("files", "init")
    | _in("setup", "add", "edit", "away", "enter", "remove", "defense add", "defense remove")
    | _in("setup", "rules set", "note"),
    "Play": _in("play", "hit", "heal", "shield", "revive", "gain", "spend", "set")
    | _in("play", "condition add", "condition remove", "encounter start", "encounter end")
    | _in("play", "episode start", "episode end", "initiative", "next")
    | _in("systems", "luck spend", "luck grant", "hook gain", "hook spend", "dodge", "recoup")
    | _in("systems", "recover", "first-aid", "rest", "invoke", "treat", "surge", "stress", "act")
    | _in("systems", "progress", "death-save", "stabilize"),
    "Correct a ruling": _in("corrections", "undo", "redo", "amend", "insert"),
    "Look": _in("status", "status")
    | _in("reading", "log", "show", "why", "diff", "rules show")
    | _in("afterwards", "stats", "replay"),
    "Files": _in("afterwards", "export") | _in("files", "import", "backup", "verify"),
    "Other ways in": _in("ways_in", "shell", "run", "demo", "completion"),
}
MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}
FAMILIES = {
    "defense": "Add or remove a Weakness, Resistance or Immunity.",
    "rules": "Show or change the house rules.",
    "condition": "Add or remove a condition.",
    "encounter": "Start or end an Encounter.",
    "episode": "Start or end an Episode: one game session.",
    "luck": "Spend or grant Luck.",
    "hook": "Gain or spend Hooks.",
}


@cache
def load(name: str) -> click.Command:
    command = import_module(f"encounter_log_cli.commands.{MODULES[name]}").COMMANDS[name]
    built: click.Command = command if isinstance(command, click.Command) else command(name)
    return built
