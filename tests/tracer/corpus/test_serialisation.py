"""Numbers, strings and keys are hashed and exported exactly as Python's json module writes them."""

import json
import math
import random
import struct

import pytest

from support import model
from support.store import assert_same_text, exported
from support.traces import config, execution, trace, write


def with_neighbours(numbers):
    return [near for each in numbers for near in (math.nextafter(each, 0), each, -math.nextafter(each, math.inf))]


def from_bits(bits):
    return struct.unpack("<d", struct.pack("<Q", bits))[0]


def random_text(rng):
    ranges = [(1, 0x7F), (1, 0x7F), (0x80, 0x7FF), (0x800, 0xD7FF), (0xE000, 0xFFFF), (0x10000, 0x10FFFF)]
    awkward = ["NaN", "-Infinity", "\\", '"', "\\u0000", "\\ud800", "\x7f", "/", " at 0x1f"]
    characters = [chr(rng.randint(*rng.choice(ranges))) for _ in range(8)]
    return "".join(rng.choices(awkward + characters, k=rng.randrange(10)))


def literals(rng):
    """Texts of JSON values, many of them not in the form that Python would write."""
    floats = [
        *(from_bits(rng.getrandbits(64)) for _ in range(5000)),
        *(from_bits(rng.getrandbits(rng.randint(1, 52))) for _ in range(500)),  # subnormal
        *with_neighbours(math.ldexp(1, power) for power in range(-1074, 1024)),
        *with_neighbours(float(f"1e{power}") for power in range(-323, 309)),  # the form changes at 1e-4 and 1e16
        *(round(rng.uniform(-1, 1) * 10 ** rng.randint(-6, 18), rng.randint(0, 12)) for _ in range(2000)),
    ]
    yield from map(json.dumps, floats)
    yield from (f"{each:.25E}" for each in rng.sample(floats, 1000) if math.isfinite(each))
    yield from (
        str(sign * (2**bits + step)) for bits in (31, 53, 63, 64, 999) for step in (-1, 0) for sign in (1, -1)
    )
    yield from (str(rng.getrandbits(rng.randint(1, 400))) for _ in range(200))
    yield from ("-0", "-0.0", "0e0", "1.50", "1e400", "-1e-400", "NaN", "Infinity", "-Infinity")
    for ensure_ascii in True, False:
        yield from (json.dumps(random_text(rng), ensure_ascii=ensure_ascii) for _ in range(1000))
        for _ in range(200):
            yield json.dumps({random_text(rng): index for index in range(6)}, ensure_ascii=ensure_ascii)


@pytest.fixture(scope="module")
def text():
    values = list(literals(random.Random(20240229)))
    groups = [",".join(values[start : start + 100]) for start in range(0, len(values), 100)]
    parts = json.dumps(trace([config({"arg0": ["VALUES"]})] * len(groups))).split('"VALUES"')
    return "".join(part + group for part, group in zip(parts, [*groups, ""]))


def test_values_are_hashed_as_python_writes_them(ttops, text):
    assert_same_text(ttops("hash", write("trace.json", text)).stdout, model.hash_lines(json.loads(text)))


def test_values_are_exported_as_python_writes_them(ttops, db, text):
    ttops.on(db)("load", write("trace.json", text))
    assert_same_text(exported(ttops.on(db)), model.export(json.loads(text)))


def test_unknown_members_are_kept_value_for_value(ttops, db):
    members = {"a": [1, 1.0, -0.0, 2**70, 1e16], "config": {}, "count_": math.nan, "d": "é", "é": None, "\n": []}
    document = trace([config({}, execution(**members), **members)])
    ttops.on(db)("load", write("trace.json", document))
    assert exported(ttops.on(db)) == model.export(document)


def test_unknown_keys_are_sorted_by_their_characters_and_not_by_their_escapes(ttops, db):
    members = {"\x7f": 1}
    document = trace([config({}, execution(**members), **members)])
    ttops.on(db)("load", write("trace.json", document))
    assert exported(ttops.on(db)) == model.export(document)


def test_keys_may_come_in_any_order(ttops, new_db):
    document = trace([config({"arg10": 1, "arg2": 2}, config_hash="old")], trace_uid="run")
    forwards = json.loads(model.dumps(document))
    backwards = model.rewrite(
        forwards, lambda _, each: dict(reversed(each.items())) if isinstance(each, dict) else each
    )
    for written in forwards, backwards:
        fresh = ttops.on(new_db())
        fresh("load", write("trace.json", written))
        assert exported(fresh) == model.export(document)
