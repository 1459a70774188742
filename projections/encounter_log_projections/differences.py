"""What differs between two tables: for `diff`, and for the ripple of a correction."""

from collections.abc import Iterator

from msgspec import Struct

from encounter_log.corrections import spans
from encounter_log.phrases import counted, listed
from encounter_log.rules import settings
from encounter_log.rules.system import System
from encounter_log.rules.table import Character, Table
from encounter_log.story.milestones import Milestone
from encounter_log.story.ripple import Ripple
from encounter_log.story.story import Story
from encounter_log_projections.boxes import in_order, status_box

Value = int | str | None
CONDITION = "condition "


class Difference(Struct, frozen=True):
    """`name` is None for the table itself. A value is None where the thing is absent."""

    name: str | None
    what: str
    before: Value
    after: Value

    def __str__(self) -> str:
        what, is_condition = self.what.removeprefix(CONDITION), self.what.startswith(CONDITION)
        if self.before is None and (is_condition or self.after == what):
            return f"now {what}" + f" {self.after}" * (self.after not in (1, what))
        if self.after is None and (is_condition or self.before == what):
            return f"no longer {what}"
        before, after = ("none" if each is None else each for each in (self.before, self.after))
        return f"{what} {before} → {after}"


def differences(system: System, old: Table, new: Table) -> list[Difference]:
    found = []
    for character in {each.id: each for each in (*in_order(old), *in_order(new))}.values():
        was, now = old.characters.get(character.id), new.characters.get(character.id)
        if was and now:
            found += _compared(now.name, _sheet(system, old, was), _sheet(system, new, now))
        else:
            here = "at the table"
            before, after = (here, None) if was else (None, here)
            found.append(Difference(character.name, here, before, after))
    return found + list(_compared(None, _scene(old), _scene(new)))


def told(found: list[Difference]) -> list[str]:
    """A line for each character; those with the same differences share one."""
    by_name: dict[str | None, list[str]] = {}
    for each in found:
        by_name.setdefault(each.name, []).append(str(each))
    table = by_name.pop(None, [])
    alike: dict[str, list[str | None]] = {}
    for name, phrases in by_name.items():
        alike.setdefault(", ".join(phrases), []).append(name)
    lines = [f"{listed(names, most=len(names))}: {text}" for text, names in alike.items()]
    return lines + [", ".join(table)] * bool(table)


def ripple_lines(story: Story, ripple: Ripple) -> list[str]:
    """Today's numbers and who lives or dies come first, since a long ripple is cut short."""
    system = story.system
    today = differences(system, ripple.old, ripple.new)
    lines = told(today) or ["Today's Status Boxes are unchanged."]
    lines += [*_fates(system, ripple), *_renumbered(ripple), *_lapses(story, ripple)]
    for each in ripple.come:
        if each.kind == "dead attacker":
            lines.append(f"Entry {each.entry} is by {each.name}, who is now dead by then.")
    still_differ = {each.name for each in today}
    for passing in ripple.passing:
        old, new = (_sheet(system, ripple.new, each) for each in (passing.old, passing.new))
        name = passing.new.name
        if name not in still_differ:
            found = list(_compared(name, old, new))
            lines += [f"Until entry {passing.until}, {line}" for line in told(found)]
    return lines


def _fates(system: System, ripple: Ripple) -> Iterator[str]:
    fates: dict[tuple[str, str], tuple[list[Milestone], list[Milestone]]] = {}
    for side, milestones in enumerate((ripple.gone, ripple.come)):
        for each in milestones:
            if each.kind == "state" and each.detail != "ok":
                fates.setdefault((each.who, each.detail), ([], []))[side].append(each)
    for (_, state), (gone, come) in sorted(fates.items(), key=lambda pair: pair[0][1] != "dead"):
        was, now = ([each.entry for each in side] for side in (gone, come))
        name = (come or gone)[0].name
        verb = "dies" if state == "dead" else f"becomes {state}"
        if was == now:
            continue
        if not now:
            yield f"{name} no longer {verb} at {_entries(was)}."
        else:
            yield f"{name} now {verb} at {_entries(now)}" + f", not {listed(was)}" * bool(was) + "."


def _lapses(story: Story, ripple: Ripple) -> Iterator[str]:
    was, now = ({m.entry: m for m in ms if m.kind == "lapse"} for ms in (ripple.gone, ripple.come))
    reasons: dict[str, list[int]] = {}
    for entry in sorted(now.keys() - was.keys()):
        reasons.setdefault(now[entry].detail, []).append(entry)
    for reason, entries in reasons.items():
        if len(entries) > 3:
            yield f"{len(entries)} entries lapse ({spans(entries)}): {reason}"
        for entry in entries if len(entries) <= 3 else ():
            yield f"Entry {entry} lapses ({_sentence(story, entry)}): {reason}"
    back = sorted(was.keys() - now.keys() - ripple.undone)
    if len(back) > 3:
        yield f"{len(back)} entries count again: {spans(back)}"
    for entry in back if len(back) <= 3 else ():
        yield f"Entry {entry} counts again: {_sentence(story, entry)}"


def _renumbered(ripple: Ripple) -> Iterator[str]:
    for kind in ("Episode", "Encounter"):
        was = {each.entry: each.detail for each in ripple.gone if each.kind == kind}
        moved = [each for each in ripple.come if each.kind == kind and each.entry in was]
        if moved:
            first, later = moved[0], len(moved) - 1
            more = f", and {counted(later, 'later one is', 'later ones are')} renumbered too"
            yield f"{kind} {was[first.entry]} is now {kind} {first.detail}{more * bool(later)}."


def _sentence(story: Story, entry: int) -> str:
    beat = story.at(entry)
    return beat.line.action.tell(story.names(beat))


def _entries(numbers: list[int]) -> str:
    return f"{'entries' if numbers[1:] else 'entry'} {listed(numbers)}"


def _compared(name: str | None, old: dict[str, Value], new: dict[str, Value]) -> list[Difference]:
    facts = (Difference(name, what, old.get(what), new.get(what)) for what in old | new)
    return [each for each in facts if (each.before or 0) != (each.after or 0)]


def _sheet(system: System, table: Table, character: Character) -> dict[str, Value]:
    """Everything in a Status Box. A plain yes is a key whose value is itself."""
    box = status_box(system, table, character)
    sheet: dict[str, Value] = {"name": box.name}
    sheet |= {gauge.label: gauge.value for gauge in box.gauges if not gauge.echo}
    sheet |= {system.label(name): bank.value for name, bank in box.banks.items()}
    for each in box.conditions:
        stacks = f"{each.stacks} ({each.note})" if each.note else each.stacks
        others = sheet.get(CONDITION + each.name)
        sheet[CONDITION + each.name] = f"{others} + {stacks}" if others else stacks
    sheet |= {f"maximum {system.label(name)}": bank.max for name, bank in box.banks.items()}
    flags = {box.state: box.state != "ok", "away": box.away, "hidden": box.hidden, "NPC": box.npc}
    labels = [flag for flag, holds in flags.items() if holds]
    labels += [f"has {each}" for each in box.defenses] + [f"'{each}'" for each in box.facts]
    for label in labels:
        while label in sheet:
            label += " again"
        sheet[label] = label
    seats = table.encounter.order if table.encounter else ()
    return sheet | {"initiative": next((s.initiative for s in seats if s.who == box.id), None)}


def _scene(table: Table) -> dict[str, Value]:
    return {
        "Episode": table.episode.number if table.episode else None,
        "Encounter": table.encounter.number if table.encounter else None,
        "round": table.encounter.round if table.encounter else None,
        "turn": table.acting.name if table.acting else None,
        **{key: settings.show(value) for key, value in table.settings.items()},
    }
