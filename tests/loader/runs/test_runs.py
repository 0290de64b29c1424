"""list-traces, list-variants, reconstruct-trace, delete-trace, set-model-name and load --emit-id-file."""

import csv
import os
from pathlib import Path

import pytest

from support import model, results
from support.runs import model_names, run, usage
from support.store import exported, snapshot
from support.traces import HERON, KESTREL, config, execution, machine, read, tensor, trace, write

PLOVER = "models/demos/plover/demo.py"
SOFTWARE = {"tt_kmd": "TT-KMD 2.8.0", "tt_smi": "5.2.0", "tt_firmware": {"bundle": "19.7"}}


@pytest.fixture
def cli(ttops, db):
    return ttops.on(db)


def load(cli, *documents):
    """Returns the id of the last one's first run."""
    for document in documents:
        runs = cli("load", write("trace.json", document), "--json").json()["trace_runs"]
    return runs[0]["trace_run_id"]


@pytest.fixture
def two_runs(cli):
    flags = {"on": machine(**SOFTWARE), "pytest_args": "-k batch-1"}
    load(cli, run("a", (HERON, [1, 2, 3], flags), tt_metal_sha="abcdef0123456789"))
    load(cli, run("b", (HERON, [3]), (KESTREL, [3, 4]), (PLOVER, [5], {"on": machine((1, 1), "n150")})))
    return cli


def test_traces_are_listed_newest_first(two_runs):
    newer, older = two_runs("list-traces", "--json").json()
    assert (newer["trace_run_id"], newer["config_count"], newer["tt_metal_sha"]) == (2, 3, None)
    assert newer["models"] == ["heron-3b", "kestrel", "plover"]
    assert newer["hardware"] == ["n150 x1", "n300 x1"]
    assert (older["trace_uid"], older["tt_kmd"], older["pytest_args"]) == ("a", "TT-KMD 2.8.0", "-k batch-1")
    assert [row["trace_uid"] for row in csv.DictReader(two_runs("list-traces", "--csv").stdout.splitlines())] == [*"ba"]
    lines = two_runs("list-traces").stdout.splitlines()
    assert len(lines) == 3 and " abcdef012345 " in lines[2]


def test_a_filtered_list_still_shows_all_of_a_runs_models(two_runs):
    (listed,) = two_runs("list-traces", "KESTREL,plover", "--json").json()
    assert listed["models"] == ["heron-3b", "kestrel", "plover"]
    assert "did you mean 'kestrel'" in two_runs("list-traces", "kestrle", status=3).stderr


@pytest.mark.parametrize("pattern", ["heron", "DEMOS/HERON", "%heron%.py", "example-labs"])
def test_variants_tell_pytest_arguments_apart(two_runs, pattern):
    variants = two_runs("list-variants", pattern, "--json").json()
    assert [(each["trace_run_id"], each["pytest_args"], each["config_count"]) for each in variants] == [
        (2, None, 1),
        (1, "-k batch-1", 3),
    ]


@pytest.mark.parametrize("pattern", ["heron%.txt", "%\\", "%'; --"])
def test_a_pattern_that_matches_nothing_gives_an_empty_list(two_runs, pattern):
    result = two_runs("list-variants", pattern, "--json")
    assert result.json() == [] and "no model matches" in result.stderr


@pytest.mark.parametrize(
    "command",
    [["list-traces", "{}"], ["list-variants", "{}"], ["reconstruct", "--model={}"], ["query", "by-model", "model={}"]],
)
def test_a_mistyped_model_gets_a_suggestion_from_any_part_of_its_names(two_runs, command):
    for typed, hint in [
        ("hreon", "'heron'?"),
        ("heron-3c", "'heron-3b'?"),
        ("exmple-labs", "'example-labs'?"),
        ("'; --", "lists them"),
    ]:
        assert two_runs(*(word.format(typed) for word in command), status=3).stderr.endswith(f"{hint}\n")


def test_one_trace_is_exported_with_upstreams_metadata(two_runs):
    document = two_runs("reconstruct-trace", 1).json()
    assert usage(document) == [(number, HERON, [1]) for number in (1, 2, 3)]
    assert document["metadata"].pop("traced_at").endswith("Z")
    assert document["metadata"] == {
        **SOFTWARE,
        "board_type": "Wormhole",
        "card_count": 1,
        "device_series": "n300",
        "models": [HERON],
        "operations_summary": {"ttnn.add": 3},
        "pytest_args": "-k batch-1",
        "total_configurations": 3,
        "trace_run_id": 1,
        "tt_metal_sha": "abcdef0123456789",
        "unique_operations": 1,
    }


@pytest.mark.parametrize("uid", ["a", None])
def test_an_exported_trace_verifies_and_loads_back_without_a_change(cli, db, uid):
    original = write("original.json", run(uid, (HERON, [1, 2], {"count": 7})))
    other = run("b", (HERON, [2, 3]))
    other["operations"]["ttnn.add"]["configurations"][1]["config_hash"] = "only-b-recorded-this"
    cli("load", original, write("other.json", other))
    before = exported(cli), db.sql("SELECT * FROM ttnn_ops.ttnn_configuration_model ORDER BY 1, 2")

    cli("reconstruct-trace", 1, "export.json")
    for files in ([original, "export.json"], ["export.json"]):
        assert "trace_run_ids" not in cli("verify", *files, "--json").stdout
    assert cli("load", "export.json", "--json").json()["executions"]["new"] == 0
    assert (exported(cli), db.sql("SELECT * FROM ttnn_ops.ttnn_configuration_model ORDER BY 1, 2")) == before


def test_ids_that_a_file_brought_give_way_to_this_databases(cli):
    load(cli, run("a", (HERON, [1], {"trace_run_ids": [77]})))
    assert usage(cli("reconstruct-trace", 1).json()) == [(1, HERON, [1])]


@pytest.mark.parametrize("command", [["reconstruct-trace"], ["delete-trace", "--yes"]])
@pytest.mark.parametrize("id, status", [("3", 3), ("99999999999", 3), ("one", 2), ("1;2", 2), ("9" * 30, 2)])
def test_an_id_that_is_no_trace_is_refused(two_runs, db, command, id, status):
    before = snapshot(db)
    assert id in two_runs(*command, id, status=status).stderr
    assert snapshot(db) == before


A = trace(
    {
        "ttnn.add": [
            config({"arg0": tensor()}, execution(HERON, 5), config_hash="recorded-by-a"),
            config({"arg0": 1}, execution(HERON, 2)),
        ]
    },
    trace_uid="a",
)
B = trace(
    {
        "ttnn.add": [
            config({"arg0": tensor()}, execution(HERON, 50), execution(KESTREL, 9), config_hash="recorded-by-a"),
            config({"arg0": 2}, execution(HERON, 1, machine((4, 8), "tt-galaxy-wh", 32)), config_hash="recorded-by-b"),
        ],
        "ttnn.matmul": [config({"arg0": tensor(dtype="FLOAT32"), "arg1": tensor()}, execution(KESTREL))],
    },
    trace_uid="b",
)


@pytest.mark.parametrize("order", [(A, B), (B, A)], ids=["A, B", "B, A"])
def test_deleting_b_leaves_what_a_alone_gives(ttops, new_db, order):
    alone, both = new_db(), new_db()
    load(ttops.on(alone), A)
    load(ttops.on(both), *order)

    report = ttops.on(both)("delete-trace", order.index(B) + 1, "--yes", "--json").json()
    assert (report["exclusive_configurations"], report["shared_configurations"], report["executions"]) == (2, 1, 4)
    assert (report["exclusive_models"], report["deleted"], report["schema"]) == (["kestrel"], True, "ttnn_ops")
    assert exported(ttops.on(both)) == exported(ttops.on(alone))
    sizes = [{table: len(rows) for table, rows in snapshot(each).items()} for each in (both, alone)]
    assert sizes[0] == sizes[1]
    assert both.column("SELECT execution_count FROM ttnn_ops.ttnn_configuration_model ORDER BY 1") == [2, 5]


def test_a_configuration_keeps_its_previous_hashes_while_it_is_stored(cli, db):
    load(cli, trace([config({}, config_hash="old")], trace_uid="a"), trace([config({})], trace_uid="b"))
    results.load_results(cli, results.run(1, results.record("old")))

    assert cli("delete-trace", 1, "--yes", "--json").json()["unlinked_results"] == 0
    assert results.stored_results(db, "match") == [("previous",)]
    assert cli("delete-trace", 2, "--yes", "--json").json()["unlinked_results"] == 1
    assert results.stored_results(db, "match") == [("unknown",)]
    assert db.sql("SELECT * FROM ttnn_ops.ttnn_previous_hash") == []


def test_the_preview_counts_the_results_that_would_be_unlinked(cli, db):
    def numbered(number, *previous):
        return config({"arg0": number}, previous_hashes=list(previous))

    current = [model.config_hash("ttnn.add", numbered(number)) for number in range(3)]
    load(cli, trace([numbered(0, "own", "both", "twice", current[2]), numbered(1, "twice")], trace_uid="goes"))
    load(cli, trace([numbered(2, "both", current[1])], trace_uid="stays"))
    reported = [*current, "own", "both", "twice", "unheard-of"]
    results.load_results(cli, *(results.run(day, *map(results.record, reported)) for day in (1, 2)))

    def linked():
        return set(db.sql("SELECT run_id, reported_hash FROM ttnn_ops.sweep_results WHERE input_hash IS NOT NULL"))

    before = linked()
    for option in "--dry-run", "--yes":
        assert "4 unlinked" in cli("delete-trace", 1, option).stdout
    assert before - linked() == {(day, each) for day in (1, 2) for each in (current[0], "own")}


def test_a_deleted_runs_id_is_not_given_again(cli):
    load(cli, A)
    cli("delete-trace", 1, "-y")
    assert cli("list-traces", "--json").json() == []
    assert load(cli, A) == 2
    cli("verify", "trace.json")


@pytest.mark.parametrize(
    "answer, status", [("y\n", 0), (" YES\r\n", 0), ("n\n", 1), ("\n", 1), ("yellow\n", 1), ("", 2)]
)
def test_only_a_yes_deletes(two_runs, db, answer, status):
    result = two_runs("delete-trace", 1, input=answer, status=status)
    assert "2 exclusive to it go, 1 shared" in result.stdout and "[y/N]" in result.stderr
    assert ("nothing was deleted" in result.stderr) == (status != 0)
    assert db.value("SELECT count(*) FROM ttnn_ops.trace_run") == (2 if status else 1)


def test_a_dry_run_neither_asks_nor_deletes(two_runs, db):
    before = snapshot(db)
    report = two_runs("delete-trace", 1, "--dry-run", "--json").json()
    assert (report["deleted"], report["dry_run"]) == (False, True)
    assert snapshot(db) == before


def await_question(process):
    seen = b""
    while b"[y/N]" not in seen:
        more = os.read(process.stderr.fileno(), 4096)
        assert more, seen
        seen += more


def test_others_can_write_while_the_question_stands(two_runs, db):
    asking = two_runs.start("delete-trace", 1)
    await_question(asking)
    load(two_runs, run("c", (HERON, [1])))
    assert "1 exclusive to it go, 2 shared" in asking.finish(input="y\n").stdout
    assert db.column("SELECT config_count FROM ttnn_ops.trace_run ORDER BY trace_run_id") == [3, 1]


def test_no_more_is_deleted_than_was_agreed(two_runs, db):
    asking = two_runs.start("delete-trace", 1)
    await_question(asking)
    two_runs("delete-trace", 2, "--yes")
    assert "more would go than you agreed to" in asking.finish(status=4, input="y\n").stderr
    assert db.column("SELECT config_count FROM ttnn_ops.trace_run") == [3]


def test_no_more_results_are_unlinked_than_was_agreed(two_runs):
    asking = two_runs.start("delete-trace", 1)
    await_question(asking)
    results.load_results(two_runs, results.run(1, results.record(model.config_hash("ttnn.add", config({"arg0": 1})))))
    assert "more would go than you agreed to" in asking.finish(status=4, input="y\n").stderr


def write_default_manifest(text):
    Path("model_tracer").mkdir()
    return write("model_tracer/trace_selection_registry.yaml", text)


def test_deleting_warns_where_the_manifest_mentions_the_run(two_runs):
    text = "targets:\n  lead_models:\n    - trace: [12, 1]\nregistry:\n  - trace_id: 1\n"
    manifest = write_default_manifest(text)
    assert two_runs("delete-trace", 2, "--yes").stderr == ""
    warnings = two_runs("delete-trace", 1, "--yes").stderr
    assert "registry.yaml:3:19: lead_models pins trace 1" in warnings and "registry.yaml:5:5: " in warnings
    assert manifest.read_text() == text


def test_a_damaged_default_manifest_does_not_stop_a_deletion(two_runs):
    manifest = write_default_manifest("targets: [")
    two_runs("delete-trace", 1, "--yes", "--manifest", manifest, status=3)
    assert "cannot check the manifest" in two_runs("delete-trace", 1, "--yes").stderr


@pytest.mark.parametrize(
    "selector",
    [
        ["--model-id", 1],
        ["--model-id", 1, "--source-file", KESTREL],
        ["--source-file", "models/demos/heron/demo.py"],
        ["--hf-model", "example-labs/Heron-3B"],
        ["--source-file", "models/demos/heron/demo.py", "--hf-model", "example-labs/Heron-3B"],
    ],
)
def test_a_new_name_is_lowercased_and_survives_later_loads(two_runs, db, selector):
    report = two_runs("set-model-name", "--model-name", "Grey'Heron", *selector, "--json").json()
    assert (report["previous_name"], report["model"], report["schema"]) == ("heron-3b", "grey'heron", "ttnn_ops")
    load(two_runs, run("c", (HERON, [9])))
    assert sorted(model_names(db).values()) == ["grey'heron", "kestrel", "plover"]


@pytest.mark.parametrize(
    "options, status, message",
    [
        (["--model-name", "x"], 2, "say which model"),
        (["--model-id", 1], 2, "needs --model-name"),
        (["--model-id", "x", "--model-name", "x"], 2, "must be a number"),
        (["--model-id", 1, "--model-name", " "], 2, "1 to 500 bytes"),
        (["--model-id", 1, "--model-name", "a,b"], 2, "without commas"),
        (["--model-id", 1, "--model-name", "x" * 501], 2, "1 to 500 bytes"),
        (["--model-id", 9, "--model-name", "kestrel"], 3, "no such model"),
        (["--source-file", KESTREL, "--hf-model", "a/b", "--model-name", "x"], 3, "no such model"),
        (["--model-id", 1, "--model-name", "Kestrel"], 3, f"taken by the model of {KESTREL}"),
        (["--source-file", "models/demos/heron/demo.py", "--model-name", "x"], 3, "1 (heron-3b), 4 (heron-8b)"),
    ],
)
def test_a_name_that_cannot_be_given_changes_nothing(two_runs, db, options, status, message):
    load(two_runs, run("c", (HERON.replace("3B", "8B"), [1])))
    before = snapshot(db)
    assert message in two_runs("set-model-name", *options, status=status).stderr
    assert snapshot(db) == before


def test_renaming_says_where_the_manifest_has_the_old_name(two_runs):
    write_default_manifest("targets:\n  lead_models:\n    - model: kestrel\n")
    result = two_runs("set-model-name", "--source-file", KESTREL, "--model-name", "falcon")
    assert "registry.yaml:3:14: change 'kestrel' to 'falcon'" in result.stderr and "database" in result.stdout


def test_the_id_file_has_new_and_known_runs_in_order(two_runs):
    files = [write(f"{uid}.json", run(uid, (HERON, [1]))) for uid in "cba"]
    two_runs("load", *files, "--emit-id-file=ids")
    assert Path("ids").read_text() == "1\n2\n3\n"
    assert two_runs("load", files[0], "--emit-id-file", "-").stdout == "3\n"


def test_the_id_file_goes_with_a_stored_load_only(two_runs, db):
    before = snapshot(db)
    two_runs("load", write("c.json", run("c", (HERON, [1]))), "--emit-id-file", "new/ids", "--dry-run")
    two_runs("load", "c.json", write("bad.json", "{"), "--emit-id-file", "ids", status=3)
    for unwritable in "c.json/ids", "":
        two_runs("load", "c.json", "--emit-id-file", unwritable, status=6)
    assert not Path("ids").exists() and not Path("new").exists() and snapshot(db) == before


def test_the_folders_of_the_id_file_are_made(two_runs):
    two_runs("load", write("c.json", run("c", (HERON, [1]))), "--emit-id-file", "new/dir/ids.txt")
    assert Path("new/dir/ids.txt").read_text() == "3\n"


def test_filters_narrow_an_exported_trace(two_runs):
    two_runs("reconstruct-trace", 2, "out.json", "--model", "heron-3b")
    assert usage(read("out.json")) == [(3, HERON, [2])]
