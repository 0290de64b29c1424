"""usage, profile and plan, beside an export of the same configurations."""

import functools

from harness import Bench, Cost, Word, at_most, heading
from inputs import Inputs
from traces import SIZE, first_load
from verdicts import nights_of, store_history

NIGHTS = 12


def measure(bench: Bench, inputs: Inputs, size: int) -> dict[str, Cost]:
    first_load(bench, "asked", inputs.trace(size))
    with nights_of(bench, "asked") as nights:
        store_history(bench, "asked", nights, NIGHTS)
    bench.sql("VACUUM ANALYZE", "CHECKPOINT")
    (commonest,) = bench.sql(
        "SELECT operation_name FROM asked.ttnn_configuration_summary GROUP BY 1 ORDER BY count(*) DESC LIMIT 1"
    )
    a_fifth = f"{size * 2.25 / 5 / 8:.0f}s"  # each test takes 2.25 s
    commands: dict[str, list[Word]] = {
        "reconstruct": ["reconstruct", bench.scratch / "out.json"],
        "usage": ["usage"],
        "usage of the commonest operation": ["usage", commonest],
        "usage --where any.dtype=... --by model": ["usage", "--where", "any.dtype = bfloat8_b", "--by", "model"],
        "profile": ["profile"],
        "profile --json": ["profile", "--json"],
        "plan of a fifth": ["plan", "-o", bench.scratch / "plan", "--budget", a_fifth, "--shards", "8", "--run", "1"],
    }
    costs = bench.alternate(*(functools.partial(bench.ttops, "asked", *words) for words in commands.values()))
    bench.drop("asked")
    return dict(zip(commands, costs))


def against_reconstruct(bench: Bench, inputs: Inputs) -> None:
    heading(f"Against reconstruct, on {SIZE:,} configurations and {NIGHTS} nights")
    small = measure(bench, inputs, SIZE)
    export = small.pop("reconstruct")
    for name, cost in small.items():
        at_most(name, cost, export, 3)

    heading(f"The same on {10 * SIZE:,} configurations, against {SIZE:,}")
    large = measure(bench, inputs, 10 * SIZE)
    for name, cost in small.items():
        at_most(name, large[name], cost, 13)
