"""`ttops hash`: what belongs to a configuration's identity, and what does not."""

import pytest

from support import FIXTURES, model
from support.traces import config, execution, machine, memory_config, placement, read, tensor, trace, write

TRACES = [FIXTURES / "demo.json", FIXTURES / "guide_example.json", *sorted(FIXTURES.glob("merge/*.json"))]


def hashes(ttops, document):
    return [row["config_hash"] for row in ttops("hash", write("trace.json", document), "--json").json()]


@pytest.mark.parametrize("path", TRACES, ids=lambda path: path.stem)
def test_the_fixtures_hash_as_the_model_says(ttops, path):
    assert ttops("hash", path).stdout == model.hash_lines(read(path))


def test_the_fixtures_hash_as_the_oracle_says(ttops, oracle):
    for path in TRACES:
        assert ttops("hash", path).stdout == oracle.hashes(path), path


def test_every_hash_in_the_real_traces_is_reproduced(ttops, oracle, real_traces):
    printed = "".join(ttops("hash", path).stdout for path in real_traces)
    assert printed == "".join(map(oracle.hashes, real_traces))
    assert len([line for line in printed.splitlines() if line.split()[2].startswith("G")]) == 161


def test_the_recipe_of_a_recorded_hash_is_named(ttops):
    arguments = {"arg0": tensor(), "arg1": {"type": "Shape", "value": "Shape([32, 64])"}, "value": "-inf"}
    recorded = [model.config_hash("ttnn.add", config(arguments), recipe=recipe) for recipe in range(1, 6)]
    configs = [config(arguments, config_hash=each) for each in [*recorded, "f" * 64, "not hex", None]]

    rows = ttops("hash", write("trace.json", trace(configs)), "--json").json()
    assert [row["recipe"] for row in rows] == ["G1", "G2", "G3", "G4", "G5", "unknown", "unknown", "none"]
    assert rows[1] == {
        "operation": "ttnn.add",
        "index": 1,
        "config_hash": recorded[4],
        "recorded_hash": recorded[1],
        "recipe": "G2",
    }
    assert {row["config_hash"] for row in rows} == {recorded[4]}


def test_spellings_share_a_hash(ttops):
    usual = {"arg0": tensor(placed=placement("Shard(2)", "Replicate")), "callback": "<f>"}
    lists = {"placement": ["PlacementShard(2)", "PlacementReplicate"], "distribution_shape": [1, 2]}
    configs = [
        config(usual),
        config({**usual, "arg0": tensor(placed={**lists, "mesh_device_shape": "[1,2]"})}),
        config({**usual, "arg0": {**usual["arg0"], "memory_config": memory_config(hash=2**64, shard_spec="None")}}),
        config({**usual, "callback": "<f at 0x7f3a>", "allowed_worker_cores": None}),
        config(usual, execution("other.py", 9, trace_uid="other"), config_id=7, note="unknown"),
        config(usual, execution(on=machine(device_ids=[4, 5], tt_kmd="2.0"))),
        config(usual, execution(on=machine(cards="1", device_count="2", mesh_device_shape="[1, 2]"))),
        config(usual, execution(on=machine(series=["n300", "n150"]))),
    ]
    assert hashes(ttops, trace(configs)) == [model.config_hash("ttnn.add", configs[0])] * len(configs)


def test_everything_else_makes_another_configuration(ttops):
    orders = [("Shard(2)", "Replicate"), ("Replicate", "Shard(2)"), ("Shard(-2)", "Replicate")]
    machines = [
        machine((1, 8)),
        machine((2, 4)),
        machine((2, 4), mesh_device_shape=None),
        machine(cards=2),
        machine(series="N300"),
        machine(board="Blackhole"),
        {},
    ]
    configs = [
        *(config({"arg0": value}) for value in (1, 1.0, "1", True, [1], 0.0, -0.0, None)),
        *(config({"arg0": tensor(placed=placement(*order))}) for order in orders),
        *(config({"arg0": 1}, execution(on=each)) for each in machines),
    ]
    document = trace({"ttnn.add": configs, "ttnn::add": configs[:1]})
    assert len(set(hashes(ttops, document))) == len(configs) + 1
    assert ttops("hash", "trace.json").stdout == model.hash_lines(document)


def test_a_trace_without_configurations_has_no_hashes(ttops):
    assert hashes(ttops, trace([])) == []
