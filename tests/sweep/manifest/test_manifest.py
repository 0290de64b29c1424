"""Reading and resolving manifests, which needs no database."""

from pathlib import Path

import pytest

from support import FIXTURES
from support.traces import write

SAMPLE = FIXTURES / "manifest" / "registry.yaml"
REGISTRY = """\
registry:
  - {trace_id: 2, status: active, models: [a, b], hardware: {device_series: n300, card_count: 1}}
  - {trace_id: 9, status: active, models: [a], hardware: {device_series: n300, card_count: 4}}
  - {trace_id: 4, status: active, models: [a], hardware: {device_series: n150}}
  - {trace_id: 12, status: draft, models: [a, c], hardware: {device_series: n300}}
"""


@pytest.fixture
def resolve(ttops):
    offline = ttops.with_env(TTNN_OPS_DATABASE_URL="")  # any use of a database fails

    def command(text, *options, status=0):
        Path("m.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return offline("resolve-manifest", "m.yaml", *options, status=status)

    return command


def chosen(result):
    return [(each["trace_run_id"], each["models"]) for each in result.json()]


@pytest.mark.parametrize(
    "options, ids",
    [
        ([], "13 538 1"),
        (["lead_models"], "13"),
        (["--scope", "model_traced"], "538 1 13"),
        (["--models-filter", "whisper_4"], "538 1"),
        (["model_traced", "--models-filter", "kestrel, whisper_4"], "538 1 13"),
        (["--models-filter", "whisper_4, "], "538 1"),
        (["--models-filter", "whisper_4,"], "538 1"),
        (["--models-filter", "whisper_4,", "--scope", "model_traced"], "538 1"),
        (["--models-filter", "kestrel,", "whisper_4", "model_traced"], "538 1 13"),
        (["--models-filter", "kestrel", ",", "whisper_4", "model_traced"], "538 1 13"),
        (["--models-filter=kestrel", ",whisper_4", "model_traced"], "538 1 13"),
        (["--models-filter", " , "], "13 538 1"),
    ],
)
def test_ids_come_once_each_in_the_order_first_seen(resolve, options, ids):
    result = resolve(SAMPLE.read_text(), *options)
    assert (result.stdout.split(), result.stderr) == (ids.split(), "")


@pytest.mark.parametrize(
    "targets, expected",
    [
        ("{model: a}", [(9, ["a"]), (4, ["a"])]),
        ("{model: a, hardware: n150}", [(4, ["a"])]),
        ("{model: [b, a]}", [(2, ["b"]), (9, ["a"]), (4, ["a"])]),
        ("{model: c, trace: '12', hardware: ignored}", [(12, ["c"])]),
        ("{model: [b, c], trace: [2, 12]}", [(2, ["b"]), (12, ["c"])]),
        ("{model: b, trace: 2}, {model: a, trace: 2}", [(2, ["b", "a"])]),
        ("{model: c, trace: 12}, {trace: 12}", [(12, ["c", "a"])]),
    ],
)
def test_targets_resolve_as_upstreams_do(resolve, targets, expected):
    assert chosen(resolve(f"targets: {{s: [{targets}]}}\n{REGISTRY}", "--json")) == expected


def test_a_filter_drops_whole_traces_and_pins_without_the_model(resolve):
    text = f"targets: {{s: [{{trace: 4}}, {{model: [b, c], trace: [2, 12]}}]}}\n{REGISTRY}"
    assert resolve(text, "--models-filter", "c", "--csv").stdout == 'trace_run_id,models\n12,"[""c""]"\n'


def test_a_filtered_model_of_another_scope_is_only_a_warning(resolve):
    result = resolve(f"targets: {{s: [{{model: a}}], t: [{{model: b}}]}}\n{REGISTRY}", "t", "--models-filter", "a,b")
    assert result.stdout == "2\n" and "warning: m.yaml: no target of t lists the model 'a'" in result.stderr


def test_pins_are_taken_on_trust_without_a_registry(resolve):
    assert chosen(resolve("targets: {s: [{model: a, trace: 7}, {trace: 8}]}", "--json")) == [(7, ["a"]), (8, [])]


@pytest.mark.parametrize(
    "targets, options, message",
    [
        ("lead_models: [{trace: 2}]", ["lead_model"], "has no scope 'lead_model'\nttops: hint: did you mean 'lead_m"),
        ("one: [{trace: 2}], two: []", ["something"], "its scopes are one, two"),
        ("one: [{trace: 2}], two: []", ["two"], "the scope two resolves to no trace"),
        ("", [], "m.yaml resolves to no trace"),
        ("s: [{model: c}]", [], "no trace of 'c' has 'status: active'"),
        ("s: [{model: a, hardware: p150}]", [], "no trace of 'a' on p150"),
        ("s: [{trace: [2, 3]}]", [], "m.yaml:1:27: the registry has no trace 3"),
        ("s: [{model: [a, zebra]}]", [], "m.yaml:1:27: the registry has no model 'zebra'"),
        ("s: [{model: [a, zebra], trace: 2}]", [], "m.yaml:1:27: the registry has no model 'zebra'"),
        ("s: [{model: [a, c], trace: 2}]", [], "not in the traces that this target takes\nttops: hint: trace 12 has"),
        ("s: [{model: a}]", ["--models-filter", "c,b"], "no target lists the model 'b'"),
        ("s: [{model: a}], t: [{model: b}]", ["s", "--models-filter", "b"], "no target of s lists the model 'b'"),
    ],
)
def test_what_would_leave_a_sweep_without_tests_is_an_error(resolve, targets, options, message):
    result = resolve(f"targets: {{{targets}}}\n{REGISTRY}", *options, status=3)
    assert message in result.stderr and result.stdout == ""


@pytest.mark.parametrize(
    "text, message",
    [
        ("targets: {s: [{model: b, traces: 12}]}", "1:26: 'traces' means nothing here; did you mean 'trace'?"),
        ("targets: {s: [{model: b, trace: [2, 4]}]}", "1:37: trace 4 has none of this target's models"),
        ("targets: {s: [{model: [b, c]}]}", "1:27: no trace of 'c' has 'status: active'"),
    ],
)
def test_likely_mistakes_get_a_warning(resolve, text, message):
    result = resolve(f"{text}\n{REGISTRY}")
    assert f"warning: m.yaml:{message}" in result.stderr and result.stdout.split()[0] == "2"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_windows_files_read_the_same(resolve, encoding, newline):
    text = "# héron 🐦\n" + SAMPLE.read_text()
    assert resolve(text.replace("\n", newline).encode(encoding)).stdout.split() == ["13", "538", "1"]


def test_anchors_and_merge_keys_are_followed(resolve):
    text = """\
usual: &usual {status: active, models: &birds [a, b], hardware: {device_series: n300}}
targets:
  s: [{model: *birds}]
registry:
  - {<<: *usual, trace_id: 1}
  - {<<: [*usual], trace_id: 2, models: [b]}
  - {trace_id: 3, status: draft, <<: *usual}
"""
    assert chosen(resolve(text, "--json")) == [(1, ["a"]), (2, ["b"])]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
DAMAGED = {
    "targets:\n\ts: []": "2:1: not valid YAML: found character that cannot start any token\nttops: hint: indent",
    "targets: {s: [{model: 'é}]}\n": "2:1: not valid YAML: found unexpected end of stream",
    "a:\xa0b\n  c: d": "2:4: not valid YAML: mapping values are not allowed in this context\nttops: hint: line 1 has",
    "# é\x1b": "1:4: not valid YAML: control characters",
    b"# caf\xe9\n": "1:6: this is not UTF-8 text",
    b"a: b\0": "1:5: this is not UTF-8 text",
    b"\xff\xfea\0\0\xd8": "1:2: cannot read this as UTF-16",
    "- a": "1:1: expected 'targets:' and 'registry:', found a list",
    "targets: [a]": "1:10: expected scopes",
    "targets:\n  s:\n    model: a": "3:5: expected a list of targets",
    "targets:\n  s:\n    - a": "3:7: expected a target such as",
    "targets:\n  s:\n    - hardware: n300": "3:7: this target has neither",
    "targets:\n  s:\n    - model: a\n      model: b": "4:7: the key 'model' appears twice",
    "targets: {é: [{model: [[a]]}]}": "1:24: expected a model's name, found a list",
    "targets: {s: [{model: a, trace: []}]}": "1:33: this list of traces is empty",
    "targets:\r\n  s:\r\n    - trace: 1, 2": "3:14: expected a trace id such as 13, found '1, 2'",
    "targets: {s: [{trace: 013}]}": "1:23: expected a trace id",
    "targets: {s: [{trace: 0}]}": "1:23: expected a trace id",
    "targets: {s: [{trace: 2147483648}]}": "1:23: expected a trace id",
    'targets: {s: [{model: "a\\0"}]}': "1:23: a string cannot hold",
    "registry: {trace_id: 1}": "1:11: expected a list of entries",
    "registry:\n- status: active": "2:3: this registry entry has no 'trace_id'",
    "registry:\n- trace_id: 1\n- trace_id: 1": "3:3: the registry lists trace 1 twice",
    "registry: [{trace_id: 1, hardware: n300}]": "1:36: expected hardware",
    "registry: [{trace_id: 1, config_count: many}]": "1:40: expected a whole number",
    "registry: [{trace_id: 1, trace_uid: [u]}]": "1:37: expected a string",
    "a: 1\n---\nb: 2": "2:1: a second YAML document",
    "[a]: 1": "1:1: a key cannot be",
    "<<: 1": "1:5: << can only merge mappings",
    "a: *b": "1:4: there is no anchor &b",
    "a: &b [*b]": "1:8: the alias *b is inside its own anchor",
    BOMB: "17:18: past the limit of 500000 values",
    "[" * 1_000_000: "1:51: past the limit of 50 levels",
    "- " * 1_000_000: "1:101: past the limit of 50 levels",
}


@pytest.mark.parametrize("text", DAMAGED, ids=DAMAGED.values())
def test_damage_is_located(resolve, text):
    assert f"error: m.yaml:{DAMAGED[text]}" in resolve(text, status=3).stderr


def test_an_endless_file_is_refused(ttops):
    assert "has NUL bytes" in ttops("resolve-manifest", "/dev/zero", status=3).stderr


@pytest.mark.parametrize("name", ["trace_selection_registry.yaml", "sweep_manifest.yaml"])
def test_the_default_manifest_is_found_here_or_at_the_repositorys_root(ttops, name):
    assert "name a manifest with --manifest" in ttops("resolve-manifest", status=3).stderr
    for folder in (".git", "model_tracer", "tests/deep"):
        Path(folder).mkdir(parents=True)
    write(f"model_tracer/{name}", "targets: {s: [{trace: 7}]}")
    assert ttops("resolve-manifest").stdout == ttops("resolve-manifest", cwd="tests/deep").stdout == "7\n"


def test_the_manifest_and_scope_may_be_options_or_operands(ttops):
    assert ttops("resolve-manifest", "--manifest", "-", "lead_models", input=SAMPLE.read_text()).stdout == "13\n"
    assert "too many operands" in ttops("resolve-manifest", "--manifest", SAMPLE, "a", "b", status=2).stderr
    assert "two different scopes" in ttops("resolve-manifest", SAMPLE, "a", "--scope", "b", status=2).stderr


@pytest.mark.parametrize("operands", ["copy lead_models", "--manifest copy copy"])
def test_an_export_is_not_written_over_a_manifest_or_to_a_scope(ttops, tmp_path, operands):
    (tmp_path / "copy").write_text(SAMPLE.read_text())
    assert "where the file to write belongs" in ttops("reconstruct-manifest", *operands.split(), status=2).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [SAMPLE.read_text()]
