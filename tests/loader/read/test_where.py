"""`--where`, on the database and on a file. tests/tracer/condition has the language itself."""

import json

import pytest

from support.matmuls import product
from support.store import exported, loaded
from support.traces import HERON, KESTREL, config, configurations, execution, machine, tensor, trace, write

USAGE = 2
T3K, P150 = machine((2, 4), cards=4), machine((1, 1), "p150", board="Blackhole")
# Each is known by its M.
TRACE = trace(
    {
        "ttnn.matmul": [
            product([1, 8], [8, 8], execution(HERON, 3, T3K), execution(KESTREL, 4, T3K)),
            product([2, 8], [8, 64], execution(HERON, 5, trace_uid="a"), execution(HERON, 6, trace_uid="b")),
        ],
        "ttnn::matmul": [product([3, 8], [8, 8], execution(KESTREL, 1, P150), note="'); DROP TABLE execution; --")],
        "ttnn.linear": [config({"arg0": tensor([4, 8]), "input_tensor_b": tensor([8, 64], "BFLOAT4_B"), "rare": 1})],
    }
)


@pytest.fixture(scope="module")
def stored(server, binary):
    with loaded(server, binary, TRACE) as database:
        yield database


@pytest.fixture
def reader(ttops, stored):
    return ttops.on(stored)


def rows(export):
    return {each["arguments"]["arg0"]["original_shape"][0] for _, each in configurations(json.loads(export))}


def replayed(ttops, *options):
    return {gemm["m"] for gemm in ttops("replay", "--plan", "--json", *options).json()["gemms"]}


@pytest.mark.parametrize(
    "condition, expected",
    [
        ("op = ttnn.matmul", {1, 2, 3}),
        ("op = linear or arg1.shape[-1] = 8 and not hardware = blackhole", {1, 4}),
        ("arg1.shape[-1] > 8", {2, 4}),
        ("hardware in (n300x4, P150)", {1, 3}),
        ("arg0.shape[0] != 3", {1, 2, 4}),
        ("mesh != [1, 2]", {1, 3}),
        ("model = kestrel", {1, 3}),
        ("not model = example-labs", {3}),
        ("executions in (6, 7)", {1, 2}),
        ('note = "\'); DROP TABLE execution; --"', {3}),
        ("op = matmul and rare = 1", set()),
        ("op = softmax or any.dtype = uint8 or hardware = n150", set()),
    ],
)
def test_the_database_and_a_file_select_alike(reader, condition, expected):
    assert rows(exported(reader, "--where", condition)) == expected
    assert replayed(reader, write("trace.json", TRACE), "--where", condition) == expected


def test_it_narrows_the_other_filters_in_every_command(reader, stored):
    wide = ["--where", "input_tensor_b.shape[-1] = 64"]
    assert rows(exported(reader, "--op", "matmul", *wide)) == {2}
    assert rows(exported(reader, "--op", "matmul", "--where", "op = linear")) == set()
    assert rows(exported(reader, "--model", "kestrel", "--where", "executions = 4")) == {1}
    assert rows(reader("reconstruct-op", "linear", *wide).stdout) == {4}
    assert rows(exported(reader, "--cover", "100", "--where", "arg0.shape[0] != 3")) == {1, 2, 4}
    hashes = ",".join(each["config_hash"] for _, each in configurations(json.loads(exported(reader, "--op", "matmul"))))
    assert rows(exported(reader, "--hash", hashes, "--where", "arg0.shape[0] != 3")) == {1, 2}
    assert replayed(reader, *wide) == {2, 4}
    run = stored.value("SELECT trace_run_id FROM ttnn_ops.trace_run WHERE trace_uid = 'a'")
    assert rows(reader("reconstruct-trace", run, *wide).stdout) == {2}


@pytest.mark.parametrize(
    "condition, column, nearest",
    [
        ("op = matmul and rar = 1", 17, "rare"),
        ("op = matmal", 6, "matmul"),
        ("model = kestral", 9, "kestrel"),
        ("hardware = n300 adn rare = 1", 17, "and"),
        ("op = softmax and any.dtype = bfloat4", 30, "bfloat4_b"),
    ],
)
def test_a_mistake_writes_nothing(reader, tmp_path, condition, column, nearest):
    for command in ["reconstruct", "out.json"], ["replay", write("trace.json", TRACE), "-o", "out.json"]:
        said = reader(*command, "--where", condition, status=USAGE).stderr
        assert f"at column {column}:" in said and f"did you mean '{nearest}'?" in said
        assert not (tmp_path / "out.json").exists()
