"""Checking a log from its first entry to its last."""

from encounter_log.actions.base import Action
from encounter_log.actions.cast import Add
from encounter_log.entry import Amend, Entry, Insert, Redo, Undo, corrected, declared
from encounter_log.errors import FileTrouble, Refusal
from encounter_log.store import RESTORE, Store
from encounter_log.story import cache
from encounter_log.story.log import Log, Progress
from encounter_log.story.story import Story


class Auditor:
    """Takes entries in order, and refuses one that this program would not have recorded."""

    def __init__(self) -> None:
        self.count = 0
        self._placeless: set[int] = set()
        self._amendments: set[int] = set()
        self._undone: set[int] = set()

    def admit(self, entry: Entry) -> None:
        self.count += 1
        if entry.number != self.count:
            raise Refusal(f"Entry {entry.number} stands where entry {self.count} should.")
        if not isinstance(entry.body, Action):
            self._admit_correction(entry)
        if isinstance(add := declared(entry.body), Add):
            self._admit_add(entry, add)

    def _admit_correction(self, entry: Entry) -> None:
        body, numbers = entry.body, corrected(entry.body)
        for number in numbers:
            allowed = number < entry.number and number not in self._placeless
            if isinstance(body, Amend | Insert):
                allowed &= number not in self._amendments
            if not isinstance(body, Insert):
                allowed &= number > 1 and (number in self._undone) == isinstance(body, Redo)
            if not allowed:
                verb = str(body.__struct_config__.tag).replace("insert", "follow")
                raise Refusal(f"Entry {entry.number} cannot {verb} entry {number}.")
        if isinstance(body, Undo | Redo):
            self._placeless.add(entry.number)
            self._undone ^= set(numbers)
        elif isinstance(body, Amend):
            self._amendments.add(entry.number)

    def _admit_add(self, entry: Entry, add: Add) -> None:
        """An id begins with its entry's number, so that no later character can be given it."""
        for who in add.subjects:
            origin = who.partition(".")[0]
            kept = isinstance(entry.body, Amend) and origin.isdecimal() and int(origin) < self.count
            if not (kept or origin == str(entry.number)) or add.subjects.count(who) > 1:
                raise Refusal(f"Entry {entry.number} cannot give a character the id '{who}'.")


def verify(store: Store, progress: Progress) -> list[str]:
    head, stored_contents = store.cached(cache.CONTENTS_ROW)
    log = Log(store, head, progress)
    auditor = Auditor()
    for entry in log.entries(head):
        try:
            auditor.admit(entry)
        except Refusal as refusal:
            raise FileTrouble(refusal.message, RESTORE) from None
    store.check()

    replayed = Story(log, head, cache.Contents())
    replayed.rebuild()
    update = replayed.cache_update()
    contents = cache.unpack_contents(update.rows[cache.CONTENTS_ROW])
    sound = cache.unpack_contents(stored_contents) == contents and all(
        store.cached(chapter)[1] == data for chapter, data in replayed.unsaved.items()
    )
    checked = f"The file and all {head:,} entries are sound."
    if sound:
        return [checked, "The cache equals a full replay."]
    if store.head() != head:
        return [checked, "The cache was not compared, because someone recorded meanwhile."]
    try:
        store.save_cache(head, update)
    except FileTrouble as trouble:
        return [checked, f"The cache is out of date, and is not used: {trouble.message}"]
    return [checked, "The cache was out of date or damaged, and has been rebuilt."]
