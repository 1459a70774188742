"""The entries, a chapter at a time: those in the store, then any that are not yet committed."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from encounter_log.entry import Entry, kind
from encounter_log.store import Store

CHAPTER_SIZE = 100

# Called as long work goes on, with how much is done and how much there is.
Progress = Callable[[int, int], None]


class Log:
    def __init__(self, store: Store, committed: int, progress: Progress) -> None:
        self.store = store
        self.committed = committed
        self.progress = progress
        self.size = CHAPTER_SIZE
        self.pending: list[Entry] = []
        self._stored = lru_cache(maxsize=8)(store.read)

    def chapter_of(self, number: int) -> int:
        return (number - 1) // self.size

    def chapter(self, index: int, head: int) -> list[Entry]:
        """The entries recorded during a chapter, up to `head`."""
        skipped, last = index * self.size, min((index + 1) * self.size, head)
        end = min((index + 1) * self.size, self.committed)
        stored = self._stored(skipped + 1, end)[: max(last - skipped, 0)] if skipped < end else []
        first_pending, last_pending = (
            max(skipped - self.committed, 0),
            max(last - self.committed, 0),
        )
        return stored + self.pending[first_pending:last_pending]

    def entry(self, number: int) -> Entry:
        """Read with its neighbours, which are usually wanted next."""
        return self.chapter(self.chapter_of(number), number)[-1]

    def lone_entry(self, number: int) -> Entry:
        if number > self.committed:
            return self.pending[number - self.committed - 1]
        return self.store.read(number, number)[0]

    def entries(self, head: int, first: int = 1) -> Iterator[Entry]:
        for index in range(self.chapter_of(first), self.chapter_of(head) + 1):
            self.progress(index * self.size, head)
            yield from self.chapter(index, head)[max(first - 1 - index * self.size, 0) :]

    def of_kinds(self, kinds: tuple[str, ...], head: int) -> list[Entry]:
        """Found by the database, which is far quicker than decoding every entry."""
        pending = (each for each in self.pending if kind(each.body) in kinds)
        stored = self.store.read_kinds(kinds, self.committed)
        return [each for each in (*stored, *pending) if each.number <= head]

    def add(self, entry: Entry) -> None:
        """It replaces whatever a dry run left under its number."""
        index = entry.number - self.committed - 1
        if index >= 0 and entry not in self.pending[index : index + 1]:
            self.pending[index:] = [entry]
