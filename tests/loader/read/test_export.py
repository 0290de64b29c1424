"""`reconstruct` and `reconstruct-op`: the format, the filters and the older recipes."""

import json

import pytest

from support import model
from support.store import exported, loaded
from support.traces import HERON, KESTREL, config, configurations, execution, machine, read, tensor, trace, write

USAGE, NOT_FOUND, IO_ERROR = 2, 3, 6


def named(name, *executions, **members):
    return config({"name": name}, *executions, **members)


TRACE = trace(
    {
        "ttnn.add": [
            named(
                "line", execution(HERON, 1, machine((1, 8), cards=4)), execution(KESTREL, 2, machine((1, 8), cards=4))
            ),
            named("grid", execution(HERON, 3, machine((2, 4), cards=4)), config_hash="0ld"),
        ],
        "ttnn::add": [named("colons", execution(KESTREL))],
        "ttnn.experimental.gather": [named("gather", execution(HERON, 4, machine((1, 1), "p150", board="Blackhole")))],
    }
)
HASHES = {each["arguments"]["name"]: model.config_hash(operation, each) for operation, each in configurations(TRACE)}


@pytest.fixture(scope="module")
def stored(server, binary):
    with loaded(server, binary, TRACE) as database:
        yield database


@pytest.fixture
def reader(ttops, stored):
    return ttops.on(stored)


def names(export):
    return {each["arguments"]["name"] for _, each in configurations(json.loads(export))}


def test_an_export_is_what_python_would_write_with_no_clock_time(reader):
    text = exported(reader)
    assert text == json.dumps(json.loads(text), indent=2, sort_keys=True) + "\n"
    assert json.loads(text)["metadata"] == {
        "models": [HERON, KESTREL],
        "operations_summary": {"ttnn.add": 2, "ttnn::add": 1, "ttnn.experimental.gather": 1},
        "total_configurations": 4,
        "unique_operations": 3,
    }
    assert text == model.export(TRACE)


def test_the_summary_keeps_out_of_the_data(reader, tmp_path):
    to_file, to_pipe = reader("reconstruct"), reader("reconstruct", "-")
    assert (tmp_path / "ttnn_operations_reconstructed.json").read_text() == to_pipe.stdout
    assert "4 configurations of 3 operations" in to_file.stdout and to_file.stderr == ""
    assert "4 configurations of 3 operations" in to_pipe.stderr
    summary = reader("reconstruct", "out.json", "--json").json()
    assert summary == {"path": "out.json", "configurations": 4, "operations": 3, "executions": 5}


@pytest.mark.parametrize(
    "options, expected",
    [
        ("--op add", "line grid colons"),
        ("--op ttnn::add", "line grid colons"),
        ("--op gather,ttnn.add", "line grid colons gather"),
        ("--op gather --op add", "line grid colons gather"),
        ("--model Heron-3B", "line grid gather"),
        ("--model example-labs", "line grid gather"),
        ("KESTREL", "line colons"),
        ("--hardware blackhole", "gather"),
        ("--hardware n300", "line grid colons"),
        ("--hardware n300x4,p150", "line grid gather"),
        ("--mesh 2x4", "grid"),
        ("--mesh [1,8]", "line"),
        (f"--hash {HASHES['line']},{HASHES['gather'][:8]}", "line gather"),
        ("--hash 0ld", "grid"),
        ("--op add --model kestrel --hardware n300x4", "line"),
    ],
)
def test_filters(reader, options, expected):
    assert names(exported(reader, *options.split())) == set(expected.split())


def test_a_filter_by_model_leaves_out_the_executions_of_other_models(reader):
    line = named("line", execution(KESTREL, 2, machine((1, 8), cards=4)))
    assert exported(reader, "--model", "kestrel", "--mesh", "1x8") == model.export(trace([line]))


@pytest.mark.parametrize("options", ["--mesh 4x2", "--op gather --model kestrel"])
def test_an_empty_selection_is_an_empty_trace_and_a_warning(reader, options):
    result = reader("reconstruct", "-", *options.split())
    assert result.stdout == model.export()
    assert "warning: the selection is empty" in result.stderr


@pytest.mark.parametrize(
    "options, status, message",
    [
        ("--op gahter", NOT_FOUND, "did you mean 'ttnn.experimental.gather'?"),
        ("--model kestral", NOT_FOUND, "did you mean 'kestrel'?"),
        ("--hash " + "f" * 64, NOT_FOUND, "no configuration has the hash"),
        ("--op add,", USAGE, "empty name"),
        ("--hash-recipe G6", USAGE, "G1 to G5"),
    ],
)
def test_a_refused_export_leaves_the_file_as_it_was(reader, options, status, message):
    earlier = write("out.json", model.export())
    assert message in reader("reconstruct", earlier, *options.split(), status=status).stderr
    assert earlier.read_text() == model.export()


def test_an_export_that_cannot_be_written_is_an_io_error(reader):
    assert "cannot write 'absent/out.json'" in reader("reconstruct", "absent/out.json", status=IO_ERROR).stderr


def test_one_operation_goes_to_standard_output_or_to_a_file(reader):
    printed = reader("reconstruct-op", "ttnn::add").stdout
    assert printed == exported(reader, "--op", "add")
    reader("reconstruct-op", "add", "add.json", "--mesh", "2x4")
    assert names(json.dumps(read("add.json"))) == {"grid"}


def test_older_recipes_write_their_hashes_and_warn_when_meshes_share_one(ttops, db):
    ttops = ttops.on(db)
    arguments = {"arg0": tensor(), "arg1": {"type": "Shape", "value": "Shape([32])"}, "value": float("-inf")}
    split = config(arguments, execution(on=machine((1, 8))), execution(on=machine((2, 4))))
    ttops("load", write("trace.json", trace([split])))

    for recipe in range(1, 6):
        warnings = ttops("reconstruct", "out.json", "--hash-recipe", f"G{recipe}").stderr
        written = [each["config_hash"] for _, each in configurations(read("out.json"))]
        assert written == sorted(model.config_hash("ttnn.add", split, index, recipe) for index in (0, 1))
        assert ("shares the hash of another" in warnings) == (recipe < 5)
        ttops("verify", "trace.json", "out.json")
