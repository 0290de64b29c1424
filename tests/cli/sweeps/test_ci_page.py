"""The workflow in docs/ci.md, with the test in the sweep's place."""

import dataclasses
import json
import os
import shutil
from pathlib import Path

import pytest
import yaml

from support import FIXTURES, ROOT
from support.results import FAIL, in_job, record, shard
from support.traces import configurations, read, write

REGISTRY = Path("model_tracer/trace_selection_registry.yaml")


def commands():
    page = (ROOT / "docs" / "ci.md").read_text(encoding="utf-8")
    jobs = yaml.safe_load(page.split("```yaml")[1].split("```")[0])["jobs"]
    return [(step["name"], step["run"]) for job in jobs.values() for step in job["steps"] if "run" in step]


def sweep(day, failing=(), killed=None, **members):
    """The shards of a killed architecture have finished only their first module."""
    shutil.rmtree("results", ignore_errors=True)
    matrix = json.loads(Path("output").read_text(encoding="utf-8").splitlines()[-1].removeprefix("matrix="))
    for job in matrix["include"]:
        records = [
            record(each["config_hash"], FAIL if name in failing else "pass", f"model_traced.{name[5:]}")
            | {"card_type": f"{job['arch']} ({job['runner']})"}
            for name, each in configurations(read(job["file"]))
        ]
        is_killed = job["arch"] == killed
        files = shard(day, *records, killed=is_killed, card_type=job["arch"], host=job["name"], **members)
        Path("results", job["name"]).mkdir(parents=True)
        for number, document in enumerate(files[:1] if is_killed else files):
            write(Path("results", job["name"], f"{number}.json"), document)


def run_workflow(ttops, day, variables=None, **night):
    """Returns the steps that failed, and the step summary."""
    summary = Path(f"summary{day}.md")
    path = f"{ttops.binary.parent}:{os.environ['PATH']}"
    job = in_job(ttops, day, PATH=path, GITHUB_STEP_SUMMARY=summary, GITHUB_OUTPUT="output", **(variables or {}))
    shell = dataclasses.replace(job, binary=Path("/bin/sh"))
    failed = []
    for name, command in commands():
        if name == "Sweep":
            sweep(day, **night)
        elif command.startswith("ttops prune"):  # these nights are long past
            shell("-ec", f"{command} --dry-run")
        elif command.startswith("ttops ") and shell("-ec", command, status=None).status != 0:
            failed.append(name)
    return failed, summary.read_text(encoding="utf-8")


@pytest.fixture
def ttops(ttops, db):
    """After the first night, in a checkout whose registry pins a trace that was imported."""
    ttops = ttops.on(db)
    trace = read(FIXTURES / "demo.json")
    for _, each in configurations(trace):
        for execution in each["executions"]:
            execution["trace_uid"] = "traced"
    trace["metadata"] = {"trace_run_id": 127}
    entry = {"trace_id": 127, "status": "active", "models": ["osprey-34b", "heron-3b-instruct", "wren_vit"]}
    REGISTRY.parent.mkdir()
    targets = {"model_traced": [{"model": entry["models"], "trace": [127]}]}
    REGISTRY.write_text(yaml.safe_dump({"targets": targets, "registry": [entry]}), encoding="utf-8")
    ttops("import", "--manifest", REGISTRY, write("trace_127.json", trace))

    failed, summary = run_workflow(ttops, 1)
    assert failed == ["Gate"] and "there is no earlier run" in summary and "passed: coverage is 100" in summary
    return ttops


def test_a_good_night_passes_and_a_regression_does_not(ttops):
    failed, summary = run_workflow(ttops, 2)
    assert failed == [] and "clean: 14 tests compared" in summary and "Sweep run 9002" in summary

    failed, summary = run_workflow(ttops, 3, failing=["ttnn.pad"])
    assert failed == ["Gate"] and "regressed: 1 new" in summary and "passed: coverage" in summary
    assert "9003" in Path("report.html").read_text(encoding="utf-8")

    failed, summary = run_workflow(ttops, 4, failing=["ttnn.pad"])
    assert failed == ["Gate"] and "regressed: 1 open" in summary


def test_a_killed_shard_keeps_what_it_finished_and_the_rest_is_missed(ttops):
    failed, summary = run_workflow(ttops, 2, killed="blackhole")
    assert failed == ["Gate"] and "13 passed" in summary and "FAILED: incomplete: 1 test has no result" in summary
    assert "no results from the shard p150bx1-1x1-1" in summary


def test_a_pull_request_is_compared_with_main_and_does_not_change_it(ttops):
    pull_request = {"GITHUB_HEAD_REF": "faster-pad", "GITHUB_REF_NAME": "7/merge"}
    failed, summary = run_workflow(ttops, 2, pull_request, failing=["ttnn.pad"], git_branch_name="HEAD")
    assert failed == ["Gate"] and "on faster-pad" in summary and "regressed: 1 new" in summary

    failed, summary = run_workflow(ttops, 3)
    assert failed == [] and "clean: 14 tests compared" in summary
