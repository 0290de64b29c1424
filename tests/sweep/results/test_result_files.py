"""What `ttops load-results` makes of records, files and directories."""

import io
import json
import lzma
import zipfile
from datetime import datetime, timezone
from pathlib import Path

import pytest

from support.results import FAIL, FW_DURATION, load_results, metrics, record, run, stored_results
from support.store import snapshot
from support.traces import config, trace, write

BAD_INPUT = 3

STATUSES = {
    "passed": "pass passed success xpass PASS",
    "skipped": "skipped xfail not_run",
    "failed": "fail_assert_exception fail_crash_hang fail_l1_out_of_mem fail_watcher fail_unsupported_device_perf "
    "failed error run_failed golden_failed compile_failed",
}


@pytest.fixture
def ttops(ttops, db):
    return ttops.on(db)


# Records


def test_a_known_status_decides_the_outcome_whatever_the_flags_say(ttops, db):
    expected = {status: outcome for outcome, statuses in STATUSES.items() for status in statuses.split()}
    records = [
        record(status, status, success=outcome != "passed", skipped=False) for status, outcome in expected.items()
    ]
    load_results(ttops, run(1, *records))
    assert dict(stored_results(db, "status, outcome")) == expected


@pytest.mark.parametrize("status", [None, "novel"])
def test_the_flags_decide_for_any_other_status(ttops, db, status):
    flags = {"passed": (True, False), "skipped": (True, True), "failed": (False, False)}
    load_results(ttops, run(1, *[record(name, status, success=a, skipped=b) for name, (a, b) in flags.items()]))
    assert dict(stored_results(db, "reported_hash, outcome")) == {name: name for name in flags}


def test_a_status_that_nothing_explains_gets_a_warning(ttops):
    assert "'ok'" in load_results(ttops, run(1, {"full_test_name": "t", "input_hash": "a", "status": "ok"})).stderr


def test_the_word_none_is_no_error(ttops, db):
    failed = record("b", FAIL, error="boom")
    load_results(ttops, run(1, record("a"), failed, record("c", FAIL, exception="only here")))
    assert stored_results(db, "reported_hash, error_message, error_hash") == [
        ("a", None, None),
        ("b", "boom", failed["error_hash"]),
        ("c", "only here", None),
    ]


def test_metrics_are_stored_by_name(ttops, db):
    measured = metrics({FW_DURATION: 15200.0, "pcc": float("nan"), "num_cores": None})
    load_results(ttops, run(1, record("a", metrics=measured), record("b", metrics={"e2e_perf_ms": 1.5}), record("c")))
    assert dict(stored_results(db, "reported_hash, metrics")) == {
        "a": {FW_DURATION: 15200.0, "pcc": "nan", "num_cores": None},
        "b": {"e2e_perf_ms": 1.5},
        "c": None,
    }


def test_a_record_takes_the_card_commit_and_time_of_its_run_unless_it_has_its_own(ttops, db):
    own = record("a", card_type="p150b", git_sha="own", test_end_ts="2026-04-01T05:00:00.25+02:00")
    load_results(ttops, run(1, own, record("b", card_type="n/a")))
    assert stored_results(db, "card_type, git_sha, finished_at") == [
        ("p150b", "own", datetime(2026, 4, 1, 3, 0, 0, 250000, timezone.utc)),
        ("wormhole_b0", "sha1", datetime(2026, 4, 1, 2, 0, 0, 0, timezone.utc)),
    ]


def test_what_postgresql_cannot_hold_in_a_message_does_not_lose_the_shard(ttops, db):
    load_results(ttops, run(1, record("a", FAIL, error="x\0y", metrics={"x\0y": 1}), record("b", exception="x\udc80y")))
    assert stored_results(db, "error_message, metrics") == [("x\ufffdy", {"x\ufffdy": 1}), ("x\ufffdy", None)]


BAD_RECORDS = {
    "a test record": 7,
    '"full_test_name" is missing': {"input_hash": "b", "status": "pass"},
    '"status" is missing': {"full_test_name": "t", "input_hash": "b"},
    "expected a string": record(["b"]),
    "expected a time": record("b", test_end_ts="01/04/2026"),
    "an array of metrics": record("b", metrics="fast"),
    "metric_name": record("b", metrics=[{"name": "e2e"}]),
    "limit of 800 bytes": record("b", test="t" * 801),
}


def test_a_bad_record_is_refused_with_its_place(ttops, db):
    for cause, bad in BAD_RECORDS.items():
        message = load_results(ttops, run(1, record("a"), bad), status=BAD_INPUT).stderr
        assert cause in message and "results0.json:" in message and "tests[1]" in message
    assert snapshot(db) == {}


# Files and directories


def test_a_directory_is_searched_to_any_depth_and_other_files_are_skipped(ttops, db):
    Path("out/deep/er").mkdir(parents=True)
    Path("out/.cache").mkdir()
    write("out/oprun_a.json", run(1, record("a")))
    write("out/deep/er/b.JSON", run(1, record("b")))
    write("out/.cache/oprun_c.json", run(1, record("hidden")))
    others = {
        "log.txt": "text",
        "master.json": trace([config({})]),
        "summary.json": {"exit_code": 0, "tests": 12},
        "names.json": ["a", "b"],
        "console.log.xz": "text",
    }
    for name, content in others.items():
        write(f"out/{name}", content)

    result = ttops("load-results", "out", "--json")
    assert (result.json()["files"], result.json()["skipped_files"]) == (2, len(others))
    assert [name for name in others if name not in result.stderr] == []
    assert stored_results(db) == [("a", "pass"), ("b", "pass")]


def zip_of(members):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in members.items():
            writer.writestr(name, content)
    return archive.getvalue()


ARTIFACT = zip_of(
    {"export/oprun_b.json": json.dumps(run(1, record("b"))), "log.txt": "", "__MACOSX/._oprun_b.json": "\0"}
)


@pytest.mark.parametrize("path, name", [("out", "results.zip"), ("out/results.zip", "results.zip"), ("out", "zip")])
def test_an_artifact_is_read_in_its_zip(ttops, db, path, name):
    Path("out").mkdir()
    Path("out", name).write_bytes(ARTIFACT)
    assert ttops("load-results", path, "--json").json()["skipped_files"] == 2
    assert stored_results(db) == [("b", "pass")]


UNREADABLE = {
    "empty.json": b"",
    "broken.json": b"{oops",
    "nul.json": bytes(4096),
    "null.json": b"null",
    "no_archive.zip": b'{"message": "Not Found"}',
    "lines.jsonl": (json.dumps(record("b")) + "\n").encode() * 2,
    "oprun_other.json": b'{"exit_code": 0}',
    "shard.json.xz": lzma.compress(b"[]"),
    "shard.tar.gz": b"anything",
    "cut.zip": ARTIFACT[:-30],
    "flipped.zip": ARTIFACT[:70] + bytes([ARTIFACT[70] ^ 1]) + ARTIFACT[71:],
    "empty.zip": zip_of({}),
    "damaged_inside.zip": zip_of({"shard.json": "[{"}),
    "nested.zip": zip_of({"inner.zip": ARTIFACT}),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_what_may_be_a_shard_and_cannot_be_read_stores_nothing(ttops, db, name):
    Path("out").mkdir()
    write("out/a.json", run(1, record("a")))
    Path("out", name).write_bytes(UNREADABLE[name])
    assert name in ttops("load-results", "out", status=BAD_INPUT).stderr
    assert snapshot(db) == {}


def test_a_link_to_a_shard_that_is_gone_is_refused(ttops):
    Path("out").mkdir()
    write("out/a.json", run(1, record("a")))
    Path("out/shard").symlink_to("gone")
    assert "out/shard is a link to nothing" in ttops("load-results", "out", status=BAD_INPUT).stderr


def test_a_link_back_to_the_folder_is_followed_once(ttops):
    Path("out").mkdir()
    write("out/a.json", run(1, record("a")))
    Path("out/again").symlink_to(".")
    assert ttops("load-results", "out", "--json").json()["files"] == 1


def test_a_whole_number_may_be_written_with_a_point(ttops):
    assert load_results(ttops, run(1, github_pipeline_id=42.0)).json()["sweep_runs"][0]["pipeline_id"] == "42"


def test_another_kind_of_file_is_refused_when_it_is_named(ttops):
    assert "not a file of sweep results" in load_results(ttops, trace([config({})]), status=BAD_INPUT).stderr


def test_a_directory_without_results_is_refused(ttops):
    Path("out").mkdir()
    write("out/empty.json", [])
    assert "no sweep results in out" in ttops("load-results", "out", status=BAD_INPUT).stderr


def test_results_can_come_from_standard_input(ttops, db):
    ttops("load-results", "-", input=json.dumps(run(1, record("a"))))
    assert stored_results(db) == [("a", "pass")]


SHARD = json.dumps(run(1, record("b"), record("c")))
CUT_OFF = {
    "shard.json": SHARD[:-40],
    "before_its_records.json": SHARD[: SHARD.index('"tests"')],
    "array.json": json.dumps([record("b"), record("c")])[:-40],
    "oprun_host_0123456789ab_20260401_020000.json": "",
    "add_0123456789ab_20260401_020000.json": '[{"full_te',
}


@pytest.mark.parametrize("name", CUT_OFF)
def test_a_shard_that_was_cut_off_stores_nothing_of_its_directory(ttops, db, name):
    Path("out").mkdir()
    write("out/a_whole_shard.json", run(1, record("a")))
    write(f"out/{name}", CUT_OFF[name])
    assert name in ttops("load-results", "out", status=BAD_INPUT).stderr
    assert snapshot(db) == {}
