"""Files as users have them: each gives the result of the clean file, or is named for what it is."""

import bz2
import contextlib
import gzip
import io
import json
import lzma
import random
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

from support import FIXTURES, model
from support.store import assert_same_text, exported
from support.traces import config, execution, machine, tensor, trace, write

BAD_INPUT = 3
MIB = 1 << 20


def zstd(data, *options):
    return subprocess.run(["zstd", "-cq", *options], input=data, stdout=subprocess.PIPE, check=True).stdout


def in_parts(compress, data):
    return b"".join(compress(part) for part in (data[:1], b"", data[1:999], data[999:]))


def saved(name, data):
    Path(name).write_bytes(data)
    return name


def sample(number=int):
    """Several times what is read at once. `number` spells the counts and the numbers of the machine."""
    on = machine(cards=number(1), device_count=number(2), device_ids=[number(0), number(1)])
    on["mesh_device_shape"] = [number(1), number(2)]
    return trace(
        [
            config({"arg0": tensor((1, n)), "name": "é€🐦" * n}, execution("modèles/鷺🐦.py", number(n), on))
            for n in range(1, 200)
        ],
        trace_uid="héron",
    )


TEXT = json.dumps(sample(), indent=2, ensure_ascii=False)
CLEAN = TEXT.encode()
WINDOWS = "\ufeff" + TEXT.replace("\n", "\r\n")
COMPRESSORS = {"plain": bytes, "gzip": gzip.compress, "zstd": zstd}

VARIANTS = {
    "gzip": lambda: gzip.compress(CLEAN),
    "gzip in members": lambda: in_parts(gzip.compress, CLEAN),
    "gzip with padding": lambda: gzip.compress(CLEAN) + bytes(1000),
    "zstd": lambda: zstd(CLEAN),
    "zstd in frames": lambda: in_parts(zstd, CLEAN),
    "zstd after a skippable frame": lambda: b"\x50\x2a\x4d\x18\4\0\0\0skip" + zstd(CLEAN),
    "zstd with the largest window": lambda: zstd(CLEAN, "--long=27"),
    "byte order mark and CRLF": lambda: WINDOWS.encode(),
    "byte order mark in gzip": lambda: gzip.compress(WINDOWS.encode()),
    "UTF-16 LE": lambda: WINDOWS.encode("utf-16-le"),
    "UTF-16 BE": lambda: WINDOWS.encode("utf-16-be"),
    "UTF-16 in gzip": lambda: gzip.compress(WINDOWS.encode("utf-16-le")),
    "UTF-16 in zstd": lambda: in_parts(zstd, WINDOWS.encode("utf-16-be")),
    "minified and escaped": lambda: json.dumps(sample(), separators=(",", ":")).encode(),
    "numbers as strings": lambda: json.dumps(sample(str)).encode(),
}


@pytest.fixture(scope="module")
def clean_export():
    return model.export(sample())


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_gives_the_clean_files_export(ttops, db, clean_export, variant):
    data = VARIANTS[variant]()
    ttops.on(db)("load", saved("tracé 鷺.json", data))
    assert_same_text(exported(ttops.on(db)), clean_export)
    ttops("verify", "-", write("clean.json", clean_export), input=data)


def test_lines_are_those_of_the_text(ttops):
    expected = ttops("find-lines", "add", "0,198", "-", input=CLEAN).stdout
    assert ttops("find-lines", "add", "0,198", "-", input=VARIANTS["UTF-16 in gzip"]()).stdout == expected


def test_manifests_and_results_may_be_compressed_utf16_too(ttops, db):
    manifest = zstd((FIXTURES / "manifest" / "registry.yaml").read_text().encode("utf-16"))
    assert ttops("resolve-manifest", "-", input=manifest).stdout.split() == ["13", "538", "1"]

    results = (FIXTURES / "results" / "1001" / "oprun_shard1.json").read_text()
    Path("results").mkdir()
    saved("results/all.json.gz", gzip.compress(results.encode("utf-16")))
    ttops.on(db)("load-results", "results")
    assert db.value("SELECT count(*) FROM ttnn_ops.sweep_results") == len(json.loads(results)["tests"])


def zipped():
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as members:
        members.writestr("trace.json", CLEAN)
    return archive.getvalue()


def tarred(format):
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w", format=format) as members:
        members.addfile(tarfile.TarInfo("trace.json"))
    return archive.getvalue()


POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"
CONFLICT = "<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> main\n"

# The file, and how the message goes on after its name.
FOREIGN = {
    "LFS": (POINTER.encode(), ": the file is a Git LFS pointer"),
    "LFS in UTF-16": (POINTER.encode("utf-16"), ": the file is a Git LFS pointer"),
    "HTML": (b"\n\n<!DOCTYPE html>\n<title>404</title>", ": the file is an HTML page"),
    "HTML in gzip": (gzip.compress(b"<html>\r\n<head>"), ": the file is an HTML page"),
    "XML": (b'\xef\xbb\xbf<?xml version="1.0"?><Error><Code>NoSuchKey', ": the file is an XML document"),
    "zip": (zipped(), ": the file is a zip archive"),
    "tar": (tarred(tarfile.PAX_FORMAT), ": the file is a tar archive"),
    "tar in gzip": (gzip.compress(tarred(tarfile.GNU_FORMAT)), ": the file is a tar archive"),
    "xz": (lzma.compress(b"{}"), ": the file is compressed with xz"),
    "bzip2": (bz2.compress(b"{}"), ": the file is compressed with bzip2"),
    "gzip twice": (gzip.compress(gzip.compress(b"{}")), ": the file is compressed twice"),
    "UTF-32": ("{}".encode("utf-32"), ": the file is UTF-32"),
    "UTF-32 BE": ("\ufeff{}".encode("utf-32-be"), ": the file is UTF-32"),
    "UTF-32 without a mark": ("{}".encode("utf-32-le"), ": the file is UTF-32"),
    "UTF-16 LE without a mark": ("{}".encode("utf-16-le"), ": the file has NUL bytes, as UTF-16 without"),
    "UTF-16 BE without a mark": ("{}".encode("utf-16-be"), ": the file has NUL bytes, as UTF-16 without"),
    "NUL": (bytes(4096), ": the file has NUL bytes"),
    "conflict": (f"\n{CONFLICT}".encode(), ":2:1: this line is the mark of a merge conflict"),
    "lone surrogate": (
        "\n \ud83d ".encode("utf-16", "surrogatepass"),
        ":2:2: cannot read this as UTF-16: this is a lone",
    ),
    "odd length": ("  ".encode("utf-16") + b"\n", ":1:3: cannot read this as UTF-16: it has an odd number"),
    "cut gzip": (gzip.compress(b"{}")[:-1], ": the gzip data is cut off"),
    "text after gzip": (gzip.compress(b"{}") + b"done\n", ": the gzip data is corrupt"),
}

READERS = {
    "trace": ["hash"],
    "results": ["load-results"],
    "manifest": ["resolve-manifest"],
    "CSV": ["import", "--manifest", FIXTURES / "manifest" / "registry.yaml", FIXTURES / "demo.json", "--names"],
}


def assert_refused(result, message):
    error, hint = result.stderr.splitlines()
    assert error.startswith(f"ttops: error: {message}") and hint.startswith("ttops: hint: ")


@pytest.mark.parametrize("kind", FOREIGN)
def test_every_reader_names_what_a_file_is(ttops, db, kind):
    data, message = FOREIGN[kind]
    for reader, command in READERS.items():
        if (reader, kind) != ("results", "zip"):
            assert_refused(ttops.on(db)(*command, saved("file", data), status=BAD_INPUT), f"file{message}")


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"\xff\xfe", gzip.compress(b"", mtime=0)])
def test_an_empty_file_is_named(ttops, db, data):
    for reader in ("trace", "results", "CSV"):
        assert_refused(ttops.on(db)(*READERS[reader], saved("file", data), status=BAD_INPUT), "file: the file is empty")


@pytest.mark.parametrize("marks", [CONFLICT, ">>>>>>> main\n"])
def test_a_conflict_is_found_on_any_line(ttops, marks):
    lines = (TEXT + "\n").splitlines(keepends=True)
    for line in [*range(12), *random.Random(1).sample(range(len(lines)), 12), len(lines)]:
        result = ttops("hash", "-", input="".join([*lines[:line], marks, *lines[line:]]), status=BAD_INPUT)
        assert_refused(result, f"<stdin>:{line + 1}:1: this line is the mark of a merge conflict")


def test_marks_inside_a_string_are_no_conflict(ttops):
    document = trace([config({"arg0": CONFLICT})])
    assert ttops("hash", write("trace.json", document)).stdout.split()[1] == model.config_hash(
        "ttnn.add", config({"arg0": CONFLICT})
    )


def test_nul_bytes_left_by_a_crash_are_located(ttops):
    result = ttops("hash", "-", input=b'{\n  "operations": {\n' + bytes(4096), status=BAD_INPUT)
    assert_refused(result, "<stdin>:3:1: operations: malformed JSON: there is a NUL byte here")


@pytest.mark.parametrize("name", ["gzip", "zstd"])
def test_a_cut_stream_stores_nothing_even_if_all_the_text_is_there(ttops, db, name):
    data = COMPRESSORS[name](CLEAN)
    for size in (len(data) // 2, len(data) - 1):
        result = ttops.on(db)("load", saved("cut", data[:size]), status=BAD_INPUT)
        assert_refused(result, f"cut: the {name} data is cut off")
    assert db.value("SELECT to_regclass('ttnn_ops.ttnn_configuration')") is None


def test_a_cut_shard_is_not_skipped_as_some_other_file(ttops, db):
    Path("results").mkdir()
    saved("results/all.json.gz", gzip.compress((FIXTURES / "results" / "1001" / "oprun_shard1.json").read_bytes())[:-9])
    result = ttops.on(db)("load-results", "results", status=BAD_INPUT)
    assert_refused(result, "results/all.json.gz: the gzip data is cut off")


def test_the_zstd_window_is_limited(ttops):
    result = ttops("hash", "-", input=zstd(CLEAN, "--long=28"), status=BAD_INPUT)
    assert_refused(result, "<stdin>: past the limit of 128 MiB for a zstd window")


ARGUMENT = b'{"operations": {"ttnn.add": {"configurations": [{"arguments": {"arg0": '

# The command, how its input starts, and what then repeats without end.
ENDLESS = {
    "200 levels of nesting": ("hash", ARGUMENT, b"["),
    "4 MiB in a string": ("hash", ARGUMENT + b'"', b"x"),
    "4300 digits": ("hash", ARGUMENT + b"[", b"7" * 5000 + b","),
    "4194304 values": ("hash", ARGUMENT + b"[", b"0,"),
    "64 MiB in one record": ("hash", ARGUMENT, b" "),
    "8 MiB": ("resolve-manifest", b"targets: {}", b"\n"),
}


@pytest.mark.parametrize("compression", COMPRESSORS)
@pytest.mark.parametrize("limit", ENDLESS)
def test_a_limit_refuses_without_waiting_for_the_end(ttops, limit, compression):
    command, start, filler = ENDLESS[limit]
    compress = COMPRESSORS[compression]
    more = compress(filler * (MIB // len(filler)))
    process = ttops.start(command, "-", bufsize=0)
    with contextlib.suppress(BrokenPipeError):
        process.stdin.write(compress(start))
        for _ in range(100_000):
            process.stdin.write(more)
        pytest.fail("100 GB were read")
    assert f"past the limit of {limit}" in process.finish(BAD_INPUT).stderr


@pytest.mark.parametrize("ending, program", [("gz", "gzip"), ("zst", "zstd")])
def test_an_export_is_compressed_by_its_name_and_always_alike(ttops, db, clean_export, ending, program):
    cli = ttops.on(db)
    cli("load", saved("trace.json", CLEAN))
    first, second = Path(f"first.json.{ending}"), Path(f"second.json.{ending}")
    cli("reconstruct", first)
    cli("reconstruct", second)

    assert_same_text(subprocess.check_output([program, "-dc", first], text=True), clean_export)
    assert first.read_bytes() == second.read_bytes() and first.stat().st_size < len(clean_export) / 5
    assert ending != "gz" or first.read_bytes()[4:8] == bytes(4), "the header has a time"
    cli("verify", first)
