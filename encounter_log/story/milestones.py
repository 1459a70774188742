"""The events of a chapter that a correction must report even when a later reset hides them."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from encounter_log.rules.steps import Became, Scene
from encounter_log.story.lines import Beat


class Milestone(Struct, frozen=True, array_like=True):
    entry: int
    kind: Literal["lapse", "state", "dead attacker", "Episode", "Encounter"]
    detail: str  # the reason, the new state, or the number
    who: str = ""
    name: str = ""


def milestones(beats: Iterable[Beat]) -> list[Milestone]:
    found = []
    for beat in beats:
        if beat.lapse:
            found.append(Milestone(beat.number, "lapse", beat.lapse))
        for step in beat.steps:
            if type(step) is Became:
                name = beat.table.characters[step.who].name
                found.append(Milestone(beat.number, "state", step.after, step.who, name))
            elif type(step) is Scene and step.begins and step.kind != "Round":
                found.append(Milestone(beat.number, step.kind, str(step.number)))
        if beat.steps and (source := beat.line.action.source):
            attacker = beat.before.characters.get(source)
            if attacker and attacker.state == "dead":
                found.append(Milestone(beat.number, "dead attacker", "", source, attacker.name))
    return found
