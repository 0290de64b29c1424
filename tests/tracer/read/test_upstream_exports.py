"""What upstream's loader exported in each era gives the result of the trace, or a message that says why not."""

import hashlib
import json

import pytest

from support.store import exported
from support.traces import HERON, config, configurations, execution, machine, tensor, trace, write

BAD_INPUT = 3
HARDWARE = {"board_type": "Wormhole", "device_series": "n300", "card_count": 1}


def g1(arguments):
    hashed = {"operation": "ttnn.add", "arguments": arguments, "hardware": list(HARDWARE.values()), "mesh": None}
    return hashlib.sha256(json.dumps(hashed, sort_keys=True).encode()).hexdigest()


def hashed(ttops, configuration, **options):
    return ttops("hash", write("trace.json", trace([configuration])), **options)


def test_a_v1_shaped_export_of_v2_arguments_gives_the_identity_of_the_trace(ttops):
    arguments = {"arg0": tensor()}
    export = {"arguments": arguments, "config_hash": g1(arguments), "source": [HERON], "machine_info": [machine()]}

    assert hashed(ttops, export).stdout == hashed(ttops, config(arguments, config_hash=g1(arguments))).stdout


def test_a_v2_export_without_executions_is_explained(ttops):
    error = hashed(ttops, {"arguments": {}, "config_hash": g1({})}, status=BAD_INPUT).stderr
    assert '"executions" is missing' in error and "upstream's export" in error


def test_a_v2_export_without_a_mesh_is_explained(ttops):
    export = config({}, execution(on=HARDWARE), config_hash=g1({}))

    assert "executions[0]: this execution has no mesh, as in upstream's V2 exports" in hashed(ttops, export).stderr
    assert hashed(ttops, {**export, "config_id": 1}).stderr == ""


@pytest.mark.parametrize(
    "traced, stored, altered",
    [
        ({"a": 1e30}, {"a": 10**30}, "a"),
        ({"a": 0.0, "b": [-0.0]}, {"a": 0.0, "b": [0.0]}, "a"),
        ({"a": 1.5, "b": [-0.0], "a_b": {"hash": 2**63}}, {"a": 1.5, "b": [0.0], "a_b": {"hash": 2**63}}, "b[0]"),
        ({"a": -1e16, "b": -0.0, "hash": 2**63}, {"a": -(10**16), "b": 0.0, "hash": 2**63}, "a"),
    ],
)
def test_a_number_that_jsonb_changed_is_pointed_out(ttops, traced, stored, altered):
    warning = hashed(ttops, config(stored, config_hash=g1(traced))).stderr

    assert f"arguments.{altered}: no recipe gives the recorded hash, so upstream's database may have" in warning
    assert hashed(ttops, config(stored, config_hash=g1(stored))).stderr == ""
    assert hashed(ttops, config(stored, config_hash=g1(traced), config_id=1)).stderr == ""


@pytest.mark.parametrize("wrap", [lambda info: info, lambda info: [info]], ids=["object", "array"])
def test_a_v6_export_keeps_its_members_and_the_identity_of_the_trace(ttops, db, wrap):
    info = {**HARDWARE, "mesh_device_shape": [1, 2], "device_count": 2, "tt_firmware": '["19.1", "19.2"]'}
    ran = execution(on=info, count=9, trace_run_ids=[3, 5], pytest_args_seen=["-k a"])
    arguments = {"arg0": tensor()}
    export = config(arguments, {**ran, "machine_info": wrap(info)}, config_hash=g1(arguments), config_id=7)

    assert ttops.on(db)("load", write("v6.json", trace([export], trace_run_ids=[3, 5]))).stderr == ""
    ((_, stored),) = configurations(json.loads(exported(ttops.on(db))))
    assert stored["executions"] == [ran]
    assert ttops("hash", "v6.json").stdout == f"ttnn.add {stored['config_hash']} G1\n"
    assert stored["config_hash"] in hashed(ttops, config(arguments)).stdout


def test_an_execution_on_several_machines_is_refused(ttops):
    error = hashed(ttops, config({}, execution(on=[HARDWARE, HARDWARE])), status=BAD_INPUT).stderr
    assert "executions[0].machine_info: this lists 2 machines" in error
