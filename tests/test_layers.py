"""The source keeps to the table in docs/architecture.md."""

import re

import pytest

from support import ROOT

GENERATED = {"ttops_schema.h": "schema", "ttops_queries.h": "queries", "ttops_sql.h": "loader", "ttops_page.h": "sweep"}
LIBRARIES = {
    "libpq": "loader/",
    "yajl/": "base/",
    "yaml.h": "base/formats/",
    "libusb": "hal/coral/",
    "level_zero/": "hal/intel/",
}
PRINTS_OR_EXITS = re.compile(r"\b(v?f?printf|f?puts|putchar|perror|exit|abort|assert)\(|\b(stdout|stderr)\b")


def allowed_folders():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)/` \|[^|]*\|([^|]*)\|$", page, re.MULTILINE)
    everything = {folder for folder, _ in rows}
    return {
        folder: everything if "all" in uses.split() else {folder, *re.findall(r"\w+", uses)} for folder, uses in rows
    }


def breaches(path, source):
    folder = path.split("/")[0]
    for name in re.findall(r'^#\s*include "(.*)"', source, re.MULTILINE):
        if GENERATED.get(name, name.split("/")[0]) not in allowed_folders()[folder]:
            yield f"{path} includes {name}"
    for name in re.findall(r"^#\s*include <(.*)>", source, re.MULTILINE):
        if any(name.startswith(library) and not path.startswith(owner) for library, owner in LIBRARIES.items()):
            yield f"{path} includes {name}"
    code = re.sub(r"""/\*.*?\*/|"(\\.|[^"\\])*"|'(\\.|[^'\\])'""", "", source, flags=re.DOTALL)
    if folder != "cli" and (found := PRINTS_OR_EXITS.search(code)):
        yield f"{path} uses {found[0]}"


def test_each_folder_uses_only_what_it_may_and_only_cli_prints():
    paths = [path.relative_to(ROOT).as_posix() for path in ROOT.glob("*/**/*.[ch]")]
    sources = [path for path in paths if not path.startswith(("build", "tests/", "."))]
    assert len(sources) > 100
    assert [breach for path in sources for breach in breaches(path, (ROOT / path).read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize(
    "path, source",
    [
        ("base/a.c", '#include "tracer/read/config.h"'),
        ("hal/a.c", '#include "tracer/read/config.h"'),
        ("tracer/a.c", '#include "../loader/db.h"'),
        ("sweep/a.c", '#include "ttops_sql.h"'),
        ("cli/a.c", "#include <libpq-fe.h>"),
        ("loader/a.c", 'fprintf(stderr, "x");'),
        ("hal/a.c", "exit(1);"),
    ],
)
def test_a_breach_is_seen(path, source):
    assert len(list(breaches(path, source))) == 1
