"""A set of tables, and its probes.

There is no lock here, and so none for a forked child to find held. A call keeps a reference to the
library's set while it runs, and the set is closed when the last reference goes."""
from __future__ import annotations

import operator
import os
import shlex
import sys
from typing import Any, Iterable, Iterator, Protocol, Union

from ._answers import Answer, Category, Move, read_answer, read_move, read_text
from ._errors import BY_STATUS_NAME, BadArgumentError, Error, IllegalMoveError, IllegalPositionError
from ._native import ffi, lib


class Board(Protocol):
    """Any object that can give its FEN."""

    def fen(self) -> str:
        ...


Position = Union[str, Board]
Moves = Union[str, Iterable[object]]
Directory = Union[str, "os.PathLike[str]"]

MOST_LINE_PLIES = 4096


def _call(function: Any, *arguments: Any) -> None:
    error = ffi.new("sitb_error *")
    status = function(*arguments, error)
    # A traceback that the caller keeps must not keep the set open.
    del arguments
    if status:
        kind = BY_STATUS_NAME.get(read_text(lib.sitb_status_name(status)), Error)
        raise kind(read_text(error.message))


def _c_text(text: str, what: str, fault: type[Error]) -> Any:
    if not isinstance(text, str):
        raise TypeError(f"{what} must be a str, not {type(text).__name__}")
    if "\0" in text:
        raise fault(f"there is a zero byte in {what}; is it UTF-16 read as UTF-8?")
    return ffi.new("char[]", text.encode("utf-8", "replace"))


def _in_range(number: int, what: str, least: int, most: int) -> int:
    if not least <= operator.index(number) <= most:
        raise BadArgumentError(f"{what} must be from {least} to {most}, not {number}")
    return number


class _Game:
    """A binding_game, and the texts that it points to."""

    def __init__(
        self, position: Position, halfmove: int | None, moves: Moves, generate: Any
    ) -> None:
        if not isinstance(position, str):
            if not callable(getattr(position, "fen", None)):
                raise TypeError(f"a position is a FEN or has .fen(), unlike {type(position)}")
            position = position.fen()
        if not isinstance(moves, str):
            moves = " ".join(map(str, moves))
        self.texts = {"fen": _c_text(position, "the FEN", IllegalPositionError)}
        if halfmove is not None:
            self.texts["halfmove"] = ffi.new("char[]", b"%d" % operator.index(halfmove))
        if moves:
            self.texts["moves"] = _c_text(moves, "the moves", IllegalMoveError)
        self.texts["generate"] = generate
        self.pointer = ffi.new("binding_game *", self.texts)


def _directories(path: Directory | Iterable[Directory]) -> list[str]:
    """Absolute, since files are opened later, when the working directory may be another."""
    if isinstance(path, str):
        path = path.split(os.pathsep)
    elif isinstance(path, os.PathLike):
        path = [path]
    found = [os.path.join(os.getcwd(), os.path.expanduser(name)) for name in path if name]
    for name in found:
        if os.pathsep in name or "\0" in name:
            raise BadArgumentError(f"the path {name!r} holds {os.pathsep!r} or a zero byte")
    return found


class Tables:
    """The tables of one rule set, and their cache. Get one from sitb.open().

    Any number of threads may use it at once, and probes run without the GIL. A forked child may go
    on using it, and one that is pickled is opened anew.

    Each probe takes a FEN or a board. `halfmove` is the halfmove clock at that position, which a
    FEN with a count cannot hold. `moves` are played first and count for repetition: a text in UCI
    or SAN, or objects that str() turns into moves."""

    def __init__(
        self,
        path: Directory | Iterable[Directory],
        rules: str = "classic",
        cache_bytes: int | None = None,
        remember_misses: bool = False,
    ) -> None:
        directories = _directories(path)
        opened = ffi.new("sitb_set **")
        _call(
            lib.binding_open,
            os.fsencode(os.pathsep.join(directories)),
            _c_text(rules, "the rule set's name", BadArgumentError),
            0 if cache_bytes is None else _in_range(cache_bytes, "cache_bytes", 1, sys.maxsize),
            bool(remember_misses),
            False,
            opened,
        )
        self._set = ffi.gc(opened[0], lib.sitb_close)
        self._arguments = (directories, rules, cache_bytes, remember_misses)
        self.rules: str = read_text(lib.sitb_rules_name(self._set))
        words = ["sitb", "generate"] + (["--rules", rules] if self.rules != "classic" else [])
        words += ["--dir", os.pathsep.join(directories)] if directories else []
        self._generate = ffi.new("char[]", os.fsencode(shlex.join(words)))

    def _open_set(self) -> Any:
        handle = self._set
        if handle is None:
            raise BadArgumentError("the tables have been closed")
        return handle

    def close(self) -> None:
        """Frees the cache and the files, once the probes of other threads have ended."""
        self._set = None

    def __enter__(self) -> Tables:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        self._open_set()
        return Tables, self._arguments

    def __repr__(self) -> str:
        return f"<sitb.Tables {self.rules!r} in {os.pathsep.join(self._arguments[0])!r}>"

    @property
    def most_men(self) -> int:
        """The most men, kings included, of any table seen so far; 0 if there is none."""
        return int(lib.sitb_most_men(self._open_set()))

    def _list(self, men: int) -> list[str]:
        names = ffi.new("char **")
        _call(lib.binding_list, self._open_set(), men, names)
        return str(read_text(ffi.gc(names[0], lib.free))).split()

    def available(self) -> list[str]:
        """The files on the path, such as "KRvK.wdl", fewest men first."""
        return self._list(0)

    def missing(self, men: int) -> list[str]:
        """The files that perfect play with up to this many men still lacks."""
        return self._list(_in_range(men, "men", 2, 64))

    def look_again(self) -> None:
        """Forgets remembered misses, closes replaced files, and brings most_men up to date."""
        _call(lib.sitb_look_again, self._open_set())

    def probe(
        self,
        position: Position,
        *,
        halfmove: int | None = None,
        moves: Moves = (),
        brief: bool = False,
    ) -> Answer:
        """The result, the distances and, unless `brief`, the moves best first.

        A missing table is no error: what needs it is "unknown" or None, and `missing` names it."""
        game = _Game(position, halfmove, moves, self._generate)
        report = ffi.new("binding_report *")
        _call(lib.binding_probe, self._open_set(), game.pointer, bool(brief), report)
        return read_answer(report, self.rules, bool(brief))

    def result(
        self, position: Position, *, halfmove: int | None = None, moves: Moves = ()
    ) -> Category:
        """The category alone, which reads the least. Raises MissingTableError if it is unknown."""
        game = _Game(position, halfmove, moves, self._generate)
        category = ffi.new("const char **")
        _call(lib.binding_result, self._open_set(), game.pointer, category)
        name: Category = read_text(category[0])
        return name

    def line(
        self,
        position: Position,
        *,
        halfmove: int | None = None,
        moves: Moves = (),
        max_plies: int = MOST_LINE_PLIES,
    ) -> list[Move]:
        """Best play by both sides, to the game's end, a claim or a repetition; in a plain draw, one
        move. Raises MissingTableError if the tables cannot guide every step."""
        game = _Game(position, halfmove, moves, self._generate)
        line = ffi.new("binding_move[]", _in_range(max_plies, "max_plies", 0, MOST_LINE_PLIES))
        length = ffi.new("size_t *")
        _call(lib.binding_line, self._open_set(), game.pointer, line, max_plies, length)
        return [read_move(move) for move in line[0 : length[0]]]

    def probe_many(
        self, positions: Iterable[Position], *, brief: bool = False
    ) -> Iterator[Answer | Error]:
        """Probes each position as it is asked for, in order; an open file of FENs will do. Blank
        lines are skipped, and a position that fails gives its exception in place of an answer."""
        if isinstance(positions, str):
            raise TypeError("probe_many() takes a list of positions, not one text")
        for position in positions:
            self._open_set()
            if isinstance(position, str) and not position.lstrip("\ufeff").strip():
                continue
            try:
                yield self.probe(position, brief=brief)
            except Error as error:
                yield error


def open(
    path: Directory | Iterable[Directory],
    rules: str = "classic",
    *,
    cache_bytes: int | None = None,
    remember_misses: bool = False,
) -> Tables:
    """Opens the tables of a rule set, which may be the name of one of your own.

    `path` is a directory as given to `sitb generate --dir`, a list of them, or a text with
    os.pathsep between them. `cache_bytes` bounds the memory for decoded blocks. With
    `remember_misses`, a missing file is not looked for again until look_again()."""
    return Tables(path, rules, cache_bytes, remember_misses)
