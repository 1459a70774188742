"""The Status Box: one character, and the whole table, in parts that any view can draw."""

from msgspec import Struct

from encounter_log.rules.gauges import Gauge
from encounter_log.rules.system import System
from encounter_log.rules.table import Character, Condition, Table

WORDS = ("down", "badly hurt", "hurt", "unhurt")


class Bank(Struct, frozen=True):
    value: int
    max: int | None


class Borne(Struct, frozen=True):
    """A condition, with its Stacks summed unless they are separate instances."""

    name: str
    stacks: int
    note: str = ""

    def __str__(self) -> str:
        return self.name if self.stacks == 1 else f"{self.name} {self.stacks}"

    @property
    def in_full(self) -> str:
        return f"{self} ({self.note})" if self.note else str(self)


class StatusBox(Struct, frozen=True):
    id: str
    name: str
    npc: bool
    away: bool
    hidden: bool
    state: str
    word: str  # one of WORDS
    tags: list[str] = []
    banks: dict[str, Bank] = {}
    gauges: list[Gauge] = []
    conditions: list[Borne] = []
    defenses: list[str] = []
    facts: list[str] = []

    @property
    def labels(self) -> list[str]:
        return [*self.tags, *["away"] * self.away, *["hidden"] * self.hidden]


class Status(Struct, frozen=True):
    entry: int
    title: str
    rules: str
    episode: int | None
    episode_title: str
    encounter: int | None
    encounter_title: str
    round: int | None
    turn: str | None
    initiative: dict[str, int]
    lapsed: list[int]
    characters: list[StatusBox]


def status_box(system: System, table: Table, character: Character) -> StatusBox:
    custom = (bank for bank in character.banks if bank not in system.banks)
    gauges = system.gauges(character, table)
    gauges += [system.gauge(character, bank, "counter", brief=True) for bank in custom]
    return StatusBox(
        *(character.id, character.name, character.npc, character.away, character.hidden),
        state=character.state,
        word=word(system, character),
        tags=system.tags(character, table),
        banks={bank: Bank(n, character.maxima.get(bank)) for bank, n in character.banks.items()},
        gauges=gauges,
        conditions=borne(system, table, character),
        defenses=list(map(str, character.defenses)),
        facts=[*system.facts(character), *character.notes],
    )


def word(system: System, character: Character) -> str:
    if character.state in system.down:
        return "down"
    left = sum(character.banks[bank] for bank in system.vitals)
    most = sum(character.maxima[bank] for bank in system.vitals)
    return "unhurt" if left >= most else "hurt" if left * 2 > most else "badly hurt"


def borne(system: System, table: Table, character: Character) -> list[Borne]:
    lots: dict[object, list[Condition]] = {}
    for index, each in enumerate(character.conditions):
        lots.setdefault(index if each.separate else each.name, []).append(each)
    return [
        Borne(same[0].name, sum(each.stacks for each in same), _note(system, table, same))
        for same in lots.values()
    ]


def in_order(table: Table) -> list[Character]:
    """The turn order, then players, then NPCs, then those who are away."""
    order = table.encounter.order if table.encounter else ()
    seats = {seat.who: index for index, seat in enumerate(order)}
    characters = table.characters.values()
    return sorted(characters, key=lambda c: (c.away, seats.get(c.id, len(seats)), c.npc))


def _note(system: System, table: Table, same: list[Condition]) -> str:
    notes = ((each, ", ".join(system.terms(each, table))) for each in same)
    return "; ".join(f"{c.stacks} " * (len(same) > 1) + note for c, note in notes if note)
