"""Which runs make a history, what is expected of a run, and that nothing but the results decides."""

import random

import pytest

from support.nights import TESTS, TRACE, Nights, absent, fails, findings, judged, on_runner, scaled
from support.nights import tests as hashes
from support.results import load_results
from support.traces import write

UNMET = 1
BROKEN, SLOW = hashes("matmul", "BFLOAT8_B"), hashes("add", "BFLOAT8_B")
ONE = hashes("exp")[0]


@pytest.fixture
def ttops(ttops, db):
    return ttops.on(db)


def eventful():
    nights = (
        Nights().let(BROKEN, fails("no kernel 3"), 5).let(SLOW, scaled(1.1), 9).let(on_runner(2, 10), absent, 10, 10)
    )
    return nights.let([ONE], fails("mailbox"), 3, 3).let([ONE], fails("mailbox"), 7, 7)


def push(ttops, nights, number, only=TESTS):
    job = ttops.with_env(GITHUB_HEAD_REF="topic", GITHUB_RUN_ID=number)
    load_results(job, *nights.night(number, only, git_branch_name="HEAD"))


def test_a_pull_request_answers_only_for_what_it_changes(ttops):
    nights = eventful().load(ttops, 11)
    push(ttops, nights, 12, only=[*BROKEN, *SLOW, *hashes("pad")])
    answer = judged(ttops, 12, "--fail-on-regression")
    assert (answer["verdict"], answer["inherited"], answer["findings"]) == ("clean", 2, [])

    nights.let(hashes("pad")[:1], scaled(2), 13).let(hashes("concat")[:2], fails("bad axis"), 13)
    for number in 13, 14:
        push(ttops, nights, number)
        found = judged(ttops, number, "--fail-on-new", status=UNMET)["findings"][:2]
        assert [each["kind"] for each in found] == ["failure", "slowdown"]
        ttops("accept", "--all", "--run", number)

    eventful().load(ttops, 15, first=15)
    assert [each[1:] for each in findings(ttops, 15)[:2]] == [("open", BROKEN), ("open", SLOW)]


def test_a_pull_requests_failure_with_a_flaky_error_is_excused_for_one_push(ttops):
    nights = eventful().load(ttops, 8).let(hashes("pad")[:1], fails("mailbox"), 9)
    for number, status in (9, 0), (10, UNMET):
        push(ttops, nights, number, only=hashes("pad"))
        judged(ttops, number, "--fail-on-regression", status=status)


def test_two_runs_of_one_pipeline_give_their_findings_different_ids(ttops):
    nights = Nights().load(ttops, 2).let([ONE], fails("broken"), 3)
    load_results(ttops, *nights.night(3))
    load_results(ttops, *nights.let(BROKEN, fails("broken"), 4).night(4, github_pipeline_id=3, run_contents="lead"))
    assert len({each["id"] for each in ttops("accept", "--all", "--json").json()}) == 2


def test_a_machine_that_takes_over_from_the_only_runner_has_its_own_pace(ttops):
    nights = Nights().let(TESTS, scaled(1.1), 9).let(SLOW, scaled(1.1), 12)
    shards = [{**shard, "host": f"host-{night > 8}"} for night in range(1, 13) for shard in nights.night(night)]
    load_results(ttops, *shards)
    assert findings(ttops, 11) == [] and findings(ttops, 12) == [("slowdown", "new", SLOW)]


def test_a_branch_keeps_its_own_regression_open(ttops):
    nights = Nights().load(ttops, 3).let(BROKEN, fails("no kernel"), 4)
    load_results(ttops, *(shard for night in (4, 5) for shard in nights.night(night, git_branch_name="release")))
    assert findings(ttops, 5) == [("failure", "open", BROKEN)]
    assert findings(ttops, 5, "--baseline", "main") == [("failure", "new", BROKEN)]
    assert findings(ttops, 5, "--baseline", 4) == [("never_passed", "open", BROKEN)]


def test_reruns_add_to_the_history_and_displace_nothing(ttops):
    nights = eventful().let(hashes("pad"), absent, 16).load(ttops, 11)
    load_results(ttops, *(shard for night in range(12, 16) for shard in Nights().night(night, only=BROKEN)))
    nights.events.pop(0)
    nights.load(ttops, 16, first=16)
    assert ("failure", "fixed", BROKEN) in findings(ttops, 12)
    assert findings(ttops, 16)[:2] == [("slowdown", "open", SLOW), ("infrastructure", "open", hashes("pad"))]


def test_a_run_is_held_to_what_was_expected_of_it(ttops):
    nights = Nights().let(hashes("softmax"), absent, 1).load(ttops, 2)
    load_results(ttops, *nights.night(3, only=BROKEN))
    ttops("reconstruct", "few.json", "--where", "op = matmul and arg0.dtype = bfloat8_b")
    assert [judged(ttops, 3, *options)["verdict"] for options in ([], ["--expected", "few.json"])] == [
        "incomplete",
        "clean",
    ]
    assert judged(ttops, 2)["verdict"] == "clean"
    assert findings(ttops, 2, "--expected", "trace.json") == [("infrastructure", "open", hashes("softmax"))]
    ttops("accept", "--all", "--run", 2, "--expected", "trace.json")
    judged(ttops, 2, "--expected", "trace.json", "--fail-on-regression")


def test_the_owner_of_an_operation_gates_on_it_alone(ttops):
    eventful().load(ttops, 11)
    judged(ttops, 11, "--op", "pad", "--fail-on-regression")
    judged(ttops, 11, "--where", "arg0.dtype = bfloat16", "--fail-on-regression")
    assert findings(ttops, 11, "--op", "add")[0] == ("slowdown", "open", SLOW)
    assert judged(ttops, 11, "--where", "arg0.dtype = float32")["verdict"] == "incomplete"


def test_the_order_of_loads_and_the_checkpoints_change_nothing(ttops, db, new_db):
    def answers(runner):
        return [judged(runner, night)["findings"] for night in (9, 10, 12)]

    nights = eventful()
    for night in range(1, 13):
        nights.load(ttops, night, first=night)
    assert db.value("SELECT runs FROM ttnn_ops.history_checkpoint") == 9
    expected = answers(ttops)
    assert all(expected)
    db.sql("DELETE FROM ttnn_ops.history_checkpoint")
    assert answers(ttops) == expected

    shuffled = ttops.on(new_db())
    shards = [shard for night in range(1, 13) for shard in nights.night(night)]
    random.Random(1).shuffle(shards)
    for first in range(0, len(shards), 3):
        load_results(shuffled, *shards[first : first + 3])
    shuffled("load", write("trace.json", TRACE))
    assert answers(shuffled) == expected


def test_a_checkpoint_is_passed_over_once_its_runs_have_changed(ttops, db):
    Nights().let([ONE], absent, 2, 6).let([ONE], fails("broken"), 7).load(ttops, 7)
    assert judged(ttops, 7)["findings"][0]["last_good_sha"] == "sha1"
    load_results(ttops, *Nights().night(3, only=[ONE]))
    assert judged(ttops, 7)["findings"][0]["last_good_sha"] == "sha3"
    db.sql("DELETE FROM ttnn_ops.sweep_run WHERE pipeline_id = '3'")
    assert judged(ttops, 7)["findings"][0]["last_good_sha"] == "sha1"


@pytest.mark.parametrize("damage", ["substr(bytes, 2)", "decode(repeat('fe', length(bytes)), 'hex')"])
def test_a_damaged_checkpoint_is_passed_over(ttops, db, damage):
    eventful().load(ttops, 11)
    expected = judged(ttops, 11)
    db.sql(f"UPDATE ttnn_ops.history_piece SET bytes = {damage} WHERE part > 6")
    assert judged(ttops, 11) == expected


def test_a_role_that_only_reads_gets_the_same_verdict(ttops, server, db):
    eventful().load(ttops, 11)
    role = f"reader_of_{db.name}"
    db.sql(f"CREATE ROLE {role} LOGIN; GRANT USAGE ON SCHEMA ttnn_ops TO {role}")
    db.sql(f"GRANT SELECT ON ALL TABLES IN SCHEMA ttnn_ops TO {role}")
    assert judged(ttops.with_env(TTNN_OPS_DATABASE_URL=server.url(db.name, role)), 11) == judged(ttops, 11)
