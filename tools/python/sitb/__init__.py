"""Probes Sittuyin endgame tablebases.

    with sitb.open("tables", rules="fairy") as tables:
        answer = tables.probe("4k3/8/8/8/8/8/R7/4K3 w")
        print(answer.category, answer.dtm, answer.moves[0].san)

Values are for the side to move, and distances are plies, negative for the losing side.
"""
from ._answers import Answer, Category, Count, DrawRule, Move, RankedMove
from ._errors import (
    BadArgumentError,
    CorruptTableError,
    Error,
    IllegalMoveError,
    IllegalPositionError,
    MissingTableError,
    OutOfMemoryError,
    ReadError,
    WrongRulesError,
)
from ._native import ffi as _ffi, lib as _lib
from ._tables import Board, Tables, open

__version__: str = _ffi.string(_lib.sitb_version()).decode()

__all__ = [
    "Answer",
    "BadArgumentError",
    "Board",
    "Category",
    "CorruptTableError",
    "Count",
    "DrawRule",
    "Error",
    "IllegalMoveError",
    "IllegalPositionError",
    "MissingTableError",
    "Move",
    "OutOfMemoryError",
    "RankedMove",
    "ReadError",
    "Tables",
    "WrongRulesError",
    "open",
]
