"""English lists, counts and sentences about characters."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from encounter_log.rules.system import System

_PLURAL_VERBS = {"is": "are", "has": "have", "progresses": "progress"}


def listed(things: Iterable[object], last: str = "and", most: int = 12) -> str:
    words = [str(each) for each in things]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def runs(names: Iterable[str]) -> list[str]:
    """Names, with three or more that count upwards as one: "Goblin 1 to 5"."""
    groups: list[list[str]] = []
    expected = None
    for name in names:
        if name != expected:
            groups.append([])
        groups[-1].append(name)
        stem, _, number = name.rpartition(" ")
        expected = f"{stem} {int(number) + 1}" if number.isdecimal() else None
    short = ([f"{g[0]} to {g[-1].rpartition(' ')[2]}"] if g[2:] else g for g in groups)
    return [name for group in short for name in group]


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def titled(text: str, title: str) -> str:
    return f"{text}: {title}" if title else text


class Names:
    """What characters and banks were called at one point of the story."""

    def __init__(self, system: "System", of: Callable[[str], str], turns_running: bool) -> None:
        self.system = system
        self.of = of
        self.turns_running = turns_running

    def listed(self, ids: Sequence[str]) -> str:
        return listed(runs(map(self.of, ids)), most=6)

    def typed(self, ids: Sequence[str]) -> str:
        return ",".join(map(self.of, ids))

    def attacker(self, who: str | None) -> str | None:
        """The value of `--by`. While turns run, leaving it out would name somebody."""
        return self.of(who) if who else "none" if self.turns_running else None

    def do(self, ids: Sequence[str], deed: str) -> str:
        """A sentence from a deed in the singular, such as "gains 2 Hooks"."""
        verb, space, rest = deed.partition(" ")
        if len(ids) > 1:
            verb = _PLURAL_VERBS.get(verb, verb.removesuffix("s"))
        return f"{self.listed(ids)} {verb}{space}{rest}"
