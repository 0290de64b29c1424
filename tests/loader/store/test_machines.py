"""One source may run on several machines in one run, and each keeps its count."""

import json

import pytest

from support.store import exported, snapshot
from support.traces import config, configurations, execution, machine, trace, write


def ran(name, **counts):
    """A file of one run, with a count for each host."""
    executions = [execution(count=count, on=machine(host=host)) for host, count in counts.items()]
    return write(f"{name}.json", trace([config({}, *executions)], trace_uid="run"))


def counts_in(text):
    ((_, only),) = configurations(json.loads(text))
    return {each["machine_info"]["host"]: each["count"] for each in only["executions"]}


@pytest.fixture
def cli(ttops, db):
    return ttops.on(db)


def test_each_machine_comes_back_with_its_count(cli, db):
    path = ran("both", b=7, a=5)
    assert cli("load", path).stderr == ""
    assert counts_in(exported(cli)) == {"a": 5, "b": 7}
    assert db.column("SELECT execution_count FROM ttnn_ops.ttnn_configuration_model") == [12]
    assert [each["trace_run_ids"] for each in only_executions(cli("reconstruct-trace", 1).json())] == [[1], [1]]

    before = snapshot(db)
    cli("load", path, write("export.json", exported(cli)))
    assert snapshot(db) == before
    cli("verify", path)
    cli("verify", path, "export.json")


def only_executions(document):
    return configurations(document)[0][1]["executions"]


@pytest.mark.parametrize(
    "first, second, expected",
    [
        ({"a": 5}, {"a": 5, "b": 7}, {"a": 5, "b": 7}),
        ({"b": 7}, {"a": 5, "b": 7}, {"a": 5, "b": 7}),
        ({"a": 5, "b": 7}, {"b": 9, "a": 5}, {"a": 5, "b": 9}),
        ({"a": 12}, {"a": 5, "b": 7}, {"a": 5, "b": 7}),
        ({"a": 20}, {"a": 5, "b": 7}, {"a": 13, "b": 7}),
        ({"a": 5, "c": 1}, {"a": 5, "b": 7, "c": 1}, {"a": 5, "b": 7, "c": 1}),
    ],
    ids=["one more", "one more in front", "a count grew", "added up", "added up and grown", "a third"],
)
@pytest.mark.parametrize("order", [list, reversed])
def test_another_copy_of_the_run_neither_hides_a_machine_nor_inflates_a_count(cli, first, second, expected, order):
    paths = list(order([ran("first", **first), ran("second", **second)]))
    for path in paths:
        cli("load", path)
    assert counts_in(exported(cli)) == expected
    assert cli("merge", *paths, "-o", "-").stdout == exported(cli)
    for path in paths:
        cli("verify", path)


@pytest.mark.parametrize("subset", [[], ["--subset"]])
@pytest.mark.parametrize("copy", [{"a": 12}, {"a": 7, "b": 5}, {"a": 5, "c": 7}])
def test_verify_notices_a_machine_that_is_lost(ttops, copy, subset):
    assert "FAILED" in ttops("verify", *subset, ran("both", a=5, b=7), ran("copy", **copy), status=1).stdout


def test_diff_adds_up_the_machines_of_a_run(ttops):
    assert ttops("diff", ran("apart", a=5, b=7), ran("together", a=12), "--json").json()["same"]


def test_a_float_is_taken_where_an_integer_is_meant(ttops):
    def merged(two):
        on = machine(card_count=two, device_count=two, device_ids=[0, two], mesh_device_shape=[1, two])
        return ttops("merge", write("a.json", trace([config({}, execution(count=two, on=on))])), "-o", "-").stdout

    assert merged(2.0) == merged(2)
    half = write("half.json", trace([config({}, execution(on=machine(card_count=1.5)))]))
    assert "whole number" in ttops("hash", half, status=3).stderr
