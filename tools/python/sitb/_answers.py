"""What a probe returns. The fields are those of `sitb probe --json`."""
from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ._native import ffi, lib

Category = Literal[
    "win", "maybe-win", "cursed-win", "draw", "blessed-loss", "maybe-loss", "loss", "unknown"
]
DrawRule = Literal[
    "count", "move-rule", "material", "promotion-stalemate", "stalemate", "repetition"
]


class Count(NamedTuple):
    """A running count, in plies."""

    limit: int
    ply: int


@dataclass(frozen=True)
class Move:
    uci: str
    san: str

    def __str__(self) -> str:
        return self.uci


@dataclass(frozen=True)
class _Values:
    fen: str
    category: Category
    dtm: int | None
    dtm_at_clocks: int | None
    dtz: int | None
    checkmate: bool
    stalemate: bool
    insufficient_material: bool
    game_over: bool
    claim_draw: bool
    drawn_by: DrawRule | None
    count: Count | None
    halfmove: int | None

    def to_dict(self) -> dict[str, Any]:
        """The object that `sitb probe --json` prints, with the fields that Lichess clients read."""
        return {
            **vars(self),
            "count": self.count._asdict() if self.count else None,
            "precise_dtz": self.dtz,
            "variant_win": False,
            "variant_loss": False,
        }


@dataclass(frozen=True)
class RankedMove(_Values, Move):
    """A move with the values of the position after it, so from the opponent's side."""

    zeroing: bool
    repeats: bool

    def to_dict(self) -> dict[str, Any]:
        fields = super().to_dict()
        if not self.repeats:
            del fields["repeats"]
        return fields


@dataclass(frozen=True)
class Answer(_Values):
    """All that the tables say of a position. `moves` is best first, and empty if `brief`.

    Unless `complete`, a table was lacking, and `missing` names it if there can be one.
    `command` is the one that makes it."""

    rules: str
    complete: bool
    missing: tuple[str, ...]
    command: str | None
    moves: tuple[RankedMove, ...]
    brief: bool

    def to_dict(self) -> dict[str, Any]:
        fields = super().to_dict()
        del fields["complete"], fields["missing"], fields["moves"], fields["brief"]
        if fields.pop("command"):
            costs = {"seconds": None, "bytes": None, "memory_bytes": None}
            fields["advice"] = {"command": self.command, **costs}
        if not self.complete:
            fields["missing"] = list(self.missing)
        if not self.brief:
            fields["moves"] = [move.to_dict() for move in self.moves]
        return fields


def read_text(pointer: Any) -> Any:
    return ffi.string(pointer).decode("utf-8", "replace")


def _read_number(number: int) -> int | None:
    return None if number == lib.BINDING_NULL else number


def _read_values(entry: Any) -> dict[str, Any]:
    return {
        "fen": read_text(entry.fen),
        "category": read_text(entry.category),
        "dtm": _read_number(entry.dtm),
        "dtm_at_clocks": _read_number(entry.dtm_at_clocks),
        "dtz": _read_number(entry.dtz),
        "checkmate": bool(entry.checkmate),
        "stalemate": bool(entry.stalemate),
        "insufficient_material": bool(entry.insufficient_material),
        "game_over": bool(entry.game_over),
        "claim_draw": bool(entry.claim_draw),
        "drawn_by": read_text(entry.drawn_by) if entry.drawn_by else None,
        "count": Count(entry.count_limit, entry.count_ply) if entry.count_limit else None,
        "halfmove": _read_number(entry.halfmove),
    }


def read_move(move: Any) -> Move:
    return Move(read_text(move.uci), read_text(move.san))


def read_answer(report: Any, rules: str, brief: bool) -> Answer:
    moves = tuple(
        RankedMove(
            uci=read_text(entry.move.uci),
            san=read_text(entry.move.san),
            zeroing=bool(entry.zeroing),
            repeats=bool(entry.repeats),
            **_read_values(entry),
        )
        for entry in report.entries[1 : 1 + report.move_count]
    )
    return Answer(
        rules=rules,
        complete=bool(report.complete),
        missing=tuple(read_text(report.missing).split()),
        command=read_text(report.command) or None,
        moves=moves,
        brief=brief,
        **_read_values(report.entries[0]),
    )
