"""Which run `ttops load-results` puts each file in, for files as upstream's runner writes them."""

import pytest

from support.results import FAIL, WORKFLOW, at, in_job, load_results, record, run, shard, stored_results
from support.store import snapshot

BAD_INPUT = 3


@pytest.fixture
def ttops(ttops, db):
    return ttops.on(db)


def runs(db, columns="pipeline_id, run_contents"):
    return db.sql(f"SELECT {columns} FROM ttnn_ops.sweep_run ORDER BY 1")


def started(db):
    return [day for day, in runs(db, "extract(day FROM started_at AT TIME ZONE 'UTC')::integer")]


SHARDS = {
    "add": shard(2, record("a"), record("b", test="model_traced.exp")),
    "many": shard(2, *(record("c", test=f"model_traced.operation_{n}_model_traced") for n in range(30)), minute=5),
    "whole": shard(2, record("d"), minute=10, run_contents="all_sweeps"),
    "killed": shard(2, record("e", FAIL), minute=20, killed=True),
}


@pytest.mark.parametrize("loads", ["add+many+whole+killed", "add many whole killed", "killed whole many+add"])
def test_one_pipeline_is_one_run_under_the_id_of_its_job(ttops, db, loads):
    for load in loads.split():
        load_results(in_job(ttops, 2), *(file for name in load.split("+") for file in SHARDS[name]))
    assert runs(db, "pipeline_id, run_contents, git_branch, git_sha") == [("9002", WORKFLOW, "main", "sha2")]
    assert db.sql("SELECT count(*), min(runner_card), count(runner_card) FROM ttnn_ops.sweep_attempts") == [
        (34, "wormhole_b0", 34)
    ]


def test_outside_a_job_it_is_one_run_under_its_number(ttops, db):
    load_results(ttops, *(file for files in SHARDS.values() for file in files))
    assert runs(db) == [("42", WORKFLOW)] and len(stored_results(db)) == 34


@pytest.mark.parametrize("order", [1, -1])
def test_a_shard_that_has_a_name_names_the_run(ttops, db, order):
    for files in [SHARDS["killed"], shard(2, record("a"), run_contents="lead models")][::order]:
        load_results(in_job(ttops, 2), *files)
    assert runs(db) == [("9002", "lead models")] and len(stored_results(db)) == 2


def test_a_nameless_shard_of_a_pipeline_with_two_runs_must_be_told_which(ttops, db):
    load_results(in_job(ttops, 2), *shard(2, run_contents="lead models"), *shard(2, run_contents="nightly"))
    assert "--contents" in load_results(in_job(ttops, 2), *SHARDS["killed"], status=BAD_INPUT).stderr
    load_results(in_job(ttops, 2), *SHARDS["killed"], options=["--contents", "nightly"])
    assert len(runs(db)) == 2 and stored_results(db) == [("e", FAIL)]


def test_two_workflows_that_share_a_number_stay_apart(ttops, db):
    other = shard(2, record("z"), initiated_by="Weekly sweep", minute=30)
    load_results(ttops, *SHARDS["add"])
    load_results(ttops, *other)
    assert sorted(runs(db)) == [("42", WORKFLOW), ("42", "Weekly sweep")]

    loaded = load_results(in_job(ttops, 2), *SHARDS["add"], *other)
    assert loaded.json()["records"] == 4 and "not of this job" in loaded.stderr


def test_if_they_share_a_name_too_the_second_is_refused(ttops):
    load_results(ttops, run(2, initiated_by="One"))
    assert "--run" in load_results(ttops, run(2, initiated_by="Other"), status=BAD_INPUT).stderr


@pytest.mark.parametrize(
    "variables, branch", [({"GITHUB_HEAD_REF": "topic"}, "topic"), ({"GITHUB_REF_NAME": ""}, None)]
)
def test_a_detached_head_is_no_branch(ttops, db, variables, branch):
    load_results(in_job(ttops, 2, **variables), *shard(2, record("a"), git_branch_name="HEAD"))
    assert runs(db, "git_branch") == [(branch,)]


def test_options_correct_a_stored_run(ttops, db):
    load_results(ttops, *SHARDS["add"])
    load_results(ttops, *SHARDS["add"], options=["--branch", "topic", "--sha", "other"])
    assert runs(db, "git_branch, git_sha") == [("topic", "other")]


SEVERAL = {
    "two numbers": [*shard(1, record("a")), *shard(2, record("b"))],
    "two workflows": [*shard(2, record("a")), *shard(2, record("b"), initiated_by="Weekly sweep")],
    "two days with no number": [run(day, record("a"), github_pipeline_id=None) for day in (1, 2)],
    "a later killed shard": [*shard(1, record("a")), *SHARDS["killed"]],
}


@pytest.mark.parametrize("case", SEVERAL)
def test_files_of_several_runs_under_one_id_are_refused(ttops, db, case):
    assert "--run names one run" in load_results(ttops, *SEVERAL[case], options=["--run", 7], status=BAD_INPUT).stderr
    assert snapshot(db) == {}


# Leftovers


LEFTOVERS = {
    "the arrays of another day": shard(1, record("old"), killed=True),
    "the same, at the same commit": shard(1, record("old"), killed=True, git_sha="sha2"),
    "a whole earlier run": shard(1, record("old")),
    "the arrays of another commit, minutes before": shard(2, record("old"), killed=True, git_sha="other"),
    "the arrays of another commit, meanwhile": shard(2, record("old"), killed=True, git_sha="other", minute=30),
    "an earlier run, minutes before": shard(2, record("old"), github_pipeline_id=41),
}


@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize("case", LEFTOVERS)
def test_a_leftover_is_named_and_neither_counts_nor_dates_the_run(ttops, db, case, killed):
    loaded = load_results(in_job(ttops, 2), *LEFTOVERS[case], *shard(2, record("a"), minute=30, killed=killed))
    assert loaded.json()["left_out_files"] == len(LEFTOVERS[case]) and "results0.json" in loaded.stderr
    assert stored_results(db) == [("a", "pass")]
    assert runs(db, f"pipeline_id, started_at >= '{at(2, 30)}'") == [("9002", True)]


def test_a_shard_that_brings_only_leftovers_fails(ttops, db):
    load_results(in_job(ttops, 2), *SHARDS["whole"])
    assert "left over" in load_results(in_job(ttops, 2), *shard(1, record("old"), killed=True), status=BAD_INPUT).stderr
    assert stored_results(db) == [("d", "pass")] and started(db) == [2]


def test_a_job_that_finds_only_the_arrays_of_another_commit_fails(ttops, db):
    files = shard(1, record("old"), killed=True)
    assert "--sha" in load_results(in_job(ttops, 2), *files, status=BAD_INPUT).stderr
    assert snapshot(db) == {}
    load_results(in_job(ttops, 2), *files, options=["--sha", "sha1"])


def test_what_a_killed_job_stored_stays_when_it_is_run_again_the_next_day(ttops, db):
    load_results(in_job(ttops, 2), *SHARDS["killed"])
    again = shard(3, record("a"), github_pipeline_id=42, git_sha="sha2")
    load_results(in_job(ttops, 2, GITHUB_RUN_ATTEMPT=2), *again)
    assert stored_results(db) == [("a", "pass"), ("e", FAIL)]


def test_another_workflow_may_load_the_shards(ttops, db):
    loader = in_job(ttops, 7, GITHUB_WORKFLOW="Publish")
    load_results(loader, *SHARDS["add"], *SHARDS["killed"], options=["--run", 9002])
    assert runs(db) == [("9002", WORKFLOW)]


def test_two_cards_that_end_a_test_in_one_second_keep_their_own_arrays(ttops, db):
    other = shard(2, record("a", FAIL, card_type="blackhole (P150b)"), card_type="blackhole")
    load_results(in_job(ttops, 2), *shard(2, record("a")), *other)
    assert stored_results(db, "runner_card, status") == [("blackhole", FAIL), ("wormhole_b0", "pass")]


def test_leftovers_that_came_first_go_when_the_run_arrives(ttops, db):
    load_results(in_job(ttops, 2), *shard(1, record("old"), killed=True, git_sha="sha2"))
    assert "removed" in load_results(in_job(ttops, 2), *SHARDS["whole"]).stderr
    assert stored_results(db) == [("d", "pass")] and started(db) == [2]


def test_a_job_that_is_run_again_days_later_is_the_same_run(ttops, db):
    load_results(in_job(ttops, 2), *shard(2, record("a", FAIL), record("b")))
    load_results(in_job(ttops, 2), *shard(4, record("a"), github_pipeline_id=42, git_sha="sha2"))
    assert stored_results(db, "reported_hash, status, attempt") == [("a", "pass", 2), ("b", "pass", 1)]
    assert started(db) == [2]


def test_an_archive_of_several_nights_gives_each_killed_shard_its_own(ttops, db):
    nights = [shard(day, record("a")) + shard(day, record(str(day)), minute=9, killed=True) for day in (1, 2)]
    load_results(ttops, *nights[0], *nights[1])
    joined = "SELECT pipeline_id, reported_hash FROM ttnn_ops.sweep_results JOIN ttnn_ops.sweep_run USING (run_id)"
    assert sorted(db.sql(joined)) == [("41", "1"), ("41", "a"), ("42", "2"), ("42", "a")]


# Attempts


@pytest.mark.parametrize("loads", ["first+again", "first again", "again first", "again first first+again"])
def test_every_attempt_is_kept_and_the_last_is_the_outcome(ttops, db, loads):
    files = {
        "first": shard(2, record("a", FAIL, error="0.76")),
        "again": shard(2, record("a", ns=70), minute=30, host="runner-2"),
    }
    for load in loads.split():
        load_results(in_job(ttops, 2), *(file for name in load.split("+") for file in files[name]))
    columns = "attempt, is_last, outcome, suite, runner_card, host, message, duration, (finished_at - started_at)::text"
    assert db.sql(f"SELECT {columns} FROM ttnn_ops.sweep_attempts ORDER BY 1") == [
        (1, False, "failed", "model_traced", "wormhole_b0", "runner-1", "0.76", None, "00:01:00"),
        (2, True, "passed", "model_traced", "wormhole_b0", "runner-2", "0.9999", 70, "00:01:00"),
    ]
    assert stored_results(db, "status, host, duration") == [("pass", "runner-2", 70)]
    assert "1 of the results took several attempts" in ttops("correlate").stdout


def test_a_run_object_completes_what_its_arrays_stored(ttops, db):
    array, run_object = shard(2, record("a"))
    load_results(in_job(ttops, 2), array)
    load_results(in_job(ttops, 2), run_object)
    assert db.sql("SELECT attempt, host FROM ttnn_ops.sweep_attempts") == [(1, "runner-1")]


def test_each_suite_has_its_own_result(ttops, db):
    load_results(ttops, *shard(2, record("a", FAIL), record("a", test_case_name="nightly")))
    assert stored_results(db, "suite, status") == [("model_traced", FAIL), ("nightly", "pass")]
