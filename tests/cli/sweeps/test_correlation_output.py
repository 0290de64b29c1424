"""`ttops correlate` as a table, as CSV and as Markdown. Text from result files stays text in each."""

import csv
import io
import re

import pytest

from support import FIXTURES, model
from support.results import FAIL, record, run, swept
from support.traces import config, execution, machine, read, trace

UNMET = 1

HOSTILE = '=1+1,"x" | <script>*b* [a](http://a.example) @team `c` \x1b[31m\u202e\n# Heading \'); --'
ACTS_ON_A_TERMINAL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
SECTIONS = "new_failures slowdowns missing fixes failures untested".split()


@pytest.fixture(scope="module")
def demo(server, binary):
    runs = map(read, sorted((FIXTURES / "results").rglob("*.json")))
    with swept(server, binary, [FIXTURES / "demo.json"], runs) as database:
        yield database


@pytest.fixture(scope="module")
def hostile(server, binary):
    """That text in every name, with one change of each kind and eleven configurations that never ran."""
    calls = [config({"arg0": n}, execution(HOSTILE, on=machine(series=HOSTILE))) for n in range(14)]
    hashes = [model.config_hash(HOSTILE, call) for call in calls]
    facts = dict.fromkeys(["run_contents", "git_branch_name", "git_sha", "card_type"], HOSTILE)

    def night(day, statuses):
        members = {"test": HOSTILE, "error": HOSTILE, "card_type": HOSTILE, "ns": day}
        return run(day, *[record(*each, **members) for each in zip(hashes, statuses)], **facts)

    runs = night(1, ["pass", "pass", FAIL, "pass"]), night(2, [FAIL, "pass", "pass"])
    with swept(server, binary, [trace({HOSTILE: calls})], runs) as database:
        yield database


def csv_rows(ttops, *options):
    return list(csv.DictReader(io.StringIO(ttops("correlate", "--csv", *options).stdout, newline="")))


def test_the_lists_tell_the_story_of_the_sample_results(ttops, demo):
    text = re.sub(" +", " ", ttops.on(demo)("correlate", "--lists", "--fail-on-regression", status=UNMET).stdout)
    for expected in (
        "Sweep run 1002 (nightly) on main at b7d03e58\n",
        "their hashes 9 current, 1 previous, 0 ambiguous, 0 unknown\n",
        "configurations 64.28% of 14 ran: 8 passed, 1 failed; 1 skipped, 4 never run\n",
        "since then 1 newly failing, 1 over 15% slower, 0 missing, 1 fixed\n",
        "gate FAILED: regressed: 2 new\n",
        "cddf2a4d3c6e [32,7168] bf16 DRAM x [7168,1152] bfp8 DRAM wormhole_b0 (N300) osprey-34b Out of",
        "2db769f552f7 [32,3584] bf16 DRAM x [3584,5120] bfp4 DRAM wormhole_b0 (N300) 88.4 us 112 us 27.0",
        "wren_vit 5 2 0 0 3 40.00% 39.13%\n",
        "ttnn.pad 62a1dad42cc1 [32,8000] bf16 DRAM n300 x4 1x8 64 heron-3b-instruct, osprey-34b\n",
    ):
        assert expected in text


def test_a_list_that_is_cut_short_says_so(ttops, demo):
    options = "--lists --run 1001 --baseline 1002 --slowdown 0 --limit 1"
    text = ttops.on(demo)("correlate", *options.split()).stdout
    assert "2 over 0% slower" in text and "and 1 more; see --limit, --json or --csv" in text


def test_csv_has_the_rows_and_columns_of_the_json(ttops, hostile):
    ttops = ttops.on(hostile)
    answer = ttops("correlate", "--json").json()
    expected = {section: answer[section] for section in SECTIONS}
    expected["results"] = [answer["results"]]
    expected["coverage"] = [answer["total"], *answer["by_model"], *answer["by_operation"], *answer["by_hardware"]]
    for section, rows in expected.items():
        assert [list(row) for row in csv_rows(ttops, "--section", section)] == [list(row) for row in rows] != []
    assert csv_rows(ttops) == csv_rows(ttops, "--section", "coverage")


def test_csv_lists_all_that_is_untested(ttops, hostile):
    assert len(csv_rows(ttops.on(hostile), "--section", "untested")) == 11


def test_json_keeps_text_as_it_is(ttops, hostile):
    (failure,) = ttops.on(hostile)("correlate", "--json").json()["new_failures"]
    assert [failure[key] for key in ("test", "operation", "card_type", "error")] == [HOSTILE] * 4


@pytest.mark.parametrize("section", [*SECTIONS, "findings", "coverage", "heat_map", "configurations"])
def test_csv_keeps_text_in_one_field_and_defuses_formulas(ttops, hostile, section):
    cells = [cell for row in csv_rows(ttops.on(hostile), "--section", section) for cell in row.values()]
    assert "'" + HOSTILE in cells
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []


@pytest.mark.parametrize(
    "command", ["correlate", "correlate --lists", "query sweep-runs", "reconstruct out.json --failing"]
)
def test_no_control_character_reaches_the_terminal(ttops, hostile, command):
    result = ttops.on(hostile)(*command.split())
    text = result.stdout + result.stderr
    assert "\\u001b[31m" in text
    assert not ACTS_ON_A_TERMINAL.search(text) and "\n# Heading" not in text


def test_markdown_gains_no_markup_and_keeps_its_tables(ttops, hostile):
    text = ttops.on(hostile)("correlate", "--markdown", "--lists").stdout
    assert "&lt;script&gt;" in text and not ACTS_ON_A_TERMINAL.search(text)
    unescaped = re.sub(r"\\.|`(ttops \w+ )?\w{5}`|`arg0 ?[<=] ?\d+`|`no tensors`", "", text)
    assert re.findall(r"<|\*b\*|\[a\]|://|@team|`|^# ", unescaped, re.MULTILINE) == []
    tables = [block.splitlines() for block in unescaped.split("\n\n") if block.startswith("|")]
    assert len(tables) > 9 and {len({line.count("|") for line in table}) for table in tables} == {1}
