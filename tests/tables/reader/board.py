"""As much of the game as a reader of stored values needs, and finding a position's chunk."""

import functools
from typing import NamedTuple

KING, ROOK, KNIGHT, ELEPHANT, GENERAL, PAWN = range(6)
LETTERS = "KRNSFP"


class Man(NamedTuple):
    colour: int
    piece: int
    square: int


def attacks(man: Man, target: int, taken: set[int]) -> bool:
    files = abs(target % 8 - man.square % 8)
    ahead = (target // 8 - man.square // 8) * (-1 if man.colour else 1)
    if man.piece == ROOK:
        low, high = sorted((man.square, target))
        step = 1 if files else 8
        return (files == 0) != (ahead == 0) and taken.isdisjoint(range(low + step, high, step))
    return {
        KING: max(files, abs(ahead)) == 1,
        KNIGHT: files * abs(ahead) == 2,
        ELEPHANT: files == abs(ahead) == 1 or (files, ahead) == (0, 1),
        GENERAL: files == abs(ahead) == 1,
        PAWN: files == ahead == 1,
    }[man.piece]


def attacked(men: list[Man], by: int) -> list[Man]:
    taken = {man.square for man in men}
    own = [man for man in men if man.colour == by]
    return [m for m in men if m.colour != by and any(attacks(a, m.square, taken) for a in own)]


def is_legal(men: list[Man], side: int) -> bool:
    pawn_ranks = [m.square // 8 ^ 7 * m.colour for m in men if m.piece == PAWN]
    return (
        len({man.square for man in men}) == len(men)
        and min(pawn_ranks, default=2) >= 2
        and all(man.piece != KING for man in attacked(men, side))
    )


def turned(men: list[Man], eightfold: bool) -> list[Man]:
    """The men start with the white king and the black."""

    def flipped(by: int) -> list[Man]:
        return [man._replace(square=man.square ^ by) for man in men]

    def above(man: Man) -> int:
        return man.square // 8 - man.square % 8

    men = flipped(7 * (men[0].square % 8 > 3))
    men = flipped(56 * (eightfold and men[0].square > 31))
    if eightfold and (above(men[0]) or above(men[1])) > 0:
        return [man._replace(square=man.square % 8 * 8 + man.square // 8) for man in men]
    return men


@functools.cache
def king_pairs(eightfold: bool) -> list[tuple[int, int]]:
    pairs = (
        [Man(0, KING, white), Man(1, KING, black)] for white in range(64) for black in range(64)
    )
    kept = (turned(kings, eightfold) for kings in pairs if is_legal(kings, 0))
    return sorted({(white.square, black.square) for white, black in kept})
