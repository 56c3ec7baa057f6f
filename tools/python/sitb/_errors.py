"""An exception for each kind of failure that the library tells apart."""


class Error(Exception):
    """The base of the others. The message names the cause, and the file if there is one."""


class MissingTableError(Error, LookupError):
    """A table that the answer needs is not on the path."""


class CorruptTableError(Error):
    """A table file is damaged, misnamed or of a newer format."""


class WrongRulesError(Error):
    """A table file is sound, but of another rule set."""


class IllegalPositionError(Error, ValueError):
    """The FEN cannot be read, or its men or clocks break the rules."""


class IllegalMoveError(Error, ValueError):
    """A move cannot be read, is not legal, or comes after the end of the game."""


class BadArgumentError(Error, ValueError):
    """An unknown rule set, a number out of range, or tables that have been closed."""


class OutOfMemoryError(Error, MemoryError):
    """The library could not get the memory that it needed."""


class ReadError(Error, OSError):
    """The operating system refused to open or read a file."""


BY_STATUS_NAME: dict[str, type[Error]] = {
    "missing": MissingTableError,
    "corrupt": CorruptTableError,
    "wrong-rules": WrongRulesError,
    "illegal-position": IllegalPositionError,
    "illegal-move": IllegalMoveError,
    "bad-argument": BadArgumentError,
    "no-memory": OutOfMemoryError,
    "system": ReadError,
}
