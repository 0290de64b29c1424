"""`diff` shows what changed between two traces, and nothing that merely differs."""

import random

import pytest

from support import FIXTURES, model
from support.traces import HERON, KESTREL, config, configurations, execution, machine, memory_config, read, tensor
from support.traces import trace, write

DIFFERENT, USAGE, BAD_INPUT = 1, 2, 3
KINDS = "changed", "added", "removed", "recounted", "unchanged"


def diff(ttops, before, after, *options, status=DIFFERENT):
    return ttops("diff", write("a.json", before), write("b.json", after), *options, status=status)


def changes(ttops, before, after):
    return diff(ttops, trace(before), trace(after), "--json").json()["changes"]


def totals(report):
    return [report[kind] for kind in KINDS]


def test_uids_hashes_order_and_spellings_are_no_change(ttops):
    def traced(number, shard_spec):
        arguments = {"arg0": tensor(memory=memory_config(hash=number, shard_spec=shard_spec))}
        run = execution(count=5, on=machine(tt_kmd=str(number)), trace_uid=f"run {number}")
        return [config(arguments, run, config_hash=str(number), config_id=number), config({})]

    before, after = trace(traced(1, "None")), trace(traced(2, None)[::-1], last_updated="today")
    assert (
        diff(ttops, before, after, status=0).stdout == "a.json and b.json have the same 2 configurations and counts\n"
    )
    assert diff(ttops, before, after, "--json", status=0).json()["same"]


def test_a_changed_configuration_comes_with_its_paths_and_values(ttops):
    before = config({"arg0": tensor([1, 32]), "arg1": tensor(), "dim": 1, "old": None}, execution(count=2))
    after = config({"arg0": tensor([1, 64]), "arg1": tensor(), "dim": 1.0, "a b": [1]}, execution(count=3))
    (change,) = changes(ttops, [before], [after])

    assert change["before"] == {"config_hash": model.config_hash("ttnn.add", before), "line": 5, "index": 0}
    assert change["after"]["config_hash"] == model.config_hash("ttnn.add", after)
    assert change["call"] == "arg0=BFLOAT16[1, 32], arg1=BFLOAT16[1, 1, 32, 64], dim=1, old=null"
    assert change["values"] == [
        {"argument": "a b", "path": 'arguments["a b"]', "after": [1]},
        {"argument": "arg0", "path": "arguments.arg0.original_shape", "before": [1, 32], "after": [1, 64]},
        {"argument": "dim", "path": "arguments.dim", "before": 1, "after": 1.0},
        {"argument": "old", "path": "arguments.old", "before": None},
    ]
    assert change["counts"] == [{"source": HERON, "before": 2, "after": 3}]


def test_other_hardware_is_a_change(ttops):
    arguments = {"arg0": tensor()}
    (change,) = changes(ttops, [config(arguments)], [config(arguments, execution(on=machine((1, 8), cards=4)))])
    assert [(each["path"], each["after"]) for each in change["values"]] == [
        ("hardware", ["Wormhole", "n300", 4]),
        ("mesh.mesh_shape", [1, 8]),
    ]


def test_counts_add_up_within_a_run_and_the_largest_run_counts(ttops):
    once = config({}, execution(count=10, trace_uid="march"))
    twice = config({}, execution(count=10, trace_uid="april"), execution(count=4, trace_uid="may"))
    in_parts = config({}, execution(count=6), execution(count=4, on=machine(device_ids=[2, 3])))
    for same in twice, in_parts:
        assert totals(diff(ttops, trace([once]), trace([same]), "--json", status=0).json()) == [0, 0, 0, 0, 1]

    (change,) = changes(ttops, [once], [config({}, execution(count=11), execution(KESTREL, count=0))])
    assert change["kind"] == "recounted"
    assert change["counts"] == [{"source": HERON, "before": 10, "after": 11}, {"source": KESTREL, "after": 0}]


def test_unlike_configurations_and_other_operations_are_not_paired(ttops):
    before = {"ttnn.add": [config({"arg0": tensor()})], "ttnn.exp": [config({})]}
    after = {"ttnn.add": [config({"other": tensor()})], "ttnn.log": [config({})]}
    assert totals(diff(ttops, trace(before), trace(after), "--json").json()) == [0, 2, 2, 0, 0]


def test_a_configuration_becomes_at_most_one_other(ttops):
    near, far = config({"arg0": tensor([8, 8])}), config({"arg0": tensor([4, 4])})
    found = changes(ttops, [far, near], [config({"arg0": tensor([8, 9])})])
    assert [(each["kind"], each["before"]["index"]) for each in found] == [("changed", 1), ("removed", 0)]


def test_equally_near_configurations_pair_up_in_the_order_of_the_files(ttops):
    before, after = ([config({"arg0": tensor([start + n])}) for n in range(40)] for start in (0, 100))
    pairs = [(each["before"]["index"], each["after"]["index"]) for each in changes(ttops, before, after)]
    assert pairs == [(n, n) for n in range(40)]


@pytest.mark.parametrize("inputs", ["fixtures", "real traces"])
def test_a_change_of_dtype_throughout_a_shuffled_trace_is_all_that_shows(ttops, request, inputs):
    path = FIXTURES / "demo.json" if inputs == "fixtures" else request.getfixturevalue("real_traces")[0]
    after = read(path)
    edited = 0
    for _, each in configurations(after):
        del each["config_hash"]
        first = each["arguments"].get("arg0")
        if isinstance(first, dict) and first.get("original_dtype") == "DataType.BFLOAT16":
            first["original_dtype"] = "DataType.BFLOAT2"
            edited += 1
    for body in after["operations"].values():
        random.Random(1).shuffle(body["configurations"])

    report = diff(ttops, read(path), after, "--json").json()
    assert totals(report)[:4] == [edited, 0, 0, 0]
    assert {value["path"] for each in report["changes"] for value in each["values"]} == {
        "arguments.arg0.original_dtype"
    }


def a_month_apart():
    def matmul(rows, dtype, **keywords):
        return config({"arg0": tensor([rows, 64]), "arg1": tensor([64, 64], dtype), **keywords})

    before = {
        "ttnn.matmul": [matmul(1, "BFLOAT16"), matmul(32, "BFLOAT16", transpose_a=False)],
        "ttnn.exp": [config({"arg0": 1}), config({"arg0": 2}), config({"arg0": 3})],
    }
    after = {
        "ttnn.matmul": [matmul(1, "BFLOAT8_B"), matmul(32, "BFLOAT8_B", transpose_a=True)],
        "ttnn.exp": [config({"arg0": 1}), config({"arg0": 2}, execution(count=9))],
        "ttnn.silu": [config({"arg0": "\x1b[2J", "\x1b[1m": 1})],
    }
    return trace(before), trace(after)


def test_the_summaries(ttops):
    report = diff(ttops, *a_month_apart(), "--json", "--limit", "1").json()
    assert totals(report) == [2, 1, 1, 1, 1]
    assert [list(row.values()) for row in report["operations"]] == [
        ["ttnn.exp", 0, 0, 1, 1],
        ["ttnn.matmul", 2, 0, 0, 0],
        ["ttnn.silu", 0, 1, 0, 0],
    ]
    assert [list(row.values()) for row in report["arguments"]] == [
        ["ttnn.matmul", "arg1", 2, "arguments.arg1.original_dtype"],
        ["ttnn.matmul", "transpose_a", 1, "arguments.transpose_a"],
    ]


def test_the_text_and_its_limit(ttops):
    text = diff(ttops, *a_month_apart()).stdout
    assert text.startswith("a.json -> b.json: 2 changed, 1 added, 1 removed, 1 recounted, 1 unchanged\n")
    assert text.count('arguments.arg1.original_dtype: "DataType.BFLOAT16" -> "DataType.BFLOAT8_B"\n') == 2
    assert f"count for {HERON}: 1 -> 9\n" in text
    assert "\x1b" not in text

    short = diff(ttops, *a_month_apart(), "--limit", "1").stdout
    assert "transpose_a" not in short and "and 1 more such configuration;" in short and "and 1 more argument;" in short
    assert "a whole number from 0 up" in diff(ttops, *a_month_apart(), "--limit", "all", status=USAGE).stderr


def test_a_bad_file_is_an_error_and_no_difference(ttops):
    result = diff(ttops, trace([]), "{", status=BAD_INPUT)
    assert "b.json:1:" in result.stderr and result.stdout == ""


def test_standard_input_for_both_sides_is_explained(ttops):
    assert "can be read only once" in ttops("diff", "-", "-", input='{"operations": {}}', status=BAD_INPUT).stderr
