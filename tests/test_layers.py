"""The source keeps to the table in docs/architecture.md."""

import collections
import graphlib
import posixpath
import re

import pytest

from support import ROOT

GENERATED = {"ttops_schema.h": "schema", "ttops_queries.h": "queries", "ttops_sql.h": "loader", "ttops_page.h": "sweep"}
LIBRARIES = {
    "libpq": "loader/",
    "yajl/": "base/json/",
    "yaml.h": "base/formats/",
    "csv.h": "base/formats/",
    "libusb": "hal/coral/",
    "level_zero/": "hal/intel/",
}
PRINTS_OR_EXITS = re.compile(r"\b(v?f?printf|f?puts|putchar|perror|exit|abort|assert)\(|\b(stdout|stderr)\b")
OWN_ALLOCATIONS = {"base/memory.c", "replay/replay.c"}  # a GEMM that is too large is an ordinary error
ALLOCATES = re.compile(r"(?<!ttops_allocated\()\b([mc]alloc|realloc(array)?|strn?dup|aligned_alloc)\(")


def allowed_folders():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)/` \|[^|]*\|([^|]*)\|$", page, re.MULTILINE)
    everything = {folder for folder, _ in rows}
    return {
        folder: everything if "all" in uses.split() else {folder, *re.findall(r"\w+", uses)} for folder, uses in rows
    }


def includes(source):
    return re.findall(r'^#\s*include "(.*)"', source, re.MULTILINE)


def is_private(header):
    """A subfolder has one header for its users, which bears its name."""
    *folders, name = header.split("/")
    return len(folders) > 1 and name != f"{folders[-1]}.h"


def folders_in_order(sources):
    """Raises CycleError if two folders use each other, by however long a way."""
    uses = graphlib.TopologicalSorter()
    for path, source in sources.items():
        folder = posixpath.dirname(path)
        uses.add(folder, *({posixpath.dirname(name) for name in includes(source)} - {folder, ""}))
    return list(uses.static_order())


def breaches(path, source):
    folder = path.split("/")[0]
    for name in includes(source):
        if GENERATED.get(name, name.split("/")[0]) not in allowed_folders()[folder]:
            yield f"{path} includes {name}"
        elif is_private(name) and posixpath.dirname(name) != posixpath.dirname(path):
            yield f"{path} includes {name}, which is private to its folder"
    for name in re.findall(r"^#\s*include <(.*)>", source, re.MULTILINE):
        if any(name.startswith(library) and not path.startswith(owner) for library, owner in LIBRARIES.items()):
            yield f"{path} includes {name}"
    code = re.sub(r"""/\*.*?\*/|"(\\.|[^"\\])*"|'(\\.|[^'\\])'""", "", source, flags=re.DOTALL)
    if folder != "cli" and (found := PRINTS_OR_EXITS.search(code)):
        yield f"{path} uses {found[0]}"
    if path not in OWN_ALLOCATIONS and (found := ALLOCATES.search(code)):
        yield f"{path} uses {found[0]}"


@pytest.fixture(scope="module")
def sources():
    paths = [path for folder in allowed_folders() for path in (ROOT / folder).rglob("*.[ch]")]
    assert len(paths) > 100
    return {path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def test_each_folder_uses_only_what_it_may_and_only_cli_prints(sources):
    assert [breach for path, source in sources.items() for breach in breaches(path, source)] == []


def test_includes_between_folders_go_one_way(sources):
    assert folders_in_order(sources)[0] == "base"
    with pytest.raises(graphlib.CycleError):
        folders_in_order({**sources, "base/io/a.c": '#include "base/json/json.h"'})


def test_no_folder_is_crowded(sources):
    counts = collections.Counter(map(posixpath.dirname, sources))
    assert {folder: count for folder, count in counts.items() if count > 24} == {}


def test_the_page_shows_every_folder(sources):
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    shown, parents = set(), []
    for indent, name in re.findall(r"^    ( *)(\w+)/(?: |$)", page, re.MULTILINE):
        parents[len(indent) // 2 :] = [name]
        shown.add("/".join(parents))
    assert shown == set(map(posixpath.dirname, sources)) | {"tracer", "sweep", "loader"}


@pytest.mark.parametrize(
    "path, source",
    [
        ("base/a.c", '#include "tracer/read/config.h"'),
        ("hal/a.c", '#include "tracer/read/config.h"'),
        ("tracer/a.c", '#include "../loader/db.h"'),
        ("sweep/a.c", '#include "ttops_sql.h"'),
        ("cli/a.c", "#include <libpq-fe.h>"),
        ("cli/a.c", '#include "base/json/stream.h"'),
        ("tracer/corpus/a.c", "memory = malloc(1);"),
        ("loader/a.c", 'fprintf(stderr, "x");'),
        ("hal/a.c", "exit(1);"),
    ],
)
def test_a_breach_is_seen(path, source):
    assert len(list(breaches(path, source))) == 1
