"""`ttops usage`, against counts that are made here from the traces themselves."""

import collections
import csv
import io
import itertools
import random
import re

import pytest

from support.store import loaded
from support.traces import (
    HERON,
    KESTREL,
    config,
    configurations,
    execution,
    machine,
    memory_config,
    placement,
    read,
    tensor,
    trace,
)

USAGE, INPUT = 2, 3
LINES, COLUMNS = 50, 120
OSPREY = "models/demos/osprey/demo.py"
NAMES = {HERON: "heron-3b", KESTREL: "kestrel", OSPREY: "osprey"}
POSITIONS = {"input_tensor_a": "arg0", "input_tensor_b": "arg1"}
HOSTILE = "=\x1b[31m|<b>é" * 30


def random_linear(rng, rows):
    def operand(*shape):
        memory = memory_config(rng.choice(["INTERLEAVED", "WIDTH_SHARDED"]), rng.choice(["DRAM", "L1"]))
        spread = placement(rng.choice(["Replicate", "Shard(-1)"]))
        return tensor(shape, rng.choice(["BFLOAT16", "BFLOAT8_B", "BFLOAT4_B"]), memory, spread)

    arguments = {
        rng.choice(["arg0", "input_tensor_a"]): operand(1, 1, rows, 4096),
        rng.choice(["arg1", "input_tensor_b"]): operand(4096, rng.choice([128, 1024, 14336])),
    }
    optional = {
        "bias": rng.choice([None, operand(1, 128)]),
        "dtype": {"type": "DataType", "repr": "DataType.BFLOAT16"},
        "memory_config": rng.choice([None, memory_config(buffer="L1")]),
        "compute_kernel_config": {"math_fidelity": f"MathFidelity.{rng.choice(['LoFi', 'HiFi2'])}", "l1_acc": True},
        "program_config": {"type": "MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig", "per_core_M": rows},
    }
    arguments.update(rng.sample(sorted(optional.items()), 3))
    runs = rng.sample(list(itertools.product(NAMES, "ab")), rng.randint(1, 4))
    return config(arguments, *(execution(source, rng.randint(1, 999), trace_uid=uid) for source, uid in runs))


def own_trace():
    rng = random.Random(1)
    linears = [random_linear(rng, rows) for rows in range(1, 121)]
    hosts = [execution(HERON, count, machine(host=count), trace_uid="a") for count in (3, 4)]
    return trace(
        {
            "ttnn.linear": linears[:90],
            "ttnn::linear": linears[90:],
            "ttnn.pad": [config({"arg0": tensor(), "value": 0.0}, *hosts, execution(HERON, 5, trace_uid="b"))],
            "ttnn::pad": [config({"arg0": tensor(), "arg1": [[0, 1]], "arg2": 0}, execution(KESTREL, 993))],
            "ttnn.concat": [
                config({"arg0": [tensor(), tensor(), tensor(dtype="UINT8")]}, execution(count=5000)),
                config({"tensors": [tensor(dtype="INT32")]}),
            ],
            "ttnn.all_gather": [config({"arg0": [tensor([extent]) for extent in range(65)]}, execution(count=2))],
            "ttnn.experimental.all_gather": [config({HOSTILE: HOSTILE})],
        }
    )


TRACE = own_trace()


@pytest.fixture(scope="module")
def stored(server, binary):
    with loaded(server, binary, TRACE) as database:
        yield database


@pytest.fixture
def usage(ttops, stored):
    return lambda *args, **options: ttops.on(stored)("usage", *args, **options)


def spelled(value):
    if isinstance(value, dict):
        if "repr" in value or "value" in value:
            return spelled(value.get("repr", value.get("value")))
        return "tensor" if value.get("type") == "ttnn.Tensor" else value.get("type", "object")
    return re.sub(r"^[A-Z]\w+\.(?=\w+$)", "", str(value)).lower()


def parts(value):
    if not isinstance(value, dict):
        return {}
    if value.get("type") == "ttnn.Tensor":
        spread = re.findall(r"Placement([^']+)", value["tensor_placement"]["placement"])
        own = {"dtype": value["original_dtype"], "layout": value["layout"], "shape": value["original_shape"]}
        return {**own, "placement": ",".join(spread), **parts(value["memory_config"])}
    if "buffer_type" in value:
        return {key: value[key] for key in ("memory_layout", "buffer_type")}
    return {} if "type" in value else value


def fields(call):
    found = {}
    for key, value in call["arguments"].items():
        key = POSITIONS.get(key, key)
        found.update({key: spelled(value), **{f"{key}.{part}": spelled(each) for part, each in parts(value).items()}})
    return found


def uses(call):
    """The sum within a run, and the largest across runs."""
    runs = collections.defaultdict(collections.Counter)
    for each in call["executions"]:
        runs[each["source"]][each.get("trace_uid")] += each["count"]
    return {source: max(counts.values()) for source, counts in runs.items()}


def linears(*traces):
    return [call for each in traces for name, call in configurations(each) if name in ("ttnn.linear", "ttnn::linear")]


def expected(calls, keys_of):
    groups = collections.defaultdict(list)
    for number, call in enumerate(calls):
        for source, count in uses(call).items():
            for key in keys_of(fields(call), source):
                groups[key].append((number, count, source))
    columns = {key: list(zip(*rows)) for key, rows in groups.items()}
    return {key: (len(set(ids)), sum(counts), len(set(sources))) for key, (ids, counts, sources) in columns.items()}


def counts_of(group):
    return group["configurations"], group["executions"], group["models"]


def counted(result, *columns):
    groups = result.json()["groups"]
    found = {tuple(group[column] for column in columns): counts_of(group) for group in groups}
    assert len(found) == len(groups)
    return found


def assert_linear_is_counted_and_fits(usage, calls):
    wanted = expected(calls, lambda found, _: found.items())
    total = expected(calls, lambda *_: ["all"])["all"]
    answer = usage("linear", "--json")
    assert counted(answer, "field", "value") == wanted and counts_of(answer.json()) == total

    screen = usage("linear").stdout.splitlines()
    assert len(screen) <= LINES and max(map(len, screen)) <= COLUMNS
    assert screen[0] == "linear: {} configurations, {} executions, {} models".format(*total)
    seen, argument = set(), None
    for line in screen[4:]:
        label, values, more = re.fullmatch(r" *(\S+)(?: \(\w+\))?  +(.*?)(?: and (\d+) more)?", line).groups()
        argument = argument if label[0] == "." else label
        field = argument + label if label[0] == "." else label
        ranked = sorted((-n[1], -n[0], value) for (each, value), n in wanted.items() if each == field)
        shown = re.findall(r"(.+?) [<>]?(\d+)% \((\d+)/(\d+)\)(?:, |$)", values)
        assert shown and len(shown) + int(more or 0) == len(ranked)
        for (value, share, *numbers), (_, _, best) in zip(shown, ranked):
            count, executions, models = wanted[field, best]
            assert value == best and numbers == [str(count), str(models)]
            assert abs(int(share) - 100 * executions / total[1]) < 1
        seen.add(field)
    assert seen == {field for field, _ in wanted}


def test_linear_is_counted_rightly_and_fits_a_screen(usage):
    assert_linear_is_counted_and_fits(usage, linears(TRACE))


def test_so_it_is_on_the_real_traces(ttops, server, binary, real_traces):
    with loaded(server, binary, *real_traces) as database:
        reader = ttops.on(database)
        assert_linear_is_counted_and_fits(lambda *args: reader("usage", *args), linears(*map(read, real_traces)))


def test_a_group_of_a_model_has_only_its_executions(usage):
    calls = [call for call in linears(TRACE) if fields(call)["arg1.dtype"] == "bfloat4_b"]
    by = ["bias.dtype", "model", "input_tensor_b.shape"]
    answer = usage("--where", "arg1.dtype = bfloat4_b", "--by", ", ".join(by[:2]), "--by", by[2], "--json")
    wanted = expected(calls, lambda found, source: [(found.get("bias.dtype"), NAMES[source], found["arg1.shape"])])
    assert counted(answer, *by) == wanted and None in {key[0] for key in wanted}
    executions = [group["executions"] for group in answer.json()["groups"]]
    assert executions == sorted(executions, reverse=True) and sum(executions) == answer.json()["executions"]


def test_other_models_are_left_out_with_their_executions(usage):
    wanted = expected(linears(TRACE), lambda found, source: found.items() if source == KESTREL else [])
    assert counted(usage("ttnn::linear", "--model", "kestrel", "--json"), "field", "value") == wanted


def test_operations_are_listed_by_use(usage, stored):
    answer = usage("--json")
    assert list(counted(answer, "op").items()) == [
        (("linear",), expected(linears(TRACE), lambda *_: ["all"])["all"]),
        (("concat",), (2, 5001, 1)),
        (("pad",), (2, 1000, 2)),
        (("ttnn.all_gather",), (1, 2, 1)),
        (("ttnn.experimental.all_gather",), (1, 1, 1)),
    ]
    everything = stored.value("SELECT sum(execution_count) FROM ttnn_ops.ttnn_configuration_model")
    assert answer.json()["executions"] == everything
    assert [group["percent"] for group in usage("--op", "pad", "--by", "model", "--json").json()["groups"]] == [
        99.3,
        0.7,
    ]


def test_an_argument_is_one_by_name_and_by_position(usage):
    found = counted(usage("pad", "--json"), "names", "field", "value")
    assert found["value", "arg2", "0"] == (2, 1000, 2) and found["padding", "arg1", "[[0, 1]]"] == (1, 993, 1)


def test_a_configuration_counts_once_for_each_of_its_values(usage):
    wanted = {("bfloat16",): (1, 5000, 1), ("uint8",): (1, 5000, 1), ("int32",): (1, 1, 1)}
    assert counted(usage("concat", "--by", "any.dtype", "--json"), "any.dtype") == wanted
    screen = usage("concat").stdout
    assert "arg0 (tensors)" in screen and "bfloat16 >99% (1/1), uint8 >99% (1/1), int32 <1% (1/1)\n" in screen


def test_every_format_has_the_same_groups(usage):
    groups = usage("linear", "--json").json()["groups"]
    rows = list(csv.DictReader(io.StringIO(usage("linear", "--csv").stdout)))
    assert rows == [{key: "" if cell is None else str(cell) for key, cell in group.items()} for group in groups]
    assert "\n| `kestrel` | 1 | 993 | 1 | 99.3 |\n" in usage("pad", "--by", "model", "--markdown").stdout
    assert "\n| `arg0.dtype` | bfloat16 100% (2/2) |\n" in usage("pad", "--markdown").stdout


def test_long_and_hostile_text_stays_text_within_the_screen(usage):
    screen = usage("all_gather").stdout
    assert screen.startswith("ttnn.all_gather, ttnn.experimental.all_gather: 2 configurations")
    assert "\x1b" not in screen and "\\u001b[31m" in screen and max(map(len, screen.splitlines())) <= COLUMNS
    page = usage("all_gather", "--markdown").stdout
    assert "<b>" not in page and {len(re.findall(r"(?<!\\)\|", line)) for line in page.splitlines()[4:]} == {3}


@pytest.mark.parametrize(
    "args, status, said",
    [
        (["lineer"], INPUT, "did you mean 'ttnn"),
        (["pad", "--op", "pad"], USAGE, "not both"),
        (["--by", "modle"], USAGE, "did you mean 'model'?"),
        (["--by", "dtype.x["], USAGE, "is not a field"),
        (["pad", "--by", "bias.dtyp"], USAGE, "did you mean 'bias.dtype'?"),
        (["--by", "op,"], USAGE, "'' is not a field"),
        (["--by", "op,op"], USAGE, "twice"),
        (["--by", "executions"], USAGE, "counted for every group"),
        (["--by", ",".join(f"arg{i}" for i in range(9))], USAGE, "more than 8 fields"),
        (["--by", "any.shape,arg0.shape"], USAGE, "more than 4096 groups"),
    ],
)
def test_a_mistake_is_an_error_and_not_an_empty_answer(usage, args, status, said):
    result = usage(*args, status=status)
    assert said in result.stderr and result.stdout == ""


def test_what_exists_and_is_not_used_is_no_error(usage):
    assert counted(usage("pad", "--by", "bias.dtype", "--json"), "bias.dtype") == {(None,): (2, 1000, 2)}
    assert usage("--where", "any.dtype = float32", "--by", "model").stdout == "No stored configuration matches.\n"


def test_without_traces_it_says_what_to_do(ttops, server, binary):
    with loaded(server, binary, trace({})) as database:
        reader = ttops.on(database)
        assert "ttops load" in reader("usage").stdout and "ttops load" in reader("usage", "add", status=INPUT).stderr
        answer = reader("usage", "--json")
        assert answer.json()["groups"] == [] and "ttops load" in answer.stderr


def test_a_read_only_role_gets_the_same_answer(ttops, server, stored, usage):
    role = f"reader_of_{stored.name}"
    stored.sql(f"CREATE ROLE {role} LOGIN; REVOKE TEMPORARY ON DATABASE {stored.name} FROM PUBLIC")
    stored.sql(f"GRANT USAGE ON SCHEMA ttnn_ops TO {role}; GRANT SELECT ON ALL TABLES IN SCHEMA ttnn_ops TO {role}")
    args = "linear", "--where", "executions > 500"
    assert ttops.with_env(TTNN_OPS_DATABASE_URL=server.url(stored.name, role))("usage", *args) == usage(*args)


def test_names_select_the_positions_that_v1_has(ttops, server, binary):
    inputs = {"arg0": tensor(), "arg1": tensor()}
    bias = tensor(dtype="BFLOAT8_B")
    calls = {
        "ttnn::linear": [config({**inputs, "arg2": bias})],
        "ttnn.linear": [config({**inputs, "bias": bias})],
        "ttnn::reshape": [config({"arg0": tensor(), "arg1": [8, 4], "arg2": None})],
    }
    with loaded(server, binary, trace(calls)) as database:
        answer = ttops.on(database)("usage", "--where", "bias.dtype = bfloat8_b or shape = [8, 4]", "--json")
        assert counted(answer, "op") == {("linear",): (2, 2, 1), ("reshape",): (1, 1, 1)}
        found = counted(ttops.on(database)("usage", "linear", "--json"), "field", "value")
        assert found["bias.dtype", "bfloat8_b"] == (2, 2, 1) and ("arg2", "tensor") not in found
