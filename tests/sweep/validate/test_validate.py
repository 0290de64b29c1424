"""ttops validate: did a sweep run the arguments that it claimed?"""

import re
from pathlib import Path

import pytest

from support.traces import config, execution, machine, memory_config, placement, tensor, trace, write

OLD = "0123456789abcdef" * 4
PLAIN = {"arg0": tensor()}
SHAPELESS = {"board_type": "Wormhole", "device_series": "n300", "card_count": 1}
GRID = "MatmulProgramConfig(compute_with_storage_grid_size={},per_core_M=1)"


def on(*meshes):
    return [execution(on=machine(mesh) if isinstance(mesh, tuple) else mesh) for mesh in meshes]


def shape(extents):
    return {"type": "Shape", "value": f"Shape([{extents}])"}


def grid(*starts):
    return {"grid": [{"start": {"x": x, "y": y}, "end": {"x": 7, "y": 7}} for x, y in starts]}


def replicated(*mesh):
    return {"tensor_placement": placement(*["Replicate"] * len(mesh), mesh=mesh)}


def write_pair(master, sweep):
    return write("master.json", trace(master)), write("sweep.json", trace(sweep))


def write_call(claimed, ran):
    return write_pair([config(claimed, config_hash=OLD)], [config(ran, sweep_source_hash=OLD)])


def current_hashes(ttops, master):
    return re.findall(r"\b[0-9a-f]{64}\b", ttops("hash", write("hashed.json", trace(master))).stdout)


def pairs(report):
    """Each outcome, with the config_id on both sides."""
    return [
        (result["outcome"], *((result[side] or {}).get("config_id") for side in ("master", "sweep")))
        for result in report["results"]
    ]


def differences(report):
    return [(each["category"], each["path"]) for result in report["results"] for each in result["differences"]]


@pytest.fixture
def mixed(ttops):
    """Every outcome. Three of the master's four configurations run."""
    return write_pair(
        {
            "ttnn.add": [config({"arg0": n}, config_id=n, config_hash=f"old{n}") for n in (1, 2, 3)],
            "ttnn.relu": [config({"arg0": 4}, config_id=4, config_hash="old4")],
        },
        {
            "ttnn.typecast": [config({"arg0": 4}, config_id=14, sweep_source_hash="old4")],
            "ttnn.add": [
                config({"arg0": 1}, config_id=11, sweep_source_hash="old1"),
                config({"arg0": 20, "dim": 0}, config_id=12, sweep_source_hash="old2"),
                config({"arg0": 3}, *on((2, 4)), config_id=13, sweep_source_hash="old3"),
                config({"arg0": 5}, config_id=15, sweep_source_hash="unknown"),
                config({"arg0": 6}, config_id=16),
            ],
        },
    )


def test_a_real_sweep_against_itself(ttops, shared):
    path = shared / "data" / "traces" / "sweep_trace_gpt_oss.json"
    report = ttops("validate", path, path, "--json").json()
    assert report["outcomes"] == {"match": 129, "diff": 0, "missing_sweep": 3, "incidental": 3}
    assert report["coverage"] == 129 / 132


def test_every_outcome_as_json(ttops, mixed):
    report = ttops("validate", *mixed, "--json", status=1).json()
    assert pairs(report) == [
        ("match", 1, 11),
        ("diff", 2, 12),
        ("diff", 3, 13),
        ("incidental", None, 15),
        ("missing_sweep", 4, None),
        ("incidental", 4, 14),
    ]
    assert report["results"][1]["differences"] == [
        {"path": "arg0", "category": "value", "ignored": False, "master": 2, "sweep": 20},
        {"path": "dim", "category": "extra_key", "ignored": False, "sweep": 0},
    ]
    assert report["operations"] == [
        {"operation": "ttnn.add", "match": 1, "diff": 2, "missing_sweep": 0, "total": 3},
        {"operation": "ttnn.relu", "match": 0, "diff": 0, "missing_sweep": 1, "total": 1},
    ]
    totals = {"passed": False, "configurations": 4, "exercised": 3, "coverage": 0.75, "failing": 2, "unclaimed": 1}
    assert {key: report[key] for key in totals} == totals


def test_the_summary_locates_the_differences_that_fail(ttops, mixed):
    def line(path, config_id):
        lines = path.read_text().splitlines()
        end = next(n for n, text in enumerate(lines) if re.search(rf'"config_id": {config_id}\b', text))
        return max(n for n, text in enumerate(lines[:end]) if '"arguments"' in text)

    summary = ttops("validate", *mixed, "--ignore-categories", "mesh,extra_key", status=1).stdout
    assert summary.startswith(
        f"sweep.json:{line(mixed[1], 12)}: ttnn.add old2 differs from master.json:{line(mixed[0], 2)}\n"
        "  at arg0 (value)\n    master: 2\n    sweep:  20\n\noperation "
    )
    assert re.search(r"^mesh +1 +yes", summary, re.M)
    assert re.search(r"^  incidental +2\n  unclaimed +1 ", summary, re.M)
    assert summary.endswith(
        "FAIL: 1 with differences, 1 with only ignored differences, 1 exact match; coverage 75.0% (3 of 4)\n"
    )


def test_the_markdown_report(ttops, mixed):
    (missing,) = current_hashes(ttops, {"ttnn.relu": [config({"arg0": 4})]})
    report = ttops("validate", *mixed, "--markdown", "--ignore-categories", "mesh", status=1).stdout
    assert re.findall(r"^#.*", report, re.M) == [
        "# Sweep Trace Validation Report",
        "## Per-operation summary",
        "## Master configs not exercised by sweep",
        "## Diff categories",
        "## Detailed diffs",
        "### `ttnn.add` config_hash `old2`",
        "### `ttnn.add` config_hash `old3`",
    ]
    assert re.findall(r"\*\*(.*):\*\* (.*)", report) == [
        ("Total master configs", "4"),
        ("Exact matches", "1"),
        ("With diffs", "2"),
        ("Not exercised by sweep", "1"),
        ("Incidental (non-target ops)", "2"),
        ("Coverage", "75.0%"),
    ]
    assert set(report.splitlines()) >= {
        "| `ttnn.add` | 1 | 2 | 0 | 3 |",
        f"| `ttnn.relu` | 4 | `{missing[:16]}...` |",
        "| `mesh` | 1 | the mesh that the call ran on (ignored) |",
        "master config_id=2, sweep config_id=12",
        "| `dim` | `extra_key` | &lt;missing&gt; | `0` |",
        "| `machine_info.mesh_device_shape` | `mesh` | `[1, 2]` | `[2, 4]` |",
    }


def test_the_report_is_written_beside_the_summary(ttops, mixed):
    report = ttops("validate", *mixed, "--markdown", status=1).stdout
    summary = ttops("validate", *mixed, status=1).stdout
    assert ttops("validate", *mixed, "--output-report", "report.md", status=1).stdout == summary
    assert Path("report.md").read_text() == report
    piped = ttops("validate", *mixed, "--output-report", "-", status=1)
    assert (piped.stdout, piped.stderr) == (report, summary)
    assert "absent/report.md" in ttops("validate", *mixed, "--output-report", "absent/report.md", status=6).stderr


def test_a_large_report_fits_a_step_summary_and_leads_with_failures(ttops):
    name = "ttnn." + "x" * 400
    master = [config({"arg0": n}, config_hash=f"old{n}") for n in range(4000)]
    sweep = [config({"arg0": n, "dim": 0}, sweep_source_hash=f"old{n}") for n in range(1999)]
    files = write_pair({name: master}, {name: sweep + [config({"arg0": -1}, sweep_source_hash="old1999")]})
    report = ttops("validate", *files, "--markdown", "--ignore-categories", "extra_key", status=1).stdout
    assert len(report) < 2**20
    assert re.search(r"^### .*", report, re.M)[0].endswith("`old1999`")
    missing_left, diffs_left = map(int, re.findall(r"^(\d+) more did not fit", report, re.M))
    assert report.count("| none |") + missing_left == report.count("\n### ") + diffs_left == 2000


@pytest.mark.parametrize(
    "claimed, ran, category, path",
    [
        (tensor(), tensor(dtype="FLOAT32"), "value", "arg0.original_dtype"),
        (1, 1.5, "value", "arg0"),
        (True, 2, "value", "arg0"),
        (2**53 + 1, float(2**53), "value", "arg0"),
        (1, "1", "value", "arg0"),
        ("{a, b}", "{a, c}", "value", "arg0"),
        ("{f(1, 2), f(3, 4)}", "{f(1, 4), f(3, 2)}", "value", "arg0"),
        (GRID.format("8-4"), GRID.format("(x=4,y=8)"), "value", "arg0"),
        (GRID.format("(x=8,y=4"), GRID.format("8-4"), "value", "arg0"),
        (shape("-1, 2"), [-1, 3], "value", "arg0[1]"),
        (shape("n"), ["n"], "value", "arg0"),
        (grid((0, 0), (2, 0)), grid((3, 0), (0, 0)), "value", "arg0.grid[1].start.x"),
        ({"hash": "a"}, {"hash": "b"}, "value", "arg0.hash"),
        ({"dtype": None}, {"dtype": "BFLOAT16"}, "value", "arg0.dtype"),
        ({"dtype": "BFLOAT16"}, {}, "extra_key", "arg0.dtype"),
        ([1], [1, None], "extra_key", "arg0[1]"),
        (None, [], "value", "arg0"),
        ({"sub_core_grids": None}, {"sub_core_grids": 1}, "extra_key", "arg0.sub_core_grids"),
        ([1, 2], [1], "extra_key", "arg0[1]"),
        (tensor(), tensor(memory=memory_config(buffer="L1")), "memory_config", "arg0.memory_config.buffer_type"),
        (memory_config(), memory_config("WIDTH_SHARDED"), "memory_config", "arg0.memory_layout"),
        (
            tensor(memory=memory_config(shard_shape=(32, 32))),
            tensor(memory=memory_config(shard_shape=(32, 64))),
            "shard_spec",
            "arg0.memory_config.shard_spec.shape[1]",
        ),
        (
            tensor(placed=placement("Shard(2)")),
            tensor(placed=placement("Shard(3)")),
            "tensor_placement",
            "arg0.tensor_placement.placement",
        ),
    ],
)
def test_a_difference_fails_unless_its_category_is_ignored(ttops, claimed, ran, category, path):
    files = write_call({"arg0": claimed}, {"arg0": ran})
    others = {"mesh", "tensor_placement", "shard_spec", "memory_config", "extra_key", "value"} - {category}
    report = ttops("validate", *files, "--json", "--ignore-categories", ",".join(others), status=1).json()
    assert differences(report) == [(category, path)]
    report = ttops("validate", *files, "--json", "--ignore-categories", category).json()
    assert (report["passed"], report["outcomes"]["diff"]) == (True, 1)


def test_a_longer_list_hides_no_changed_item(ttops):
    files = write_call({"arg0": [[1], 2], "arg1": 0}, {"arg0": [[1, 5], 3, 4], "arg1": 1})
    report = ttops("validate", *files, "--json", "--ignore-categories", "extra_key", status=1).json()
    assert differences(report) == [
        ("extra_key", "arg0[0][1]"),
        ("value", "arg0[1]"),
        ("extra_key", "arg0[2]"),
        ("value", "arg1"),
    ]


def test_the_commonest_category_comes_first(ttops):
    report = ttops("validate", *write_call({"a": 1, "b": 1}, {"a": 2, "b": 2, "c": 2}), "--json", status=1).json()
    assert [(row["category"], row["count"]) for row in report["categories"]] == [("value", 2), ("extra_key", 1)]


@pytest.mark.parametrize(
    "claimed, ran",
    [
        (memory_config(hash=1), memory_config(hash=2.5, shard_spec="None")),
        (None, "None"),
        ([1, 0, True, 10**22], [1.0, -0.0, 1, 1e22]),
        ({"bias": None}, {"activation": "None"}),
        ({}, {"memory_config": memory_config(), "dtype": "BFLOAT16", "core_grid": "8x8"}),
        ("{f([0, 1]), f([1, 0]), g}", "{ g,f([1, 0]), f([0, 1]),}"),
        ([GRID.format("8-4")] * 2, [GRID.format("(x=8,y=4)"), GRID.format("(x=8, y=4)")]),
        ([shape("-1, 2"), shape("")], [[-1, 2], []]),
        (grid((0, 0), (0, 1), (2, 0)), grid((2, 0), (0, 1), (0, 0))),
        (replicated(4, 8), replicated(32)),
        ({"device_ids": [0, 1], "mesh_device": {"shape": [1, 2]}}, {"device_ids": [1, 0]}),
        ({"sub_core_grids": None}, {}),
        ("<semaphore object at 0x7f00>", "<semaphore object at 0x7fff>"),
        ("-inf", float("-inf")),
        (
            tensor(placed=placement("Replicate")),
            tensor(placed={**placement("Replicate"), "mesh_device_shape": [1, 2]}),
        ),
    ],
)
def test_what_varies_between_runs_is_no_difference(ttops, claimed, ran):
    assert ttops("validate", *write_call({"arg0": claimed}, {"arg0": ran}), "--json").json()["outcomes"]["match"] == 1


@pytest.mark.parametrize(
    "claimed, ran",
    [
        (replicated(4, 8), replicated(8)),
        (
            {"tensor_placement": placement("Replicate", "Shard(1)", mesh=(4, 8))},
            {"tensor_placement": placement("Replicate", "Shard(1)", mesh=(8, 4))},
        ),
    ],
)
def test_placements_are_alike_only_if_they_replicate_on_as_many_devices(ttops, claimed, ran):
    report = ttops("validate", *write_call({"arg0": claimed}, {"arg0": ran}), "--json", status=1).json()
    assert [row["category"] for row in report["categories"]] == ["tensor_placement"]


@pytest.mark.parametrize(
    "operation, claimed, ran, paths",
    [
        ("ttnn.reshape", {"arg0": 0, "shape": shape("2")}, {"arg0": 0, "arg1": [2]}, []),
        ("ttnn::scatter", {"arg0": 0, "arg1": 1}, {"input": 0, "index": 1}, []),
        ("ttnn.experimental.paged_fill_cache", {"page_table": 1}, {"arg2": 2}, ["arg2"]),
        ("ttnn.reshape", {"arg1": 1, "shape": 2}, {"arg1": 2}, ["arg1", "shape"]),
        ("ttnn.softmax", {"arg0": 0, "dim": -1}, {"input_tensor": 0, "arg1": -1}, []),
        ("ttnn.softmax", {"arg0": 0, "dim": -1}, {"arg0": 0, "dim": 1}, ["dim"]),
        ("ttnn.zeros_like", {"arg0": 0}, {"arg0": 0, "dtype": "DataType.BFLOAT16"}, []),
        ("ttnn.add", {"shape": 1}, {"arg1": 1}, ["arg1", "shape"]),
    ],
)
def test_an_argument_may_go_by_name_or_by_position(ttops, operation, claimed, ran, paths):
    files = write_pair(
        {operation: [config(claimed, config_hash=OLD)]}, {operation: [config(ran, sweep_source_hash=OLD)]}
    )
    report = ttops("validate", *files, "--json", status=1 if paths else 0).json()
    assert [path for _, path in differences(report)] == paths


@pytest.mark.parametrize(
    "calls, outcomes, found",
    [
        ([(1, (1, 2)), (2, (1, 2))], ["match", "incidental"], []),
        ([(2, (1, 2)), (1, (1, 2))], ["diff", "match"], ["value"]),
        ([(1, (1, 2)), (2, (2, 4))], ["match", "diff"], ["mesh"]),
    ],
)
def test_a_later_call_for_one_claim_can_fail_only_by_its_mesh(ttops, calls, outcomes, found):
    sweep = [config({"arg0": value}, *on(mesh), sweep_source_hash=OLD) for value, mesh in calls]
    files = write_pair([config({"arg0": 1}, config_hash=OLD)], sweep)
    result = ttops("validate", *files, "--json", status=1 if found else 0)
    assert [outcome for outcome, *_ in pairs(result.json())] == outcomes
    assert [category for category, _ in differences(result.json())] == found
    assert ("1 call repeated a claim with other arguments" in result.stderr) == ("incidental" in outcomes)


def test_the_same_call_on_other_hardware_is_covered_but_not_on_another_mesh(ttops):
    other = machine(series="p300", board="Blackhole")
    files = write_pair(
        {
            "ttnn.add": [
                config({"arg0": "{b, a}"}, *on(other), config_id=1),
                config({"arg0": "{a, b}"}, config_id=2, config_hash=OLD),
                config({"arg0": "{a, b}"}, *on((2, 4)), config_id=3),
                config({"arg0": "{a}"}, *on(other), config_id=4),
            ],
            "ttnn.mul": [config({"arg0": "{a, b}"}, *on(other), config_id=5)],
        },
        [config({"arg0": "{a, b}"}, config_id=12, sweep_source_hash=OLD)],
    )
    report = ttops("validate", *files, "--json").json()
    assert pairs(report) == [("match", 2, 12), ("match", 1, None), *(("missing_sweep", n, None) for n in (3, 4, 5))]
    assert (report["exercised"], report["by_twin"]) == (2, 1)
    summary = ttops("validate", *files, "--ignore-categories", "mesh").stdout
    assert re.search(r"^  by_twin +2 ", summary, re.M) and summary.endswith("coverage 60.0% (3 of 5)\n")


@pytest.mark.parametrize(
    "ran_on, key",
    [
        ((4, 2), "mesh_device_shape"),
        ({**SHAPELESS, "device_count": 2}, "device_count"),
        ({**SHAPELESS, "device_count": 8}, None),
        (SHAPELESS, None),
        (machine((2, 4), series="p150", board="Blackhole"), None),
    ],
)
def test_meshes_differ_only_in_what_both_sides_know(ttops, ran_on, key):
    files = write_pair(
        [config(PLAIN, *on((2, 4)), config_hash=OLD)], [config(PLAIN, *on(ran_on), sweep_source_hash=OLD)]
    )
    report = ttops("validate", *files, "--json", status=1 if key else 0).json()
    assert differences(report) == ([("mesh", f"machine_info.{key}")] if key else [])


def test_a_current_hash_wins_over_a_previous_one(ttops):
    owner = config({"arg0": 2}, config_id=2)
    (current,) = current_hashes(ttops, [owner])
    files = write_pair(
        [config({"arg0": 1}, config_id=1, previous_hashes=[current]), owner],
        [config({"arg0": 1}, config_id=11, sweep_source_hash=current)],
    )
    report = ttops("validate", *files, "--json", status=1).json()
    assert pairs(report) == [("diff", 2, 11), ("missing_sweep", 1, None)]
    assert report["results"][0]["master"]["config_hash"] == report["results"][0]["sweep"]["sweep_source_hash"]


@pytest.mark.parametrize(
    "ran_on, arguments, outcome, chosen",
    [
        ((2, 4), PLAIN, "match", 3),
        (machine((2, 4), cards=4), PLAIN, "match", 4),
        ((2, 4), {"arg0": 0}, "diff", 3),
        ((4, 2), PLAIN, "match", 2),
        ((4, 8), PLAIN, "diff", 1),
    ],
)
def test_a_shared_previous_hash_goes_to_the_most_alike(ttops, ran_on, arguments, outcome, chosen):
    machines = [(1, 2), {**SHAPELESS, "device_count": 8}, (2, 4), machine((2, 4), cards=4)]
    files = write_pair(
        {
            "ttnn.relu": [config(PLAIN, *on(ran_on), previous_hashes=[OLD])],
            "ttnn.add": [config(PLAIN, *on(m), config_id=n, previous_hashes=[OLD]) for n, m in enumerate(machines, 1)],
        },
        [config(arguments, *on(ran_on), config_id=11, sweep_source_hash=OLD)],
    )
    report = ttops("validate", *files, "--json", status=int(outcome == "diff")).json()
    assert pairs(report)[0] == (outcome, chosen, 11)


def test_an_element_on_two_meshes_is_two_configurations(ttops):
    both = config(PLAIN, *on((1, 2), (2, 4)), config_hash=OLD, sweep_source_hash=OLD)
    report = ttops("validate", *write_pair([both], [both]), "--json").json()
    assert (report["configurations"], report["outcomes"]["match"], report["coverage"]) == (2, 2, 1)


def test_equal_elements_of_a_sweep_keep_their_own_claims(ttops):
    files = write_pair(
        [config({"arg0": n}, config_id=n, config_hash=f"old{n}") for n in (1, 2)],
        [config({"arg0": 1}, config_id=10 + n, sweep_source_hash=f"old{n}") for n in (1, 2)],
    )
    assert pairs(ttops("validate", *files, "--json", status=1).json()) == [("match", 1, 11), ("diff", 2, 12)]


def test_equal_elements_of_the_master_are_one_configuration(ttops):
    files = write_pair(
        [config(PLAIN, config_id=n, config_hash=f"old{n}") for n in (1, 2)],
        {"ttnn::add": [config(PLAIN, config_id="eleven", sweep_source_hash="old2")]},
    )
    assert pairs(ttops("validate", *files, "--json").json()) == [("match", 1, "eleven")]


@pytest.fixture
def shards(ttops):
    """A master of ten configurations, and three sweep files that run one each."""
    master = write("master.json", trace([config({"arg0": n}, config_hash=f"old{n}") for n in range(10)]))
    return master, *(write(f"{n}.json", trace([config({"arg0": n}, sweep_source_hash=f"old{n}")])) for n in range(3))


def test_the_threshold(ttops, shards):
    verdict = "3 exact matches; coverage 30.0% (3 of 10)"
    assert ttops("validate", *shards, "--pass-threshold", "0.3").stdout.endswith(f"PASS: {verdict}\n")
    failed = ttops("validate", *shards, "--pass-threshold", "0.301", status=1)
    assert failed.stdout.endswith(f"FAIL: {verdict} is under the threshold of 30.1%\n")


@pytest.mark.parametrize("total, shown", [(3, "66.6%"), (2500, "99.9%")])
def test_coverage_is_never_rounded_up(ttops, total, shown):
    master = [config({"arg0": n}, config_hash=f"old{n}", sweep_source_hash=f"old{n}") for n in range(total)]
    report = ttops("validate", *write_pair(master, master[1:]), "--pass-threshold", "1", "--markdown", status=1).stdout
    assert f"coverage {shown} (" in report and f"**Coverage:** {shown}\n" in report


def test_running_a_configuration_again_adds_no_coverage(ttops, shards):
    report = ttops("validate", *shards, *shards[1:], "--json").json()
    assert (report["outcomes"]["match"], report["coverage"]) == (6, 0.3)


def test_upstream_spelling(ttops, shards):
    master, *sweeps = shards
    expected = ttops("validate", *shards, "--json").json()
    assert ttops("validate", "--sweep-trace", *sweeps, "--master-trace", master, "--json").json() == expected
    assert (
        ttops("validate", "--master-trace", "-", *sweeps, "--json", input=master.read_text()).json()["exercised"] == 3
    )

    default = Path("model_tracer/traced_operations/ttnn_operations_master.json")
    default.parent.mkdir(parents=True)
    master.rename(default)
    assert ttops("validate", "--sweep-trace", *sweeps, "--json").json()["outcomes"] == expected["outcomes"]


@pytest.mark.parametrize(
    "words",
    [
        ["mesh,value,extra_key"],
        ["mesh, value extra_key,"],
        ["mesh", "value", "extra_key"],
        ["mesh", "--ignore-categories", "value,extra_key"],
    ],
)
def test_ways_to_list_categories(ttops, mixed, words):
    sweep = mixed[1].rename("sweep")  # a file, though it looks like a category
    assert "PASS: 2 with only ignored" in ttops("validate", mixed[0], sweep, "--ignore-categories", *words).stdout


@pytest.mark.parametrize(
    "words, message",
    [
        (["--ignore-categories", "shard_spek"], "did you mean 'shard_spec'?"),
        (["--ignore-categories", "mesh", "placement"], "did you mean 'tensor_placement'?"),
        (["--ignore-categories", "everything"], "the categories are mesh, tensor_placement,"),
        *((["--pass-threshold", bad], "write 0.95") for bad in ("95", "0.9%", "0,9", "-0.1", "nan", "")),
    ],
)
def test_usage_errors(ttops, mixed, words, message):
    result = ttops("validate", *mixed, *words, status=2)
    assert message in result.stderr and result.stdout == ""


def test_a_sweep_is_required(ttops, mixed):
    assert "usage: ttops validate MASTER SWEEP..." in ttops("validate", mixed[0], status=2).stderr


def test_bad_input_is_located_and_leaves_no_report(ttops):
    files = write_pair([config(PLAIN)], [config(PLAIN, sweep_source_hash=12)])
    error = ttops("validate", *files, "--output-report", "report.md", status=3).stderr
    assert re.search(r"sweep.json:\d+:\d+: .*configurations\[0\].sweep_source_hash: expected a string", error)
    assert not Path("report.md").exists()
    assert "absent.json" in ttops("validate", files[0], "absent.json", status=3).stderr


@pytest.mark.parametrize(
    "master, claim, warning",
    [([config(PLAIN)], None, "nothing in it has a sweep_source_hash"), ([], OLD, "it ran no configuration of master")],
)
def test_comparing_nothing_fails(ttops, master, claim, warning):
    files = write_pair(master, [config(PLAIN, sweep_source_hash=claim)])
    result = ttops("validate", *files, status=1)
    assert f"sweep.json: {warning}" in result.stderr and "FAIL: nothing was compared" in result.stdout
    assert ttops("validate", *files, "--pass-threshold", "0", "--json", status=1).json()["passed"] is False


def test_one_empty_shard_among_others_only_warns(ttops, shards):
    assert "empty.json: nothing in it" in ttops("validate", *shards, write("empty.json", trace({}))).stderr


def test_hostile_text_stays_text(ttops):
    text = "`|<script>\n# [a](b) @all\x1b[2J\u202e"
    files = write_pair(
        {text: [config({text: text}, config_id=text, config_hash=text), config(PLAIN, config_id=text)]},
        {text: [config({text: text + "!"}, config_id=text, sweep_source_hash=text)]},
    )
    files = files[0], files[1].rename(text)

    summary = ttops("validate", *files, status=1).stdout
    assert "<script>\\n# [a](b) @all\\u001b[2J\\u202e" in summary
    assert not re.search("[\x1b\u202e]|^#", summary, re.M)

    report = ttops("validate", *files, "--markdown", status=1).stdout
    assert "\\`\\|&lt;script&gt;" in report
    assert not re.search("[\x1b\u202e]|<script|@all|\\[a]", report)
    assert len(re.findall("^#", report, re.M)) == 6
    for table in re.findall(r"(?:^\|.*\n)+", report, re.M):
        assert len({re.sub(r"\\.", "", row).count("|") for row in table.splitlines()}) == 1

    result = ttops("validate", *files, "--json", status=1).json()["results"][0]
    assert result["operation"] == result["sweep"]["file"] == result["differences"][0]["master"] == text
