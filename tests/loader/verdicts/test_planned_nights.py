"""In planned sweeps tests have few timings for long. A rise then waits for the runs that the next plans give it."""

from support.nights import TRACE, Nights, findings, judged, scaled, tests as hashes_of
from support.results import load_results
from support.traces import configurations, read, write

ONE = hashes_of("pad")[-1:]


def planned(ttops, night, *options):
    shards = ttops("plan", "-o", "plan", "--run", night, "--json", *options).json()["shards"]
    return {each["config_hash"] for shard in shards for _, each in configurations(read(shard["file"]))}


def sweep(ttops, nights, last):
    ttops("load", write("trace.json", TRACE))
    for night in range(1, last + 1):
        load_results(ttops, *nights.night(night, only=planned(ttops, night)))


def test_one_long_timing_is_unconfirmed_and_is_planned_again(ttops, db):
    ttops, nights = ttops.on(db), Nights().let(ONE, scaled(1.5), 2, 2)
    sweep(ttops, nights, 2)
    answer = judged(ttops, 2, "--fail-on-regression")
    assert (answer["findings"], answer["unconfirmed"]) == ([], 1) and "1 unconfirmed slow-down" in answer["headline"]
    assert findings(ttops, 2, "--baseline", 1) == [("slowdown", "new", ONE)]

    few = planned(ttops, 3, "--budget", "40s")
    assert len(few) == 8 and ONE[0] in few
    load_results(ttops, *nights.night(3, only=few))
    answer = judged(ttops, 3, "--fail-on-regression")
    assert (answer["findings"], answer["unconfirmed"]) == ([], 0)


def test_one_that_lasts_is_found_with_the_commit_at_which_it_began(ttops, db):
    ttops = ttops.on(db)
    sweep(ttops, Nights().let(ONE, scaled(1.5), 2), 7)
    assert all(findings(ttops, night) == [] and judged(ttops, night)["unconfirmed"] == 1 for night in range(2, 7))
    (found,) = judged(ttops, 7, "--fail-on-regression", status=1)["findings"]
    assert (found["state"], found["hashes"], found["first_bad_sha"]) == ("new", ONE, "sha2")


def test_many_in_one_module_do_not_wait(ttops, db):
    ttops, slower = ttops.on(db), hashes_of("pad", "BFLOAT16")
    sweep(ttops, Nights().let(slower, scaled(1.5), 2), 2)
    assert findings(ttops, 2) == [("slowdown", "new", slower)]
