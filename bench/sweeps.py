"""Loading and correlating sweep results."""

from harness import Bench, heading, row
from inputs import Inputs, write_results
from traces import SIZE, first_load

RUNS = 30


def nightly(bench: Bench, inputs: Inputs) -> None:
    heading(f"{RUNS} sweep runs, each with a result for all {SIZE:,} configurations")
    first_load(bench, "swept", inputs.trace(SIZE))
    stored = [
        line.split("|")
        for line in bench.sql("SELECT operation_name, config_hash FROM swept.ttnn_configuration_summary")
    ]
    results = bench.scratch / "results.json"

    loads = []
    for day in range(1, RUNS + 1):
        write_results(results, stored, day)
        loads.append(bench.ttops("swept", "load-results", results).seconds)
    load = sorted(loads[-5:])[2]
    (correlate,) = bench.alternate(lambda: bench.ttops("swept", "correlate"), repeats=2)

    row("load-results, the median of the last five", f"{load:.2f} s", "under 2 s", load < 2)
    row("correlate", f"{correlate.seconds:.2f} s", "under 1 s", correlate.seconds < 1)
    bench.drop("swept")
