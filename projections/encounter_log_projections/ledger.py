"""`why`: the lines behind today's numbers, which add up to them."""

from itertools import islice

from msgspec import Struct

from encounter_log.errors import Refusal
from encounter_log.phrases import listed
from encounter_log.rules.steps import Adjusted, Change
from encounter_log.story.lines import Beat
from encounter_log.story.story import Story
from encounter_log.words.names import Cast

RECENT_LINES = 15
RECENT_ENTRIES = 500


class LedgerLine(Struct, frozen=True):
    entry: int
    change: int
    balance: int
    text: str
    note: str


class Ledger(Struct):
    """`opening` plus every line's change is `value`."""

    bank: str
    label: str
    value: int
    max: int | None
    opening: int
    opening_entry: int | None = None  # the entry that reset or created the bank, if it was reached
    opening_text: str = ""
    lines: list[LedgerLine] = []


class Why(Struct, frozen=True):
    name: str
    banks: list[Ledger]


def why(story: Story, name: str, bank: str = "", everything: bool = False) -> Why:
    """Each ledger goes back to its bank's last reset, or, unless `everything`, a short way."""
    character = Cast(story.table.characters.values()).one(name)
    if bank and bank.lower() not in character.banks:
        hint = f"choose {listed(character.banks, 'or')}"
        raise Refusal(f"{character.name} has no bank '{bank}'.", hint)
    ledgers = {
        each: Ledger(each, story.system.label(each), value, character.maxima.get(each), value)
        for each, value in character.banks.items()
        if bank.lower() in ("", each)
    }
    unfinished = dict(ledgers)
    for beat in islice(story.walk_back(), None if everything else RECENT_ENTRIES):
        for step in reversed(beat.steps):
            if type(step) is Change and step.who == character.id and step.bank in unfinished:
                ledger = unfinished[step.bank]
                full = len(ledger.lines) == RECENT_LINES and not everything
                if step.cause in ("start", "reset"):
                    ledger.opening_entry, ledger.opening_text = beat.number, _text(story, beat)
                if ledger.opening_entry or full:
                    del unfinished[step.bank]
                else:
                    ledger.lines.append(_line(story, beat, step))
                    ledger.opening = step.before
        if not unfinished:
            break
    for ledger in ledgers.values():
        ledger.lines.reverse()
    order = {each: index for index, each in enumerate(story.system.vitals)}
    return Why(
        character.name, sorted(ledgers.values(), key=lambda x: order.get(x.bank, len(order)))
    )


def _text(story: Story, beat: Beat) -> str:
    opened = beat.before.episode is None and beat.line.action.opens_episode
    if opened and beat.table.episode:
        return f"Episode {beat.table.episode.number} begins"
    return beat.line.action.tell(story.names(beat))


def _line(story: Story, beat: Beat, step: Change) -> LedgerLine:
    """Damage is explained by all that changed it on its way to this bank."""
    notes = []
    for earlier in beat.steps if step.cause in ("damage", "absorbed") else ():
        if earlier is step:
            break
        if type(earlier) is Adjusted and earlier.who == step.who:
            notes.append(f"{earlier.reason}: {earlier.before} → {earlier.after}")
        elif type(earlier) is Change and earlier.who == step.who and earlier.cause != "reset":
            label = story.system.label(earlier.bank)
            notes += [f"{label} took {earlier.before - earlier.after}"] * (earlier.cause != "spent")
    note = "; ".join(notes + [step.note] * bool(step.note))
    text = beat.line.action.tell(story.names(beat))
    return LedgerLine(beat.number, step.after - step.before, step.after, text, note)
