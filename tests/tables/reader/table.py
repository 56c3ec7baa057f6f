"""A second reader of table files, written from docs/format.md alone, to show that it is enough."""

import functools
import pathlib

import blocks
from board import ELEPHANT, KING, LETTERS, PAWN, Man, is_legal, king_pairs, turned
from streams import Bytes, Model, xxh3

WDL, DTM, DTZ, DTR, DTH = range(5)
OLD_PALETTE, PREDICTION, PALETTE, VOTE = range(4)


def read_jury(source: Bytes) -> blocks.Jury:
    fine = source.number() == 1
    voters = [(source.number(), source.number()) for _ in range(24 if fine else 6)]
    return blocks.Jury(fine, voters, [source.number() for _ in range(9 if fine else 3)])


class Coding:
    def __init__(self, source: Bytes, axes: int, metric: int):
        self.axes = [divmod(source.number(), 2) for _ in range(axes)]
        self.method = None
        self.scores: list[int] = []
        if metric != DTH:
            for _ in range(3):
                first, stride, length = source.number(), 2 ** source.number(), source.number()
                self.scores += range(first, first + stride * length, stride)
            self.method = source.number()
        self.size = 1 << source.number()
        if self.method in (OLD_PALETTE, PREDICTION):
            self.same_colour = source.number()
        contexts = 17
        if self.method == VOTE:
            self.jury = read_jury(source)
            contexts = 128 if self.jury.fine else 26
        if self.method in (PALETTE, VOTE) and len(self.scores) > 1:
            self.model = Model(source, contexts)


class Table:
    def __init__(self, path: pathlib.Path):
        self.data = path.read_bytes()
        prefix = Bytes(self.data)
        assert prefix.take(8) == b"SITB\r\n\x1a\n" and prefix.fixed(4) in (1, 2)
        size, offset = prefix.fixed(4), prefix.fixed(8)
        header = Bytes(self.data[offset:])
        assert len(header.data) == size and prefix.fixed(8) == xxh3(
            header.data, xxh3(self.data[:24])
        )
        forces = header.span().decode().split("v")
        self.men = [(colour, LETTERS.index(c)) for colour in (0, 1) for c in forces[colour][1:]]
        self.metric = header.number()
        self.move_rule_plies = Bytes(header.span()).fixed(2)
        flags = header.number()
        self.leaves_captures, self._leaves_results = bool(flags & 1), bool(flags & 2)
        self.codings = {
            side: Coding(header, len(self.men), self.metric) for side in (0, 1) if header.number()
        }
        self.seed = xxh3(header.data[: header.at])
        self.width = header.number()
        self.eightfold = all(piece not in (ELEPHANT, PAWN) for _, piece in self.men)
        self.index_at = offset - self.width * (self._blocks_before(2) + 1)

    def leaves_results(self, _men: list[Man]) -> bool:
        return self._leaves_results

    def _blocks_before(self, side: int) -> int:
        positions = len(king_pairs(self.eightfold)) << 6 * len(self.men)
        return sum(positions // coding.size for own, coding in self.codings.items() if own < side)

    def _locate(self, men: list[Man], side: int) -> tuple[int, int]:
        """The men start with the white king and the black. White has the men named first."""
        white, black, *others = turned(men, self.eightfold)
        index = king_pairs(self.eightfold).index((white.square, black.square))
        for piece, colour in self.codings[side].axes:
            others.remove(man := min(m for m in others if m[:2] == (colour, piece)))
            index = 64 * index + man.square
        return divmod(index, self.codings[side].size)

    def _counts(self, side: int, index: int) -> bool:
        men: list[Man] = []
        for piece, colour in reversed(self.codings[side].axes):
            index, square = divmod(index, 64)
            if any(man[:2] == (colour, piece) and man.square < square for man in men):
                return False
            men.append(Man(colour, piece, square))
        white, black = king_pairs(self.eightfold)[index]
        return is_legal([Man(0, KING, white), Man(1, KING, black), *men], side)

    def _bytes(self, side: int, block: int) -> bytes:
        block += self._blocks_before(side)
        entries = Bytes(self.data[self.index_at + self.width * block :][: 2 * self.width])
        data = self.data[entries.fixed(self.width) : entries.fixed(self.width)]
        assert xxh3(data[:-4], (self.seed + block) % 2**64) % 2**32 == Bytes(data[-4:]).fixed(4)
        return data[:-4]

    @functools.cache
    def _symbols(self, side: int, block: int) -> list[int]:
        coding, data = self.codings[side], self._bytes(side, block)
        if len(data) == 2:
            return [Bytes(data).fixed(2)] * coding.size
        if coding.method == PALETTE:
            return blocks.by_palette(
                data, coding.size, coding.model, len(coding.scores), self.metric == WDL
            )
        counts = [self._counts(side, block * coding.size + at) for at in range(coding.size)]
        if coding.method == VOTE:
            return blocks.by_vote(data, counts, coding.model, coding.jury)
        if coding.method == PREDICTION:
            return blocks.by_prediction(data, counts, coding.same_colour)
        return blocks.by_old_palette(data, counts, len(coding.scores))

    @functools.cache
    def _delays(self, side: int, block: int) -> list[list[tuple[int, int]]]:
        return blocks.mate_delays(self._bytes(side, block), self.codings[side].size)

    def score(self, men: list[Man], side: int) -> int:
        block, at = self._locate(men, side)
        scores = self.codings[side].scores
        return scores[min(self._symbols(side, block)[at], len(scores) - 1)]

    def delays(self, men: list[Man], side: int) -> list[tuple[int, int]]:
        block, at = self._locate(men, side)
        return self._delays(side, block)[at]
