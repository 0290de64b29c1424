"""Builds small compiled Coral templates, laid out as edgetpu_compiler's are.

    path = write(tmp_path / "a.tflite", n=128, k=64)              # see Template for the rest
    path = write(tmp_path / "b.tflite", **REFUSED["batched"])     # one that a driver must refuse

Their bitstreams are noise that only the fake device takes. NEVER send one to a real Coral.
"""

import dataclasses
import hashlib
import math
import struct
from typing import Optional

from .flatbuffer import flatbuffer, flex_map, i8, i16, i32, number, u64, vector

STAND_ALONE, PARAMETER_CACHING, EXECUTION_ONLY = range(3)
OUTPUT, INPUT, PARAMETER, SCRATCH = range(4)
TO_DEVICE, TO_HOST = range(2)
UINT8, INT16, INT8 = 0, 1, 8
NAMES = {OUTPUT: "y", INPUT: "x", PARAMETER: "", SCRATCH: ""}

# Options for Template, by what is wrong with the result.
REFUSED = {
    "not_tflite": {"identifier": b"TFL2"},
    "uncompiled": {"custom_code": None},
    "other_custom_op": {"custom_code": "other-custom-op"},
    "two_operators": {"operators": 2},
    "no_package": {"package_key": "3"},
    "not_dwn1": {"package_identifier": b"DWN2"},
    "newer_runtime": {"runtime_version": 15},
    "other_chip": {"chip": "abrolhos"},
    "stand_alone": {"executables": (STAND_ALONE,)},
    "no_pc": {"executables": (EXECUTION_ONLY,)},
    "no_eo": {"executables": (PARAMETER_CACHING,)},
    "tokens_differ": {"tokens": (1, 2)},
    "no_token": {"tokens": (0, 0)},
    "batched": {"batch": 8},
    "not_deterministic": {"deterministic": False},
    "scratch": {"scratch": 256},
    "two_inputs": {"inputs": 2},
    "two_outputs": {"outputs": 2},
    "sixteen_bit": {"data_type": INT16},
    "not_a_vector": {"rows": 2},
    "ragged_n": {"n": 96},
    "ragged_k": {"k": 96},
    "bias": {"prefix": 256},
    "bias_and_row_scales": {"prefix": 768},
    "missing_chunk": {"chunk_index": 1},
    "hint_past_blob": {"blob_offset": 64},
}


def default_multiplier(k):
    """As in the real templates, it keeps about four standard deviations of a sum of random products in range."""
    return 1 / (180 * math.sqrt(k))


def pack_weights(rows, multipliers=None):
    """The parameter blob for rows of int8 weights. With a multiplier for each row, it has prefixes of 512 bytes."""
    blob = bytearray()
    for first in range(0, len(rows), 64):
        if multipliers:
            blob += struct.pack("<64f64I", *multipliers[first : first + 64], *[128] * 64)
        group = [bytes(weight + 128 for weight in row) for row in rows[first : first + 64]]
        blob += b"".join(row[k : k + 4] for k in range(0, len(group[0]), 4) for row in group)
    return bytes(blob)


def descriptor_hint(buffer, size, offset=0):
    direction = TO_HOST if buffer == OUTPUT else TO_DEVICE
    return {0: i8(1), 1: {0: {0: i16(buffer), 2: NAMES[buffer]}, 1: i32(offset), 2: i32(size)}, 2: i16(direction)}


@dataclasses.dataclass
class Template:
    n: int = 64
    k: int = 64
    prefix: int = 512  # or 0
    data_type: int = UINT8  # or INT8
    input_zero: int = 127  # both as on the wire
    output_zero: int = 129
    multiplier: Optional[float] = None  # of the prefixes' first row; the other rows' are up to 3% larger
    executables: tuple = (EXECUTION_ONLY, PARAMETER_CACHING)

    # The rest are for REFUSED.
    identifier: bytes = b"TFL3"
    custom_code: Optional[str] = "edgetpu-custom-op"
    operators: int = 1
    package_key: str = "4"
    package_identifier: bytes = b"DWN1"
    runtime_version: int = 14
    chip: str = "beagle"
    tokens: tuple = (0x70C4E11, 0x70C4E11)
    batch: int = 1
    deterministic: bool = True
    scratch: int = 0
    inputs: int = 1
    outputs: int = 1
    rows: int = 1
    chunk_index: int = 0
    blob_offset: int = 0

    def multipliers(self):
        first = self.multiplier or default_multiplier(self.k)
        return [first * (1 + row * 7 % 31 / 1000) for row in range(self.n + -self.n % 64)]

    def blob(self):
        """All its weights are zero."""
        multipliers, groups = self.multipliers(), []
        for first in range(0, self.n, 64):
            scales, bias, zeros = struct.pack("<64f", *multipliers[first:][:64]), bytes(256), b"\x80\0\0\0" * 64
            groups += [{0: b"", 256: bias, 512: scales + zeros, 768: scales + bias + zeros}[self.prefix]]
            groups += [b"\x80" * 64 * self.k]
        return b"".join(groups)

    def bitstream(self, kind):
        """No two templates have the same."""
        return hashlib.shake_128(f"{kind} {self}".encode()).digest(208 if kind == PARAMETER_CACHING else 1104)

    def quantization(self, buffer):
        return (self.input_zero, 1 / 128) if buffer == INPUT else (self.output_zero, 1 / 64)

    def layer(self, buffer):
        size, (zero, scale) = self.k if buffer == INPUT else self.n, self.quantization(buffer)
        layout = {field: vector("i", [size if field == 5 else 0]) for field in range(6)}
        shape = {1: i32(self.rows * size), 2: i32(self.rows), 3: i32(1), 4: i32(size)}
        kind = {7: i8(2), 8: {}} if buffer == INPUT else {7: i8(1), 8: {0: layout}}
        return {0: NAMES[buffer], **shape, 5: {0: i32(zero), 1: number("f", scale)}, 6: i16(self.data_type), **kind}

    def executable(self, kind):
        loads, runs = kind != EXECUTION_ONLY, kind != PARAMETER_CACHING
        blob = self.blob() if loads else b""
        hints = [{0: i8(2), 1: {0: i32(self.chunk_index)}}]
        if loads:
            hints += [descriptor_hint(PARAMETER, len(blob), self.blob_offset)]
        if runs:
            hints += [descriptor_hint(INPUT, self.rows * self.k)]
            hints += [descriptor_hint(SCRATCH, self.scratch)] if self.scratch else []
            hints += [descriptor_hint(OUTPUT, self.rows * self.n)]
        hints += [{0: i8(3), 1: {}, 2: i16(TO_HOST)}]
        return {
            1: "model",
            3: i32(self.batch),
            4: i32(self.scratch if runs else 0),
            5: [{0: self.bitstream(kind), 1: []}],
            6: blob,
            7: {0: hints, 1: i8(self.deterministic)},
            8: [self.layer(INPUT)] * (self.inputs if runs else 0),
            9: [self.layer(OUTPUT)] * (self.outputs if runs else 0),
            10: self.chip,
            13: i16(kind),
            14: u64(0 if kind == STAND_ALONE else self.tokens[runs]),
        }

    def package(self):
        executables = flatbuffer({0: [flatbuffer(self.executable(kind)) for kind in self.executables]})
        return flatbuffer({0: i32(self.runtime_version), 1: executables, 2: b"", 4: "none"}, self.package_identifier)

    def tensor(self, buffer):
        (zero, scale), signed = self.quantization(buffer), self.data_type == INT8
        return {
            0: vector("i", [self.batch, self.k if buffer == INPUT else self.n]),
            1: i8({UINT8: 3, INT16: 7, INT8: 9}[self.data_type]),
            3: NAMES[buffer],
            4: {2: vector("f", [scale]), 3: vector("q", [zero - 128 if signed else zero])},
        }

    def build(self):
        ends = {1: vector("i", [0]), 2: vector("i", [1])}
        if self.custom_code:
            code = {0: i8(32), 1: self.custom_code, 3: i32(32)}
            operator = {**ends, 5: flex_map({"1": 0, self.package_key: self.package(), "5": -1})}
        else:
            code, operator = {0: i8(9), 3: i32(9)}, ends
        subgraph = {0: [self.tensor(INPUT), self.tensor(OUTPUT)], **ends, 3: [operator] * self.operators}
        return flatbuffer({0: i32(3), 1: [code], 2: [subgraph], 4: [{}]}, self.identifier)


def write(path, **options):
    path.write_bytes(Template(**options).build())
    return path
