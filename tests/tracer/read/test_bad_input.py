"""Bad input gets an error that says where it is, and stores nothing."""

import pytest

from support import FIXTURES
from support.bad_traces import CASES, in_execution
from support.store import loaded, snapshot
from support.traces import config, trace, write

BAD_INPUT = 3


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
