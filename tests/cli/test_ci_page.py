"""The job in docs/ci.md, with the test in the sweep's place."""

import dataclasses
import os
import re
import shutil
from pathlib import Path

from support import FIXTURES, ROOT
from support.results import FAIL, record, run
from support.traces import configurations, read, write

MASTER = Path("model_tracer/traced_operations/ttnn_operations_master.json")
RESULTS = Path("tests/sweep_framework/results_export")


def steps():
    """The command of each named step."""
    page = (ROOT / "docs" / "ci.md").read_text(encoding="utf-8")
    found = re.findall(r"- name: (.+)\n(?: {8}(?!run:).+\n)* {8}run: (?:>-)?(.*\n(?: {10}.+\n)*)", page)
    return {name: " ".join(command.split()) for name, command in found}


def sweep(day, statuses):
    hashes = [each["config_hash"] for _, each in configurations(read("sweep.json"))]
    RESULTS.mkdir(parents=True, exist_ok=True)
    write(RESULTS / "oprun_shard.json", run(day, *map(record, hashes, statuses)))


def run_job(ttops, day, statuses):
    """Returns the steps that failed, and the step summary."""
    summary = Path(f"summary{day}.md")
    path = f"{ttops.binary.parent}:{os.environ['PATH']}"
    job = ttops.with_env(PATH=path, GITHUB_RUN_ID=1000 + day, GITHUB_STEP_SUMMARY=summary)
    shell = dataclasses.replace(job, binary=Path("/bin/sh"))
    failed = []
    for name, command in steps().items():
        if name == "Sweep":
            sweep(day, statuses)
        elif command.startswith("ttops ") and shell("-ec", command, status=None).status != 0:
            failed.append(name)
    return failed, summary.read_text(encoding="utf-8")


def test_the_job_fails_on_a_regression_or_low_coverage_and_only_then(ttops, db):
    MASTER.parent.mkdir(parents=True)
    shutil.copy(FIXTURES / "demo.json", MASTER)

    failed, summary = run_job(ttops.on(db), 1, ["pass"] * 13 + ["skipped"])
    assert failed == [] and summary.startswith("## Sweep run 1001")

    failed, summary = run_job(ttops.on(db), 2, ["pass"] * 12 + [FAIL])
    assert failed == ["Gate"] and "FAILED: 1 regression" in summary and "passed: coverage" in summary

    failed, summary = run_job(ttops.on(db), 3, ["pass"] * 12)
    assert failed == ["Gate"] and "passed: 0 regressions" in summary and "FAILED: coverage" in summary
    assert "1003" in Path("report.html").read_text(encoding="utf-8")
