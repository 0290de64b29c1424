"""Bad input gets an error that says where it is, and stores nothing."""

import json

import pytest

from support import FIXTURES
from support.store import loaded, snapshot
from support.traces import config, trace, write

BAD_INPUT = 3
ADD = 'operations["ttnn.add"]'
CONFIG = f"{ADD}.configurations[1]"
EXECUTION = f"{CONFIG}.executions[0]"


def in_config(text):
    """A trace in which a good configuration comes before this one."""
    return json.dumps(trace([config({"arg0": 1}), "TEXT"]), indent=2).replace('"TEXT"', text)


def in_execution(members):
    return in_config('{"arguments": {}, "executions": [{%s}]}' % members)


def in_machine(members):
    return in_execution('"machine_info": {%s}' % members)


def in_argument(value):
    return in_config('{"arguments": {"arg0": %s}, "executions": [{}]}' % value)


# The text, with ^ before the place of the error; the path; and part of the cause.
CASES = {
    "not JSON": ("^Not Found", "", "malformed JSON"),
    "an array": ("^[]", "", "not a trace"),
    "other JSON": ('^{"results": []}', "", "not a trace"),
    "two documents": (in_execution("") + "\n^{}", "", "more text follows"),
    "cut off": (in_execution('"count": 12^').partition("^")[0] + "^", f"{EXECUTION}.count", "cut off"),
    "a trailing comma": (in_argument("[1,^]"), f"{CONFIG}.arguments.arg0", "malformed JSON"),
    "a NUL": (in_argument('"é^\\u0000"'), f"{CONFIG}.arguments.arg0", "NUL"),
    "a lone surrogate": (in_argument('"^\\udc00"'), f"{CONFIG}.arguments.arg0", "lone surrogate"),
    "operations as a list": ('{"operations": ^[]}', "operations", "expected an object, found an array"),
    "metadata as text": ('{"operations": {}, "metadata": ^""}', "metadata", "expected an object"),
    "a numeric file uid": ('{"operations": {}, "metadata": {"trace_uid": ^7}}', "metadata.trace_uid", "a string"),
    "no configurations": ('{"operations": {"ttnn.add": ^{}}}', ADD, '"configurations" is missing'),
    "an unnamed operation": ('{"operations": {"": ^{}}}', 'operations[""]', "name"),
    "an operation twice": ('{"operations": {"ttnn.add": {"configurations": []}, "ttnn.add": ^{}}}', ADD, "twice"),
    "a null configuration": (in_config("^null"), CONFIG, "expected a configuration object, found null"),
    "no arguments": (in_config('^{"executions": [{}]}'), CONFIG, '"arguments" is missing'),
    "arguments as text": (in_config('{"arguments": ^"a", "executions": [{}]}'), f"{CONFIG}.arguments", "an object"),
    "no executions": (in_config('^{"arguments": {}}'), CONFIG, '"executions" is missing'),
    "empty executions": (in_config('{"arguments": {}, "executions": ^[]}'), f"{CONFIG}.executions", "is empty"),
    "a bare execution": (in_config('{"arguments": {}, "executions": ^{}}'), f"{CONFIG}.executions", "an array"),
    "an execution as text": (in_config('{"arguments": {}, "executions": [^"a.py"]}'), EXECUTION, "an execution"),
    "a numeric hash": (
        in_config('{"arguments": {}, "executions": [{}], "config_hash": ^7}'),
        f"{CONFIG}.config_hash",
        "a string",
    ),
    "a null previous hash": (
        in_config('{"arguments": {}, "executions": [{}], "previous_hashes": ["a", ^null]}'),
        f"{CONFIG}.previous_hashes[1]",
        "a string",
    ),
    "a negative count": (in_execution('"count": ^-1'), f"{EXECUTION}.count", "negative"),
    "a negative count as text": (in_execution('"count": ^"-1"'), f"{EXECUTION}.count", "negative"),
    "a fractional count": (in_execution('"count": ^1.5'), f"{EXECUTION}.count", "a whole number, found 1.5"),
    "a count of NaN": (in_execution('"count": ^NaN'), f"{EXECUTION}.count", "a whole number"),
    "a boolean count": (in_execution('"count": ^true'), f"{EXECUTION}.count", "a whole number"),
    "a huge count": (in_execution(f'"count": ^{2**64}'), f"{EXECUTION}.count", "past the limit"),
    "a numeric source": (in_execution('"source": ^7'), f"{EXECUTION}.source", "a string"),
    "a long source": (in_execution(f'"source": ^"{"x" * 3000}"'), f"{EXECUTION}.source", "past the limit"),
    "a machine as text": (in_execution('"machine_info": ^"n300"'), f"{EXECUTION}.machine_info", "an object"),
    "a numeric board": (in_machine('"board_type": ^7'), f"{EXECUTION}.machine_info.board_type", "string"),
    "cards in words": (in_machine('"card_count": ^"two"'), f"{EXECUTION}.machine_info.card_count", "number"),
    "a negative mesh": (
        in_machine('"mesh_device_shape": ^[2, -4]'),
        f"{EXECUTION}.machine_info.mesh_device_shape",
        "a mesh shape",
    ),
}


@pytest.fixture(scope="module")
def stored(server, binary):
    with loaded(server, binary, FIXTURES / "guide_example.json") as database:
        yield database, snapshot(database)


@pytest.mark.parametrize("case", CASES)
def test_the_error_is_located_and_nothing_is_stored(ttops, stored, case):
    database, before = stored
    text, path, cause = CASES[case]
    lines = text[: text.index("^")].split("\n")

    result = ttops.on(database)("load", write("bad.json", text.replace("^", "")), status=BAD_INPUT)
    error = result.stderr.splitlines()[0]
    assert error.startswith(f"ttops: error: bad.json:{len(lines)}:{len(lines[-1]) + 1}: {path}")
    assert cause in error
    assert result.stdout == ""
    assert snapshot(database) == before


def test_counts_that_add_up_past_the_limit_are_refused(ttops, stored):
    database, before = stored
    write("bad.json", trace([config({}, {"count": 10**15}, {"count": 1})]))
    assert "bad.json:5: the counts" in ttops.on(database)("load", "bad.json", status=BAD_INPUT).stderr
    assert snapshot(database) == before


@pytest.mark.parametrize("text, cause", [("[]", "an object"), ("{}", "board_type"), ('{"card_count": -1}', "negative")])
def test_a_bad_machine_info_file_is_refused(ttops, stored, text, cause):
    write("machine.json", text)
    result = ttops.on(stored[0])("load", FIXTURES / "demo.json", "--machine-info", "machine.json", status=BAD_INPUT)
    assert "machine.json:1:" in result.stderr and cause in result.stderr


@pytest.mark.parametrize("command", ["hash", "duplicates", "find-lines add 0", "verify good.json"])
def test_every_command_that_reads_a_trace_refuses_a_bad_one(ttops, command):
    write("good.json", trace([config({})]))
    unreadable = {
        write("cut.json", in_execution("")[:-1]): "cut off",
        write("empty.json", ""): "the file is empty",
        "absent.json": "No such file",
        ".": "Is a directory",
    }
    for path, cause in unreadable.items():
        assert cause in ttops(*command.split(), path, status=BAD_INPUT).stderr
