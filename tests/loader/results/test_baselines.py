"""Which runs `ttops correlate` and `ttops show` compare, and what counts as a change between them."""

import pytest

from support import model
from support.results import FAIL, FW_DURATION, at, in_job, load_results, metrics, record, run, shard, swept
from support.traces import config, configurations, execution, machine, trace, write

UNMET, BAD_INPUT = 1, 3

CALL = config({}, config_hash="older")
HASH = model.config_hash("ttnn.add", CALL)
STEADY = record("steady")  # so that a gate has a pass, and something to compare
CHANGES = "new_failures", "slowdowns", "missing", "fixes"


# The baseline


@pytest.fixture(scope="module")
def history(server, binary):
    """Loaded in another order than they ran in."""
    runs = [
        run(8),
        run(7, record("a")),
        run(6, record("a"), git_branch_name="topic"),
        run(5, record("a", card_type="blackhole (P150b)"), card_type="blackhole"),
        run(4, record("a"), run_contents="lead models"),
        run(2, record("a"), github_pipeline_id=5000),
        run(1, record("a")),
        run(1, record("a"), run_contents="lead models", run_start_ts=at(1, 1)),
    ]
    with swept(server, binary, [], runs) as database:
        yield database


@pytest.mark.parametrize(
    "options, chosen, baseline",
    [
        ([], "1008 nightly", "1007 nightly"),
        (["--run", 1007], "1007 nightly", "5000 nightly"),
        (["--run", 5000], "5000 nightly", "1001 nightly"),
        (["--run", 1006], "1006 nightly", "5000 nightly"),
        (["--run", 1005], "1005 nightly", None),
        (["--contents", "lead models"], "1004 lead models", "1001 lead models"),
        (["--run", 1001, "--contents", "nightly"], "1001 nightly", None),
        (["--run", 1006, "--baseline", 1001], "1006 nightly", "1001 nightly"),
        (["--branch", "topic"], "1006 nightly", "5000 nightly"),
        (["--baseline", 1004], "1008 nightly", "1004 lead models"),
    ],
)
def test_it_is_the_previous_run_with_a_card_in_common_that_is_most_like_this_one(
    ttops, history, options, chosen, baseline
):
    answer = ttops.on(history)("correlate", "--json", *options).json()
    names = [each and "{pipeline_id} {run_contents}".format(**each) for each in (answer["run"], answer["baseline"])]
    assert names == [chosen, baseline]


@pytest.mark.parametrize(
    "options, advice",
    [
        ("--run 9", "sweep-runs"),
        ("--baseline 9", "sweep-runs"),
        ("--contents weekly", "sweep-runs"),
        ("--run 1007 --branch topic", "on the branch 'topic'"),
        ("--run 1001", "--contents"),
    ],
)
def test_a_run_that_cannot_be_told_is_an_error(ttops, history, options, advice):
    assert advice in ttops.on(history)("correlate", *options.split(), status=BAD_INPUT).stderr


def test_a_run_is_not_its_own_baseline(ttops, history):
    assert "its own baseline" in ttops.on(history)("correlate", "--baseline", 1008, status=2).stderr


def test_a_run_in_which_nothing_ran_is_no_baseline(ttops, db):
    load_results(ttops.on(db), run(1, record("a")), run(2), run(3, record("a", FAIL)))
    assert len(ttops.on(db)("correlate", "--json").json()["new_failures"]) == 1


def test_a_percentage_that_looks_like_a_share_gets_a_warning(ttops, history):
    assert "write 95" in ttops.on(history)("correlate", "--min-coverage", "0.95", status=None).stderr


def test_before_any_sweep_there_is_nothing_to_correlate_and_all_is_untested(ttops, db):
    ttops = ttops.on(db)
    ttops("load", write("trace.json", trace([CALL])))
    assert "load-results" in ttops("correlate", status=BAD_INPUT).stderr
    untested = ttops("reconstruct", "-", "--untested")
    assert len(configurations(untested.json())) == 1 and "no sweep results yet" in untested.stderr
    assert configurations(ttops("reconstruct", "-", "--failing").json()) == []


# Changes


def timed(values):
    return record(HASH, metrics=metrics(values))


NIGHTS = {
    "pass, then fail": ([record(HASH)], [record(HASH, FAIL)], "new_failures"),
    "an unknown hash": ([record("x")], [record("x", FAIL)], "new_failures"),
    "no hash": ([record(None)], [record(None, FAIL)], "new_failures"),
    "one card of two": (
        [record(HASH), record(HASH, card_type="p150b")],
        [record(HASH), record(HASH, FAIL, card_type="p150b")],
        "new_failures",
    ),
    "pass, then nothing": ([record(HASH)], [], "missing"),
    "pass, then xfail": ([record(HASH)], [record(HASH, "xfail")], "missing"),
    "a renamed test": ([record(HASH)], [record(HASH, test="other")], "missing"),
    "fail, then pass": ([record(HASH, FAIL)], [record(HASH)], "fixes"),
    "fail, then fail": ([record(HASH, FAIL)], [record(HASH, "error")], None),
    "fail, then nothing": ([record(HASH, FAIL)], [], None),
    "skipped, then fail": ([record(HASH, "skipped")], [record(HASH, FAIL)], None),
    "faster": ([record(HASH, ns=100)], [record(HASH, ns=10)], None),
    "only the host's clock": ([timed({"e2e_perf_ms": 1})], [timed({"e2e_perf_ms": 2})], "slowdowns"),
    "the device's clock wins": (
        [timed({FW_DURATION: 9, "e2e_perf_ms": 1})],
        [timed({FW_DURATION: 9, "e2e_perf_ms": 2})],
        None,
    ),
    "the metric that both have": (
        [timed({FW_DURATION: 9, "e2e_perf_ms": 1})],
        [timed({"e2e_perf_ms": 10})],
        "slowdowns",
    ),
    "one suite of two": (
        [record(HASH), record(HASH, test_case_name="nightly")],
        [record(HASH, FAIL), record(HASH, test_case_name="nightly")],
        "new_failures",
    ),
    "a pass on retry": ([record(HASH)], [record(HASH, FAIL), record(HASH)], None),
    "a failure on retry": ([record(HASH)], [record(HASH), record(HASH, FAIL)], "new_failures"),
    "a suite that was not known": ([record(HASH, test_case_name=None)], [record(HASH, FAIL)], "new_failures"),
    "a hash in upper case": ([record(HASH.upper())], [record(HASH, FAIL)], "new_failures"),
    "another metric": ([timed({"e2e_perf_ms": 1})], [record(HASH, ns=9000)], None),
    "from a duration of zero": ([record(HASH, ns=0)], [record(HASH, ns=9000)], None),
    "just 15% in decimals": ([record(HASH, ns=0.6)], [record(HASH, ns=0.69)], None),
}


@pytest.fixture(scope="module")
def pairs(server, binary):
    """Two runs for each case, on a branch of its name."""
    runs = [
        run(day, STEADY, *NIGHTS[case][day - 1], git_branch_name=case, run_contents=f"case {number}")
        for number, case in enumerate(NIGHTS)
        for day in (1, 2)
    ]
    with swept(server, binary, [trace([CALL])], runs) as database:
        yield database


@pytest.mark.parametrize("case", NIGHTS)
def test_each_change_but_a_fix_fails_the_gate(ttops, pairs, case):
    change = NIGHTS[case][2]
    status = UNMET if change not in (None, "fixes") and case != "a failure on retry" else 0  # that is a flake
    status = UNMET if case == "fail, then nothing" else status
    answer = ttops.on(pairs)("correlate", "--branch", case, "--fail-on-regression", "--json", status=status).json()
    assert answer["baseline"]["pipeline_id"] == "1001"
    assert [section for section in CHANGES for _ in answer[section]] == ([change] if change else [])


def test_a_configuration_fails_if_any_of_its_results_does(ttops, pairs):
    answer = ttops.on(pairs)("correlate", "--branch", "one card of two", "--json").json()
    assert (answer["total"]["passed"], answer["total"]["failed"]) == (0, 1)
    assert [group["error"] for group in answer["failures"]] == [FAIL]


def test_a_shard_that_left_only_its_array_has_lost_no_test(ttops, db):
    load_results(ttops.on(db), run(1, record("a", card_type="n/a", test_end_ts=at(1))))
    load_results(ttops.on(db), run(2), [record("a", card_type="n/a", test_end_ts=at(2))])
    assert ttops.on(db)("correlate", "--json").json()["missing"] == []


# Changes over several runs


def changes(ttops, *options):
    answer = ttops("correlate", "--json", *options).json()
    return [(section, row["run_before"]) for section in CHANGES for row in answer[section]]


def nights(statuses, first=1, **members):
    """A letter for each night: the test passes, fails, is skipped or is absent."""
    status = {"P": "pass", "F": FAIL, "S": "skipped"}
    return [
        run(day, STEADY, *([record(HASH, status[letter])] if letter in status else []), **members)
        for day, letter in enumerate(statuses, first)
    ]


HISTORIES = {
    "P-F": [("new_failures", "1001")],
    "PS-S--F": [("new_failures", "1001")],
    "F--P": [("fixes", "1001")],
    "PF-F": [],
    "PF-": [],
    "P---": [("missing", "1001")],
    "P----": [],
}


@pytest.mark.parametrize("history", HISTORIES)
def test_a_test_is_paired_with_its_own_last_real_result(ttops, db, history):
    load_results(ttops.on(db), *nights(history))
    assert changes(ttops.on(db)) == HISTORIES[history]


def test_a_named_baseline_is_the_only_run_searched(ttops, db):
    load_results(ttops.on(db), *nights("P-F"))
    assert changes(ttops.on(db), "--baseline", 1002) == []


@pytest.mark.parametrize("default", ["main", "master", "trunk"])
@pytest.mark.parametrize(
    "branch, expected",
    [("F", [("new_failures", "1003")]), ("-", []), ("S", []), ("FF", []), ("-F", [("new_failures", "1003")])],
)
def test_a_new_branch_continues_the_default_one(ttops, db, default, branch, expected):
    other = nights("F", 4, git_branch_name="other")
    load_results(
        ttops.on(db), *nights("PPP", git_branch_name=default), *other, *nights(branch, 5, git_branch_name="new")
    )
    assert changes(ttops.on(db)) == expected


@pytest.mark.parametrize("branch", ["topic", "main"])
@pytest.mark.parametrize(
    "history, expected",
    [
        ("Pff", [("new_failures", "9001")]),
        ("PpFf", []),
        ("Pp_", []),
        ("-pf", [("new_failures", "9002")]),
        ("PfF", [("new_failures", "9001")]),
    ],
)
def test_a_pull_request_answers_to_the_default_branch_and_is_no_part_of_it(ttops, db, branch, history, expected):
    """Capitals and dashes are the nights of main, and the rest are pushes to the pull request."""
    status = {"P": "pass", "F": FAIL}
    for day, letter in enumerate(history, 1):
        records = [record(HASH, status[letter.upper()])] if letter.isalpha() else []
        job = in_job(ttops.on(db), day, GITHUB_HEAD_REF=branch if letter in "pf_" else "")
        load_results(job, *shard(day, STEADY, *records, git_branch_name="HEAD"))
    assert changes(ttops.on(db)) == expected


ON_WORMHOLE = {
    "fails while the other card always did": (record(HASH, FAIL), FAIL, "new_failures"),
    "slows down while the other is quick": (record(HASH, ns=2000), "pass", "slowdowns"),
    "is absent while the other ran": (STEADY, "pass", "missing"),
}


@pytest.mark.parametrize("case", ON_WORMHOLE)
def test_each_runner_card_is_judged_apart(ttops, db, case):
    tonight, on_blackhole, change = ON_WORMHOLE[case]
    other = [run(day, record(HASH, on_blackhole, ns=100), card_type="blackhole") for day in (1, 2)]
    load_results(ttops.on(db), run(1, record(HASH, ns=200)), run(2, tonight), *other)
    answer = ttops.on(db)("correlate", "--json").json()
    assert [(section, row["runner_card"]) for section in CHANGES for row in answer[section]] == [
        (change, "wormhole_b0")
    ]


def test_the_tables_name_a_suite_or_runner_only_where_that_adds_something(ttops, db):
    odd = {"test_case_name": "weekly", "card_type": "Wormhole n300"}
    before = run(1, record("a"), record("b", FAIL, **odd))
    load_results(ttops.on(db), before, run(2, record("a", FAIL), record("b", **odd)))
    failures, fixes = ttops.on(db)("correlate", "--lists").stdout.split("New failures")[1].split("Fixed")
    assert "suite" not in failures and "runner_card" not in failures and "weekly" in fixes and "wormhole_b0" in fixes


@pytest.mark.parametrize("reported", [HASH, "older"])
def test_the_tests_of_a_deleted_trace_are_not_missed(ttops, db, reported):
    ttops = ttops.on(db)
    ttops("load", write("trace.json", trace([CALL])))
    load_results(ttops, run(1, STEADY, record(reported)), run(2, STEADY))
    assert changes(ttops) == [("missing", "1001")]
    ttops("delete-trace", 1, "--yes")
    ttops("correlate", "--fail-on-regression")


@pytest.mark.parametrize("runner, ran", [("wormhole_b0", 1), ("blackhole", 0), (None, 1)])
def test_a_result_from_another_chip_is_no_coverage(ttops, db, runner, ran):
    ttops = ttops.on(db)
    call = config({}, execution(on=machine()))
    ttops("load", write("trace.json", trace([call])))
    load_results(ttops, run(1, record(model.config_hash("ttnn.add", call), card_type="n/a"), card_type=runner))
    assert ttops("correlate", "--json").json()["total"]["passed"] == ran
    assert len(configurations(ttops("reconstruct", "-", "--untested").json())) == 1 - ran


# Gates that cannot look


@pytest.mark.parametrize(
    "runs, reason",
    [
        ([run(1, STEADY)], "there is no earlier run"),
        ([run(1, record("a", FAIL)), run(2, STEADY)], "no test that ran has an earlier result"),
        ([run(day, record("a", FAIL)) for day in (1, 2)], "no test passed"),
    ],
)
def test_the_regression_gate_does_not_pass_blind(ttops, db, runs, reason):
    load_results(ttops.on(db), *runs)
    assert reason in ttops.on(db)("correlate", "--fail-on-regression", status=UNMET).stderr


def test_full_coverage_by_failures_passes_no_gate(ttops, db):
    ttops.on(db)("load", write("trace.json", trace([CALL])))
    load_results(ttops.on(db), run(1, record(HASH, FAIL)))
    assert "no test passed" in ttops.on(db)("correlate", "--min-coverage", 90, status=UNMET).stderr


# The commits between which it broke


def night(day, status, digest=HASH, test="add", **members):
    return run(day, record(digest, status, test), **members)


@pytest.mark.parametrize(
    "runs, expected",
    [
        pytest.param(
            [night(5, FAIL), night(4, FAIL), night(3, "skipped"), night(2, "pass", "older"), night(1, FAIL)],
            ("sha2", "sha4"),
            id="broken",
        ),
        pytest.param([night(1, FAIL), night(2, "pass")], ("sha2", None), id="fixed"),
        pytest.param([night(1, FAIL), night(2, FAIL)], (None, "sha1"), id="never passed"),
        pytest.param(
            [night(1, "pass"), night(2, "pass", git_branch_name="topic"), night(3, FAIL)],
            ("sha1", "sha3"),
            id="another branch",
        ),
        pytest.param(
            [night(1, "pass"), night(2, FAIL), night(3, "pass", test="other", run_contents="lead"), night(4, FAIL)],
            ("sha1", "sha2"),
            id="another test",
        ),
    ],
)
def test_show_gives_the_last_passing_and_first_failing_commit(ttops, db, runs, expected):
    ttops = ttops.on(db)
    ttops("load", write("trace.json", trace([CALL])))
    load_results(ttops, *runs)
    (shown,) = ttops("show", HASH, "--json").json()["configurations"]
    assert (shown["last_passing_sha"], shown["first_failing_sha"]) == expected
    assert [row["git_sha"] for row in shown["results"]] == sorted((each["git_sha"] for each in runs), reverse=True)
