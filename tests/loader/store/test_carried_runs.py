"""Loading a merge or an export gives the runs, commits and weights that loading its sources gives."""

import json

import pytest

from support.runs import run
from support.store import exported, snapshot
from support.traces import HERON, KESTREL, configurations, machine, read, write

BAD_INPUT = 3
NAME = "content-" + "0" * 32


def on(firmware, count):
    return {"on": machine(tt_firmware=firmware), "count": count}


SOURCES = {
    "uids": [
        run("a", (HERON, [1, 2]), tt_metal_sha="aaaaaaa", pytest_args="-k batch32"),
        run("b", (HERON, [2]), (KESTREL, [3]), tt_metal_sha="bbbbbbb"),
        run("c", (HERON, [1])),
    ],
    "two hosts without a uid": [run(None, (HERON, [1], on(19, 10))), run(None, (HERON, [1], on(20, 10)))],
    "one host without a uid": [run(None, (HERON, [1, 2], on(19, 10))), run(None, (HERON, [1], on(19, 7)))],
    "a commit without a uid": [run(None, (HERON, [1]), tt_metal_sha="ccccccc"), run("a", (HERON, [1]))],
    "a lone run without a uid": [run(None, (HERON, [1, 2]))],
}


def written(case):
    return [write(f"{index}.json", each) for index, each in enumerate(SOURCES[case])]


def runs_and_weights(database):
    return database.sql(
        """SELECT trace_uid, tt_metal_sha, metadata ->> 'pytest_args', config_hash, source, machine_info::text,
                  e.execution_count, m.execution_count
           FROM ttnn_ops.ttnn_execution e
           JOIN ttnn_ops.trace_run USING (trace_run_id)
           JOIN ttnn_ops.ttnn_configuration_model m USING (configuration_id, model_id)
           JOIN ttnn_ops.ttnn_configuration ON ttnn_configuration_id = configuration_id
           ORDER BY 1, 4, 5, 6"""
    )


@pytest.mark.parametrize("case", SOURCES)
@pytest.mark.parametrize("way", ["merge in place", "merge and upgrade", "reconstruct", "reconstruct-manifest"])
def test_a_copy_gives_what_its_sources_give(ttops, new_db, case, way):
    first, second, paths = new_db(), new_db(), written(case)
    ttops.on(first)("load", *paths)
    if way == "reconstruct":
        write("copy.json", exported(ttops.on(first)))
    elif way == "reconstruct-manifest":
        manifest = write("m.yaml", f"targets: {{all: [{{trace: {list(range(1, len(paths) + 1))}}}]}}")
        ttops.on(first)("reconstruct-manifest", manifest, "copy.json")
    else:
        write("copy.json", SOURCES[case][0])
        for path in paths:
            assert ttops("merge", "copy.json", path, "-o", "copy.json").stderr == ""
        if way == "merge and upgrade":
            ttops("upgrade", "copy.json", "-o", "copy.json")

    ttops.on(second)("load", "copy.json")
    assert runs_and_weights(second) == runs_and_weights(first)
    before = runs_and_weights(first)
    ttops.on(first)("load", "copy.json")
    assert runs_and_weights(first) == before


def test_the_commit_that_a_load_was_given_is_exported(ttops, db):
    ttops.on(db)("load", write("a.json", run("a", (HERON, [1]), tt_metal_sha="aaaaaaa")), "--sha", "1234567")
    assert json.loads(exported(ttops.on(db)))["metadata"]["trace_runs"] == {"a": {"tt_metal_sha": "1234567"}}


def test_a_part_of_two_runs_adds_nothing_to_them(ttops, db):
    cli = ttops.on(db)
    cli("load", *(write(f"{n}.json", run(None, (HERON, [1], on(n, 10)), (KESTREL, [2]))) for n in (19, 20)))
    before = snapshot(db)
    cli("load", write("part.json", exported(cli, "--model", "heron")))
    assert snapshot(db) == before


def test_a_count_that_another_tool_raised_is_not_lost(ttops, db):
    ttops("merge", *written("one host without a uid"), "-o", "merged.json")
    document = read("merged.json")
    for _, each in configurations(document):
        each["executions"][0]["count"] = 25
    ttops.on(db)("load", write("edited.json", document))
    assert db.column("SELECT execution_count FROM ttnn_ops.ttnn_configuration_model") == [25, 25]


REFUSED = {
    "expected an object with a count for each run": run(None, (HERON, [1], {"run_counts": [1]})),
    "no run without a uid has such a name": run(None, (HERON, [1], {"run_counts": {"a": 1}})),
    "a count cannot be negative": run(None, (HERON, [1], {"run_counts": {NAME: -1}})),
    "is both a trace_uid and": run(NAME, (HERON, [1]), (KESTREL, [1], {"run_counts": {NAME: 1}})),
    "the metadata of a run": run("a", (HERON, [1]), trace_runs={"a": 1}),
    "tt_metal_sha: expected a string": run("a", (HERON, [1]), trace_runs={"a": {"tt_metal_sha": 1}}),
}


@pytest.mark.parametrize("message", REFUSED)
def test_damaged_members_are_refused(ttops, message):
    assert message in ttops("merge", write("bad.json", REFUSED[message]), "-o", "-", status=BAD_INPUT).stderr
