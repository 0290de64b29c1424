"""`ttops delete-run` and `ttops prune`."""

from datetime import datetime, timedelta, timezone

import pytest

from support.results import load_results, record, run, stored_results
from support.store import snapshot

UNMET, USAGE, BAD_INPUT = 1, 2, 3


def days_ago(days):
    return (datetime.now(timezone.utc) - timedelta(days=days)).isoformat()


@pytest.fixture
def ttops(ttops, db):
    ages = {1: 200, 2: 100, 3: 1}
    runs = [run(day, record(str(day), test=f"m{day}"), record("all"), run_start_ts=days_ago(ages[day])) for day in ages]
    load_results(ttops.on(db), *runs)
    return ttops.on(db)


@pytest.mark.parametrize(
    "command, left", [("delete-run 1002", "13"), ("prune --keep 180d", "23"), ("prune --keep 2w", "3")]
)
def test_the_runs_go_with_their_results_and_the_tests_that_only_they_had(ttops, db, command, left):
    answer = ttops(*command.split(), "--yes", "--json").json()
    assert answer["deleted"] and [each["results"] for each in answer["sweep_runs"]] == [2] * (3 - len(left))
    assert [name for name, _ in stored_results(db)] == [*left, *["all"] * len(left)]
    for table in "sweep_test", "sweep_suite":
        assert db.sql(f"SELECT count(*) FROM ttnn_ops.{table}") == [(len(left) + 1,)]


@pytest.mark.parametrize("command", ["delete-run 1001", "prune --keep 180d"])
def test_nothing_goes_without_a_yes(ttops, db, command):
    before = snapshot(db)
    assert "would delete 1 sweep run with 2 results" in ttops(*command.split(), "--dry-run", "--yes").stdout
    assert "1001" in ttops(*command.split(), input="n\n", status=UNMET).stdout
    assert "--yes" in ttops(*command.split(), input="", status=USAGE).stderr
    assert snapshot(db) == before
    assert "Deleted 1 sweep run" in ttops(*command.split(), input="y\n").stdout


def test_with_nothing_to_prune_nothing_is_asked(ttops):
    assert "Deleted 0 sweep runs" in ttops("prune", "--keep", "365d", input="").stdout


@pytest.mark.parametrize("age", [None, "180", "0d", "-1d", "d", "1.5w", "6m", "99999999999999999999d"])
def test_an_age_needs_a_whole_number_and_a_unit(ttops, age):
    assert "180d" in ttops("prune", "--yes", *([f"--keep={age}"] if age else []), status=USAGE).stderr


def test_a_run_must_be_named_without_doubt(ttops, db):
    load_results(ttops, run(1, run_contents="lead models"))
    assert "sweep-runs" in ttops("delete-run", 7, "--yes", status=BAD_INPUT).stderr
    assert "--contents" in ttops("delete-run", 1001, "--yes", status=BAD_INPUT).stderr
    ttops("delete-run", 1001, "--contents", "lead models", "--yes")
    assert len(stored_results(db)) == 6
