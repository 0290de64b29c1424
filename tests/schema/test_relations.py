"""The public relations, which users' own SQL depends on."""

import psycopg2.errors
import pytest

from support import FIXTURES, model
from support.postgres import Database
from support.store import loaded
from support.traces import HERON, KESTREL, config, execution, machine, memory_config, placement, read, tensor, trace

COLUMNS = {
    "ttnn_operation": "ttnn_operation_id operation_name base_operation_name",
    "ttnn_model": "ttnn_model_id source_file hf_model_identifier model_name model_family is_lead_model",
    "ttnn_hardware": "ttnn_hardware_id board_type device_series card_count",
    "ttnn_mesh_config": "ttnn_mesh_config_id mesh_shape:integer[] device_count",
    "ttnn_configuration": "ttnn_configuration_id operation_id hardware_id mesh_config_id config_hash:text"
    " full_config_json:json",
    "ttnn_argument": "configuration_id arg_index arg_name is_tensor is_tensor_list tensor_dtype tensor_shape"
    " tensor_layout tensor_memory_layout tensor_buffer_type tensor_placement_json:jsonb tensor_spec_json:jsonb"
    " scalar_value_json:jsonb",
    "ttnn_layout": "configuration_id path is_tensor dtype shape memory_layout buffer_type shard_shape shard_grid"
    " shard_orientation placement",
    "ttnn_configuration_model": "configuration_id model_id execution_count",
    "trace_run": "trace_run_id trace_uid tt_metal_sha config_count loaded_at",
}

EXAMPLE = FIXTURES / "guide_example.json"
SHARDED = memory_config("WIDTH_SHARDED", "L1", (32, 8))
ON_TWO_MESHES = config({}, execution(on=machine((1, 8))), execution(on=machine((2, 4))))
PLACED = {
    "arg0": tensor((2, 3), placed=placement("Shard(2)")),
    "arg10": tensor((), "UINT32", SHARDED, placement("Replicate")),
    "arg2": [tensor((5,))],
    "scale": 1e16,
    "bias": None,
}
TRACE = trace(
    {
        "ttnn.add": [ON_TWO_MESHES],
        "ttnn.linear": [config(PLACED, note="kept", config_id=7)],
        "ttnn.concat": [config({"arg0": [tensor((1, 2)), tensor((3, 4, 5), "FLOAT32")], "dim": 0})],
        "ttnn.interleaved_to_sharded": [config({"arg0": tensor((32, 64)), "arg1": SHARDED})],
        "ttnn.experimental.older": [config({"arg0": tensor(mesh_device={"placements": ["PlacementShard(1)"]})})],
        "ttnn::transformer::bare": [
            config({}, execution(on={"device_count": 8})),
            config({}, execution("models/kestrel/llama.py", on={"board_type": "Blackhole"})),
        ],
        "ttnn.counted": [
            config(
                {},
                execution(KESTREL, 2, machine(device_ids=[0, 1])),
                execution(KESTREL, 3, machine(device_ids=[2, 3])),
                execution(KESTREL, 4, trace_uid="again"),
                execution(HERON, 9, trace_uid="again"),
            )
        ],
    }
)


@pytest.fixture(scope="module")
def stored(server, binary):
    with loaded(server, binary, EXAMPLE, TRACE) as database:
        yield Database(f"{database.url}&options=-csearch_path%3Dttnn_ops")


def rows_of(database, operation, columns, relation):
    return database.sql(
        f"SELECT {columns} FROM {relation} JOIN ttnn_configuration ON ttnn_configuration_id = configuration_id"
        " JOIN ttnn_operation ON ttnn_operation_id = operation_id WHERE operation_name = %s ORDER BY 1",
        operation,
    )


@pytest.mark.parametrize("relation", COLUMNS)
def test_a_relation_has_its_columns(stored, relation):
    columns = stored.sql("SELECT attname, atttypid::regtype FROM pg_attribute WHERE attrelid = %s::regclass", relation)
    assert set(COLUMNS[relation].split()) <= {text for name, kind in columns for text in (name, f"{name}:{kind}")}


def test_configurations_are_found_by_mesh(stored):
    found = stored.sql(
        """SELECT o.operation_name, c.config_hash
           FROM ttnn_ops.ttnn_configuration c
           JOIN ttnn_ops.ttnn_operation o ON c.operation_id = o.ttnn_operation_id
           JOIN ttnn_ops.ttnn_mesh_config mc ON c.mesh_config_id = mc.ttnn_mesh_config_id
           WHERE mc.mesh_shape = '{2,4}'"""
    )
    (example,) = read(EXAMPLE)["operations"]["ttnn::multiply"]["configurations"]
    assert sorted(found) == [
        ("ttnn.add", model.config_hash("ttnn.add", ON_TWO_MESHES, 1)),
        ("ttnn::multiply", model.config_hash("ttnn::multiply", example)),
    ]


def test_the_query_in_the_guide_runs_as_printed(stored, shared):
    guide = (shared / "notes" / "integration-guide.md").read_text(encoding="utf-8")
    query = guide.split("```sql")[1].split("```")[0]
    assert sorted(operation for operation, _ in stored.sql(query)) == ["ttnn.add", "ttnn::multiply"]


def test_meshes_and_hardware(stored):
    meshes = stored.sql("SELECT mesh_shape, device_count FROM ttnn_mesh_config ORDER BY 1")
    assert meshes == [([1, 2], 2), ([1, 8], 8), ([2, 4], 8), (None, 8)]
    hardware = stored.sql("SELECT board_type, device_series, card_count FROM ttnn_hardware ORDER BY 1, 3")
    assert hardware == [("Blackhole", None, 1), ("Wormhole", "n300", 1), ("Wormhole", "n300", 4)]


def test_base_names_lose_their_namespace(stored):
    names = "add bare concat counted interleaved_to_sharded linear multiply older".split()
    assert stored.column("SELECT base_operation_name FROM ttnn_operation ORDER BY 1") == names


def test_models_are_derived_from_sources_and_a_taken_name_is_numbered(stored):
    assert stored.sql(
        "SELECT model_name, source_file, hf_model_identifier, model_family FROM ttnn_model ORDER BY ttnn_model_id"
    ) == [
        ("heron-3b", "models/demos/heron/demo.py", "example-labs/Heron-3B", None),
        ("kestrel", "models/kestrel/llama.py", None, "llama"),
        ("kestrel_2", KESTREL, None, None),
    ]


def test_the_stored_text_is_the_arguments_and_unknown_keys(stored):
    text = stored.value("SELECT full_config_json FROM ttnn_configuration WHERE full_config_json ->> 'note' = 'kept'")
    assert model.dumps(text) == model.dumps({"arguments": PLACED, "note": "kept"})


def test_each_argument_has_a_row_and_each_tensor_its_own_placement(stored):
    def rows(columns):
        return rows_of(stored, "ttnn.linear", f'arg_name COLLATE "C", {columns}', "ttnn_argument")

    assert rows("arg_index, is_tensor, is_tensor_list, tensor_spec_json, scalar_value_json::text") == [
        ("arg0", 0, True, False, PLACED["arg0"], None),
        ("arg10", 10, True, False, PLACED["arg10"], None),
        ("arg2", 2, False, True, PLACED["arg2"], None),
        ("bias", None, False, False, None, "null"),
        ("scale", None, False, False, None, "10000000000000000"),
    ]
    assert rows("tensor_shape, tensor_placement_json")[:3] == [
        ("arg0", [2, 3], placement("Shard(2)")),
        ("arg10", [], placement("Replicate")),
        ("arg2", None, None),
    ]
    assert rows("tensor_dtype, tensor_layout, tensor_memory_layout, tensor_buffer_type")[:2] == [
        ("arg0", "DataType.BFLOAT16", "Layout.TILE", "TensorMemoryLayout.INTERLEAVED", "BufferType.DRAM"),
        ("arg10", "DataType.UINT32", "Layout.TILE", "TensorMemoryLayout.WIDTH_SHARDED", "BufferType.L1"),
    ]


def test_layouts_include_the_tensors_in_a_list(stored):
    assert rows_of(stored, "ttnn.concat", "path, is_tensor, dtype, shape", "ttnn_layout") == [
        ("arg0[0]", True, "DataType.BFLOAT16", [1, 2]),
        ("arg0[1]", True, "DataType.FLOAT32", [3, 4, 5]),
    ]


def test_layouts_include_a_memory_config_that_belongs_to_no_tensor(stored):
    columns = "path, is_tensor, shape, memory_layout, buffer_type, shard_shape, shard_grid, shard_orientation"
    grid = SHARDED["shard_spec"]["grid"]
    assert rows_of(stored, "ttnn.interleaved_to_sharded", columns, "ttnn_layout") == [
        ("arg0", True, [32, 64], "TensorMemoryLayout.INTERLEAVED", "BufferType.DRAM", None, None, None),
        ("arg1", False, None, "TensorMemoryLayout.WIDTH_SHARDED", "BufferType.L1", [32, 8], grid, "ROW_MAJOR"),
    ]


def test_an_older_file_has_its_placement_under_mesh_device(stored):
    assert rows_of(stored, "ttnn.experimental.older", "placement", "ttnn_layout") == [("['PlacementShard(1)']",)]


def test_usage_is_the_sum_within_a_run_and_the_largest_across_runs(stored):
    usage = "ttnn_configuration_model JOIN ttnn_model ON ttnn_model_id = model_id"
    assert rows_of(stored, "ttnn.counted", "model_name, execution_count", usage) == [("heron-3b", 9), ("kestrel_2", 5)]


def test_executions_without_a_uid_form_one_run_for_each_file(stored):
    runs = stored.sql("SELECT trace_uid = 'again', config_count FROM trace_run ORDER BY 1, 2")
    assert runs == [(False, 1), (False, 9), (True, 1)]


def test_the_layouts_of_the_real_traces_are_found(server, binary, real_traces):
    with loaded(server, binary, *real_traces) as database:
        stored = Database(f"{database.url}&options=-csearch_path%3Dttnn_ops")
        assert ("arg0[1]", True) in rows_of(stored, "ttnn.concat", "path, is_tensor", "ttnn_layout")
        sharded = rows_of(stored, "ttnn.interleaved_to_sharded", "is_tensor, shard_shape IS NOT NULL", "ttnn_layout")
        assert (False, True) in sharded


@pytest.mark.parametrize(
    "statement",
    [
        *(
            f"UPDATE ttnn_configuration SET {name}_id = 999"
            for name in "operation hardware mesh_config signature".split()
        ),
        *(f"DELETE FROM {name}" for name in "ttnn_operation ttnn_hardware ttnn_mesh_config signature".split()),
        *(f"DELETE FROM {name}" for name in "ttnn_configuration ttnn_model stored_run run_source".split()),
        "DELETE FROM execution_spelling",
        "UPDATE ttnn_configuration SET ttnn_configuration_id = -ttnn_configuration_id",
        "INSERT INTO execution VALUES (999, 1, 1, 1)",
        "INSERT INTO execution VALUES (1, 999, 1, 1)",
        "UPDATE execution SET spelling_id = 999",
        "INSERT INTO previous_hash VALUES (999, 'a')",
    ],
)
def test_no_statement_leaves_a_dangling_reference(stored, statement):
    with pytest.raises(psycopg2.errors.ForeignKeyViolation):
        stored.sql(f"BEGIN; {statement}; ROLLBACK")


def test_truncating_leaves_no_dangling_reference(stored):
    with pytest.raises(psycopg2.Error, match="ttnn_hardware"):
        stored.sql("BEGIN; TRUNCATE ttnn_hardware; ROLLBACK")


def test_rows_that_nothing_refers_to_can_be_deleted(stored):
    connection = stored.connect()
    cursor = connection.cursor()
    cursor.execute("DELETE FROM execution; DELETE FROM ttnn_configuration; DELETE FROM ttnn_hardware")
    assert cursor.rowcount == 3
    connection.close()
