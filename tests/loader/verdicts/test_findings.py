"""Each kind and state of a finding, in made-up histories."""

import pytest

from support.nights import CALLS, KERNEL, TESTS, Nights, absent, fails, findings, judged, on_runner, reports, scaled
from support.nights import skipped
from support.nights import tests as hashes
from support.results import load_results

UNMET = 1
WIDE_MATMULS = hashes("matmul", "BFLOAT8_B", wider_than=128)
SMALL_ADDS = hashes("add", "BFLOAT8_B")
ONE, OTHER = hashes("exp")[:2]
FLAKE = fails("mailbox 0x1f3a holds 7")


def out_of_memory(result):
    fails(f"Out of memory: {TESTS[result['input_hash']][2]} B at 0x{result['input_hash'][:8]}")(result)


@pytest.fixture
def ttops(ttops, db):
    return ttops.on(db)


def test_a_history_with_no_change_raises_nothing(ttops):
    Nights(noise=0.02).let(on_runner(0, 9), scaled(1.1), 9, 9).load(ttops, 14)
    for night in range(2, 15):
        answer = judged(ttops, night, "--fail-on-regression")
        assert (answer["verdict"], answer["findings"]) == ("clean", [])


def test_a_failure_is_one_finding_that_stays_until_it_is_fixed(ttops):
    Nights().let(WIDE_MATMULS, out_of_memory, 4, 6).let(WIDE_MATMULS[:1], absent, 4, 4).load(ttops, 8)
    ids = set()
    for night, state, status in (5, "open", UNMET), (6, "open", UNMET), (7, "fixed", 0):
        (found,) = judged(ttops, night, "--fail-on-regression", status=status)["findings"][:1]
        assert (found["kind"], found["state"], found["hashes"]) == ("failure", state, WIDE_MATMULS)
        assert (found["last_good_sha"], found["first_bad_sha"], found["first_run"]) == ("sha3", "sha4", "4")
        assert found["error"].startswith("Out of memory") and found["executions"] == CALLS * len(WIDE_MATMULS)
        ids.add(found["id"])
    first = judged(ttops, 4, "--fail-on-new", status=UNMET)["findings"][0]
    assert first["state"] == "new" and ids == {first["id"]}
    judged(ttops, 6, "--fail-on-new")
    assert findings(ttops, 8) == []


def test_its_condition_selects_just_its_configurations(ttops):
    Nights().let(WIDE_MATMULS, out_of_memory, 3).load(ttops, 3)
    (found,) = judged(ttops, 3)["findings"]
    assert found["where"].startswith("op = matmul and ")
    assert found["where_selects"] == {"affected": 4, "of_affected": 4, "healthy": 0, "of_healthy": 8}
    (selected,) = ttops("reconstruct", "-", "--where", found["where"]).json()["operations"].values()
    assert sorted(each["config_hash"] for each in selected["configurations"]) == WIDE_MATMULS


def test_the_same_error_from_a_later_commit_is_another_finding(ttops):
    Nights().let(WIDE_MATMULS, out_of_memory, 3).let(SMALL_ADDS, out_of_memory, 5).load(ttops, 5)
    assert findings(ttops, 5) == [("failure", "new", SMALL_ADDS), ("failure", "open", WIDE_MATMULS)]


def test_a_break_behind_a_gap_has_the_whole_range(ttops):
    Nights().let([ONE], absent, 3, 8).let([ONE], fails("0.7689"), 9).load(ttops, 9)
    (found,) = judged(ttops, 9)["findings"]
    assert (found["last_good_sha"], found["first_bad_sha"]) == ("sha2", "sha9")
    assert found["summary"] == "not accurate enough: PCC 0.7689"


def test_a_small_step_in_several_tests_shows_at_once_and_says_what_it_costs(ttops):
    Nights().let(SMALL_ADDS, scaled(1.07), 11, 13).load(ttops, 14)
    (found,) = judged(ttops, 11)["findings"]
    assert (found["kind"], found["state"], found["hashes"]) == ("slowdown", "new", SMALL_ADDS)
    assert (found["metric"], found["where"]) == (KERNEL, "op = add and arg0.dtype = bfloat8_b")
    assert found["now"] / found["before"] == pytest.approx(1.07, abs=0.015)
    lost = 0.07 * 1000 * CALLS * sum(TESTS[each][2] for each in SMALL_ADDS)
    assert [cost["time_lost_ns"] for cost in found["model_costs"]] == [pytest.approx(lost, rel=0.2)]
    assert [findings(ttops, night)[0][1] for night in (13, 14)] == ["open", "fixed"]


def test_one_outlier_is_no_alarm_but_a_second_is(ttops):
    Nights().let([OTHER], scaled(2), 8, 8).let([ONE], scaled(2), 10).load(ttops, 11)
    assert [findings(ttops, night) for night in (8, 9, 10)] == [[], [], []]
    (found,) = judged(ttops, 11)["findings"]
    assert (found["hashes"], found["state"], found["first_bad_sha"]) == ([ONE], "new", "sha10")


def test_a_spike_or_a_change_that_was_taken_back_hides_nothing_later(ttops):
    nights = (
        Nights().let([ONE, *SMALL_ADDS], scaled(3), 8, 8).let([ONE], scaled(1.3), 10).let(SMALL_ADDS, scaled(1.1), 10)
    )
    nights.load(ttops, 12)
    assert [each[:2] for each in findings(ttops, 10)] == [("slowdown", "new")]
    alone, together = sorted(findings(ttops, 12))
    assert alone == ("slowdown", "new", [ONE]) and together[1] == "open" and set(together[2]) <= set(SMALL_ADDS)


def test_odd_values_among_the_first_set_neither_level_nor_noise(ttops):
    nights = Nights().let([ONE], scaled(0.7), 5, 5).let([OTHER], scaled(1.5), 3).let([OTHER], scaled(1.5), 4)
    nights.let(SMALL_ADDS, scaled(3), 1, 1).let(SMALL_ADDS, scaled(1.25), 9).load(ttops, 9)
    assert sorted(findings(ttops, 9)) == [("slowdown", "new", SMALL_ADDS), *[("slowdown", "open", [OTHER])] * 2]


def test_a_drift_is_one_finding(ttops):
    nights = Nights()
    for night in range(10, 26):
        nights.let(SMALL_ADDS, scaled(1.008), night)
    nights.load(ttops, 25)
    seen = [each for night in range(10, 26) for each in judged(ttops, night)["findings"]]
    assert len({each["id"] for each in seen}) == 1 and len(seen) >= 9
    assert seen[-1]["is_drift"] and seen[-1]["hashes"] == SMALL_ADDS and seen[-1]["now"] > 1.1 * seen[-1]["before"]


def test_a_slow_down_of_everything_is_not_taken_for_the_runners_pace(ttops):
    Nights().let(TESTS, scaled(1.2), 10).load(ttops, 10)
    assert findings(ttops, 10) == [("slowdown", "new", sorted(TESTS))]


def test_a_lasting_speed_up_is_the_new_level(ttops):
    Nights().let(SMALL_ADDS, scaled(0.8), 8, 14).let(hashes("pad")[:4], scaled(0.8), 12, 13).load(ttops, 15)
    assert findings(ttops, 14) == [] and findings(ttops, 15) == [("slowdown", "new", SMALL_ADDS)]


def test_with_few_timings_the_threshold_decides_and_noise_ends_later(ttops):
    Nights().let([ONE], scaled(1.2), 2, 2).let([OTHER], scaled(1.1), 2).load(ttops, 3)
    assert findings(ttops, 2) == [("slowdown", "new", [ONE])]
    assert findings(ttops, 3) == [("slowdown", "fixed", [ONE])]
    assert findings(ttops, 3, "--slowdown", 5) == [("slowdown", "open", [OTHER])]


def test_memory_that_grows_from_nothing(ttops):
    Nights().let([ONE], scaled(0, "peak_l1_memory_per_core_bytes"), 1, 6).load(ttops, 7)
    assert findings(ttops, 7) == [("memory", "new", [ONE])]


def test_memory_and_accuracy(ttops):
    more_memory = scaled(1.25, "peak_l1_memory_per_core_bytes")
    Nights().let([ONE], more_memory, 8).let([OTHER], reports(0.995), 8).load(ttops, 8)
    memory, accuracy = judged(ttops, 8, "--fail-on-regression", status=UNMET)["findings"]
    assert (memory["kind"], memory["hashes"], memory["now"] / memory["before"]) == (
        "memory",
        [ONE],
        pytest.approx(1.25),
    )
    assert (accuracy["kind"], accuracy["before"], accuracy["now"]) == ("accuracy", 0.9999, 0.995)


@pytest.fixture
def flaky(ttops):
    """ONE has flaked twice by the eighth night."""
    return Nights().let([ONE], FLAKE, 3, 3).let([ONE], FLAKE, 6, 6)


def test_a_known_flake_does_not_turn_the_gate_red_unless_it_lasts(ttops, flaky):
    flaky.let([ONE], FLAKE, 9).load(ttops, 18)
    assert findings(ttops, 10) == [("flaky", "open", [ONE])]
    judged(ttops, 10, "--fail-on-regression")
    judged(ttops, 10, "--min-pass-rate", 100, status=UNMET)
    assert findings(ttops, 18)[0] == ("failure", "open", [ONE])


def test_a_first_failure_with_a_flaky_error_is_excused_until_it_repeats(ttops, flaky):
    flaky.let([OTHER], fails("mailbox 0xbeef holds 12"), 9).load(ttops, 10)
    assert findings(ttops, 9) == [("flaky", "open", [ONE, OTHER])]
    assert findings(ttops, 10)[0] == ("failure", "new", [OTHER])
    assert judged(ttops, 10)["findings"][0]["first_bad_sha"] == "sha9"


def test_many_at_once_are_not_excused_nor_a_flaky_test_with_another_error(ttops, flaky):
    flaky.let(SMALL_ADDS, FLAKE, 9).let([ONE], out_of_memory, 9).load(ttops, 9)
    assert findings(ttops, 9)[:2] == [("failure", "new", SMALL_ADDS), ("failure", "new", [ONE])]


def test_a_pcc_far_below_the_flaky_ones_is_a_failure(ttops):
    nights = Nights().let([ONE], fails("0.9981"), 3, 3).let([ONE], fails("0.9975"), 6, 6)
    nights.let([OTHER], fails("0.41"), 9).load(ttops, 9)
    assert findings(ttops, 9)[0] == ("failure", "new", [OTHER])


def test_a_test_may_be_flaky_in_two_ways(ttops):
    nights = Nights()
    for night in range(2, 15, 3):
        nights.let([ONE], FLAKE if night % 2 else fails("timed out"), night, night)
    nights.let([ONE], FLAKE, 17, 17).let([ONE], fails("timed out"), 20, 20).load(ttops, 20)
    assert [judged(ttops, night)["verdict"] for night in (17, 20)] == ["clean", "clean"]


def test_a_failure_that_passes_at_the_same_commit_is_a_flake(ttops):
    nights = Nights().let([ONE], FLAKE, 3, 3)
    load_results(ttops, *(shard for night in range(1, 5) for shard in nights.night(night, git_sha="same")))
    assert findings(ttops, 4) == [("failure", "fixed", [ONE]), ("flaky", "new", [ONE])]


def test_a_pass_on_retry_is_a_flake(ttops):
    nights = Nights().let([ONE], FLAKE, 2, 2).load(ttops, 2)
    assert findings(ttops, 2) == [("failure", "new", [ONE])]
    load_results(ttops, *Nights().night(2, only=[ONE]))
    nights.load(ttops, 3, first=3)
    assert [findings(ttops, night) for night in (2, 3)] == [[("flaky", state, [ONE])] for state in ("new", "open")]


def test_a_test_that_never_passed_is_no_regression(ttops):
    Nights().let([ONE], out_of_memory, 1).load(ttops, 2)
    answer = judged(ttops, 2, "--fail-on-regression")
    assert answer["verdict"] == "failing" and findings(ttops, 2) == [("never_passed", "open", [ONE])]


HUNG, *UNRUN = on_runner(1, 4)[:9]
TROUBLE = {
    "a lost shard": ([(on_runner(1, 4), absent)], "wormhole_b0 (N300)"),
    "a sick runner": ([(on_runner(1, 4), fails("link 3 is down"))], "runner-1"),
    "a device that did not start": ([([HUNG], fails("DEVICE EXCEPTION: no answer"))], "runner-1"),
    "a hang": ([([HUNG], fails("TEST TIMED OUT (CRASH / HANG)", "fail_crash_hang")), (UNRUN, skipped)], "runner-1"),
    "no profiler data": ([(UNRUN, fails(None, "fail_unsupported_device_perf"))], "runner-1"),
}


@pytest.mark.parametrize("case", TROUBLE)
def test_runner_trouble_names_the_runner_and_blames_no_commit(ttops, case):
    changes, runner = TROUBLE[case]
    nights = Nights()
    for tests, change in changes:
        nights.let(tests, change, 4, 4)
    nights.load(ttops, 5)
    answer = judged(ttops, 4, "--fail-on-regression", status=UNMET)
    (found,) = answer["findings"]
    assert (answer["verdict"], found["kind"], found["runner"]) == ("incomplete", "infrastructure", runner)
    assert found["hashes"] == sorted(each for tests, _ in changes for each in tests) and not found["first_bad_sha"]
    judged(ttops, 4, "--fail-on-new")
    assert [each["state"] for each in judged(ttops, 5, "--fail-on-regression")["findings"]] == ["fixed"]


def test_a_break_in_many_operations_on_every_runner_is_no_runners_fault(ttops):
    Nights().let(hashes(dtype="BFLOAT8_B"), out_of_memory, 4).load(ttops, 4)
    assert findings(ttops, 4) == [("failure", "new", hashes(dtype="BFLOAT8_B"))]


def test_what_fails_again_on_another_runner_is_a_failure(ttops):
    Nights().let(on_runner(1, 4), fails("cannot compile"), 4).load(ttops, 5)
    assert findings(ttops, 4)[0][0] == "infrastructure"
    found = judged(ttops, 5)["findings"][0]
    assert (found["kind"], found["hashes"], found["first_bad_sha"]) == ("failure", on_runner(1, 4), "sha4")


def test_a_test_that_hangs_again_is_a_failure(ttops):
    Nights().let([ONE], fails("device timeout in fetch queue wait"), 4).load(ttops, 5)
    assert findings(ttops, 4) == [("infrastructure", "new", [ONE])]
    found = judged(ttops, 5)["findings"][0]
    assert (found["kind"], found["state"], found["first_bad_sha"]) == ("failure", "new", "sha4")


def test_a_retired_test_is_missed_for_three_runs(ttops):
    Nights().let([ONE], absent, 3).load(ttops, 6)
    assert [judged(ttops, night)["verdict"] for night in (3, 5, 6)] == ["incomplete", "incomplete", "clean"]
