"""What a correction did to the rest of the story."""

from msgspec import Struct

from encounter_log.entry import Entry, Undo
from encounter_log.rules.table import Character, Table
from encounter_log.story.lines import Beat
from encounter_log.story.milestones import Milestone
from encounter_log.story.story import Story


class Passing(Struct, frozen=True):
    """A character who was different for a while, until an entry evened it out or they left."""

    until: int
    old: Character
    new: Character


class Ripple(Struct):
    old: Table
    new: Table
    gone: list[Milestone] = []
    come: list[Milestone] = []
    passing: list[Passing] = []
    undone: set[int] = set()  # entries that have left the story, so that none is said to be back


def correct(story: Story, correction: Entry) -> tuple[Story, Ripple]:
    """The story with a correction, and the difference that it makes."""
    corrected, chapters = story.corrected(correction)
    ripple = Ripple(story.table, corrected.table)
    if isinstance(correction.body, Undo):
        ripple.undone = set(correction.body.entries)
    differing: set[str] = set()
    for chapter, named in chapters.items():
        story.log.progress(chapter, story.last_chapter)
        (was, old), (now, new) = story.ending(chapter), corrected.ending(chapter)
        if old != new:
            both = set(old) & set(new)
            ripple.gone += [each for each in old if each not in both]
            ripple.come += [each for each in new if each not in both]
        earlier, differing = differing, _differing(was, now)
        # Only where somebody's difference may begin and end is the old story folded as well.
        if named or earlier - differing:
            ripple.passing += _passing(story.beats(chapter), corrected.beats(chapter))
    return corrected, ripple


def _differing(was: Table, now: Table) -> set[str]:
    return {who for who, each in was.characters.items() if now.characters.get(who, each) != each}


def _passing(old_beats: list[Beat], new_beats: list[Beat]) -> list[Passing]:
    found = []
    old_by_number = {beat.number: beat for beat in old_beats}
    for new in new_beats:
        old = old_by_number.get(new.number)
        if old is None or old.before.characters == new.before.characters:
            continue
        for who, was in old.before.characters.items():
            now = new.before.characters.get(who, was)
            if now != was and old.table.characters.get(who) == new.table.characters.get(who):
                found.append(Passing(new.number, was, now))
    return found
