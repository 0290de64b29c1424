"""`upgrade` keeps what reading a V1 file gives."""

import shutil
from pathlib import Path

from support import FIXTURES
from support.store import exported
from support.traces import read, write

USAGE, BAD_INPUT = 2, 3
LAYOUTS = FIXTURES / "v1" / "layouts.json"


def test_the_upgraded_file_loads_as_the_v1_file_does(ttops, new_db):
    ttops("upgrade", LAYOUTS, "-o", "v2.json")
    first, second = new_db(), new_db()
    ttops.on(first)("load", LAYOUTS)

    assert "V1" not in ttops.on(second)("load", "v2.json").stderr
    assert exported(ttops.on(first)) == exported(ttops.on(second))
    runs = "SELECT trace_uid, config_count FROM ttnn_ops.trace_run"
    assert first.sql(runs) == second.sql(runs)
    assert "Verified" in ttops("verify", LAYOUTS, "v2.json").stdout


def test_the_oracle_agrees_with_the_upgraded_file(ttops, oracle):
    ttops("upgrade", LAYOUTS, "-o", "v2.json")
    computed = [line.split()[:2] for line in oracle.hashes("v2.json").splitlines()]

    assert sorted(computed) == sorted(line.split()[:2] for line in ttops("hash", LAYOUTS).stdout.splitlines())


def test_the_summary_counts_what_was_read_and_written(ttops):
    assert ttops("upgrade", LAYOUTS, "-o", "v2.json", "--json").json() == {
        "path": "v2.json",
        "read": 6,
        "converted": 6,
        "repaired": 4,
        "kept_as_written": 2,
        "configurations": 8,
        "executions": 10,
    }


def test_other_metadata_is_kept_and_totals_are_made_anew(ttops):
    ttops("upgrade", LAYOUTS, "-o", "v2.json")
    metadata = read("v2.json")["metadata"]

    assert (metadata["last_updated"], metadata["total_operations"]) == ("2026-01-05 09:30:00", 40)
    assert metadata["total_configurations"] == 8


def test_a_file_can_be_upgraded_in_place_and_again(ttops):
    expected = ttops("upgrade", "-", "-o", "-", input=LAYOUTS.read_text()).stdout
    shutil.copy(LAYOUTS, "master.json")

    for converted in (6, 0):
        assert ttops("upgrade", "master.json", "-o", "master.json", "--json").json()["converted"] == converted
        assert Path("master.json").read_text() == expected


def test_a_bad_file_is_left_as_it_was(ttops):
    cut = LAYOUTS.read_text()[:-10]
    path = write("master.json", cut)

    assert "cut off" in ttops("upgrade", path, "-o", path, status=BAD_INPUT).stderr
    assert path.read_text() == cut


def test_the_output_must_be_named(ttops):
    assert "-o OUT" in ttops("upgrade", LAYOUTS, status=USAGE).stderr
