"""Builders of sweep results, as plain dictionaries. Every keyword that a builder does not know becomes a member."""

import contextlib
import hashlib
import tempfile
from pathlib import Path

from .runner import Runner
from .store import loaded
from .traces import write

TEST = "model_traced.add_model_traced"
FW_DURATION = "device_DEVICE FW DURATION [ns]"
WORKFLOW = "Nightly sweep"
FAIL = "fail_assert_exception"


def at(day=1, minute=0):
    return f"2026-04-{day:02}T02:{minute:02}:00Z"


def metrics(values):
    return [{"metric_name": name, "metric_value": value} for name, value in values.items()]


def record(input_hash, status="pass", test=TEST, error=None, ns=None, **members):
    """As upstream writes it, with the word None for no error. `ns` is the device's duration."""
    return {
        "full_test_name": test,
        "test_case_name": "model_traced",
        "input_hash": input_hash,
        "status": status,
        "success": status == "pass",
        "skipped": status == "skipped",
        "card_type": "wormhole_b0 (N300)",
        "message": "0.9999" if status == "pass" else error,
        "error_message": str(error),
        "error_hash": hashlib.sha256(str(error).encode()).hexdigest(),
        "exception": error,
        "metrics": None if ns is None else metrics({FW_DURATION: ns}),
        **members,
    }


def run(day, *records, **members):
    """Pipeline 1000 + day of main at the commit "sha<day>", after upstream's collective update named it "nightly"."""
    return {
        "github_pipeline_id": 1000 + day,
        "run_contents": "nightly",
        "git_branch_name": "main",
        "git_sha": f"sha{day}",
        "card_type": "wormhole_b0",
        "run_start_ts": at(day),
        "tests": list(records),
        **members,
    }


def shard(day, *records, minute=0, killed=False, **members):
    """The files that one call of upstream's runner leaves: an array for each module, and unless it is killed, a run
    object. That has the run's number, 40 + day, for an id, and the modules for contents."""
    head = {"git_sha": f"sha{day}", **members}
    times = {"test_start_ts": at(day, minute + 1), "test_end_ts": at(day, minute + 2), "git_sha": head["git_sha"]}
    records = [{**times, **each} for each in records]
    modules = list(dict.fromkeys(each["full_test_name"] for each in records))
    arrays = [[each for each in records if each["full_test_name"] == module] for module in modules]
    facts = {
        "initiated_by": WORKFLOW,
        "host": "runner-1",
        "run_type": "sweeps",
        "github_pipeline_id": 40 + day,
        "run_contents": f"{','.join(modules)}, model_traced",
        "run_start_ts": at(day, minute),
        "run_end_ts": at(day, minute + 3),
    }
    return arrays if killed else [*arrays, run(day, *records, **{**facts, **head})]


def in_job(ttops, day, **variables):
    """As in the GitHub Actions job that ran shard(day), whose id is 9000 + day."""
    job = {"GITHUB_RUN_ID": 9000 + day, "GITHUB_RUN_NUMBER": 40 + day, "GITHUB_WORKFLOW": WORKFLOW}
    return ttops.with_env(**{**job, "GITHUB_REF_NAME": "main", "GITHUB_SHA": f"sha{day}", **variables})


def load_results(ttops, *documents, options=(), status=0):
    """Loads run objects and arrays of records in one command, as files in that order. It prints JSON."""
    paths = [write(ttops.cwd / f"results{number}.json", each) for number, each in enumerate(documents)]
    return ttops("load-results", *paths, "--json", *options, status=status)


@contextlib.contextmanager
def swept(server, binary, traces, runs):
    """A database with those traces and run objects. For a fixture that tests only read."""
    with loaded(server, binary, *traces) as database, tempfile.TemporaryDirectory(prefix="ttops-test-") as folder:
        load_results(Runner.create(binary, Path(folder), Path(folder)).on(database), *runs)
        yield database


def stored_results(database, columns="reported_hash, status"):
    """Those columns of sweep_results, sorted by the first."""
    return database.sql(f"SELECT {columns} FROM ttnn_ops.sweep_results ORDER BY 1")
