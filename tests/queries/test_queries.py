"""Every named query, against answers worked out by hand, in each format."""

import csv
import io
import json
import re

import pytest

from support import ROOT, model
from support.store import loaded
from support.traces import HERON, KESTREL, config, execution, machine, memory_config, placement, tensor, trace, write

USAGE, NOT_FOUND = 2, 3
GRID = machine((2, 4), cards=4)
SHARDED = "['PlacementShard(2)', 'PlacementReplicate']"

WIDE = config(
    {
        "arg0": tensor((32, 64), "BFLOAT8_B", memory_config("WIDTH_SHARDED")),
        "arg1": tensor((64, 8), placed=placement("Shard(2)", "Replicate")),
    },
    execution(HERON, 100, GRID),
    execution(HERON, 60, GRID, trace_uid="again"),
    execution(KESTREL, 20, GRID),
)
PLAIN = config({"arg0": tensor((1, 32))}, execution(KESTREL, 50))
SUM = config({"arg0": [tensor((7,), "BFLOAT8_B")]}, execution(HERON, 3, GRID))
W, P, S = (model.config_hash(*pair) for pair in [("ttnn.matmul", WIDE), ("ttnn.matmul", PLAIN), ("ttnn::add", SUM)])
SIGNATURES = {W: "[32,64] bfp8 DRAM x [64,8] bf16 DRAM", P: "[1,32] bf16 DRAM", S: "[7] bfp8 DRAM"}
MATMUL, ADD, X1, X4 = "ttnn.matmul", "ttnn::add", "n300 x1", "n300 x4"

HEADINGS = {
    "by-dtype": "operation config_hash hardware tensor shape dtype",
    "by-mesh": "operation config_hash hardware mesh",
    "by-model": "model operation config_hash hardware mesh executions",
    "by-placement": "operation config_hash mesh tensor shape placement",
    "models": "model_id model model_family is_lead_model configurations executions source_file hf_model_identifier",
    "models-using": "model operation configurations executions",
    "most-executed": "operation config_hash hardware mesh model_count executions",
    "shared": "operation config_hash hardware mesh executions models",
    "totals": "operation hardware configurations model_count executions",
}
# The first of each query has no options, and is checked in every format.
ANSWERS = {
    "by-dtype dtype=bfloat8_b": [
        (MATMUL, W, X4, "arg0", [32, 64], "DataType.BFLOAT8_B"),
        (ADD, S, X4, "arg0[0]", [7], "DataType.BFLOAT8_B"),
    ],
    "by-dtype dtype=DataType::BFLOAT8_B op=add": [(ADD, S, X4, "arg0[0]", [7], "DataType.BFLOAT8_B")],
    "by-dtype dtype=float32": [],
    "by-dtype dtype=bfloat8_b --where arg0.rank=1": [(ADD, S, X4, "arg0[0]", [7], "DataType.BFLOAT8_B")],
    "by-dtype dtype=bfloat8_b --model kestrel": [(MATMUL, W, X4, "arg0", [32, 64], "DataType.BFLOAT8_B")],
    "by-mesh mesh=2x4": [(MATMUL, W, X4, "2x4"), (ADD, S, X4, "2x4")],
    "by-mesh mesh=[2,4] op=ttnn.add": [(ADD, S, X4, "2x4")],
    "by-mesh mesh=4x2": [],
    "by-mesh --mesh 1x2": [(MATMUL, P, X1, "1x2")],
    "by-model model=heron": [("heron-3b", MATMUL, W, X4, "2x4", 100), ("heron-3b", ADD, S, X4, "2x4", 3)],
    "by-model model=kestrel op=add": [],
    "by-model --model heron --op add": [("heron-3b", ADD, S, X4, "2x4", 3)],
    "by-placement placement=Shard(2)": [(MATMUL, W, "2x4", "arg1", [64, 8], SHARDED)],
    "by-placement placement=shard(2),replicate op=matmul": [(MATMUL, W, "2x4", "arg1", [64, 8], SHARDED)],
    "by-placement placement=Replicate,Shard(2)": [],
    "by-placement placement=Shard(2) op=add": [],
    "models": [
        (1, "heron-3b", None, False, 2, 103, "models/demos/heron/demo.py", "example-labs/Heron-3B"),
        (2, "kestrel", None, False, 2, 70, KESTREL, None),
    ],
    "models --op add": [(1, "heron-3b", None, False, 1, 3, "models/demos/heron/demo.py", "example-labs/Heron-3B")],
    "models-using op=matmul": [("heron-3b", MATMUL, 1, 100), ("kestrel", MATMUL, 2, 70)],
    "models-using op=matmul memory_layout=width_sharded": [("heron-3b", MATMUL, 1, 100), ("kestrel", MATMUL, 1, 20)],
    "models-using op=matmul placement=Shard(2)": [("heron-3b", MATMUL, 1, 100), ("kestrel", MATMUL, 1, 20)],
    "models-using op=matmul placement=Shard(2) memory_layout=width_sharded": [],
    "models-using op=matmul hardware=n300x1": [("kestrel", MATMUL, 1, 50)],
    "models-using op=matmul hardware=n150": [],
    "models-using --op add,matmul --model heron": [("heron-3b", MATMUL, 1, 100), ("heron-3b", ADD, 1, 3)],
    "most-executed": [(MATMUL, W, X4, "2x4", 2, 120), (MATMUL, P, X1, "1x2", 1, 50), (ADD, S, X4, "2x4", 1, 3)],
    "most-executed model=kestrel limit=1": [(MATMUL, P, X1, "1x2", 1, 50)],
    "most-executed op=add limit=1": [(ADD, S, X4, "2x4", 1, 3)],
    "most-executed --model kestrel": [(MATMUL, P, X1, "1x2", 1, 50), (MATMUL, W, X4, "2x4", 1, 20)],
    "most-executed limit=1 --where executions<100": [(MATMUL, P, X1, "1x2", 1, 50)],
    "shared": [(MATMUL, W, X4, "2x4", 120, ["heron-3b", "kestrel"])],
    "shared min_models=1 op=add": [(ADD, S, X4, "2x4", 3, ["heron-3b"])],
    "shared --model kestrel": [(MATMUL, W, X4, "2x4", 120, ["heron-3b", "kestrel"])],
    "shared --op add": [],
    "totals": [(MATMUL, X1, 1, 1, 50), (MATMUL, X4, 1, 2, 120), (ADD, X4, 1, 1, 3)],
    "totals op=matmul hardware=n300x4": [(MATMUL, X4, 1, 2, 120)],
    "totals op=matmul --hardware n300x4 --model heron": [(MATMUL, X4, 1, 1, 100)],
}
OF_SWEEPS = ["findings", "results", "sweep-runs"]  # which test_sweep_queries.py asks


def headings_of(question):
    headings = HEADINGS[question.split()[0]].split()
    return headings + ["signature"] * ("config_hash" in headings)


def answer_to(question):
    return [(*row, *(SIGNATURES[each] for each in (W, P, S) if each in row)) for row in ANSWERS[question]]


@pytest.fixture(scope="module")
def stored(server, binary):
    with loaded(server, binary, trace({MATMUL: [WIDE, PLAIN], ADD: [SUM]})) as database:
        yield database


@pytest.fixture
def ttops(ttops, stored):
    return ttops.on(stored)


def first_question(name):
    return next(question for question in ANSWERS if question.split()[0] == name)


def test_every_query_is_listed_and_has_an_answer_here(ttops):
    names = sorted(["findings", *(path.stem for path in (ROOT / "queries").glob("*.sql"))])
    assert sorted(each["name"] for each in ttops("query", "--json").json()) == names == sorted([*HEADINGS, *OF_SWEEPS])
    assert sorted(re.findall(r"^\S+", ttops("query").stdout, re.MULTILINE)) == names


@pytest.mark.parametrize("question", ANSWERS)
def test_json(ttops, question):
    expected = [dict(zip(headings_of(question), row)) for row in answer_to(question)]
    assert model.dumps(ttops("query", *question.split(), "--json").json()) == model.dumps(expected)


@pytest.mark.parametrize("name", HEADINGS)
def test_csv(ttops, name):
    def field(value):
        return "" if value is None else value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))

    question = first_question(name)
    headings, *rows = csv.reader(io.StringIO(ttops("query", *question.split(), "--csv").stdout))
    assert headings == headings_of(question)
    assert rows == [list(map(field, row)) for row in answer_to(question)]


@pytest.mark.parametrize("name", HEADINGS)
def test_table(ttops, name):
    def cell(value):
        if isinstance(value, list):
            return ", ".join(value) if isinstance(value[0], str) else str(value)
        return "no" if value is False else "-" if value is None else value[:12] if value in (W, P, S) else str(value)

    question = first_question(name)
    headings, *rows = (re.split("  +", line.strip()) for line in ttops("query", *question.split()).stdout.splitlines())
    assert headings == headings_of(question)
    assert rows == [list(map(cell, row)) for row in answer_to(question)]


def test_a_table_aligns_text_to_the_left_and_numbers_to_the_right(ttops):
    assert ttops("query", "models-using", "op=matmul").stdout.splitlines() == [
        "model     operation    configurations  executions",
        "heron-3b  ttnn.matmul               1         100",
        "kestrel   ttnn.matmul               2          70",
    ]


@pytest.mark.parametrize(
    "question, status, message",
    [
        ("totlas", NOT_FOUND, "did you mean 'totals'?"),
        ("totals op=matmull", NOT_FOUND, "did you mean 'ttnn.matmul'?"),
        ("by-model model=falcon", NOT_FOUND, "no model 'falcon'"),
        ("totals --op matmull", NOT_FOUND, "did you mean 'ttnn.matmul'?"),
        ("totals --where arg0.dtyp=bfloat16", USAGE, "did you mean 'arg0.dtype'?"),
        ("by-dtype dtype=bfloat8", USAGE, "no dtype 'bfloat8'\nttops: hint: did you mean 'bfloat8_b'?"),
        ("by-dtype dtype=it's", USAGE, "no dtype 'it's'"),
        ("models-using op=matmul memory_layout=width_shraded", USAGE, "did you mean 'width_sharded'?"),
        ("by-placement placement=Replicat(", USAGE, "did you mean 'replicate'?"),
        ("totals hardware=wormhol", USAGE, "did you mean 'wormhole'?"),
        ("totals --hardware n150,wormhol", USAGE, "did you mean 'wormhole'?"),
        ("by-mesh mesh=2by4", USAGE, "no mesh '2by4'"),
        ("totals --run 7", USAGE, "does not take 'run=7'"),
        ("totals --baseline 7", USAGE, "goes with the query findings"),
        ("findings", NOT_FOUND, "load-results"),
        ("by-mesh", USAGE, "needs 'mesh'"),
        ("by-mesh mesh=", USAGE, "needs 'mesh'"),
        ("by-mesh mesh", USAGE, "does not take 'mesh'"),
        ("totals colour=red", USAGE, "does not take 'colour=red'"),
        ("most-executed limit=many", USAGE, "does not suit"),
        ("most-executed limit=-1", USAGE, "does not suit"),
    ],
)
def test_a_bad_question_is_explained(ttops, question, status, message):
    result = ttops("query", *question.split(), status=status)
    assert message in result.stderr and result.stdout == ""


def test_there_are_no_results_until_some_are_loaded(ttops):
    result = ttops("query", "results", "--json")
    assert result.json() == [] and "load-results" in result.stderr


def test_a_list_of_operations_is_answered_or_refused_but_not_taken_for_no_match(ttops):
    assert "no operation 'add,matmul'" in ttops("query", "totals", "op=add,matmul", status=3).stderr


def test_operations_match_alike_in_sql_and_in_c(ttops, stored):
    names = ["ttnn.add", "ttnn::add", "add", "ttnn.add_", "ttnn.experimental.add", "ttnn::transformer::add"]
    names += ["experimental::add", "transformer.add", "ttnn.ttnn.add", "other.add", "ttnn:::add", "ttnn.Add"]
    write("trace.json", trace({name: [config({})] * 2 for name in names}))
    for wanted in [*names, "experimental.add", ":add", "add_", "dd", "%"]:
        in_sql = stored.column("SELECT n FROM unnest(%s) n WHERE ttnn_ops.operation_matches(n, %s)", names, wanted)
        result = ttops("duplicates", "trace.json", wanted, "--json", status=0 if in_sql else NOT_FOUND)
        in_c = [each["operation"] for each in result.json()["operations"]] if in_sql else []
        assert sorted(in_c) == sorted(in_sql), wanted
