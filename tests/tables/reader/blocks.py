"""The methods of docs/format.md. Each gives a symbol for every position of a block."""

import dataclasses
import itertools

from streams import Bytes, Model, Stream, frames


@dataclasses.dataclass
class Jury:
    fine: bool
    voters: list[tuple[int, int]]
    witnesses: list[int]


def _from_gray(planes: list[int], square: int) -> int:
    symbol = 0
    for plane in reversed(planes):
        symbol = 2 * symbol + ((symbol ^ plane >> square) & 1)
    return symbol


def _void_rows(counts: list[bool]) -> list[bool]:
    return [not any(counts[at : at + 64]) for at in range(0, len(counts), 64)]


def by_old_palette(data: bytes, counts: list[bool], symbols: int) -> list[int]:
    source, entries, rows = frames(data), 0, [0] * 64
    for void in _void_rows(counts):
        code = 1 if void else source.fixed(1)
        if code >= 240:
            code = 240 + 256 * (code - 240) + source.fixed(1)
        rows.append([entries, rows[-1], rows[-64]][code] if code < 3 else code - 3)
        entries += code == 0
    planes = [[source.fixed(8) for _ in range(entries)] for _ in range((symbols - 1).bit_length())]
    return [
        _from_gray([p[row] for p in planes], square) for row in rows[64:] for square in range(64)
    ]


def _row_entries(stream: Stream, count: int) -> list[int]:
    rows, latest, kind = [0] * 513, 0, 6
    while len(rows) < 512 + count:
        kind, number = divmod(stream.code(kind), 32)
        if number == 31:
            number = 4095
        elif number >= 16:
            extra = 3 + (number - 16) // 2
            number = (2 + number % 2 << extra) + stream.bits(extra)
        latest += kind == 6
        if kind < 4:
            for _ in range(min(number + 1, 512 + count - len(rows))):
                rows.append(rows[-(8**kind)])
        else:
            rows.append(number if kind == 4 else latest - number)
    assert stream.ended()
    return rows[512:]


def _plane(stream: Stream, number: int) -> int:
    shape = stream.code(min(7 + number, 10))
    now, before, plane = 255, 0, 0
    for rank in range(8):
        if shape >> rank & 1:
            code = stream.code(11 + 2 * (now == 0) + 4 * (now == 255) + (shape >> rank == 1))
            before, now = now, before if code == now else code
        plane |= now << 8 * rank
    return plane


def _entry(stream: Stream, count: int, of_results: bool) -> list[int]:
    planes, all_set = [], 2**64 - 1
    for number in range(count):
        plane = _plane(stream, number) if all_set else 0
        if of_results:
            plane = all_set = all_set & plane
        planes.append(plane)
    return planes


def by_palette(data: bytes, size: int, model: Model, symbols: int, of_results: bool) -> list[int]:
    source = Bytes(data)
    rows = _row_entries(Stream(source.span(), model, 1), size // 64)
    count = symbols - 1 if of_results else (symbols - 1).bit_length()
    entries: list[list[int]] = []
    while len(entries) <= max(rows):
        stream = Stream(source.span(), model, 1)
        for _ in range(min(16, max(rows) + 1 - len(entries))):
            planes = _entry(stream, count, of_results)
            entries.append(
                [
                    sum(p >> at & 1 for p in planes) if of_results else _from_gray(planes, at)
                    for at in range(64)
                ]
            )
        assert stream.ended()
    assert source.ended()
    return [symbol for row in rows for symbol in entries[row]]


def _half(x: int) -> int:
    return (x + 1) // 2


def _lesser(x: int) -> int:
    return _half(x + _half(x))


def _context(fine: bool, support: int, rivals: int, gap: int, errors: int) -> int:
    if not fine:
        marks = [_half(support), _half(_half(_half(support)))]
        return (
            2
            + sum(rivals >= m for m in marks)
            + 3 * (gap >= 2)
            + 6 * sum(errors >= m for m in (1, 3, 7))
        )
    context = 2 + 6 * sum(gap >= m for m in (2, 4))
    for shrink in (_lesser, _lesser, _half, _half, _half):
        support = shrink(support)
        context += rivals >= support
    return context + 18 * sum(errors >= m for m in (1, 4, 8, 14, 21, 30))


@dataclasses.dataclass
class _Place:
    value: int
    nearness: list[int]
    error: int


def _poll(jury: Jury, places: list[_Place], at: int) -> tuple[list[int], int, int, int]:
    """What each voter says, the guess, the rival and the context."""

    def value(back: int) -> int:
        return places[at - back].value if at >= back else 0

    witnesses = [places[at - back] for back in jury.witnesses if at >= back]
    says, weights = [], []
    for voter, (a, b) in enumerate(jury.voters):
        says.append((value(a) + value(b) - value(a + b)) % 256 if b else value(a))
        near = sum(witness.nearness[voter] for witness in witnesses)
        weight = near + 2 * max(0, near - 12) if jury.fine else near + 1
        weights.append(0 if says[-1] == 0 or at % 16 < a % 16 + b % 16 else weight)
    support: dict[int, int] = {}
    for said, weight in zip(says, weights):
        support[said] = min(255, support.get(said, 0) + weight)
    ranked = sorted((said for said in support if support[said]), key=lambda said: -support[said])
    guess = ranked[0] if ranked else 0
    rival = ranked[1] if len(ranked) > 1 else guess
    strengths = [support[said] for said in ranked] + [0, 0]
    errors = sum(witness.error for witness in witnesses)
    return (
        says,
        guess,
        rival,
        _context(jury.fine, strengths[0], strengths[1], abs(guess - rival), errors),
    )


def by_vote(data: bytes, counts: list[bool], model: Model, jury: Jury) -> list[int]:
    stream, length = Stream(data, model, 4), len(counts) // 16
    turns = itertools.cycle(range(4))
    places: list[_Place] = []
    for wave in range(length + 16):
        polls = [_poll(jury, places, 16 * wave + lane) for lane in range(16)]
        contexts = [
            polls[lane][3]
            if 0 <= wave - lane < length and counts[lane * length + wave - lane]
            else 0
            for lane in range(16)
        ]
        left_out = max(contexts) <= 2 and not stream.code(1, next(turns))
        for (says, guess, rival, _), context in zip(polls, contexts):
            code = 0 if left_out else stream.code(context, next(turns))
            if gap := abs(guess - rival):
                code = {128: gap, gap: 128}.get(code, code)
            value = (guess - code if rival < guess else guess + code) % 256
            nearness = [max(0, 2 - abs(said - value)) for said in says]
            places.append(_Place(value, nearness, min(6, abs(guess - value))))
    assert stream.ended()
    in_order = (places[16 * (at + lane) + lane] for lane in range(16) for at in range(length))
    return [max(0, place.value - 1) for place in in_order]


def _signed(number: int) -> int:
    return (number + 32768) % 65536 - 32768


def by_prediction(data: bytes, counts: list[bool], same_colour: int) -> list[int]:
    source = frames(data)
    wrong = [None if void else source.fixed(8) for void in _void_rows(counts)]
    steps = [
        128 if same_colour & 2 else 64,
        576 if same_colour & 2 else 512,
        16 if same_colour & 1 else 8,
    ]
    outer = 8192 if same_colour & 4 else 4096
    symbols: list[int] = []

    def back(distance: int) -> int:
        return symbols[-distance] if distance <= len(symbols) else 0

    for at in range(len(counts)):
        row = wrong[at // 64]
        if row is None:
            symbols.append(back(steps[0]))
            continue
        used = steps + [outer] * (at >= outer)
        changes = [_signed(sum((back(t) - back(t + s)) ** 2 for t in used if t != s)) for s in used]
        code = 0
        if row >> at % 64 & 1:
            code = source.fixed(1)
            code = 1 + (source.fixed(2) if code == 255 else code)
        correction = -(code + 1) // 2 if code % 2 else code // 2
        symbols.append(_signed(back(used[changes.index(min(changes))]) + correction))
    assert source.ended()
    return [symbol % 65536 for symbol in symbols]


def mate_delays(data: bytes, size: int) -> list[list[tuple[int, int]]]:
    """Each position's shortfalls and extra moves."""
    if len(data) == 2:
        return [[]] * size
    source = frames(data)
    lengths = source.take(size)
    extras = Bytes(source.take(sum(lengths)))
    lists = []
    for length in lengths:
        delays = [(0, -1)]
        for _ in range(length):
            delays.append(
                (delays[-1][0] + 1 + source.number(), delays[-1][1] + 1 + extras.fixed(1))
            )
        lists.append(delays[1:])
    assert source.ended()
    return lists


def part_delays(data: bytes, size: int) -> list[list[tuple[int, int]]]:
    if len(data) == 2:
        return [[]] * size
    source = frames(data)
    codes = source.take(size)
    shortfalls, extras, long_rises, rises = spans = [Bytes(source.span()) for _ in range(4)]
    lists: list[list[tuple[int, int]]] = []
    for code in codes:
        taken, neighbour = divmod(code, 8)
        if code == 0:
            delays, ended = [], 1
        elif code == 1:
            extra, ended = divmod(extras.number(), 2)
            delays = [(1 + shortfalls.number(), extra)]
        else:
            ended = taken == 31
            delays = lists[-(8**neighbour)][: None if ended else taken]
        while not ended:
            ended, rise = divmod(rises.fixed(1), 128)
            extra, shortfall = divmod(rise, 16)
            shortfall += long_rises.number() if shortfall == 15 else 0
            extra += long_rises.number() if extra == 7 else 0
            delays.append((delays[-1][0] + 1 + shortfall, delays[-1][1] + 1 + extra))
        lists.append(delays)
    assert all(span.ended() for span in [source, *spans])
    return lists
