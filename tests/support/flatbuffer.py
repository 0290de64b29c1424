"""Just enough of a writer of FlatBuffers and FlexBuffers for coral_template.py.

A table is a dict by field id. Its values are number()s, vector()s of numbers, tables, text, bytes, or lists of the last
three. As in real files, a number that is zero is left out.
"""

import functools
import struct
from typing import NamedTuple


class Number(NamedTuple):
    packed: bytes


class Vector(NamedTuple):
    length: int
    packed: bytes


def number(code, value):
    return Number(struct.pack("<" + code, value))


def vector(code, values):
    return Vector(len(values), struct.pack(f"<{len(values)}{code}", *values))


i8, i16, i32, u64 = (functools.partial(number, code) for code in "bhiQ")


class Writer(bytearray):
    """Writes front to back: each object is followed by what it points at."""

    def align(self, size, ahead=0):
        self.extend(bytes(-(len(self) + ahead) % size))
        return len(self)

    def point(self, pointer, value):
        struct.pack_into("<I", self, pointer, self.put(value) - pointer)

    def put(self, value):
        if isinstance(value, dict):
            return self.put_table(value)
        if isinstance(value, str):
            value = value.encode()
        if isinstance(value, bytes):
            value = Vector(len(value), value + b"\0")  # so that it serves as a string too
        children = value if isinstance(value, list) else []
        length, packed = (len(value), bytes(4 * len(value))) if isinstance(value, list) else value
        start = self.align(8, ahead=4)
        self.extend(struct.pack("<I", length) + packed)
        for i, child in enumerate(children):
            self.point(start + 4 + 4 * i, child)
        return start

    def put_table(self, fields):
        fields = {field: value for field, value in fields.items() if not isinstance(value, Number) or any(value.packed)}
        body, slots = Writer(4), [0] * (max(fields, default=-1) + 1)
        for field, value in fields.items():
            packed = value.packed if isinstance(value, Number) else bytes(4)
            slots[field] = body.align(len(packed))
            body.extend(packed)
        vtable = self.align(2)
        self.extend(struct.pack(f"<{2 + len(slots)}H", 4 + 2 * len(slots), len(body), *slots))
        start = self.align(8)
        self.extend(struct.pack("<i", start - vtable) + body[4:])
        for field, value in fields.items():
            if not isinstance(value, Number):
                self.point(start + slots[field], value)
        return start


def flatbuffer(root, identifier=b""):
    writer = Writer(bytes(4) + identifier)
    writer.point(0, root)
    return bytes(writer)


def flex_map(entries):
    """A map of integers and strings of bytes, four bytes wide throughout. Give the keys in order."""
    integer, string, mapping = (kind << 2 | 2 for kind in (1, 5, 9))
    out, keys, strings = Writer(), {}, {}

    def put_word(word):
        out.extend(struct.pack("<i", word))

    for key, value in entries.items():
        keys[key] = len(out)
        out.extend(key.encode() + b"\0")
        if isinstance(value, bytes):
            strings[key] = out.align(4) + 4
            out.extend(struct.pack("<I", len(value)) + value + b"\0")
    key_vector = out.align(4) + 4
    put_word(len(keys))
    for position in keys.values():
        put_word(len(out) - position)
    for word in (len(out) - key_vector, 4, len(keys)):
        put_word(word)
    values = len(out)
    for key, value in entries.items():
        put_word(len(out) - strings[key] if key in strings else value)
    out.extend(string if key in strings else integer for key in entries)
    put_word(out.align(4) - values)
    return bytes(out) + bytes([mapping, 4])
