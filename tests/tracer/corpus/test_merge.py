"""`merge` gives what a database would, and obeys the laws of merging."""

import fcntl
import json
import os
import random
from pathlib import Path

import pytest

from support import FIXTURES, IS_ROOT, model
from support.store import assert_same_text, exported
from support.traces import HERON, KESTREL, config, configurations, execution, machine, read, trace, write

USAGE, BAD_INPUT = 2, 3
SEEDS = range(8)
FILES = [FIXTURES / "demo.json", FIXTURES / "guide_example.json", *sorted(FIXTURES.glob("merge/*.json"))]


def colliding_traces(seed, count, sources=(HERON, KESTREL, None)):
    """Paths of traces in which configurations, keys and runs recur, within a file and across files."""
    choose = random.Random(seed).choice
    machines = [machine(), machine(tt_kmd="2.1"), machine((1, 1), "n150"), {}]

    def some(make):
        return [make() for _ in range(choose(range(1, 6)))]

    def an_execution():
        source, uid = choose(sources), choose([None, "x", "y"])
        return execution(source, choose(range(99)), choose(machines), trace_uid=uid, pytest_args=choose("ab"))

    def a_config():
        arguments = {"dim": choose([0, -1]), "shard_spec": choose([None, "None"])}
        return config(arguments, *some(an_execution), previous_hashes=choose([[], ["p"], ["q", "p"]]))

    def a_trace():
        return trace({choose(["ttnn.sum", "ttnn.Sum", "ttnn.é"]): some(a_config)} | {"ttnn.max": some(a_config)})

    return [write(f"{i}.json", a_trace() | {"metadata": {"trace_uid": choose([None, "y", "z"])}}) for i in range(count)]


def merged(ttops, *paths):
    return ttops("merge", *paths, "-o", "-").stdout


def keys_and_counts(text):
    def key(each):
        return each["source"], each.get("trace_uid") or json.dumps(each["machine_info"], sort_keys=True)

    return {
        each["config_hash"]: ({key(one): one["count"] for one in each["executions"]}, each.get("previous_hashes"))
        for _, each in configurations(json.loads(text))
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_merging_is_idempotent(ttops, seed):
    paths = colliding_traces(seed, 3)
    once = merged(ttops, *paths)
    result = write("once.json", once)
    for again in [result], [result, result], [result, *paths], [*paths, *paths]:
        assert_same_text(merged(ttops, *again), once)


@pytest.mark.parametrize("seed", SEEDS)
def test_merging_is_commutative_in_keys_and_counts(ttops, seed):
    paths = colliding_traces(seed, 5)
    expected = keys_and_counts(merged(ttops, *paths))
    for order in paths[::-1], random.Random(seed).sample(paths, len(paths)):
        assert keys_and_counts(merged(ttops, *order)) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_merging_is_associative(ttops, seed):
    a, b, c = colliding_traces(seed, 3)
    expected = merged(ttops, a, b, c)
    assert_same_text(merged(ttops, write("ab.json", merged(ttops, a, b)), c), expected)
    assert_same_text(merged(ttops, a, write("bc.json", merged(ttops, b, c))), expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_model_agrees(ttops, seed):
    paths = colliding_traces(seed, 6, sources=(HERON, KESTREL))  # the model needs a source
    assert_same_text(merged(ttops, *paths), model.export(*map(read, paths)))


@pytest.mark.parametrize("inputs", ["fixtures", "real traces", 0, 1])
def test_the_database_agrees(ttops, db, request, inputs):
    if inputs == "real traces":
        paths = request.getfixturevalue("real_traces")
    else:
        paths = FILES if inputs == "fixtures" else colliding_traces(inputs, 6)
    for path in paths:
        ttops.on(db)("load", path)
    assert_same_text(merged(ttops, *paths), exported(ttops.on(db)))


def test_the_output_may_be_an_input(ttops):
    first, second = trace([config({"arg0": 1})]), trace([config({"arg0": 1}, execution(count=7)), config({})])
    result = ttops("merge", write("master.json", first), write("new.json", second), "-o", "master.json", "--json")
    assert Path("master.json").read_text() == model.export(first, second)
    assert result.json() == {"path": "master.json", "files": 2, "configurations": 2, "operations": 1, "executions": 2}
    assert not ttops.home.exists()


@pytest.mark.skipif(not IS_ROOT, reason="only root can give a file away")
def test_a_file_that_root_replaces_keeps_its_owner(ttops):
    path = write("master.json", trace([config({})]))
    os.chown(path, 1234, 5678)
    ttops("merge", path, "-o", path)
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


def test_a_bad_input_leaves_the_output_as_it_was(ttops):
    before = write("master.json", trace([config({})])).read_text()
    result = ttops("merge", "master.json", write("cut.json", before[:-9]), "-o", "master.json", status=BAD_INPUT)
    assert "cut.json:" in result.stderr
    assert Path("master.json").read_text() == before


def test_empty_traces_merge_into_an_empty_one(ttops):
    assert merged(ttops, write("empty.json", trace([]))) == model.export()


@pytest.mark.parametrize("command", ["merge", "upgrade"])
@pytest.mark.parametrize("option", [[], ["-o", ""]])
def test_the_output_must_be_named(ttops, command, option):
    assert "-o OUT" in ttops(command, FILES[0], *option, status=USAGE).stderr


@pytest.mark.parametrize("command", ["merge", "upgrade"])
def test_a_file_that_is_rewritten_is_read_only_when_no_trace_is_merging_into_it(ttops, command):
    write("master.json", trace([config({})]))
    Path("link.json").symlink_to("master.json")
    lock = os.open(".", os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    ttops(command, "master.json", "-o", "other.json")
    run = ttops.start(command, "link.json", "-o", "./master.json")
    assert b"waiting for another process" in run.stderr.readline()
    write("master.json", trace([config({}), config({"arg0": 1})]))
    os.close(lock)
    run.finish()
    assert len(list(configurations(read("master.json")))) == 2


def test_claims_of_a_sweep_are_kept_by_upgrade_and_counted_by_merge(ttops):
    path = write("sweep.json", trace([config({}, sweep_source_hash=claim) for claim in "abcba"]))
    assert "sweep_source_hash (2 dropped)" in ttops("merge", path, path, "-o", "one.json").stderr
    assert ttops("merge", "one.json", "one.json", "-o", "out.json").stderr == ""
    upgraded = ttops("upgrade", path, "-o", "-").json()
    claims = [(each["sweep_source_hash"], each["executions"][0]["count"]) for _, each in configurations(upgraded)]
    assert claims == [("a", 2), ("b", 2), ("c", 1)]


def test_a_file_that_needs_machine_info_merges_and_verifies_with_it(ttops, db):
    ttops = ttops.on(db)
    bare = write("bare.json", trace([config({}, {"source": HERON})]))
    option = "--machine-info", write("machine.json", machine())
    ttops("load", bare, *option)
    assert merged(ttops, bare, *option) == exported(ttops)

    assert "Verified" in ttops("verify", bare, *option).stdout
    assert "FAILED" in ttops("verify", bare, status=1).stdout
    assert "FAILED" in ttops("verify", bare, bare, *option, status=1).stdout
