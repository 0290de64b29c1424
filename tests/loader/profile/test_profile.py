"""profile: which timing counts, what is summed, and the rooflines beside tt-perf-report's."""

import csv
import io

import pytest

from support.matmuls import product
from support.results import load_results, metrics, record, run
from support.runner import Runner
from support.store import loaded
from support.terminal import shown_on_terminal
from support.traces import KESTREL, config, execution, machine, placement, read, tensor, trace, write

KERNEL = "device_DEVICE KERNEL DURATION [ns]"
USAGE, BAD_INPUT = 2, 3
HOSTILE = "models/demos/=a|<b>\x1b[1m/demo.py"

# Each configuration is known by its executions.
STEADY, SLOWER, FASTER, BROKEN, ONCE, NEW, ELSEWHERE, UNTIMED, MATMUL, SHARED = 1, 2, 3, 4, 5, 6, 7, 8, 10, 20


def call(count, *others):
    return config({"arg0": tensor(), "dim": count}, execution(count=count, trace_uid="first"), *others)


TRACE = trace(
    {
        "ttnn.pad": [call(STEADY, execution(count=1, trace_uid="second")), call(SLOWER)],
        "ttnn::pad": [call(FASTER)],
        "ttnn.add": [
            *map(call, (BROKEN, ONCE, NEW, ELSEWHERE, UNTIMED)),
            config({"dim": 0}, execution(KESTREL, SHARED), execution(HOSTILE, SHARED + 1)),
            config({"dim": 1}, execution(KESTREL, 30, on=machine((1, 1), "p150b", board="Blackhole"))),
        ],
        "ttnn.matmul": [
            config(
                {"arg0": tensor((1024, 1024)), "arg1": tensor((1024, 1024), placed=placement("Shard(-1)"))},
                execution(count=MATMUL),
            )
        ],
    }
)


def nights(hashes):
    def timed(count, ns, status="pass", metric=KERNEL, **members):
        return record(hashes[count], status, metrics=metrics({metric: ns}), **members)

    matmul = record(hashes[MATMUL], metrics=metrics({KERNEL: 25000, "device_CORE COUNT": 32}))
    return [
        run(1, timed(STEADY, 100), timed(SLOWER, 200), timed(FASTER, 300), timed(BROKEN, 400), timed(ONCE, 500)),
        *(run(day, timed(STEADY, 100), timed(BROKEN, 400 + day)) for day in range(2, 5)),
        run(5, timed(STEADY, 7), git_branch_name="topic"),
        run(6, timed(ELSEWHERE, 9, card_type="blackhole (P150)"), timed(30, 900), card_type="blackhole"),
        run(7, timed(UNTIMED, 9), run_type="replay"),
        run(
            8,
            timed(SLOWER, 250),
            timed(FASTER, 200, metric=f"{KERNEL}_cached"),
            timed(BROKEN, 9, "fail_assert_exception"),
            timed(ONCE, 0),
            timed(NEW, 600),
            timed(SHARED, 10),
            record(hashes[UNTIMED], ns=9),
            matmul,
        ),
    ]


@pytest.fixture(scope="module")
def database(server, binary, tmp_path_factory):
    with loaded(server, binary, TRACE) as database:
        folder = tmp_path_factory.mktemp("profile")
        hashes = database.sql(
            "SELECT execution_count, config_hash FROM ttnn_ops.ttnn_configuration_model"
            " JOIN ttnn_ops.ttnn_configuration_summary USING (configuration_id)"
        )
        load_results(Runner.create(binary, folder, folder).on(database), *nights(dict(hashes)))
        yield database


@pytest.fixture
def profile(ttops, database):
    return lambda *words, **options: ttops.on(database)("profile", *words, **options)


def by_executions(answer, *members):
    return {each["executions"]: tuple(each[name] for name in members) for each in answer["configurations"]}


def test_a_timing_is_the_latest_passing_kernel_duration_on_its_chip_and_branch(profile):
    assert by_executions(profile("heron", "--json").json(), "duration_ns", "total_ns", "timed_in") == {
        STEADY: (100, 100, "1004"),
        SLOWER: (250, 500, "1008"),
        FASTER: (200, 600, "1008"),
        BROKEN: (404, 1616, "1004"),
        ONCE: (500, 2500, "1001"),
        NEW: (600, 3600, "1008"),
        ELSEWHERE: (None, None, None),
        UNTIMED: (None, None, None),
        MATMUL: (25000, 250000, "1008"),
    }


def test_a_chosen_run_sees_only_its_own_past(profile):
    on_branch = by_executions(profile("heron", "--branch", "topic", "--json").json(), "duration_ns")
    assert (on_branch[STEADY], on_branch[SLOWER], on_branch[NEW]) == ((7,), (200,), (None,))
    assert by_executions(profile("--run", 1002, "--json").json(), "duration_ns")[BROKEN] == (402,)


def test_sums_are_by_model_hardware_and_operation(profile):
    answer = profile("--json").json()
    assert [(each["hardware"], each["total_ns"], each["untimed_executions"]) for each in answer["models"]] == [
        ("n300 x1", 258916, ELSEWHERE + UNTIMED),
        ("p150b x1", 27000, 0),
        ("n300 x1", 210, 0),
        ("n300 x1", 200, 0),
    ]
    assert answer["models"][0]["untimed_percent"] == pytest.approx(100 * 15 / 46, abs=0.001)
    assert [(each["operation"], each["total_ns"]) for each in answer["operations"] if each["model"] == "heron-3b"] == [
        ("matmul", 250000),
        ("add", 7716),
        ("pad", 1200),
    ]


def test_a_sharded_matmul_has_the_roofline_of_one_chip(profile):
    (matmul,) = profile("--op", "matmul", "--json").json()["configurations"]
    flops = 2 * 1024**3 / 25e-6 / (32 * 148e12 / 72)
    assert matmul["dram_percent"] == pytest.approx(100 * 3 * 2 * 1024**2 / 25e-6 / 288e9, abs=0.001)
    assert matmul["flops_percent"] == pytest.approx(100 * flops, abs=0.001)
    assert (matmul["bound"], matmul["cores"], matmul["assumed"], matmul["saving_ns"]) == ("both", 32, None, 0)


def test_a_baseline_compares_only_what_both_have_timed(profile):
    answer = profile("heron", "--baseline", 1001, "--json").json()
    changes = {count: change for count, (change,) in by_executions(answer, "change_ns").items() if change is not None}
    assert changes == {STEADY: 0, SLOWER: 100, FASTER: -300, BROKEN: 16, ONCE: 0}
    assert (answer["models"][0]["baseline_total_ns"], answer["models"][0]["change_ns"]) == (5500, -184)

    text = profile("heron", "--baseline", 1001).stdout
    lost, gained = text.split("\nLost\n")[1].split("\n\n")[:2]
    assert "+100 ns (+25.0%)" in lost and "-300 ns (-33.3%)" in gained and "-184 ns (-3.3%)" in text


@pytest.mark.parametrize(
    "words, expected",
    [
        (["--where", "dim in (2, 3)"], {SLOWER, FASTER}),
        (["--model", "kestrel", "--hardware", "wormhole"], {SHARED}),
        (["--mesh", "1x1"], {30}),
    ],
)
def test_options_select(profile, words, expected):
    rows = csv.DictReader(io.StringIO(profile(*words, "--csv").stdout))
    assert {int(row["executions"]) for row in rows} == expected


@pytest.mark.parametrize(
    "words, status, message",
    [
        (["herron"], BAD_INPUT, "herron"),
        (["heron", "--model", "kestrel"], USAGE, "not both"),
        (["--run", "1007"], USAGE, "is a replay"),
        (["--baseline", "1007"], USAGE, "is a replay"),
        (["--baseline", "1008"], USAGE, "its own baseline"),
        (["--baseline", "999"], BAD_INPUT, "there is no sweep run '999'"),
    ],
)
def test_mistakes_are_refused(profile, words, status, message):
    assert message in profile(*words, status=status).stderr


def test_people_get_bars_on_a_terminal_and_names_stay_text(ttops, database, profile):
    shown = shown_on_terminal(ttops.on(database), "profile")
    assert "#" * 20 in shown and "#" not in profile().stdout and "\x1b[1m on" not in shown
    assert "Configurations (2 of 7)" in profile("heron", "--limit", 2).stdout
    markdown = profile("--markdown").stdout
    assert "=a\\|&lt;b&gt;" in markdown and "<b>" not in markdown


def test_a_role_that_only_reads_gets_the_same(ttops, server, database, profile):
    role = f"profiler_of_{database.name}"
    database.sql(
        f"CREATE ROLE {role} LOGIN; GRANT USAGE ON SCHEMA ttnn_ops TO {role};"
        f"GRANT SELECT ON ALL TABLES IN SCHEMA ttnn_ops TO {role}"
    )
    reader = ttops.with_env(TTNN_OPS_DATABASE_URL=server.url(database.name, role))
    assert reader("profile", "--baseline", 1001).stdout == profile("--baseline", 1001).stdout


def test_without_timings_it_says_what_to_do(ttops, db):
    ttops = ttops.on(db)
    ttops("load", write("trace.json", trace({"ttnn.matmul": [product((2, 3), (3, 4))]})))
    result = ttops("profile")
    assert "100.0% of 1 execution untimed" in result.stdout and "no sweep results yet" in result.stderr
    load_results(ttops, run(1, record("0" * 64)))
    assert "--device-perf" in ttops("profile", "--json").stderr
    assert "no configuration is selected" in ttops("profile", "--where", "arg0.rank = 5").stderr


def test_rooflines_agree_with_tt_perf_report(ttops, db, shared):
    folder = shared / "data" / "profiles"
    ttops = ttops.on(db)
    ttops("load", folder / "trace.json")
    ttops("load-results", folder / "oprun_profile.json")
    ours = {each["config_hash"]: each for each in ttops("profile", "--json").json()["configurations"]}
    calls = read(folder / "trace.json")["operations"]["ttnn.matmul"]["configurations"]
    arguments = {each["config_hash"]: str(each["arguments"]) for each in calls}
    expected = list(csv.DictReader((folder / "expected.csv").read_text().splitlines()))
    rounding = 0.006

    assert len(expected) == len(ours) > 0
    for theirs in expected:
        found, text = ours[theirs["config_hash"]], arguments[theirs["config_hash"]]
        exponents = 1.125 if "BFLOAT4_B" in text else 1.0625 if "BFLOAT8_B" in text else 1
        dram = float(theirs["dram_percent"])
        assert found["model"] == theirs["model"]
        assert found["total_ns"] == int(theirs["executions"]) * int(theirs["kernel_ns"])
        assert found["flops_percent"] == pytest.approx(float(theirs["flops_percent"]), abs=rounding)
        assert dram - rounding <= found["dram_percent"] <= (dram + rounding) * exponents
