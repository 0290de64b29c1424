"""Which runs `ttops correlate` and `ttops show` compare, and what counts as a change between them."""

import pytest

from support import model
from support.results import FAIL, FW_DURATION, at, load_results, metrics, record, run, swept
from support.traces import config, configurations, trace, write

UNMET, BAD_INPUT = 1, 3

CALL = config({}, config_hash="older")
HASH = model.config_hash("ttnn.add", CALL)
CHANGES = "new_failures", "slowdowns", "missing", "fixes"


# The baseline


@pytest.fixture(scope="module")
def history(server, binary):
    """Loaded in another order than they ran in."""
    runs = [
        run(7),
        run(6, git_branch_name="topic"),
        run(5, card_type="blackhole"),
        run(4, run_contents="lead models"),
        run(2, github_pipeline_id=5000),
        run(1),
        run(1, run_contents="lead models"),
    ]
    with swept(server, binary, [], runs) as database:
        yield database


@pytest.mark.parametrize(
    "options, chosen, baseline",
    [
        ([], "1007 nightly", "5000 nightly"),
        (["--run", 5000], "5000 nightly", "1001 nightly"),
        (["--run", 1006], "1006 nightly", None),
        (["--run", 1005], "1005 nightly", None),
        (["--contents", "lead models"], "1004 lead models", "1001 lead models"),
        (["--run", 1001, "--contents", "nightly"], "1001 nightly", None),
        (["--run", 1006, "--baseline", 1001], "1006 nightly", "1001 nightly"),
        (["--branch", "topic"], "1006 nightly", None),
        (["--baseline", 1004], "1007 nightly", "1004 lead models"),
    ],
)
def test_it_is_the_previous_run_of_the_same_contents_branch_and_card(ttops, history, options, chosen, baseline):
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


def test_the_gate_warns_when_there_is_none(ttops, history):
    assert "no earlier comparable run" in ttops.on(history)("correlate", "--run", 1006, "--fail-on-regression").stderr


def test_a_run_is_not_its_own_baseline(ttops, history):
    assert "its own baseline" in ttops.on(history)("correlate", "--baseline", 1007, status=2).stderr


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
    "a run in which nothing ran": ([record(HASH)], [], "missing"),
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
    "another metric": ([timed({"e2e_perf_ms": 1})], [record(HASH, ns=9000)], None),
    "from a duration of zero": ([record(HASH, ns=0)], [record(HASH, ns=9000)], None),
    "just 15% in decimals": ([record(HASH, ns=0.6)], [record(HASH, ns=0.69)], None),
}


@pytest.fixture(scope="module")
def pairs(server, binary):
    """Two runs for each case, with its name as their contents."""
    runs = [run(day, *NIGHTS[case][day - 1], run_contents=case) for case in NIGHTS for day in (1, 2)]
    with swept(server, binary, [trace([CALL])], runs) as database:
        yield database


@pytest.mark.parametrize("case", NIGHTS)
def test_each_change_but_a_fix_fails_the_gate(ttops, pairs, case):
    change = NIGHTS[case][2]
    status = 0 if change in (None, "fixes") else UNMET
    answer = ttops.on(pairs)("correlate", "--contents", case, "--fail-on-regression", "--json", status=status).json()
    assert answer["baseline"]["pipeline_id"] == "1001"
    assert [section for section in CHANGES for _ in answer[section]] == ([change] if change else [])


def test_a_configuration_fails_if_any_of_its_results_does(ttops, pairs):
    answer = ttops.on(pairs)("correlate", "--contents", "one card of two", "--json").json()
    assert (answer["total"]["passed"], answer["total"]["failed"]) == (0, 1)
    assert [group["error"] for group in answer["failures"]] == [FAIL]


def test_a_shard_that_left_only_its_array_has_lost_no_test(ttops, db):
    load_results(ttops.on(db), run(1, record("a", card_type="n/a", test_end_ts=at(1))))
    load_results(ttops.on(db), run(2), [record("a", card_type="n/a", test_end_ts=at(2))])
    assert ttops.on(db)("correlate", "--json").json()["missing"] == []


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
