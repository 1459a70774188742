"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from encounter_log.errors import FileTrouble


@contextmanager
def new_file(path: Path, replace: bool = False, hint: str = "") -> Iterator[Path]:
    """Yields a scratch path beside `path`, which takes its place only if all goes well."""
    taken = FileTrouble(f"{path} already exists.", hint or "choose another name")
    if path.exists() and not path.is_file():
        raise FileTrouble(f"{path} is a folder or a device.", "name a file")
    if path.name.endswith(("-journal", "-wal", "-shm")):
        raise FileTrouble(f"SQLite may delete a file named {path.name}.", "choose another name")
    if os.path.lexists(path) and not replace:
        raise taken
    if os.path.lexists(journal := f"{path}-journal"):
        # SQLite would play a leftover journal into the new file, and wreck it.
        hint = "choose another name, or move it away with the file that it belongs to"
        raise FileTrouble(f"{journal} is left from an earlier {path.name}.", hint)
    scratch = path.with_name(f".enc-{os.urandom(6).hex()}.part")
    try:
        scratch.touch(exist_ok=False)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if not replace:
            path.touch(exist_ok=False)  # claims the name; hard links fail on memory sticks
        scratch.replace(path)
        _sync_folder(path.parent)
    except FileExistsError:
        raise taken from None
    except OSError as error:
        raise FileTrouble(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        for leftover in (scratch, f"{scratch}-journal"):
            if os.path.exists(leftover):
                os.remove(leftover)


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
