"""What `correlate` counts and lists when only some configurations are of interest."""

import pytest

from support import model
from support.results import FAIL, record, run, swept
from support.traces import config, execution, machine, trace, write

# Each operation has one configuration of each story. A night is a duration, an error, "skipped", or None for no result.
STORIES = {
    "steady": (100, 100, 100),
    "broken": (100, 100, "Out of memory"),
    "broken behind a gap": (100, None, "Out of memory"),
    "slower": (100, 100, 200),
    "fixed": ("Wrong shape", "Wrong shape", 100),
    "skipped": (100, 100, "skipped"),
    "gone": (100, 100, None),
}
LISTS = {
    "new_failures": ["broken", "broken behind a gap"],
    "slowdowns": ["slower"],
    "fixes": ["fixed"],
    "missing": ["skipped", "gone"],
}
USERS = {"ttnn.add": ("heron", machine()), "ttnn.pad": ("wren", machine((2, 4), "p150b", board="Blackhole"))}


def traced(operation, story):
    user, place = USERS[operation]
    executions = execution(f"models/demos/{user}/demo.py", 1, place)
    return config({"arg0": story}, executions, config_hash=f"old {operation} {story}")


def trace_of(*operations):
    return trace({operation: [traced(operation, story) for story in STORIES] for operation in operations})


def hash_of(operation, story):
    return model.config_hash(operation, traced(operation, story))


def result(digest, night):
    if isinstance(night, int):
        return record(digest, ns=night)
    return record(digest, "skipped") if night == "skipped" else record(digest, FAIL, error=night)


@pytest.fixture(scope="module")
def stored(server, binary):
    """The first night reported older hashes. One test is of no trace, and breaks."""
    runs = []
    for day in range(3):
        records = [
            result(hash_of(operation, story) if day else f"old {operation} {story}", nights[day])
            for operation in USERS
            for story, nights in STORIES.items()
            if nights[day]
        ]
        runs.append(run(day + 1, *records, result("of no trace", STORIES["broken"][day])))
    with swept(server, binary, [trace_of(*USERS)], runs) as database:
        yield database


@pytest.fixture
def correlate(ttops, stored):
    return lambda *options: ttops.on(stored)("correlate", "--json", *options).json()


def hashes(rows):
    return sorted(row["hash"] for row in rows)


def counts(found):
    return [found["results"][name] for name in ("results", "passed", "failed", "skipped", "unknown", "compared")]


@pytest.mark.parametrize(
    "options",
    [
        ["--op", "pad"],
        ["--model", "wren"],
        ["--hardware", "p150b"],
        ["--mesh", "2x4"],
        ["--where", "not op = add"],
        [word for story in STORIES for word in ("--hash", hash_of("ttnn.pad", story))],
    ],
    ids=lambda options: options[0],
)
def test_counts_and_lists_hold_only_the_selected_configurations(correlate, options):
    found = correlate(*options)
    assert counts(found) == [6, 3, 2, 1, 0, 5]
    for name, stories in LISTS.items():
        assert hashes(found[name]) == sorted(hash_of("ttnn.pad", story) for story in stories), name
    assert [(row["error"], row["tests"], row["operations"]) for row in found["failures"]] == [
        ("Out of memory", 2, ["ttnn.pad"])
    ]


def test_a_named_baseline_is_narrowed_too(correlate):
    found = correlate("--baseline", "1001", "--hash", hash_of("ttnn.add", "slower"))
    assert counts(found) == [1, 1, 0, 0, 0, 1]
    assert hashes(found["slowdowns"]) == [hash_of("ttnn.add", "slower")]
    assert found["new_failures"] == found["fixes"] == found["missing"] == found["failures"] == []


def test_what_is_expected_narrows_only_what_is_missed(correlate, tmp_path):
    everything = correlate()
    assert counts(everything) == [13, 6, 5, 2, 1, 11]
    assert len(everything["missing"]) == 4

    found = correlate("--expected", write(tmp_path / "expected.json", trace_of("ttnn.pad")))
    for name in "results", "new_failures", "slowdowns", "fixes", "failures":
        assert found[name] == everything[name], name
    assert hashes(found["missing"]) == sorted(hash_of("ttnn.pad", story) for story in LISTS["missing"])
