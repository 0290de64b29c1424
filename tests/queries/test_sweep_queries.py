"""The named queries on sweep runs, and the signatures in the other lists of results."""

import csv
import io
import re

import pytest

from support import model
from support.results import FAIL, FW_DURATION, TEST, metrics, record, run, swept
from support.traces import HERON, KESTREL, config, execution, tensor, trace

KERNEL_DURATION = "device_DEVICE KERNEL DURATION [ns]"
CALLS = [
    config({"arg0": tensor((32, 32))}, execution(HERON, 10), config_hash="0ld"),
    config({"arg0": tensor((32, 64))}, execution(KESTREL, 5)),
    config({"arg0": tensor((32, 96))}, execution(KESTREL, 2)),
    config({"arg0": tensor((32, 128))}, execution(KESTREL, 1)),
]
SLOW, BROKEN, STEADY, UNTESTED = (model.config_hash("ttnn.add", each) for each in CALLS)


def night(day, ns, status):
    return run(
        day,
        record("0ld", ns=ns),
        record(BROKEN, status, error=None if status == "pass" else "Out of Memory"),
        record(STEADY, metrics=metrics({FW_DURATION: 900, KERNEL_DURATION: 700})),
        record("stranger", metrics=metrics({"e2e_perf_ms": 1.5})),
    )


@pytest.fixture(scope="module")
def stored(server, binary):
    with swept(server, binary, [trace(CALLS)], [night(1, 2000, "pass"), night(2, 4000, FAIL)]) as database:
        yield database


@pytest.fixture
def ttops(ttops, stored):
    return ttops.on(stored)


def columns(ttops, question, *names):
    return [tuple(row[name] for name in names) for row in ttops("query", *question.split(), "--json").json()]


def table(text):
    headings, *rows = (re.split("  +", line.strip()) for line in text.splitlines())
    return [dict(zip(headings, row)) for row in rows]


def test_results_are_flat_and_in_nanoseconds(ttops):
    names = "reported_hash", "config_hash", "signature", "outcome", "duration_ns", "duration_metric", "error"
    assert set(columns(ttops, "results", *names)) == {
        ("0ld", SLOW, "[32,32] bf16 DRAM", "passed", 4000, FW_DURATION, None),
        (BROKEN, BROKEN, "[32,64] bf16 DRAM", "failed", None, None, "Out of Memory"),
        (STEADY, STEADY, "[32,96] bf16 DRAM", "passed", 700, KERNEL_DURATION, None),
        ("stranger", None, None, "passed", 1500000, "e2e_perf_ms", None),
    }


@pytest.mark.parametrize(
    "question, expected",
    [
        ("results runs=5 --model heron", [("1002", 4000), ("1001", 2000)]),
        ("results --run 1001 --where arg0.shape[-1]<64", [("1001", 2000)]),
        ("results run=1001 branch=main --model heron", [("1001", 2000)]),
    ],
)
def test_results_are_of_the_runs_and_configurations_asked_for(ttops, question, expected):
    assert columns(ttops, question, "pipeline_id", "duration_ns") == expected


@pytest.mark.parametrize("question", ["results --run 1003", "results branch=mian", "findings run=1003"])
def test_an_unknown_run_is_an_error(ttops, question):
    assert "there is no sweep run" in ttops("query", *question.split(), status=3).stderr


def test_findings_are_those_of_correlate_with_their_run_and_a_signature(ttops):
    rows = list(csv.DictReader(io.StringIO(ttops("query", "findings", "--csv").stdout)))
    added = {(row["kind"], row.pop("pipeline_id"), row.pop("run_contents"), row.pop("signature")) for row in rows}
    assert added == {
        ("failure", "1002", "nightly", "[32,64] bf16 DRAM"),
        ("slowdown", "1002", "nightly", "[32,32] bf16 DRAM"),
    }
    assert rows == list(csv.DictReader(io.StringIO(ttops("correlate", "--csv", "--section", "findings").stdout)))
    assert columns(ttops, "findings --model heron", "kind", "time_lost_ns") == [("slowdown", 20000)]
    assert columns(ttops, "findings --run 1001", "kind") == []


def test_people_see_durations_with_units(ttops):
    assert table(ttops("query", "results", "--model", "heron").stdout)[0]["duration"] == "4.00 us"
    assert table(ttops("query", "findings", "--model", "heron").stdout)[0]["time_lost"] == "20.0 us"
    (slower,) = table(re.search(r"(?s)\nSlower\n(.*?)\n\n", ttops("correlate", "--lists").stdout)[1])
    assert (slower["duration_before"], slower["duration"]) == ("2.00 us", "4.00 us")


def test_sweep_runs_count_the_selected_tests(ttops):
    names = "run_id", "pipeline_id", "passed", "failed"
    assert columns(ttops, "sweep-runs", *names) == [(2, "1002", 3, 1), (1, "1001", 4, 0)]
    assert columns(ttops, "sweep-runs limit=1 --model kestrel", *names) == [(2, "1002", 1, 1)]


def test_people_see_only_the_id_that_options_take(ttops):
    assert next(iter(table(ttops("query", "sweep-runs").stdout)[0].items())) == ("pipeline_id", "1002")
    assert "run_id" not in ttops("delete-run", "1001", "--dry-run").stdout


def test_the_lists_of_a_correlation_end_with_a_signature(ttops):
    lists = ttops("correlate", "--json").json()
    for name, width in {"new_failures": 64, "slowdowns": 32, "failures": 64, "untested": 128}.items():
        assert [list(row.items())[-1] for row in lists[name]] == [("signature", f"[32,{width}] bf16 DRAM")]
    assert ttops("correlate", "--csv", "--section", "untested").stdout.endswith(',"[32,128] bf16 DRAM"\n')
    assert re.search(rf"{UNTESTED[:12]}  \[32,128\] bf16 DRAM", ttops("correlate", "--lists").stdout)


def test_show_has_the_signature_of_a_configuration_and_of_a_finding(ttops):
    assert ttops("show", "0ld", "--json").json()["configurations"][0]["signature"] == "[32,32] bf16 DRAM"
    ((finding,),) = columns(ttops, "findings --model kestrel", "id")
    example = ttops("show", finding, "--json").json()["example"]
    assert (example["test"], example["signature"]) == (TEST, "[32,64] bf16 DRAM")
    assert f"{BROKEN[:12]}  [32,64] bf16 DRAM" in ttops("show", finding).stdout
