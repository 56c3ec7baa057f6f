"""The second reader's files of parts, written from docs/format.md alone."""

import functools
import math
import pathlib
from typing import NamedTuple

import blocks
from board import ELEPHANT, GENERAL, KING, KNIGHT, LETTERS, PAWN, ROOK, Man, is_legal
from streams import Bytes, Model, xxh3
from table import DTH, DTM, DTR, DTZ, PALETTE, VOTE, WDL, read_jury

BLESSED, DRAW, TOP = 16383, 16384, 32767


class Part(NamedTuple):
    """In this order they compare as the format says."""

    white_pawns: int
    black_pawns: int
    white_shade: int
    black_shade: int


def shade(square: int) -> int:
    return (square % 8 + square // 8) % 2


def part_of(men: list[Man]) -> Part:
    def squares(colour: int, piece: int) -> list[int]:
        return [man.square for man in men if man[:2] == (colour, piece)]

    white, black = (sum(1 << square for square in squares(colour, PAWN)) for colour in (0, 1))
    return Part(white, black, *(sum(map(shade, squares(colour, GENERAL))) for colour in (0, 1)))


def place_of_kings(men: list[Man]) -> int:
    white, black = sorted(man for man in men if man.piece == KING)
    return 64 * black.square + white.square


def checked(data: bytes, seed: int) -> bytes:
    assert xxh3(data[:-4], seed % 2**64) % 2**32 == Bytes(data[-4:]).fixed(4)
    return data[:-4]


class Tally(NamedTuple):
    positions: dict[int, int]  # by plies
    longest_index: int | None


def read_tally(head: Bytes, step: int) -> Tally:
    if not (length := head.number()):
        return Tally({}, None)
    shortest = head.number()
    return Tally({shortest + step * i: head.number() for i in range(length)}, head.number())


class Style:
    def __init__(self, source: Bytes):
        self.method = source.number()
        if self.method == VOTE:
            self.jury = read_jury(source)
            self.model = Model(source, 128 if self.jury.fine else 26)
        elif self.method == PALETTE:
            self.model = Model(source, 17)


class Side:
    def __init__(self, head: Bytes, file: "PartFile", leaves_results: bool, seed: int):
        start = head.at
        self.sizes: dict[int, int] = {}
        self.tallies: list[Tally] = []
        self.size = 1 << head.number()
        if self.size == 1:
            return
        if file.metric != DTH:
            self._take_coding(head, file, leaves_results)
        self.seed = xxh3(head.data[start : head.at], seed % 2**64)
        self.placements = [head.number() for _ in range(4 if file.metric == WDL else 0)]
        for first in range(0, math.ceil(4096 * file.slices / self.size), 64):
            listed = head.number()
            self.sizes |= {first + i: head.number() for i in range(64) if listed >> i & 1}

    def _take_coding(self, head: Bytes, file: "PartFile", leaves_results: bool) -> None:
        stride = 2 if file.metric in (DTM, DTR) and not leaves_results else 1
        self.scores: list[int] = []
        for end, step in (1, stride), (BLESSED, 1), (TOP, -stride):
            if length := head.number():
                first = end + head.number() * (1 if step > 0 else -1)
                self.scores += sorted(range(first, first + step * length, step))
        self.style = file.styles[number - 1] if (number := head.number()) else Style(head)


class PartFile:
    def __init__(self, path: pathlib.Path):
        self.data = path.read_bytes()
        source = Bytes(self.data)
        assert source.take(8) == b"SITB\r\n\x1a\n" and source.fixed(4) == 3
        size, self.seed = source.fixed(4), source.fixed(8)
        assert source.fixed(8) == xxh3(self.data[:24])
        copies = [Bytes(source.take(24)) for _ in range(2)]
        sound = [c for c in copies if xxh3(c.data[:16], self.seed) == Bytes(c.data[16:]).fixed(8)]
        end, last_link = max((copy.fixed(8), copy.fixed(8)) for copy in sound)
        self._describe(Bytes(source.take(size)))
        self.entries: dict[Part, tuple[int, bytes, bytes]] = {}
        link = self.seed
        while source.at < end:
            size, next_link = source.fixed(4), source.fixed(8)
            entries = Bytes(source.take(size))
            assert (link := xxh3(entries.data, link)) == next_link
            while not entries.ended():
                self._take_entry(entries, source)
        assert (source.at, link) == (end, last_link)

    def _describe(self, source: Bytes) -> None:
        assert xxh3(source.data) == self.seed
        forces = source.span().decode().split("v")
        self.alike = forces[0] == forces[1]
        self.men = [(colour, LETTERS.index(c)) for colour in (0, 1) for c in forces[colour][1:]]
        self.metric = source.number()
        self.move_rule_plies = Bytes(source.span()).fixed(2)
        self.styles = []
        while not source.ended():
            self.styles.append(Style(source))
        kinds = [(c, piece) for piece in (GENERAL, ELEPHANT, KNIGHT, ROOK) for c in (0, 1)]
        self.digits = {
            kind: 2016 if self.men.count(kind) == 2 else 32 if kind[1] == GENERAL else 64
            for kind in kinds
            if kind in self.men
        }
        self.slices = math.prod(self.digits.values())

    def _take_entry(self, entries: Bytes, source: Bytes) -> None:
        white, black = (
            sum(1 << entries.number() for _ in range(self.men.count((colour, PAWN))))
            for colour in (0, 1)
        )
        bits = entries.number()
        head = source.take(entries.number())
        body = source.take(entries.number() if head else 0)
        self.entries[Part(white, black, bits & 1, bits >> 1 & 1)] = bits // 4, head, body

    def turned(self, men: list[Man], side: int) -> tuple[list[Man], int]:
        """White has the men named first."""
        turns = [
            (
                [Man(m.colour ^ swap, m.piece, m.square ^ 56 * swap ^ files) for m in men],
                side ^ swap,
            )
            for swap in range(1 + self.alike)
            for files in (0, 7)
        ]
        return min(turns, key=lambda turn: part_of(turn[0]))

    def leaves_results(self, men: list[Man]) -> bool:
        return bool(self.entries[part_of(self.turned(men, 0)[0])][0] & 2)

    def stores(self, part: Part, side: int) -> bool:
        return not self.entries[part][0] & 4 << side

    @functools.cache
    def sides(self, part: Part) -> list[Side]:
        manner, head, _ = self.entries[part]
        if not head:
            return []
        key = *part[:2], part.white_shade + 2 * part.black_shade
        seed = xxh3(b"".join(word.to_bytes(8, "little") for word in key), self.seed)
        source = Bytes(checked(head, seed))
        sides = [Side(source, self, bool(manner & 2), seed + side) for side in (0, 1)]
        for side in sides * (self.metric not in (WDL, DTH)):
            side.tallies = [read_tally(source, 1 if self.metric == DTZ else 2) for _ in range(2)]
        assert source.ended()
        return sides

    def _bytes(self, part: Part, side: int, block: int) -> bytes:
        own = self.sides(part)[side]
        at = side * sum(self.sides(part)[0].sizes.values())
        at += sum(size for earlier, size in own.sizes.items() if earlier < block)
        return checked(self.entries[part][2][at : at + own.sizes[block]], own.seed + block)

    @functools.cache
    def _delays(self, part: Part, side: int, block: int) -> list[list[tuple[int, int]]]:
        return blocks.part_delays(self._bytes(part, side, block), self.sides(part)[side].size)

    @functools.cache
    def _symbols(self, part: Part, side: int, block: int) -> list[int]:
        own, data = self.sides(part)[side], self._bytes(part, side, block)
        if len(data) == 2:
            return [Bytes(data).fixed(2)] * own.size
        if own.style.method == PALETTE:
            of_results = self.metric == WDL
            return blocks.by_palette(data, own.size, own.style.model, len(own.scores), of_results)
        kings = ([Man(0, KING, at % 64), Man(1, KING, at // 64)] for at in range(4096))
        counts = [is_legal(pair, 0) for pair in kings] * (own.size // 4096)
        if own.style.method == VOTE:
            return blocks.by_vote(data, counts, own.style.model, own.style.jury)
        return blocks.by_prediction(data, counts, 0)

    def _slice(self, men: list[Man]) -> int:
        number = 0
        for kind, values in self.digits.items():
            low, *high = sorted(man.square for man in men if man[:2] == kind)
            number = values * number + (math.comb(high[0], 2) + low if high else low * values // 64)
        return number

    def slice_scores(self, men: list[Man], side: int) -> list[int]:
        """For each place of the kings, where the other men stand so in a canonical part."""
        sides = self.sides(part_of(men))
        block, at = divmod(4096 * self._slice(men), sides[side].size if sides else 1)
        if not sides or block not in sides[side].sizes:
            return [DRAW] * 4096
        scores, symbols = sides[side].scores, self._symbols(part_of(men), side, block)
        return [scores[min(symbol, len(scores) - 1)] for symbol in symbols[at : at + 4096]]

    def score(self, men: list[Man], side: int) -> int:
        men, side = self.turned(men, side)
        return self.slice_scores(men, side)[place_of_kings(men)]

    def delays(self, men: list[Man], side: int) -> list[tuple[int, int]]:
        men, side = self.turned(men, side)
        sides = self.sides(part_of(men))
        index = 4096 * self._slice(men) + place_of_kings(men)
        block, at = divmod(index, sides[side].size if sides else 1)
        if not sides or block not in sides[side].sizes:
            return []
        return self._delays(part_of(men), side, block)[at]
