"""Judging a night by a long history."""

import itertools
import subprocess
from pathlib import Path
from typing import Optional

from harness import Bench, Cost, at_most, figure, heading, memory
from inputs import Inputs
from nights import LAST, Nights
from sweeps import copy_run
from traces import SIZE, first_load

ROOT = Path(__file__).resolve().parent.parent
TWO_RUN_COMMIT = "99d4527"  # the last release whose correlate compared two runs and no more
CYCLE = 3  # a load saves a checkpoint on every third night
SAMPLES = range(LAST - CYCLE - 4, LAST - CYCLE + 1)  # the nights that all earlier ones are drawn from

# Each test of an earlier night takes its result from one of the samples, at random.
FILL = """
DO $$
DECLARE
    samples integer[] = ARRAY(SELECT run_id FROM sweep_run ORDER BY started_at);
    run sweep_run;
BEGIN
    CREATE TEMPORARY TABLE sample AS
    SELECT a.*, array_position(samples, run_id) - 1 AS choice, r.started_at AS run_start
    FROM sweep_attempt a JOIN sweep_run r USING (run_id) ORDER BY test_id;
    FOR nights IN REVERSE {count}..1 LOOP
        INSERT INTO sweep_run (pipeline_id, run_contents, workflow, git_branch, git_sha, card_types, started_at)
        SELECT pipeline_id::integer - nights, run_contents, workflow, git_branch, md5(nights::text), card_types,
               started_at - nights * interval '1 day'
        FROM sweep_run WHERE run_id = samples[1]
        RETURNING * INTO run;
        INSERT INTO sweep_attempt
        SELECT run.run_id, test_id, attempt, is_last, outcome, run.started_at + (started_at - run_start),
               run.started_at + (finished_at - run_start), duration, duration_metric, status, host, run.git_sha,
               error_message, error_hash, message, metrics
        FROM sample WHERE choice = (hashint4(test_id * 1000 + nights) & 65535) % cardinality(samples);
    END LOOP;
END $$"""


def two_run_binary(inputs: Inputs) -> Optional[Path]:
    """The one that was given, or else one built from the git history, if this copy has it."""
    source = inputs.folder / TWO_RUN_COMMIT
    binary = inputs.two_run_binary or source / "build" / "ttops"
    if inputs.two_run_binary or binary.exists():
        return binary
    try:
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", TWO_RUN_COMMIT], stderr=subprocess.DEVNULL)
    except (FileNotFoundError, subprocess.CalledProcessError):
        return None
    print(f"  (building {TWO_RUN_COMMIT})", flush=True)
    source.mkdir(exist_ok=True)
    subprocess.run(["tar", "-xC", source], input=archive, check=True)
    for words in ["-S", ".", "-B", "build"], ["--build", "build", "--parallel", "2", "--target", "ttops"]:
        subprocess.run(["cmake", *words], cwd=source, stdout=subprocess.DEVNULL, check=True)
    return binary


def nights_of(bench: Bench, schema: str) -> Nights:
    stored = bench.sql(
        f"SELECT operation_name, config_hash, coalesce({schema}.architecture_of(board_type), 'wormhole')"
        f" FROM {schema}.ttnn_configuration_summary ORDER BY 1, 2"
    )
    return Nights(bench.scratch / "nights", [line.split("|") for line in stored])


def store_history(bench: Bench, schema: str, nights: Nights, count: int) -> None:
    """It ends on the night before a checkpoint is due, when a verdict has most to read."""
    for night in SAMPLES:
        bench.ttops(schema, "load-results", nights.folder_of(night))
    bench.sql(
        f"SET search_path = {schema}",
        "SET session_replication_role = replica",  # these rows need no checking
        FILL.format(count=count - len(SAMPLES) - CYCLE),
        "DELETE FROM history_piece",
        "DELETE FROM history_checkpoint",
        "VACUUM ANALYZE sweep_run, sweep_suite, sweep_test, sweep_attempt",
    )
    for night in range(LAST - CYCLE + 1, LAST + 1):
        bench.ttops(schema, "load-results", nights.folder_of(night))


def correlate(bench: Bench, schema: str, binary: Optional[Path] = None) -> Cost:
    return bench.run(binary or bench.binary, "correlate", "--json", "--schema", schema)


def against_two_runs(bench: Bench, inputs: Inputs, nights: Nights) -> None:
    binary = two_run_binary(inputs)
    if not binary:
        print(f"  skipped the comparison with {TWO_RUN_COMMIT}: it is not in the git history (see --two-run-binary)")
        return
    bench.run(binary, "load", inputs.trace(SIZE), "--schema", "two")
    for night in LAST - 1, LAST:
        bench.run(binary, "load-results", nights.folder_of(night), "--schema", "two")
    bench.sql("VACUUM ANALYZE", "CHECKPOINT")
    theirs, ours = bench.alternate(
        lambda: correlate(bench, "two", binary), lambda: correlate(bench, "season"), repeats=2
    )
    at_most("90 nights, against the two-run correlate", ours, theirs, 3)
    bench.drop("two")


def against_a_year(bench: Bench, inputs: Inputs, nights: Nights) -> None:
    first_load(bench, "year", inputs.trace(SIZE))
    store_history(bench, "year", nights, 365)
    bench.sql("VACUUM ANALYZE", "CHECKPOINT")
    season, year = bench.alternate(lambda: correlate(bench, "season"), lambda: correlate(bench, "year"), repeats=2)
    at_most("365 nights, against 90", year, season, 1.3)
    bench.drop("year")


def loads_against_copy(bench: Bench, nights: Nights) -> None:
    rows = bench.scratch / "attempts"
    latest = "(SELECT max(run_id) FROM season.sweep_run)"
    coming = itertools.count(LAST + 1)
    run_id = 1_000_000

    def copy() -> Cost:
        """Of the latest night's rows, as a run that is then deleted."""
        bench.sql(
            f"CREATE TEMPORARY TABLE copied AS SELECT * FROM season.sweep_attempt WHERE run_id = {latest}",
            f"UPDATE copied SET run_id = {run_id}",
            f"\\copy copied TO '{rows}' (FORMAT binary)",
            "CHECKPOINT",
        )
        cost = copy_run(bench, "season", run_id, "copy", rows)
        bench.sql(f"DELETE FROM season.sweep_run WHERE run_id = {run_id}", "VACUUM season.sweep_attempt")
        return cost

    def load() -> Cost:
        folder = nights.folder_of(next(coming))
        bench.sql("CHECKPOINT")
        return bench.ttops("season", "load-results", folder)

    plain, *loads = bench.alternate(copy, *[load] * CYCLE)
    mean = Cost(sum(each.seconds for each in loads) / CYCLE, max(each.megabytes for each in loads))
    at_most("3 nights' load-results, against a COPY", mean, plain, 2)
    figure("  the night that saves a checkpoint", f"{loads[0].seconds:.2f} s")
    figure("  the two others", f"{loads[1].seconds:.2f} s and {loads[2].seconds:.2f} s")


def with_no_checkpoint(bench: Bench) -> None:
    """A checkpoint serves only the default --slowdown."""
    cost = bench.ttops("season", "correlate", "--json", "--slowdown", "16")
    figure("90 nights with no checkpoint", f"{cost.seconds:.1f} s")


def over_time(bench: Bench, inputs: Inputs) -> None:
    heading(f"correlate --json, with {SIZE:,} tests a night")
    first_load(bench, "season", inputs.trace(SIZE))
    with nights_of(bench, "season") as nights:
        store_history(bench, "season", nights, 90)
        against_two_runs(bench, inputs, nights)
        against_a_year(bench, inputs, nights)
        with_no_checkpoint(bench)
        loads_against_copy(bench, nights)
    bench.drop("season")


def at_scale(bench: Bench, inputs: Inputs) -> None:
    heading(f"correlate --json, with {10 * SIZE:,} tests a night and 12 nights")
    first_load(bench, "wide", inputs.trace(10 * SIZE))
    with nights_of(bench, "wide") as nights:
        store_history(bench, "wide", nights, 12)
    client, server = bench.with_server_memory(lambda: correlate(bench, "wide"))
    figure("its time", f"{client.seconds:.1f} s")
    memory("the client's memory", client, 256)
    memory("the server's, with its parallel workers", server, 256)
    bench.drop("wide")
