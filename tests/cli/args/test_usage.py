"""Help, the version, and how the command line is read."""

import re
import shlex
import shutil

import pytest

from support import FIXTURES

USAGE, BAD_INPUT, IO_ERROR = 2, 3, 6
DEMO = FIXTURES / "demo.json"
PROMISED = set("load reconstruct reconstruct-op verify duplicates find-lines hash show query db".split())


def commands(ttops):
    return re.findall(r"^  ([a-z-]+)  +[A-Z]", ttops("--help").stdout, re.MULTILINE)


def test_help_lists_the_commands_however_it_is_asked_for(ttops):
    assert PROMISED <= set(commands(ttops))
    assert ttops().stdout == ttops("help").stdout == ttops("-h").stdout == ttops("--help").stdout


def test_each_command_has_help_with_an_example_of_its_own_options(ttops):
    for command in commands(ttops):
        text = ttops(command, "--help").stdout
        description, example = text.split("\nExample:\n")
        assert description.startswith(f"Usage: ttops {command} ")
        assert f"ttops {command}" in example
        assert set(re.findall("--[a-z-]+", example.partition(" -- ")[0])) <= set(re.findall("--[a-z-]+", description))
        assert ttops("help", command).stdout == text
    assert not ttops.home.exists()


def test_the_version(ttops):
    assert re.fullmatch(r"ttops \d+\.\d+\.\d+\n", ttops("--version").stdout)


@pytest.mark.parametrize(
    "line, message",
    [
        ("laod", "did you mean 'load'?"),
        ("load --dry-rum", "did you mean '--dry-run'?"),
        ("load -z", "unknown option '-z'"),
        ("load --dry", "unknown option '--dry'"),
        ("merge a.json -o=b.json", "unknown option '-o'"),
        ("merge a.json -o", "--output needs a value"),
        ("prune -yes", "unknown option '-yes'"),
        ("--sha 1111111 hash a.json", "hash does not take --sha"),
        ("--mesh 2x4 laod", "did you mean 'load'?"),
        ("correlate --section fixes", "--section goes with --csv"),
        ("load --sha", "--sha needs a value"),
        ("load --sha --json", "--sha needs a value"),
        ("load --sha main", "7 to 40 hex digits"),
        ("load a.json 1111111 --sha 2222222", "two different SHAs"),
        ("load --dry-run=yes", "takes no value"),
        ("reconstruct --mesh 1x2 --mesh 2x4", "given twice"),
        ("hash a.json --subset", "hash does not take --subset"),
        ("hash", "usage: ttops hash FILE"),
        ("verify a b c", "too many operands"),
        ("query totals --csv --json", "one output format"),
        ("load-results a.json --run None", "--run takes a short name"),
        pytest.param("load-results a.json --contents " + "x" * 801, "--contents takes a short name", id="long"),
        ("db stpo", "did you mean 'stop'?"),
    ],
)
def test_a_usage_error_says_what_is_wrong_and_does_nothing(ttops, line, message):
    result = ttops(*shlex.split(line), status=USAGE)
    assert result.stderr.startswith("ttops: error: ") and message in result.stderr
    assert result.stdout == ""
    assert not ttops.home.exists()


def test_options_may_stand_anywhere_until_two_dashes(ttops):
    shutil.copy(DEMO, "--json")
    expected = ttops("hash", DEMO, "--json").json()
    assert ttops("--json", "hash", DEMO).json() == ttops("hash", "--json", "--", "--json").json() == expected
    assert ttops("hash", "--", "--json").stdout == ttops("hash", DEMO).stdout


def test_a_value_may_be_joined_to_its_letter(ttops):
    ttops("merge", DEMO, "-o", "apart.json")
    ttops("merge", DEMO, "-ojoined.json")
    ttops("-ofirst=1.json", "merge", DEMO)
    assert ttops("hash", "joined.json").stdout == ttops("hash", "apart.json").stdout != ""
    assert (ttops.cwd / "first=1.json").is_file()


def test_options_may_follow_operands_whatever_the_environment_says(ttops):
    assert ttops.with_env(POSIXLY_CORRECT="1")("hash", DEMO, "--json").json()


def test_an_option_without_effect_is_not_in_help(ttops):
    assert "--debug" not in ttops("trace", "--help").stdout


def test_a_result_that_cannot_be_printed_is_an_io_error(ttops):
    with open(DEMO) as not_for_writing:
        assert "cannot write to standard output" in ttops("hash", DEMO, stdout=not_for_writing, status=IO_ERROR).stderr


def test_a_word_that_is_not_utf8_is_bad_input_and_no_fault_of_the_database(ttops, db):
    cli = ttops.on(db)
    cli("db", "init")
    for words in [["show"], ["list-traces"], ["correlate", "--run"], ["reconstruct", "--op"]]:
        assert "is not UTF-8" in cli(*words, "caf\udce9", status=BAD_INPUT).stderr


@pytest.mark.parametrize("line", ["load", "load 1a2b3c4", "verify", "duplicates", "find-lines add 0"])
def test_a_missing_default_master_leads_to_the_usage(ttops, line):
    message = ttops(*line.split(), status=3).stderr
    assert "no trace is named" in message and f"usage: ttops {line.split()[0]} " in message
    assert not ttops.home.exists()


def test_results_that_are_given_for_a_trace_lead_to_their_command(ttops):
    assert "load-results" in ttops("hash", FIXTURES / "results" / "1001" / "oprun_shard1.json", status=3).stderr


@pytest.mark.parametrize("name", ["out.json.xz", "out.zip", "out.tar.gz"])
def test_plain_text_is_never_written_under_an_archives_name(ttops, name):
    assert ".gz or .zst" in ttops("merge", DEMO, "-o", name, status=USAGE).stderr
    assert not (ttops.cwd / name).exists()
