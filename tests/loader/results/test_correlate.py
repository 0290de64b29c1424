"""`ttops correlate` and `reconstruct`'s selections, on two nights whose answers are worked out here."""

import math
from collections import namedtuple
from fractions import Fraction

import pytest

from support import model
from support.results import FAIL, record, run, swept
from support.traces import config, configurations, execution, machine, trace, write

UNMET, USAGE, BAD_INPUT = 1, 2, 3

MACHINES = {"n300 x1": machine(), "p150b x1": machine((1, 1), "p150b", board="Blackhole")}
N300, P150 = MACHINES
RUNNERS = {N300: "wormhole_b0", P150: "blackhole"}
MEMORY = "Out of memory at {}\nbacktrace:\n --- frame {}"

# Each night is None for no result, a duration for a pass, "skipped", or the message of a failure.
Call = namedtuple("Call", "operation hardware counts before now")
CALLS = {
    "steady": Call("ttnn.add", N300, {"heron": 500, "wren": 7}, 100, 115),
    "slower": Call("ttnn.add", N300, {"heron": 200}, 100, 116),
    "much slower": Call("ttnn.matmul", P150, {"wren": 60}, 100, 300),
    "broken": Call("ttnn.matmul", N300, {"heron": 90, "kestrel": 30}, 100, MEMORY.format("0x7f00aa10", 1)),
    "still broken": Call("ttnn.pad", P150, {"wren": 5}, "PCC 0.5", MEMORY.format("0x55bb0020", 2)),
    "new and broken": Call("ttnn.pad", N300, {"kestrel": 11}, None, "PCC 0.7"),
    "fixed": Call("ttnn.add", P150, {"wren": 25}, "PCC 0.9", 100),
    "now skipped": Call("ttnn.matmul", N300, {"kestrel": 300}, 100, "skipped"),
    "gone": Call("ttnn.add", N300, {"heron": 40, "kestrel": 2}, 100, None),
    "never": Call("ttnn.concat", P150, {"wren": 3}, None, None),
}


def traced(name, uid, share=1, **members):
    call = CALLS[name]
    executions = [
        execution(
            f"models/demos/{user}/demo.py", math.ceil(count * share), MACHINES[call.hardware], trace_uid=uid + user
        )
        for user, count in call.counts.items()
    ]
    return config({"arg0": name}, *executions, **members)


def trace_of(names, uid="first ", **options):
    operations = {}
    for name in names:
        operations.setdefault(CALLS[name].operation, []).append(traced(name, uid, config_hash=f"old {name}", **options))
    return trace(operations)


HASHES = {name: model.config_hash(call.operation, traced(name, "")) for name, call in CALLS.items()}
NAMES = {digest: name for name, digest in HASHES.items()}


def outcome(night):
    return {None: "never_run", "skipped": "skipped"}.get(night, "passed" if isinstance(night, int) else "failed")


def result(digest, night):
    details = {"passed": {"ns": night}, "skipped": {"status": "skipped"}, "failed": {"status": FAIL, "error": night}}
    return record(digest, **details[outcome(night)])


@pytest.fixture(scope="module")
def stored(server, binary):
    """The models were traced a second time, for half as long. The first night reported older hashes."""
    runs = [run(2, record("of no trace"))]
    for name, call in CALLS.items():
        for day, digest, night in (1, f"old {name}", call.before), (2, HASHES[name], call.now):
            if night:
                runs.append(run(day, result(digest, night) | {"card_type": "n/a"}, card_type=RUNNERS[call.hardware]))
    with swept(server, binary, [trace_of(CALLS), trace_of(CALLS, "second ", share=0.5)], runs) as database:
        yield database


@pytest.fixture
def ttops(ttops, stored):
    return ttops.on(stored)


def correlate(ttops, *options):
    return ttops("correlate", "--json", *options).json()


def coverage(dimension, name, weights):
    """The row for the calls that `weights` gives the executions of."""
    row = {"dimension": dimension, "name": name, "configurations": len(weights), "executions": sum(weights.values())}
    for kind in "passed", "failed", "skipped", "never_run":
        of_kind = [weight for call, weight in weights.items() if outcome(CALLS[call].now) == kind]
        row.update({kind: len(of_kind), f"{kind}_executions": sum(of_kind)})
    plain = Fraction(row["passed"] + row["failed"], row["configurations"])
    weighted = Fraction(row["passed_executions"] + row["failed_executions"], row["executions"])
    return {**row, "coverage": int(plain * 10000) / 100, "weighted_coverage": int(weighted * 10000) / 100}


def weights(names):
    return {name: sum(CALLS[name].counts.values()) for name in names}


def weights_in(user):
    return {name: call.counts[user] for name, call in CALLS.items() if user in call.counts}


def named(rows, *columns):
    return [(NAMES[row["config_hash"]], *(row[column] for column in columns)) for row in rows]


# The answers


def test_coverage_in_all_and_by_model_operation_and_hardware(ttops):
    answer = correlate(ttops)
    assert answer["total"] == coverage("total", "total", weights(CALLS))
    assert (answer["total"]["coverage"], answer["total"]["weighted_coverage"]) == (70, 72.89)
    assert answer["by_model"] == [coverage("model", user, weights_in(user)) for user in ("heron", "kestrel", "wren")]
    for dimension in "operation", "hardware":
        groups = {name: getattr(call, dimension) for name, call in CALLS.items()}
        assert answer[f"by_{dimension}"] == [
            coverage(dimension, group, weights(name for name in CALLS if groups[name] == group))
            for group in sorted(set(groups.values()))
        ]


def test_results_are_counted_whether_they_match_or_not(ttops):
    counts = {"results": 9, "passed": 5, "failed": 3, "skipped": 1, "retried": 0, "compared": 6}
    matches = {"matched_current": 8, "matched_previous": 0, "ambiguous": 0, "unknown": 1}
    assert correlate(ttops)["results"] == {**counts, **matches}
    assert correlate(ttops, "--run", 1001)["results"]["matched_previous"] == 8


def test_changes_since_a_baseline_with_older_hashes(ttops):
    answer = correlate(ttops)
    assert (answer["run"]["pipeline_id"], answer["baseline"]["pipeline_id"]) == ("1002", "1001")
    assert named(answer["new_failures"], "status", "models") == [("broken", FAIL, ["heron", "kestrel"])]
    assert named(answer["fixes"], "status_before", "models") == [("fixed", FAIL, ["wren"])]
    assert sorted(named(answer["missing"], "status")) == [("gone", None), ("now skipped", "skipped")]
    assert named(answer["slowdowns"], "duration_before", "duration", "slowdown") == [
        ("much slower", 100, 300, 200),
        ("slower", 100, 116, 16),
    ]


@pytest.mark.parametrize("threshold, count", [("14.9", 3), ("16%", 1), ("200", 0)])
def test_a_slowdown_must_exceed_the_threshold(ttops, threshold, count):
    assert len(correlate(ttops, "--slowdown", threshold)["slowdowns"]) == count


def test_failures_are_grouped_without_their_addresses_and_backtraces(ttops):
    groups = [(row["error"], row["tests"], row["operations"], row["models"]) for row in correlate(ttops)["failures"]]
    assert groups == [
        ("Out of memory at 0x...", 2, ["ttnn.matmul", "ttnn.pad"], ["heron", "kestrel", "wren"]),
        ("PCC 0.7", 1, ["ttnn.pad"], ["kestrel"]),
    ]


def test_the_untested_that_run_most_often_come_first(ttops):
    expected = [("now skipped", 300, "skipped"), ("gone", 42, "never_run"), ("never", 3, "never_run")]
    assert named(correlate(ttops)["untested"], "executions", "outcome") == expected
    assert named(correlate(ttops, "--limit", 2)["untested"], "executions", "outcome") == expected[:2]


# Gates


@pytest.mark.parametrize(
    "options, verdicts",
    [
        ("--min-coverage 70", [True]),
        ("--min-coverage 70.01", [False]),
        ("--fail-on-regression", [False]),
        ("--fail-on-regression --run 1001", [False]),
        ("--min-coverage 70% --fail-on-regression", [True, False]),
    ],
)
def test_a_gate_that_fails_exits_1_and_says_why(ttops, options, verdicts):
    printed = ttops("correlate", "--json", *options.split(), status=0 if all(verdicts) else UNMET)
    gates = printed.json()["gates"]
    assert [gate["passed"] for gate in gates] == verdicts
    assert [f"--{gate['name']} failed: {gate['message']}" not in printed.stderr for gate in gates] == verdicts


# What coverage is a share of


@pytest.fixture
def manifest(ttops, stored):
    """Its lead model is heron."""
    ids = dict(stored.sql("SELECT trace_uid, trace_run_id FROM ttnn_ops.trace_run"))
    targets, registry = [], []
    for scope, user in ("lead_models", "heron"), ("model_traced", "wren"):
        targets.append(f"  {scope}:\n    - model: {user}\n")
        registry.append(f"  - {{trace_id: {ids['first ' + user]}, status: active, models: [{user}]}}\n")
    return write("manifest.yaml", "".join(["targets:\n", *targets, "registry:\n", *registry]))


def test_a_scope_counts_only_its_models_configurations_and_executions(ttops, manifest):
    answer = correlate(ttops, "--manifest", manifest, "--scope", "lead_models", "--min-coverage", 75)
    assert answer["total"] == coverage("total", "total", weights_in("heron"))
    assert named(answer["untested"], "executions") == [("gone", 40)]
    assert correlate(ttops, "--manifest", manifest)["total"]["configurations"] == 8
    ttops("correlate", "--manifest", manifest, "--scope", "lead_model", status=BAD_INPUT)
    assert "--manifest" in ttops("correlate", "--scope", "lead_models", status=BAD_INPUT).stderr


def test_an_expected_file_counts_only_its_configurations(ttops, manifest):
    names = ["steady", "fixed", "gone"]
    expected = write("expected.json", trace_of(names))
    assert correlate(ttops, "--expected", expected)["total"] == coverage("total", "total", weights(names))
    assert correlate(ttops, "--expected", expected, "--manifest", manifest, "--scope", "lead_models")["total"] == (
        coverage("total", "total", {"steady": 500, "gone": 40})
    )


def test_a_test_that_was_not_expected_is_not_missing(ttops):
    expected = write("expected.json", trace_of(["steady", "gone"]))
    assert named(correlate(ttops, "--expected", expected)["missing"]) == [("gone",)]


def test_an_expected_file_that_was_never_loaded_is_refused(ttops):
    expected = write("expected.json", trace([traced("steady", ""), config({})]))
    assert "lacks 1 of the 2" in ttops("correlate", "--expected", expected, status=BAD_INPUT).stderr


def test_an_empty_selection_does_not_pass_for_covered(ttops):
    empty = write("expected.json", trace({}))
    total = ttops("correlate", "--json", "--expected", empty, "--min-coverage", 1, status=UNMET).json()["total"]
    assert (total["configurations"], total["coverage"]) == (0, None)


# The next sweep's input


def reconstructed(ttops, *options):
    return {NAMES[each["config_hash"]] for _, each in configurations(ttops("reconstruct", "-", *options).json())}


UNTESTED, FAILING = {"now skipped", "gone", "never"}, {"broken", "still broken", "new and broken"}
SELECTIONS = {
    "--untested": UNTESTED,
    "--failing": FAILING,
    "--untested --failing": UNTESTED | FAILING,
    "--failing --run 1001": {"still broken", "fixed"},
    "--untested --model kestrel": {"now skipped", "gone"},
    "--failing --op pad --hardware p150b": {"still broken"},
    # Of heron's 830 executions, kestrel's 343 and wren's 100:
    "--cover 60": {"steady", "now skipped", "much slower"},
    "--cover 85": {"steady", "slower", "broken", "now skipped", "much slower", "fixed"},
    "--cover 85 --model wren": {"much slower", "fixed"},
    "--cover 100": set(CALLS),
    "--cover 85 --untested": {"now skipped"},
    "--manifest manifest.yaml --scope lead_models": set(weights_in("heron")),
    "--manifest manifest.yaml --scope lead_models --cover 84": {"steady", "slower"},
    "--manifest manifest.yaml --untested": {"gone", "never"},
    "--manifest manifest.yaml --model wren": set(weights_in("wren")),
    "--expected expected.json --failing": {"broken"},
    f"--expected expected.json --hash {HASHES['steady'][:8]},{HASHES['fixed'][:8]}": {"steady"},
}


@pytest.mark.parametrize("options", SELECTIONS)
def test_reconstruct_selects(ttops, manifest, options):
    write("expected.json", trace_of(["steady", "broken"]))
    assert reconstructed(ttops, *options.split()) == SELECTIONS[options]


@pytest.mark.parametrize(
    "command",
    [
        "reconstruct - --run 1001",
        "reconstruct - --cover 101",
        "correlate --min-coverage nan",
        "correlate --slowdown=-5",
        "correlate --limit ten",
        "correlate --section failures",
        "correlate --csv --section failure",
        "correlate --csv --markdown",
    ],
)
def test_an_option_that_makes_no_sense_is_a_usage_error(ttops, command):
    assert ttops(*command.split(), status=USAGE).stdout == ""


def test_a_read_only_role_gets_the_same_answers(ttops, server, stored):
    role = f"reader_of_{stored.name}"
    stored.sql(f"CREATE ROLE {role} LOGIN; REVOKE TEMPORARY ON DATABASE {stored.name} FROM PUBLIC")
    stored.sql(f"GRANT USAGE ON SCHEMA ttnn_ops TO {role}; GRANT SELECT ON ALL TABLES IN SCHEMA ttnn_ops TO {role}")
    reader = ttops.with_env(TTNN_OPS_DATABASE_URL=server.url(stored.name, role))
    for command in (
        ["correlate", "--expected", write("expected.json", trace_of(CALLS))],
        ["reconstruct", "-", "--untested", "--failing", "--cover", 85],
        ["query", "sweep-runs"],
        ["show", HASHES["broken"]],
    ):
        assert reader(*command).stdout == ttops(*command).stdout != ""
