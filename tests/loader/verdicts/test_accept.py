"""`ttops accept` takes findings off the gate."""

import pytest

from support.nights import Nights, absent, fails, findings, judged, on_runner, scaled, skipped
from support.nights import tests as hashes

UNMET, USAGE, BAD_INPUT = 1, 2, 3
BROKEN, SLOW = hashes("matmul", "BFLOAT8_B"), hashes("add", "BFLOAT8_B")


@pytest.fixture
def ttops(ttops, db):
    return ttops.on(db)


@pytest.fixture
def nights(ttops):
    """On the ninth, both are open."""
    return Nights().let(BROKEN, fails("no kernel"), 7, 10).let(SLOW, scaled(1.2), 8).load(ttops, 9)


def states(ttops, night=9):
    return {kind: state for kind, state, _ in findings(ttops, night)}


def test_it_is_listed_with_its_reason_and_can_be_undone(ttops, nights):
    failure, slowdown = (each["id"] for each in judged(ttops, 9)["findings"])
    ttops("accept", failure, failure, "--reason", "it's '; known")
    judged(ttops, 9, "--fail-on-regression", status=UNMET)
    ttops("accept", slowdown)
    answer = judged(ttops, 9, "--fail-on-regression")
    assert answer["verdict"] == "clean" and answer["findings"][0]["reason"] == "it's '; known"
    assert {each["id"] for each in ttops("accept", "--list", "--json").json()} == {failure, slowdown}

    ttops("accept", "--undo", failure)
    assert states(ttops) == {"failure": "open", "slowdown": "accepted"}
    assert "has been accepted" in ttops("accept", "--undo", failure, slowdown, status=BAD_INPUT).stderr
    assert states(ttops)["slowdown"] == "accepted"


def test_what_comes_after_an_acceptance_is_new(ttops, nights):
    ttops("accept", "--all")
    nights.let(BROKEN, fails("no kernel"), 13).let(SLOW, scaled(1.1), 13).load(ttops, 13, first=10)
    assert states(ttops, 11) == {"failure": "fixed", "slowdown": "accepted"}
    assert [each[:2] for each in findings(ttops, 13)] == [
        ("failure", "new"),
        ("slowdown", "new"),
        ("slowdown", "accepted"),
    ]


def test_a_drift_that_goes_on_counts_again(ttops):
    nights = Nights()
    for night in range(8, 30):
        nights.let(SLOW, scaled(1.01), night)
    nights.load(ttops, 14)
    ttops("accept", "--all")
    nights.load(ttops, 24, first=15)
    assert [states(ttops, night)["slowdown"] for night in (15, 24)] == ["accepted", "open"]


def test_one_test_that_goes_on_rising_reopens_an_accepted_step(ttops, nights):
    ttops("accept", "--all")
    for night in range(11, 22):
        nights.let(SLOW[:1], scaled(1.01), night)
    nights.load(ttops, 21, first=10)
    assert states(ttops, 21)["slowdown"] == "open"


def test_accepting_a_lost_test_accepts_no_other(ttops):
    nights = Nights().let(SLOW[:1], absent, 3).let(SLOW, absent, 4).load(ttops, 3)
    ttops("accept", "--all")
    nights.load(ttops, 4, first=4)
    assert findings(ttops, 4) == [("infrastructure", "new", SLOW[1:]), ("infrastructure", "accepted", SLOW[:1])]


def test_an_accepted_hang_stays_so_on_other_runners(ttops):
    hung, *unrun = on_runner(0, 1)[:3]
    nights = Nights().let([hung], fails("hung", "fail_crash_hang"), 3).let(unrun, skipped, 3).load(ttops, 4)
    ttops("accept", "--all")
    nights.load(ttops, 6, first=5)
    judged(ttops, 6, "--fail-on-regression")


def test_it_ends_with_the_last_run_that_starts_on_its_day(ttops, nights):
    ttops("accept", "--all", "--until", "2026-01-09")
    nights.load(ttops, 10, first=10)
    assert [states(ttops, night)["failure"] for night in (9, 10)] == ["accepted", "open"]


def test_a_condition_takes_only_findings_that_it_covers_whole(ttops, nights):
    partly = ttops("accept", "--where", "arg0.shape[-1] > 100", status=BAD_INPUT)
    assert "only 5 of its 6 tests" in partly.stderr
    ttops("accept", "--where", "op = add")
    assert states(ttops) == {"failure": "open", "slowdown": "accepted"}


def test_a_mistyped_id_accepts_nothing(ttops, nights):
    known = judged(ttops, 9)["findings"][0]["id"]
    assert f"did you mean '{known}'" in ttops("accept", known, known + "x", status=BAD_INPUT).stderr
    assert ttops("accept", "--list", "--json").json() == []


@pytest.mark.parametrize(
    "words", ["", "--all k3a9f", "--all --list", "--undo", "--all --until 2026-02-30", "--all --until soon"]
)
def test_a_request_that_makes_no_sense_is_refused(ttops, words):
    ttops("accept", *words.split(), status=USAGE)
