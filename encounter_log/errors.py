"""Every way of saying no."""


class Refusal(Exception):
    """Something could not be done. The hint says what to try instead."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def within(self, place: str) -> "Refusal":
        """The same refusal, saying where in a file it arose."""
        return type(self)(f"{place}: {self.message}", self.hint)


class Malformed(Refusal):
    """The words could not be read at all, whatever the state of the table."""


class FileTrouble(Refusal):
    """A file is missing, locked, damaged or cannot be written."""


class LostRace(Refusal):
    """Another process recorded an entry first."""
