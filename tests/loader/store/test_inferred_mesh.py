"""A call without a mesh is given one for sweeps, and stays the configuration that was traced."""

import json

import pytest

from support import model
from support.store import exported
from support.traces import config, configurations, execution, machine, placement, read, tensor, trace, write

MANIFEST = "targets: {all: [{trace: 1}]}\nregistry: [{trace_id: 1, trace_uid: run, config_count: %d}]"


def host(series="n300", cards=1, **members):
    return {"board_type": "Wormhole", "device_series": series, "card_count": cards, **members}


def listed(*mesh):
    return {"arg0": [tensor(placed=placement("Replicate", mesh=mesh))]}


CASES = {
    "an n300": (host(device_count=1), {}, [1, 2]),
    "no device count": (host(" N300"), {}, [1, 2]),
    "a p150b": (host("p150b", device_count=4), {}, [1, 1]),
    "a galaxy": (host("tt-galaxy-wh", 32, device_count=32), {}, [4, 8]),
    "four cards": (host(cards=4, device_count=4), {}, [1, 4]),
    "ids": (host("n150", device_count=4, device_ids=[0, 1]), {}, [1, 2]),
    "a placement": (host(cards=4, device_count=4), listed(2, 4), [2, 4]),
    "a flat placement": (host(cards=4, device_count=4), listed(8), [1, 8]),
    "a flat galaxy": (host("tt_galaxy_wh", 32, device_count=32), listed(32), [4, 8]),
    "no hint": (host("n150"), {}, None),
}


@pytest.fixture
def cli(ttops, db):
    return ttops.on(db)


def only(document):
    ((_, each),) = configurations(document)
    return each


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("uid", ["run", None])
def test_exports_for_sweeps_have_a_mesh_and_load_back_without_it(cli, case, uid):
    on, arguments, mesh = CASES[case]
    traced = config(arguments, execution(on=on))
    cli("load", write("traced.json", trace([traced], trace_uid=uid)))
    before = exported(cli)
    assert only(json.loads(before))["executions"][0]["machine_info"] == on

    for command in ["reconstruct-trace", 1], ["reconstruct-manifest", write("m.yaml", "targets: {all: [{trace: 1}]}")]:
        export = only(read(write("export.json", cli(*command).stdout)))
        assert export["executions"][0]["machine_info"].get("mesh_device_shape") == mesh
        assert export["config_hash"] == model.config_hash("ttnn.add", traced)
        assert cli("hash", "export.json").stdout == f"ttnn.add {export['config_hash']} G5\n"
        cli("verify", "traced.json", "export.json")
        cli("load", "export.json")
        assert exported(cli) == before


@pytest.mark.parametrize("on", [host(device_count=2), host(device_count=2, mesh_device_shape=[1, 2])])
def test_an_export_with_older_hashes_keeps_its_identity(cli, on):
    cli("load", write("traced.json", trace([config({}, execution(on=on))], trace_uid="run")))
    cli("reconstruct-trace", 1, "export.json", "--hash-recipe", "G4")
    assert cli("load", "export.json", "--json").json()["configurations"]["new"] == 0


@pytest.mark.parametrize("recipe", ["G4", "G5"])
def test_an_imported_call_is_the_one_that_was_traced(ttops, new_db, recipe):
    calls = [
        config({"arg0": [32, 32]}, execution(on=host(device_count=1))),
        config({"arg0": tensor()}, execution(on=machine())),
    ]
    tracer, cli = ttops.on(new_db()), ttops.on(new_db())
    tracer("load", write("calls.json", trace(calls, trace_uid="run")))
    traced = write("traced.json", exported(tracer, "--hash-recipe", recipe))

    upstreams = {**read(traced), "metadata": {"trace_run_id": 1}}
    for _, each in configurations(upstreams):
        (used,) = each["executions"]
        del used["trace_uid"]
        used["trace_run_ids"] = [1]
        used["machine_info"].pop("device_ids", None)
        used["machine_info"]["mesh_device_shape"] = [1, 2]
    cli("import", "--manifest", write("m.yaml", MANIFEST % len(calls)), write("export.json", upstreams))
    cli("verify", "export.json")

    stored = [each for _, each in configurations(cli("reconstruct-trace", 1).json())]
    assert [each["config_hash"] for each in stored] == sorted(model.config_hash("ttnn.add", each) for each in calls)
    assert [each["executions"][0]["machine_info"]["mesh_device_shape"] for each in stored] == [[1, 2], [1, 2]]
    summary = cli("load", traced, "--json").json()
    assert (summary["configurations"]["new"], summary["executions"]["new"]) == (0, 0)
    cli("check", "export.json")
