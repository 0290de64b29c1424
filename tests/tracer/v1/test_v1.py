"""Every command reads V1. fixtures/v1/layouts.json has an operation for each of the six layouts, oldest first."""

import hashlib
import json

import pytest

from support import FIXTURES
from support.store import exported
from support.traces import HERON, KESTREL, config, configurations, read, trace, without_run_counts, write

BAD_INPUT = 3
LAYOUTS = FIXTURES / "v1" / "layouts.json"
N150 = {"board_type": "Wormhole", "device_series": "n150", "card_count": 1}
N300 = {**N150, "device_series": "n300"}
TENSORS = (
    "SELECT count(*) FROM ttnn_ops.ttnn_argument WHERE tensor_shape IS NOT NULL AND tensor_dtype LIKE 'DataType.%%'"
)


def upgraded(ttops, document):
    """The configurations that a trace becomes."""
    return [each for _, each in configurations(ttops("upgrade", write("v1.json", document), "-o", "-").json())]


def executions(ttops, configuration):
    found = [each for converted in upgraded(ttops, trace([configuration])) for each in converted["executions"]]
    return sorted(found, key=lambda each: (each["source"], json.dumps(each)))


def ran(source, machine=None, count=1, **members):
    return {"source": source, "count": count, **({"machine_info": machine} if machine else {}), **members}


def test_the_hashes_of_converted_configurations_never_change(ttops):
    assert ttops("hash", LAYOUTS).stdout == (FIXTURES / "v1" / "layouts.hashes").read_text()


WHO_AND_WHERE = {
    "nothing": ({}, [ran("unknown")]),
    "empty lists": ({"source": [], "machine_info": [], "contexts": [], "executions": []}, [ran("unknown")]),
    "a source": ({"source": HERON}, [ran(HERON)]),
    "one machine": ({"source": HERON, "machine_info": N150}, [ran(HERON, N150)]),
    "lists": (
        {"source": [HERON, KESTREL], "machine_info": [N150, N300]},
        [ran(HERON, N150), ran(HERON, N300), ran(KESTREL, N150), ran(KESTREL, N300)],
    ),
    "contexts": (
        {"contexts": [{"source": [HERON], "machine_info": [N150]}, {"source": KESTREL, "machine_info": N300, "a": 1}]},
        [ran(HERON, N150), ran(KESTREL, N300, a=1)],
    ),
    "a count": (
        {"source": [HERON, KESTREL], "machine_info": None, "execution_count": "7"},
        [ran(HERON, count=7), ran(KESTREL, count=7)],
    ),
    "counts in contexts": (
        {"execution_count": 7, "contexts": [{"source": HERON, "execution_count": 2}, {"source": KESTREL}]},
        [ran(HERON, count=2), ran(KESTREL, count=7)],
    ),
    "executions already": ({"executions": [ran(HERON, N150, 3)]}, [ran(HERON, N150, 3)]),
}


@pytest.mark.parametrize("case", WHO_AND_WHERE)
def test_each_source_ran_on_each_machine(ttops, case):
    members, expected = WHO_AND_WHERE[case]
    assert executions(ttops, {"arguments": [], **members}) == expected


def test_v2_arguments_beside_a_v1_source_stay_as_written(ttops):
    arguments = {"arg0": "1", "dtype": "DataType::INT32"}
    (converted,) = upgraded(ttops, trace([{"arguments": arguments, "source": HERON, "execution_count": 2, "a": 1}]))
    del converted["config_hash"], converted["config_id"]
    assert converted == {"arguments": arguments, "executions": [ran(HERON, count=2)], "a": 1}


def test_every_mesh_of_the_global_placements_survives(ttops, db):
    shard = {"mesh_device_shape": "[2, 4]", "placement": "[PlacementShard(0)]"}
    line, replica = {"mesh_device_shape": "{1, 8}"}, {"mesh_device_shape": "[2,4]"}
    machine = {**N300, "tensor_placements": [shard, line, replica]}
    configuration = {"arguments": [{"arg0": {"Tensor": {}}}], "source": HERON, "machine_info": [machine]}

    assert [each["machine_info"] for each in executions(ttops, configuration)] == [
        {**N300, "device_count": 8, "mesh_device_shape": [1, 8], "tensor_placements": [line]},
        {**N300, "device_count": 8, "mesh_device_shape": [2, 4], "tensor_placements": [shard, replica]},
    ]
    ttops.on(db)("load", "v1.json")
    assert db.column("SELECT mesh_shape FROM ttnn_ops.ttnn_configuration_summary ORDER BY 1") == [[1, 8], [2, 4]]
    assert db.column("SELECT tensor_placement_json FROM ttnn_ops.ttnn_argument") == [None, None]


def test_a_content_array_counts_its_calls(ttops):
    calls = [{"operation": name, "arguments": [{"arg0": "1"}]} for name in ("ttnn::add", "ttnn::neg", "ttnn::add")]
    add, neg = upgraded(ttops, {"content": calls, "metadata": {"trace_uid": "u"}})

    assert add["arguments"] == neg["arguments"] == {"arg0": 1}
    assert add["executions"] + neg["executions"] == [ran("unknown", count=n, trace_uid="u") for n in (2, 1)]
    assert [each["index"] for each in ttops("hash", "v1.json", "--json").json()] == [0, 0, 1]


def test_one_note_gives_the_counts_and_the_first_value_kept(ttops):
    (note,) = [line for line in ttops("hash", LAYOUTS).stderr.splitlines() if "V1" in line]
    assert "converted 6 configurations from V1; repaired 4 unparsed elements; kept 2 values as written" in note
    assert note.endswith(f'{LAYOUTS}:6:18: operations["ttnn::pad"].configurations[0][1].arg1')
    assert "V1" not in ttops("hash", FIXTURES / "demo.json").stderr


def test_tensors_show_in_the_relations(ttops, db):
    ttops.on(db)("load", LAYOUTS)
    assert "Verified" in ttops.on(db)("verify", LAYOUTS).stdout
    assert db.value(TENSORS) == 7
    assert db.sql(
        "SELECT path, shape, shard_shape, shard_orientation FROM ttnn_ops.ttnn_layout"
        " JOIN ttnn_ops.ttnn_configuration_summary USING (configuration_id)"
        " WHERE operation_name = 'ttnn::concat' ORDER BY path"
    ) == [("arg0[0]", [1, 32], None, None), ("arg0[1]", [1, 96], None, None), ("arg2", None, [32, 32], "ROW_MAJOR")]


def test_a_v1_tensor_among_v2_arguments_is_described_but_not_changed(ttops, db):
    spec = {"logical_shape": [1, 8], "tensor_layout": {"dtype": "DataType::INT32"}}
    arguments = {"arg0": {"Tensor": {"tensor_spec": spec}}}

    assert ttops.on(db)("load", write("mixed.json", trace([config(arguments)]))).stderr == ""
    assert db.sql("SELECT tensor_dtype, tensor_shape FROM ttnn_ops.ttnn_argument") == [("DataType.INT32", [1, 8])]
    assert configurations(json.loads(exported(ttops.on(db))))[0][1]["arguments"] == arguments


def test_the_hash_of_upstreams_v1_loader_stays_valid(ttops, db):
    arguments = [{"arg0": "1"}]
    hashed = {"operation": "ttnn.add", "arguments": arguments, "hardware": ["Wormhole", "n300", 1], "mesh": None}
    recorded = hashlib.sha256(json.dumps(hashed, sort_keys=True).encode()).hexdigest()
    export = {"arguments": arguments, "config_hash": recorded, "source": HERON, "machine_info": [N150, N300]}

    assert [each["previous_hashes"] for each in upgraded(ttops, trace([export]))] == [[recorded]] * 2
    assert ttops("hash", "v1.json").stdout.split()[2] == "G1"
    assert ttops.on(db)("load", "v1.json", "--json").json()["recorded_hashes"]["older"] == 1
    assert db.column("SELECT DISTINCT previous_hash FROM ttnn_ops.ttnn_previous_hash") == [recorded]


def listed(text):
    return '{"operations": {"op": {"configurations": [%s]}}}' % text


MANY_PAIRS = json.dumps({"arguments": [], "source": [HERON] * 300, "machine_info": [N150] * 300})
MESHES = "".join('{"mesh_device_shape": [%d]}, ' % size for size in range(1, 65))

# The text, with ^ before the place of the error; how the path ends; and part of the cause.
ERRORS = {
    "a name twice": (listed('[{"arg0": "1"}, {"arg0": ^"2"}]'), "[1].arg0", "two arguments"),
    "a numeric source": (listed('{"arguments": [], "source": ["a", ^7]}'), "source[1]", "a string"),
    "a machine as text": (listed('{"arguments": [], "machine_info": [^"n300"]}'), "machine_info[0]", "an object"),
    "cards in words": (listed('{"arguments": [], "machine_info": [{"card_count": ^"two"}]}'), "card_count", "number"),
    "a negative count": (listed('{"arguments": [], "execution_count": ^-1}'), "execution_count", "negative"),
    "a context as text": (listed('{"arguments": [], "contexts": [^"a.py"]}'), "contexts[0]", "a context object"),
    "a source alone": (listed('^{"source": "a.py"}'), "configurations[0]", '"arguments" is missing'),
    "V2 with a null source": (listed('^{"arguments": {}, "source": null}'), "[0]", '"executions" is missing'),
    "too many pairs": (listed("^" + MANY_PAIRS), "configurations[0]", "past the limit"),
    "too many meshes": (
        listed('{"arguments": [], "machine_info": {"tensor_placements": [%s^{"mesh_device_shape": [99]}]}}' % MESHES),
        "tensor_placements[64]",
        "past the limit",
    ),
    "a call as text": ('{"content": [^"ttnn::add"]}', "content[0]", "an object"),
    "a call of nothing": ('{"content": [^{"arguments": []}]}', "content[0]", '"operation"'),
    "an unnamed call": ('{"content": [{"operation": ^"", "arguments": []}]}', "content[0].operation", "name"),
    "content, then operations": ('{"content": [], "operations": ^{}}', "operations", "both"),
    "operations, then content": ('{"operations": {}, "content": ^[]}', "content", "both"),
}


@pytest.mark.parametrize("case", ERRORS)
def test_an_error_has_its_place_in_the_v1_file(ttops, case):
    text, path, cause = ERRORS[case]
    error = ttops("hash", write("bad.json", text.replace("^", "")), status=BAD_INPUT).stderr.splitlines()[0]

    assert error.startswith(f"ttops: error: bad.json:1:{text.index('^') + 1}: ")
    assert cause in error.partition(f"{path}: ")[2]


@pytest.mark.parametrize(
    "name, tensors",
    [("master_v1.excerpt", 16), ("master_v1_bare_lists.excerpt", 3), ("ttnn_operations_master_mini", 2)],
)
def test_real_files_load_verify_and_show_their_tensors(ttops, db, shared, name, tensors):
    path = shared / "data" / "traces" / f"{name}.json"

    ttops.on(db)("load", path)
    ttops.on(db)("verify", path)
    assert db.value(TENSORS) == tensors
    ttops("upgrade", path, "-o", "v2.json")
    ttops("verify", path, "v2.json")
    assert read("v2.json")["operations"] == without_run_counts(json.loads(exported(ttops.on(db))))["operations"]
    assert "UnparsedElement" not in exported(ttops.on(db))


def test_upstreams_mini_fixture_hashes_as_the_oracle_says(ttops, shared, oracle):
    path = shared / "data" / "traces" / "ttnn_operations_master_mini.json"
    assert ttops("hash", path).stdout == oracle.hashes(path)
