"""From a verdict to a fix: the views of `correlate`, `show ID`, `reconstruct --finding`."""

import csv
import io
import json
import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import model
from support.results import FAIL, metrics, record, run, swept
from support.store import exported
from support.traces import HERON, KESTREL, config, configurations, execution, tensor, trace, write

UNMET, USAGE, NOT_FOUND = 1, 2, 3
KERNEL = "device_DEVICE KERNEL DURATION [ns]"
ERROR = "Out of Memory: no room for the buffer\nbacktrace:\n --- allocate()"
NIGHTS, BREAKS = 20, 7

# The adds that are wider than 200 break, and the bfloat8_b matmuls take twice as long. The last add never runs.
ADDS = {width: config({"arg0": tensor((1, 1, 32, width))}) for width in (32, 64, 128, 256, 288, 320, 4096)}
MATMULS = {
    (dtype, width): config({"arg0": tensor((1, 1, 32, width), dtype)}, execution(HERON, 10), execution(KESTREL, 1000))
    for dtype in ("BFLOAT16", "BFLOAT8_B")
    for width in (32, 64, 96)
}
PADS = {role: config({"value": role}) for role in ("flaky", "never", "fixed")}
ADD = {key: model.config_hash("ttnn.add", each) for key, each in ADDS.items()}
MATMUL = {key: model.config_hash("ttnn.matmul", each) for key, each in MATMULS.items()}
PAD = {key: model.config_hash("ttnn.pad", each) for key, each in PADS.items()}
BROKEN = {ADD[256], ADD[288], ADD[320]}
SLOW = {each for (dtype, _), each in MATMUL.items() if dtype == "BFLOAT8_B"}
UNTRACED = "ab" * 28


def night(day):
    def result(module, input_hash, error=None, ns=5000):
        members = {"error": error} if error else {"metrics": metrics({KERNEL: ns})}
        return record(input_hash, FAIL if error else "pass", f"model_traced.{module}_model_traced", **members)

    records = [result("add", ADD[w], ERROR if w > 200 and day >= BREAKS else None) for w in ADDS if w != 4096]
    records += [result("matmul", each, ns=2e4 if each in SLOW and day == NIGHTS else 1e4) for each in MATMUL.values()]
    records += [
        result("pad", PAD["flaky"], "a race" if day % 3 == 0 else None),
        result("pad", PAD["never"], "not implemented"),
        result("pad", PAD["fixed"], "bad padding" if NIGHTS - 4 < day < NIGHTS else None),
        record(UNTRACED, FAIL if day >= 10 else "pass", "eltwise.relu", "no kernel", test_case_name="nightly"),
    ]
    return run(day, *records)


@pytest.fixture(scope="module")
def history(server, binary):
    calls = {"ttnn.add": ADDS, "ttnn.matmul": MATMULS, "ttnn.pad": PADS}
    traced = trace({operation: list(each.values()) for operation, each in calls.items()})
    with swept(server, binary, [traced], map(night, range(1, NIGHTS + 1))) as database:
        yield database


@pytest.fixture
def ttops(ttops, history):
    return ttops.on(history)


@pytest.fixture
def ids(ttops):
    """The id of each hash's finding."""
    return {each: found["id"] for found in ttops("correlate", "--json").json()["findings"] for each in found["hashes"]}


def squeezed(text):
    return [" ".join(line.split()) for line in text.splitlines()]


# correlate


def test_the_verdict_and_its_findings_come_first(ttops, ids):
    text = ttops("correlate").stdout
    broken, slow = ids[ADD[256]], ids[min(SLOW)]
    lines = squeezed(text)
    assert lines[0] == "regressed: 1 new, 2 open, 1 fixed (1 test that never passed and 1 flaky test do not count)"
    assert lines[2].startswith(f"open {broken} failure 3 configurations op = add and arg0.shape[-1] > ")
    assert lines[3] == "Out of Memory: no room for the buffer; sha6..sha7; heron-3b"
    assert lines[6:11] == [
        f"new {slow} slowdown 3 configurations op = matmul and arg0.dtype = bfloat8_b",
        "100% slower: from 10.0 us to 20.0 us; sha19..sha20; 2 models, of which kestrel loses 30.0 ms",
        "",
        f"fixed {ids[PAD['fixed']]} failure 1 configuration op = pad and value = fixed",
        "",
    ]
    assert lines[11:15] == [
        f"Never passed: 1 test, in {ids[PAD['never']]}",
        f"Flaky: 1 test, in {ids[PAD['flaky']]}",
        f"To fix one: ttops show {broken}",
        f"To let it be: ttops accept {broken}",
    ]
    assert len(lines) < 24 and max(map(len, text.splitlines())) <= 120


def test_the_lists_and_what_does_not_count_come_on_request(ttops):
    brief, whole = ttops("correlate").stdout, ttops("correlate", "--lists").stdout
    for part in "not implemented", "a race", "Coverage by model", "Slower", "since then":
        assert part in whole and part not in brief


def test_a_new_finding_past_the_limit_is_mentioned(ttops):
    assert "and 2 more (1 new); see --limit\n" in ttops("correlate", "--limit", 1).stdout


def test_the_next_step_means_the_same_run(ttops):
    text = ttops("correlate", "--run", 1008, "--contents", "nightly", "--op", "add").stdout
    (command,) = re.findall("ttops (show .*)", text)
    assert "open as of run 1008" in ttops(*command.split()).stdout


def test_an_accepted_finding_takes_a_line(ttops, server, binary):
    runs = [run(1, record(ADD[32]), record(ADD[64])), run(2, record(ADD[32]), record(ADD[64], FAIL, error=ERROR))]
    with swept(server, binary, [trace([ADDS[32], ADDS[64]])], runs) as database:
        ttops = ttops.on(database)
        ttops("accept", "--all", "--reason", "ticket 7", "--until", "2026-05-31")
        lines = squeezed(ttops("correlate").stdout)
        assert re.fullmatch(r"accepted \w{5} failure 1 configuration .*; until 2026-05-31: ticket 7", lines[2])
        assert [case[1] for case in junit(ttops)] == [None, "skipped"]


def test_markdown_says_the_same(ttops, ids):
    text = ttops("correlate", "--markdown").stdout
    assert text.startswith("## " + ttops("correlate").stdout.splitlines()[0] + "\n")
    assert (
        f"| new | `{ids[min(SLOW)]}` | slowdown | 3 configurations | `op = matmul and arg0.dtype = bfloat8_b` | "
        "100% slower: from 10.0 us to 20.0 us | sha19..sha20 | 2 models, of which kestrel loses 30.0 ms |\n"
    ) in text
    assert all(each in text for each in ids.values())


def test_csv_has_the_findings_of_the_json(ttops):
    rows = list(csv.DictReader(io.StringIO(ttops("correlate", "--csv", "--section", "findings").stdout, newline="")))
    findings = ttops("correlate", "--json").json()["findings"]
    assert len(rows) == len(findings) > 0
    for row, finding in zip(rows, findings):
        for key, cell in row.items():
            assert finding[key] == (cell if isinstance(finding[key], str) else json.loads(cell or "null"))


def test_a_report_gives_the_verdict(ttops):
    assert "  verdict          regressed: 1 new, 2 open" in ttops("report", "report.html").stdout
    assert ttops("report", "report.html", "--json").json()["verdict"] == "regressed"


# JUnit and Slack


def junit(ttops, *options, status=0):
    """Each case's name, result, message and details."""
    root = ElementTree.fromstring(ttops("correlate", "--junit", *options, status=status).stdout.encode())
    (suite,) = root
    cases = [
        (case.get("name"), *((case[0].tag, case[0].get("message"), case[0].text) if len(case) else [None] * 3))
        for case in suite
    ]
    results = [case[1] for case in cases]
    counts = [len(cases), results.count("failure"), results.count("skipped")]
    assert [int(suite.get(key)) for key in ("tests", "failures", "skipped")] == counts
    return cases


def slack(ttops, *options, status=0):
    """The text of each block."""
    message = ttops("correlate", "--slack", *options, status=status).json()
    header, *sections = message["blocks"]
    assert message["text"].startswith(header["text"]["text"]) and len(message["blocks"]) <= 50
    assert (header["type"], header["text"]["type"]) == ("header", "plain_text") and len(header["text"]["text"]) <= 150
    assert all(each["text"]["verbatim"] and 0 < len(each["text"]["text"]) <= 3000 for each in sections)
    return [each["text"]["text"] for each in message["blocks"]]


def test_junit_has_a_case_for_each_gate_and_finding(ttops, ids):
    cases = junit(ttops, "--fail-on-new", "--min-coverage", 10, "--limit", 0, status=UNMET)
    assert {case[0]: case[1] for case in cases} == {
        "verdict": "failure",
        "min-coverage": None,
        "fail-on-new": "failure",
        f"failure {ids[ADD[256]]}": "failure",
        f"failure {ids[UNTRACED]}": "failure",
        f"slowdown {ids[min(SLOW)]}": "failure",
        f"failure {ids[PAD['fixed']]}": None,
        f"never_passed {ids[PAD['never']]}": "skipped",
        f"flaky {ids[PAD['flaky']]}": "skipped",
    }
    assert "sha6..sha7" in cases[3][3] and cases[3][3].endswith(ERROR)


def test_junit_fails_a_run_that_could_not_be_judged(ttops):
    ((name, result, message, _),) = junit(ttops, "--run", 1001, "--op", "add")
    assert (name, result) == ("verdict", "failure") and message.startswith("incomplete")


def test_slack_has_the_findings_that_count_and_the_gates(ttops, ids):
    texts = slack(ttops, "--fail-on-regression", status=UNMET)
    assert texts[0].startswith("regressed: 1 new, 2 open") and len(texts) == 6
    assert texts[1].startswith(f"*open* `{ids[ADD[256]]}` failure") and "arg0.shape[-1] &gt; " in texts[1]
    assert "`--fail-on-regression` *FAILED*" in texts[-1]


@pytest.mark.parametrize("other", ["--json", "--csv", "--markdown", "--lists"])
@pytest.mark.parametrize("own", ["--junit", "--slack"])
def test_one_format_at_a_time(ttops, own, other):
    ttops("correlate", own, other, status=USAGE)


def test_nor_both(ttops):
    ttops("correlate", "--junit", "--slack", status=USAGE)


HOSTILE = "-x ]]> <!channel> <@U1> <http://a.example|b> &amp; ``` *b* `touch owned` $(touch owned) '\" \x01\uffff\nend"


@pytest.fixture(scope="module")
def hostile(server, binary):
    """Sixty failures with that text in every name. Each has its own error."""
    calls = [config({"arg0": n}, execution(HOSTILE)) for n in range(61)]
    hashes = [model.config_hash(HOSTILE, call) for call in calls]
    names = {"test": HOSTILE, "test_case_name": HOSTILE}
    errors = [f"{chr(103 + n // 10)}{chr(103 + n % 10)}x {HOSTILE}" for n in range(60)]
    facts = {"git_branch_name": HOSTILE, **dict.fromkeys(["run_contents", "git_sha"], HOSTILE + "&" * 700)}
    passes = [record(each, **names) for each in hashes]
    failures = [record(each, FAIL, error=error, **names) for each, error in zip(hashes, errors)]
    runs = run(1, *passes, **facts), run(2, *failures, passes[-1], **facts)
    with swept(server, binary, [trace({HOSTILE: calls})], runs) as database:
        yield database


def test_text_stays_text_in_junit(ttops, hostile):
    cases = junit(ttops.on(hostile))
    readable = HOSTILE.replace("\x01", "\\u0001").replace("\uffff", "\\uffff")
    assert len(cases) == 61 and all(readable in case[3] for case in cases)


def test_text_stays_text_in_slack_and_within_its_limits(ttops, hostile):
    texts = slack(ttops.on(hostile), "--limit", 100, "--branch", HOSTILE)
    assert re.match(rf"and {60 - (len(texts) - 3)} more", texts[-2])
    for text in texts[1:]:
        assert "&lt;!channel&gt;" in text and not re.search("[<>\x01]|&(?!amp;|lt;|gt;)", text)
        assert not re.search(r"channel|\*b\*|example", re.sub("```[^`]*```|`[^`\n]*`", "", text))


def test_text_stays_one_word_in_a_shell(ttops, hostile):
    ttops = ttops.on(hostile)
    finding = ttops("correlate", "--json").json()["findings"][0]
    runner = ttops("show", finding["id"], "--json").json()["example"]["commands"][-1]
    script = "python3() { printf '%s\\0' \"$@\"; }; " + runner
    words = subprocess.run(["/bin/sh", "-c", script], capture_output=True, check=True, cwd=ttops.cwd).stdout
    assert words.decode().split("\0")[1:3] == [f"--module-name={HOSTILE}", f"--suite-name={HOSTILE}"]
    assert "owned" not in os.listdir(ttops.cwd)
    assert "\x01" not in ttops("show", finding["id"]).stdout


# show


def test_a_failure_has_its_history_error_and_nearest_pass(ttops, ids):
    shown = ttops("show", ids[ADD[256]], "--json").json()
    example = shown["example"]
    assert shown["finding"] == ttops("correlate", "--json").json()["findings"][0]
    assert example["hash"] in BROKEN and example["error"] == ERROR
    assert [(int(each["pipeline_id"]) - 1000, each["duration"]) for each in example["history"]] == [
        *((day, None) for day in (*range(NIGHTS, NIGHTS - 10, -1), BREAKS)),
        (BREAKS - 1, 5000),
    ]
    (width,) = [width for width in ADD if ADD[width] == example["hash"]]
    assert example["nearest"] == {
        "config_hash": ADD[128],
        "differences": [{"path": "arg0.original_shape[3]", "this": width, "nearest": 128}],
    }


def test_the_text_has_them_too(ttops, ids):
    lines = squeezed(ttops("show", ids[ADD[256]]).stdout)
    for expected in (
        "which selects 3 of the 3 affected, and 0 of the 3 healthy ones of their operations",
        "last good sha6, in run 1006",
        "heron-3b 3",
        "1006 main sha6 - 1 passed pass 5.00 us -",
        "--- allocate()",
        f"Nearest that passes: {ADD[128][:12]}",
    ):
        assert expected in lines


def test_a_slowdown_is_set_beside_a_healthy_configuration(ttops, ids):
    example = ttops("show", ids[min(SLOW)], "--json").json()["example"]
    assert [each["value"] for each in example["history"][:2]] == [20000, 10000]
    assert example["nearest"]["differences"] == [
        {"path": "arg0.original_dtype", "this": "DataType.BFLOAT8_B", "nearest": "DataType.BFLOAT16"}
    ]
    assert example["commands"][-1].endswith(" --device-perf")
    assert "kestrel 3000 30.0 ms" in squeezed(ttops("show", ids[min(SLOW)]).stdout)


def test_an_earlier_run_does_not_see_later_ones(ttops, ids):
    shown = ttops("show", ids[ADD[256]], "--run", 1000 + BREAKS, "--json").json()
    assert shown["finding"]["state"] == "new" and shown["example"]["history"][0]["pipeline_id"] == "1007"


def test_a_vector_that_was_never_traced_needs_no_trace(ttops, ids):
    example = ttops("show", ids[UNTRACED], "--json").json()["example"]
    assert example["nearest"] is None and len(example["history"]) == 12
    assert [command.split()[1:] for command in example["commands"]] == [
        "tests/sweep_framework/sweeps_parameter_generator.py --module-name eltwise.relu --suite-name nightly".split(),
        "tests/sweep_framework/sweeps_runner.py --module-name eltwise.relu --suite-name nightly".split()
        + f"--vector-id {UNTRACED} --vector-source vectors_export --result-dest results_export".split(),
    ]


def test_the_commands_export_the_vector_that_they_run(ttops):
    (shown,) = ttops("show", ADD[256], "--json").json()["configurations"]
    export, generate, execute = shown["commands"]
    ttops(*export.split()[1:])
    assert [each["config_hash"] for _, each in configurations(json.loads(Path("vector.json").read_text()))] == [
        ADD[256]
    ]
    names = "--module-name model_traced.add_model_traced --suite-name model_traced"
    assert generate.endswith(f"{names} --master-trace vector.json")
    assert execute.startswith("TTNN_MASTER_JSON_PATH=vector.json MESH_DEVICE_SHAPE=1x2 python3 ")
    assert f"{names} --vector-id {ADD[256]} " in execute


@pytest.mark.parametrize("width, nearest, duration", [(256, ADD[128], [None]), (64, None, [5000]), (4096, None, [])])
def test_a_hash_has_durations_commands_and_when_it_fails_a_nearest(ttops, width, nearest, duration):
    (shown,) = ttops("show", ADD[width], "--json").json()["configurations"]
    assert (shown["nearest"] or {}).get("config_hash") == nearest and shown["error"] == (nearest and ERROR)
    assert [each["duration"] for each in shown["results"][:1]] == duration
    assert "--module-name model_traced.add_model_traced " in shown["commands"][-1]


def test_what_was_expected_and_never_ran_has_no_example(ttops):
    expected = write("expected.json", trace([ADDS[32], ADDS[4096]]))
    text = ttops("correlate", "--run", 1002, "--expected", expected).stdout
    (command,) = re.findall("ttops (show .*)", text)
    assert text.startswith("incomplete") and "no sweep has run them" in ttops(*command.split()).stdout
    shown = ttops(*command.split(), "--json").json()
    assert (shown["finding"]["hashes"], shown["example"]) == ([ADD[4096]], None)


def test_the_history_of_accuracy_and_memory_has_their_values(ttops, server, binary):
    def results(day):
        pcc, size = ("0.91", 8192) if day == 8 else ("0.9999", 4096)
        memory = metrics({"peak_l1_memory_per_core_bytes": size})
        return [record(ADD[w], message=pcc, metrics=memory) if w > 200 else record(ADD[w]) for w in ADDS]

    with swept(server, binary, [trace(list(ADDS.values()))], [run(n, *results(n)) for n in range(1, 9)]) as database:
        ttops = ttops.on(database)
        findings = ttops("correlate", "--json").json()["findings"]
        shown = {each["kind"]: ttops("show", each["id"]).stdout for each in findings}
    assert "0.910000" in shown["accuracy"] and f"healthy: {ADD[128][:12]}" in shown["accuracy"]
    assert shown["memory"].count("4.00 KiB") == 8 and shown["memory"].endswith(" --measure-memory\n")


def test_what_is_no_finding_of_the_run_is_refused(ttops, ids):
    assert "has no finding" in ttops("show", ids[min(SLOW)], "--run", 1010, status=NOT_FOUND).stderr
    assert "has no finding 'zzzzz'" in ttops("show", "zzzzz", status=NOT_FOUND).stderr
    assert "goes with a finding's id" in ttops("show", ADD[256], "--run", 1010, status=USAGE).stderr


# reconstruct


def hashes_exported(ttops, *options):
    return {each["config_hash"] for _, each in configurations(json.loads(exported(ttops, *options)))}


def test_findings_are_exported(ttops, ids):
    broken, slow = ids[ADD[256]], ids[min(SLOW)]
    assert hashes_exported(ttops, "--finding", broken) == BROKEN
    assert hashes_exported(ttops, "--finding", f"{broken},{slow}") == BROKEN | SLOW
    assert hashes_exported(ttops, "--finding", f"{broken},{slow}", "--op", "matmul") == SLOW
    assert hashes_exported(ttops, "--finding", f"{broken},{slow}", "--failing", "--run", 1020) == BROKEN
    assert hashes_exported(ttops, "--finding", broken, "--run", 1008) == BROKEN
    assert hashes_exported(ttops, "--finding", ids[UNTRACED]) == set()


def test_an_export_of_no_finding_is_refused(ttops, ids):
    for wrong in "zzzzz", "", f"{ids[ADD[256]]},":
        assert "has no finding" in ttops("reconstruct", "out.json", "--finding", wrong, status=NOT_FOUND).stderr
    ttops("reconstruct", "out.json", "--finding", ids[min(SLOW)], "--run", 1010, status=NOT_FOUND)
    ttops("reconstruct", "out.json", "--baseline", 1010, status=USAGE)
    assert not Path("out.json").exists()
