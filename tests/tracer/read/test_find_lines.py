"""`ttops find-lines`."""

import pytest

from support import FIXTURES
from support.traces import config, trace, write

USAGE, NOT_FOUND = 2, 3
DUPLICATES = FIXTURES / "merge" / "duplicates.json"


def test_lines_are_printed_in_the_order_asked(ttops):
    assert ttops("find-lines", "ttnn::relu", "3,0", DUPLICATES).stdout == "  Config 3: Line 15\n  Config 0: Line 3\n"


def test_an_index_does_not_run_on_into_the_next_operation(ttops):
    result = ttops("find-lines", "relu", "1,4", DUPLICATES, status=NOT_FOUND)
    assert result.stdout == "  Config 1: Line 7\n  Config 4: Not found\n"
    assert "0 to 3" in result.stderr


@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_lines_are_right_throughout_a_file_of_many_chunks(ttops, ending):
    text = write("trace.json", trace([config({"arg0": ["é\n{"] * number}) for number in range(300)])).read_text()
    expected = [number for number, line in enumerate(text.splitlines(), 1) if line == " " * 8 + "{"]
    found = ttops("find-lines", "add", ",".join(map(str, range(300))), "-", "--json", input=text.replace("\n", ending))
    assert [row["line"] for row in found.json()] == expected


def test_the_exact_spelling_wins_and_without_one_several_are_ambiguous(ttops):
    write("trace.json", trace({"ttnn.add": [config({})], "ttnn::add": [config({})]}))
    for name in "ttnn.add", "ttnn::add":
        assert ttops("find-lines", name, "0", "trace.json", "--json").json()[0]["operation"] == name
    assert "'ttnn.add', 'ttnn::add'" in ttops("find-lines", "add", "0", "trace.json", status=NOT_FOUND).stderr
    assert "no operation 'exp'" in ttops("find-lines", "exp", "0", "trace.json", status=NOT_FOUND).stderr


@pytest.mark.parametrize("indices", ["", "0,", "one", "0,-1"])
def test_indices_must_be_a_list_of_numbers(ttops, indices):
    assert "not a list of indices" in ttops("find-lines", "relu", indices, DUPLICATES, status=USAGE).stderr
