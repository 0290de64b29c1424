"""`diff` of stored traces gives what it gives of their files."""

from pathlib import Path

import pytest

from support.store import loaded
from support.traces import HERON, config, execution, machine, tensor, trace, write

DIFFERENT, NOT_FOUND = 1, 3


def call(width, *counts, dim=1):
    executions = [execution(HERON, count, machine(device_ids=[number])) for number, count in enumerate(counts)]
    return config({"arg0": tensor((32, width)), "dim": dim}, *executions)


BEFORE = trace({"ttnn.add": [call(32, 1), call(64, 2, 3), call(96, 4)], "ttnn.gone": [call(1, 1)]}, trace_uid="march")
AFTER = trace({"ttnn.add": [call(32, 1), call(64, 2), call(96, 4, dim=2)], "ttnn.new": [call(2, 1)]})


@pytest.fixture(scope="module")
def stored(server, binary):
    with loaded(server, binary, BEFORE, AFTER) as database:
        yield database


@pytest.fixture
def ttops(ttops, stored):
    return ttops.on(stored)


def test_two_ids_differ_as_their_files_do_but_have_no_lines(ttops):
    expected = ttops("diff", write("a.json", BEFORE), write("b.json", AFTER), "--json", status=DIFFERENT).json()
    assert [(change["kind"], change["signature"]) for change in expected["changes"]] == [
        ("changed", "[32,96] bf16 DRAM"),
        ("recounted", "[32,64] bf16 DRAM"),
        ("removed", "[32,1] bf16 DRAM"),
        ("added", "[32,2] bf16 DRAM"),
    ]
    for change in expected["changes"]:
        for side in filter(None, [change["before"], change["after"]]):
            side.update(line=None, index=None)
    assert ttops("diff", "1", "2", "--json", status=DIFFERENT).json() == expected

    text = ttops("diff", "1", "2", status=DIFFERENT).stdout
    assert text.startswith("trace 1 -> trace 2: 1 changed, 1 added, 1 removed, 1 recounted, 1 unchanged")
    assert "  added trace 2 (" in text and "\n    [32,2] bf16 DRAM\n" in text


def test_an_id_goes_with_a_file_and_yields_to_one_of_its_name(ttops):
    assert "have the same 4 configurations" in ttops("diff", "2", write("b.json", AFTER)).stdout
    write(Path("1"), AFTER)
    assert ttops("diff", "1", "2").stdout.startswith("1 and trace 2 have the same")


def test_an_unknown_id_is_an_error(ttops):
    assert "no trace 3" in ttops("diff", "1", "3", status=NOT_FOUND).stderr
