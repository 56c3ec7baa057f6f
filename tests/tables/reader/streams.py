"""Bytes, numbers and streams of codes, as docs/format.md gives them."""

import ctypes
import ctypes.util

ESCAPE = 213

_xxhash = ctypes.CDLL(ctypes.util.find_library("xxhash"))
_xxhash.XXH3_64bits_withSeed.restype = ctypes.c_uint64
_zstd = ctypes.CDLL(ctypes.util.find_library("zstd"))
_zstd.ZSTD_decompress.restype = ctypes.c_ssize_t


def xxh3(data: bytes, seed: int = 0) -> int:
    return int(
        _xxhash.XXH3_64bits_withSeed(data, ctypes.c_size_t(len(data)), ctypes.c_uint64(seed))
    )


class Bytes:
    def __init__(self, data: bytes):
        self.data, self.at = data, 0

    def take(self, count: int) -> bytes:
        self.at += count
        assert self.at <= len(self.data)
        return self.data[self.at - count : self.at]

    def fixed(self, width: int) -> int:
        return int.from_bytes(self.take(width), "little")

    def number(self) -> int:
        low = self.fixed(1)
        return low if low < 128 else low - 128 + 128 * self.number()

    def span(self) -> bytes:
        return self.take(self.number())

    def ended(self) -> bool:
        return self.at == len(self.data)


def frames(data: bytes) -> Bytes:
    room = ctypes.create_string_buffer(1 << 20)
    size = _zstd.ZSTD_decompress(room, ctypes.c_size_t(len(room)), data, ctypes.c_size_t(len(data)))
    assert size >= 0
    return Bytes(room.raw[:size])


class Model:
    def __init__(self, source: Bytes, contexts: int):
        self.bits = source.number()
        self.tables = [self._table(self._shares(source)) for _ in range(contexts)]

    def _shares(self, source: Bytes) -> dict[int, int]:
        shares, code = {}, 0
        while item := source.number():
            code += source.number() + 1 if item % 2 else 0
            shares[code] = item // 2
            code += 1
        shares[ESCAPE] = 2**self.bits - sum(shares.values())
        return shares

    def _table(self, shares: dict[int, int]) -> list[tuple[int, int, int]]:
        """The code, base and bits of each state."""
        states = 1 << self.bits
        stride = 79 * states // 128 | 1
        rising = [code for code in sorted(shares) for _ in range(shares[code])]
        code_at = {i * stride % states: code for i, code in enumerate(rising)}
        table = []
        for state in range(states):
            code = code_at[state]
            bits = next(n for n in range(13) if shares[code] << n >= states)
            table.append((code, (shares[code] << bits) - states, bits))
            shares[code] += 1
        return table


class Stream:
    def __init__(self, data: bytes, model: Model, states: int):
        self.data, self.model, self.at = bytearray(data), model, 0
        while not self.bits(1):
            pass
        self.states = [self.bits(model.bits) for _ in range(states)]

    def bits(self, count: int) -> int:
        near = int.from_bytes(self.data[self.at // 8 : self.at // 8 + 3], "little") >> self.at % 8
        self.at += count
        return near % (1 << count)

    def code(self, context: int, state: int = 0) -> int:
        code, base, bits = self.model.tables[context][self.states[state]]
        self.states[state] = base + self.bits(bits)
        return self.data.pop() if code == ESCAPE else code

    def ended(self) -> bool:
        return self.at == 8 * len(self.data)
