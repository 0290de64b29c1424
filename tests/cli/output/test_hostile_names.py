"""Names in a trace are only ever text: to SQL, to a spreadsheet and to a terminal."""

import csv
import io
import re

import pytest

from support import model
from support.store import exported, loaded
from support.terminal import shown_on_terminal
from support.traces import config, configurations, execution, machine, tensor, trace, write

FOR_SQL = ["'); DROP TABLE execution; --", '{"a",NULL}\\', "NULL", "\\.", "$1 :'op' %s%n", "a\tb\nc\rd"]
FOR_SPREADSHEETS = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1"]
FOR_TERMINALS = ["\x1b[31mred\x07", "\x9b31m", "a\u202eb", "a\x7fb"]
NAMES = FOR_SQL + FOR_SPREADSHEETS + FOR_TERMINALS
ACTS_ON_A_TERMINAL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


def everywhere(name, count=1):
    traced = execution(name, count, machine(series=name, board=name), trace_uid=name)
    return config({name: tensor(dtype=name), "arg0": name}, traced, config_hash=name)


TRACE = trace({name: [everywhere(name)] * 2 for name in NAMES})


@pytest.fixture(scope="module")
def stored(server, binary):
    with loaded(server, binary, TRACE, TRACE) as database:  # a second load takes other statements
        yield database


@pytest.fixture
def ttops(ttops, stored):
    return ttops.on(stored)


def test_they_are_stored_and_exported_unchanged(ttops, stored):
    columns = ["operation_name FROM ttnn_ops.ttnn_operation", "source_file FROM ttnn_ops.ttnn_model"]
    columns += ["board_type FROM ttnn_ops.ttnn_hardware", "trace_uid FROM ttnn_ops.trace_run"]
    for column in columns:
        assert sorted(stored.column(f"SELECT {column}")) == sorted(NAMES)
    assert exported(ttops) == model.export(TRACE)
    ttops("verify", write("trace.json", TRACE))


@pytest.mark.parametrize("name", FOR_SQL)
def test_they_can_be_asked_for(ttops, name):
    assert [row["operation"] for row in ttops("query", "totals", f"op={name}", "--json").json()] == [name]
    assert [each["operation"] for each in ttops("show", name, "--json").json()["configurations"]] == [name]


def test_csv_keeps_each_in_one_field_and_defuses_formulas(ttops):
    rows = csv.DictReader(io.StringIO(ttops("query", "totals", "--csv").stdout, newline=""))
    expected = ["'" + name if name in FOR_SPREADSHEETS else name for name in NAMES]
    assert sorted(row["operation"] for row in rows) == sorted(expected)


@pytest.mark.parametrize(
    "command, status",
    [
        ("hash trace.json", 0),
        ("duplicates trace.json", 0),
        ("verify trace.json changed.json", 1),
        ("query totals", 0),
        ("usage", 0),
        ("profile --limit 99", 0),
        ("query models", 0),
        ("query by-mesh mesh=1x2", 0),
        ("reconstruct out.json --hardware n150", 0),
        ("hash bad.json", 3),
    ],
)
def test_no_control_character_reaches_the_terminal(ttops, command, status):
    write("trace.json", TRACE)
    write("changed.json", trace({name: [everywhere(name, 3)] for name in NAMES}))
    write("bad.json", trace({"".join(FOR_TERMINALS): [None]}))
    result = ttops(*command.split(), status=status)
    assert "\\u001b[31mred" in result.stdout + result.stderr
    assert not ACTS_ON_A_TERMINAL.search(result.stdout + result.stderr)


def test_nor_does_one_from_show(ttops):
    for operation, each in configurations(trace({name: [everywhere(name)] for name in FOR_TERMINALS})):
        assert not ACTS_ON_A_TERMINAL.search(ttops("show", model.config_hash(operation, each)).stdout)


@pytest.mark.parametrize("command", ["query totals", "list-traces", "resolve-manifest m.yaml"])
def test_nor_does_one_in_csv(ttops, command):
    write("m.yaml", {"targets": {"s": [{"model": FOR_TERMINALS, "trace": 1}]}})
    shown = shown_on_terminal(ttops, *command.split(), "--csv")
    assert "\\u001b[31mred" in shown and not ACTS_ON_A_TERMINAL.search(shown)
