"""What loads add up to, and that an export gives it back whole."""

import json
import random

import pytest

from support import FIXTURES, model
from support.store import assert_same_text, exported, snapshot
from support.traces import HERON, KESTREL, config, configurations, execution, machine, memory_config, read, tensor
from support.traces import trace, without_run_counts, write

# The files of each case, and the counts that each configuration must end with.
CASES = {
    "duplicates": (["duplicates"], [[6, 40], [7], [9]]),
    "a configuration that splits": (["split"], [[1, 8], [2], [4]]),
    "a master that grew": (["master_before", "master_after"], [[3], [15, 12]]),
    "overlapping runs": (["run_from_tracer", "run_from_export"], [[2], [6, 20]]),
    "no uid": (["no_uid_first", "no_uid_second"], [[5, 9, 1]]),
}
ALL_FILES = [FIXTURES / "demo.json", FIXTURES / "guide_example.json", *sorted(FIXTURES.glob("merge/*.json"))]


def paths_of(case):
    return [FIXTURES / "merge" / f"{name}.json" for name in CASES[case][0]]


def counts(export):
    return sorted([each["count"] for each in config["executions"]] for _, config in configurations(json.loads(export)))


def load_in_turn(ttops, paths):
    for path in paths:
        ttops("load", path)


@pytest.mark.parametrize("case", CASES)
def test_counts_add_up_within_a_file_and_the_largest_wins_across_files(ttops, db, case):
    load_in_turn(ttops.on(db), paths_of(case))
    export = exported(ttops.on(db))
    assert counts(export) == CASES[case][1]
    assert export == model.export(*map(read, paths_of(case)))


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("at_once", [True, False], ids=["at once", "in turn"])
def test_the_order_and_grouping_of_loads_do_not_matter(ttops, db, order, at_once):
    ttops = ttops.on(db)
    if at_once:
        ttops("load", *order(ALL_FILES))
    else:
        load_in_turn(ttops, order(ALL_FILES))
    assert_same_text(exported(ttops), model.export(*map(read, ALL_FILES)))


@pytest.fixture(params=["fixtures", "real traces"])
def paths(request):
    return ALL_FILES if request.param == "fixtures" else request.getfixturevalue("real_traces")


def test_the_oracle_agrees_with_the_export(ttops, db, paths, oracle):
    load_in_turn(ttops.on(db), paths)
    write("export.json", without_run_counts(json.loads(exported(ttops.on(db)))))  # which the oracle does not know
    assert oracle("check", "export.json", *paths) == "0 differences\n"


def test_loading_again_changes_no_row(ttops, db, paths):
    ttops.on(db)("load", *paths)
    before = snapshot(db)
    summary = ttops.on(db)("load", *reversed(paths), *paths, "--json").json()
    assert snapshot(db) == before
    assert [summary[kind]["new"] for kind in ("configurations", "executions", "models")] == [0, 0, 0]


def test_an_export_loads_and_exports_to_the_same_bytes(ttops, new_db, paths):
    first, second = ttops.on(new_db()), ttops.on(new_db())
    first("load", *paths)
    export = write("export.json", exported(first))
    second("load", export)
    assert_same_text(exported(second), export.read_text())

    first("load", export)
    assert_same_text(exported(first), export.read_text())


def test_what_was_loaded_verifies(ttops, db, paths):
    ttops = ttops.on(db)
    ttops("load", *paths)
    ttops("reconstruct", "export.json")
    for path in paths:
        assert ttops("verify", path).stdout.splitlines()[-1].startswith("Verified")
        assert ttops("verify", path, "export.json", "--subset", "--json").json()["differences"] == []


@pytest.mark.parametrize("uid", [{"trace_uid": "run"}, {}], ids=["one run", "no uid"])
def test_the_first_spelling_stays_when_a_count_grows(ttops, db, uid):
    def spelled(number):
        arguments = {"arg0": tensor(memory=memory_config(hash=number))}
        return trace([config(arguments, execution(count=number, pytest_args=number, **uid), note=number)])

    load_in_turn(ttops.on(db), [write(f"{number}.json", spelled(number)) for number in (2, 3, 1)])
    ((_, stored),) = configurations(without_run_counts(json.loads(exported(ttops.on(db)))))
    assert (stored["note"], stored["arguments"]["arg0"]["memory_config"]["hash"]) == (2, 2)
    assert stored["executions"] == [execution(count=3, pytest_args=2, **uid)]


def test_the_first_spelling_stays_among_the_files_of_one_load(ttops, db):
    first = trace([config({"arg0": 1}, execution(KESTREL)), config({"arg0": 2}, execution(note="first"))])
    second = trace([config({"arg0": 1}), config({"arg0": 2}, execution(note="second"))])
    ttops.on(db)("load", write("first.json", first), write("second.json", second))
    assert exported(ttops.on(db)) == model.export(first, second)


def test_the_hash_of_a_split_sibling_is_not_a_previous_one(ttops, db):
    split = config({}, execution(on=machine((1, 8))), execution(on=machine((2, 4))), previous_hashes=["b", "a"])
    split["config_hash"] = model.config_hash("ttnn.add", split)
    ttops.on(db)("load", write("trace.json", trace([split])))
    stored = configurations(json.loads(exported(ttops.on(db))))
    assert [each["previous_hashes"] for _, each in stored] == [["a", "b"], ["a", "b"]]


def random_trace(rng):
    """Drawn from so few values that files and configurations often collide."""

    def random_execution():
        on = rng.choice([machine(), machine(device_ids=[2, 3]), machine((2, 1)), {}])
        uid = rng.choice([{}, {}, {"trace_uid": None}, {"trace_uid": "a"}, {"trace_uid": "b"}])
        return execution(rng.choice([HERON, KESTREL]), rng.randrange(50), on, note=rng.randrange(3), **uid)

    def random_config():
        arguments = {"arg0": rng.choice([1, 1.0, 2]), "hash": rng.randrange(3)}
        executions = [random_execution() for _ in range(rng.randint(1, 4))]
        return config(arguments, *executions, config_hash=rng.choice([None, None, "old", "older"]))

    operations = {name: [random_config() for _ in range(rng.randint(1, 6))] for name in ("ttnn.add", "ttnn::add")}
    return trace(operations, **rng.choice([{}, {}, {"trace_uid": "a"}, {"trace_uid": "c"}]))


@pytest.mark.parametrize("seed", range(4))
def test_random_traces_merge_as_the_model_says(ttops, db, seed):
    rng = random.Random(seed)
    traces = [random_trace(rng) for _ in range(12)]
    paths = [write(f"{index}.json", each) for index, each in enumerate(traces)]
    for group in paths[:4], paths[4:5], paths[5:]:
        ttops.on(db)("load", *group)
    assert_same_text(exported(ttops.on(db)), model.export(*traces))


def test_loads_at_the_same_time_give_what_loads_in_turn_do(ttops, db):
    loads = [ttops.on(db).start("load", path) for case in CASES for path in paths_of(case)]
    for load in loads:
        load.finish()
    assert exported(ttops.on(db)) == model.export(*(read(path) for case in CASES for path in paths_of(case)))
