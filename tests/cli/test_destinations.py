"""Where a command writes: an OUT operand or -o, and never over an input."""

import shlex
import shutil
from pathlib import Path

import pytest

from support import FIXTURES

USAGE = 2


@pytest.fixture
def loaded(ttops, db):
    cli = ttops.on(db)
    Path("m.yaml").write_text("targets:\n  lead_models: [{model: wren_vit, trace: 3}]\nregistry: []\n")
    cli("load", FIXTURES / "demo.json", "--manifest", "m.yaml")
    cli("load-results", FIXTURES / "results")
    return cli


def test_the_option_and_the_operand_write_the_same(loaded):
    for line in [
        "reconstruct {} heron",
        "reconstruct-op add {}",
        "reconstruct-trace 1 {}",
        "reconstruct-manifest m.yaml {} lead_models",
        "report {}",
    ]:
        loaded(*line.format("operand").split())
        loaded(*line.format("-o option").split())
        assert Path("option").read_bytes() == Path("operand").read_bytes() != b""


@pytest.mark.parametrize(
    "line, message",
    [
        ("load trace --emit-id-file ./trace", "is an input"),
        ("load other --machine-info trace --emit-id-file trace", "is an input"),
        ("validate trace other --output-report trace", "is an input"),
        ("validate other --sweep-trace trace --output-report trace", "is an input"),
        ("report trace --expected trace", "is an input"),
        ("report results.json", "the report is HTML"),
        ("report m.yaml", "is a manifest"),
        ("reconstruct -o trace --expected trace", "is an input"),
        ("reconstruct-manifest trace trace", "is an input"),
        ("reconstruct-op add a.json -o b.json", "too many operands"),
        ("reconstruct-op -o b.json", "too few operands"),
        ("report a.html -o b.html", "too many operands"),
        ("report", "needs a file to write"),
    ],
)
def test_a_doubtful_destination_is_refused_before_anything_is_done(ttops, line, message):
    shutil.copy(FIXTURES / "demo.json", "trace")
    assert message in ttops(*shlex.split(line), status=USAGE).stderr
    assert Path("trace").read_bytes() == (FIXTURES / "demo.json").read_bytes()
    assert not ttops.home.exists()
