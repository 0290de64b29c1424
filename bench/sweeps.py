"""Loading sweep results."""

from pathlib import Path

from harness import Bench, Cost, at_most, heading, row
from inputs import Inputs, write_results
from traces import SIZE, first_load

RUNS = 30
SHARDS = 16
TABLES = "sweep_run", "sweep_suite", "sweep_test", "sweep_attempt"


def forget_last_night(bench: Bench) -> None:
    bench.sql(f"DELETE FROM swept.sweep_run WHERE pipeline_id = '{RUNS}'", "VACUUM swept.sweep_attempt", "CHECKPOINT")


def load_last_night(bench: Bench, results: Path) -> Cost:
    forget_last_night(bench)
    return bench.ttops("swept", "load-results", results)


def copy_run(bench: Bench, schema: str, run_id: int, pipeline: str, rows: Path) -> Cost:
    run = f"{schema}.sweep_run (run_id, pipeline_id, run_contents, card_types, started_at)"
    script = [
        f"--command=INSERT INTO {run} OVERRIDING SYSTEM VALUE VALUES ({run_id}, '{pipeline}', '', '{{}}', now())",
        f"--command=\\copy {schema}.sweep_attempt FROM '{rows}' (FORMAT binary)",
    ]
    return bench.run("psql", bench.url, "-Xq", "-v", "ON_ERROR_STOP=1", "--single-transaction", *script)


def against_copy(bench: Bench, results: Path, in_full: Path) -> None:
    (run_id,) = bench.sql(f"SELECT run_id FROM swept.sweep_run WHERE pipeline_id = '{RUNS}'")
    rows = bench.scratch / "attempts"
    bench.sql(f"\\copy (SELECT * FROM swept.sweep_attempt WHERE run_id = {run_id}) TO '{rows}' (FORMAT binary)")

    def copy() -> Cost:
        forget_last_night(bench)
        return copy_run(bench, "swept", int(run_id), str(RUNS), rows)

    plain, ours, full = bench.alternate(
        copy, lambda: load_last_night(bench, results), lambda: load_last_night(bench, in_full), repeats=3
    )
    at_most("load-results, against a COPY of its rows", ours, plain, 2)
    at_most("  indented, with all of upstream's members", full, plain, 3)


def in_many_files(bench: Bench, stored: list[list[str]]) -> None:
    few, many = bench.scratch / "few", bench.scratch / "many"
    write_results(few, stored[:1000], RUNS, 1000)
    write_results(many, stored[:16000], RUNS, 16000)
    small, large = bench.alternate(lambda: load_last_night(bench, few), lambda: load_last_night(bench, many))
    at_most("16,000 files of one result, against 1,000", large, small, 16)


def nightly(bench: Bench, inputs: Inputs) -> None:
    heading(f"{RUNS} sweep runs, each with a result for all {SIZE:,} configurations")
    first_load(bench, "swept", inputs.trace(SIZE))
    stored = [
        line.split("|")
        for line in bench.sql("SELECT operation_name, config_hash FROM swept.ttnn_configuration_summary ORDER BY 1, 2")
    ]
    results = bench.scratch / "results"
    for day in range(1, RUNS + 1):
        write_results(results, stored, day, SHARDS)
        bench.ttops("swept", "load-results", results)

    (size,) = bench.sql("SELECT " + " + ".join(f"pg_total_relation_size('swept.{table}')" for table in TABLES))
    megabytes = int(size) / RUNS / 1e6
    row("a night in the database, with its indexes", f"{megabytes:.1f} MB", "under 13 MB", megabytes < 13)
    write_results(bench.scratch / "full", stored, RUNS, SHARDS, in_full=True)
    against_copy(bench, results, bench.scratch / "full")
    in_many_files(bench, stored)
    bench.drop("swept")
