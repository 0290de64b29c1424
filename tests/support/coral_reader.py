"""Reads what the fake Coral must be told of a template. It trusts its input, and shares nothing with the driver."""

import dataclasses
import struct

PARAMETER_CACHING, EXECUTION_ONLY = 1, 2


def unpack(code, data, at):
    return struct.unpack_from("<" + code, data, at)[0]


class Table:
    """The flatbuffer table that the offset at `pointer` leads to; by default the root. Fields go by id."""

    def __init__(self, data, pointer=0):
        self.data = data
        self.start = pointer + unpack("I", data, pointer)
        self.vtable = self.start - unpack("i", data, self.start)

    def position(self, field):
        slot = 4 + 2 * field
        offset = slot < unpack("H", self.data, self.vtable) and unpack("H", self.data, self.vtable + slot)
        return offset and self.start + offset

    def number(self, field, code="i"):
        return unpack(code, self.data, at) if (at := self.position(field)) else 0

    def table(self, field):
        return Table(self.data, at) if (at := self.position(field)) else None

    def elements(self, pointer, size):
        if not pointer:
            return range(0)
        first = pointer + unpack("I", self.data, pointer) + 4
        return range(first, first + size * unpack("I", self.data, first - 4), size)

    def bytes_at(self, pointer):
        span = self.elements(pointer, 1)
        return self.data[span.start : span.stop]

    def bytes(self, field):
        return self.bytes_at(self.position(field))

    def strings(self, field):
        return [self.bytes_at(at) for at in self.elements(self.position(field), 4)]

    def tables(self, field):
        return [Table(self.data, at) for at in self.elements(self.position(field), 4)]


def flex_strings(data):
    """The entries of a FlexBuffer map that are strings."""

    def word(at, width):
        return int.from_bytes(data[at : at + width], "little")

    def follow(at, width):
        return at - word(at, width)

    values, width = follow(len(data) - 2 - data[-1], data[-1]), 1 << (data[-2] & 3)
    keys, key_width = follow(values - 3 * width, width), word(values - 2 * width, width)
    count = word(values - width, width)
    strings = {}
    for i, packed in enumerate(data[values + count * width :][:count]):
        if packed >> 2 == 5:
            key = follow(keys + i * key_width, key_width)
            text, length_width = follow(values + i * width, width), 1 << (packed & 3)
            strings[data[key : data.index(0, key)].decode()] = data[text:][: word(text - length_width, length_width)]
    return strings


def executables(data):
    """The Executable tables of a compiled model, by type."""
    package = Table(flex_strings(Table(data).tables(2)[0].tables(3)[0].bytes(5))["4"])
    return {table.number(13, "h"): table for table in map(Table, Table(package.bytes(1)).strings(0))}


@dataclasses.dataclass
class Dense:
    n: int
    k: int
    prefix: int
    input_zero: int
    output_zero: int
    pc: bytes  # the bitstream that loads weights
    eo: bytes  # and the one that runs a vector
    blob: bytes


def read_dense(data):
    found = executables(data)
    pc, eo = found[PARAMETER_CACHING], found[EXECUTION_ONLY]
    source, target = eo.tables(8)[0], eo.tables(9)[0]
    n, k, blob = target.number(4), source.number(4), pc.bytes(6)
    zeros = [layer.table(5).number(0) for layer in (source, target)]
    bitstreams = [executable.tables(5)[0].bytes(0) for executable in (pc, eo)]
    return Dense(n, k, len(blob) // (n // 64) - 64 * k, *zeros, *bitstreams, blob)
