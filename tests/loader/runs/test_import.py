"""import: the way over from upstream's database."""

from pathlib import Path

import pytest

from support import FIXTURES
from support.runs import lead_models, model_names, run, usage
from support.store import exported, snapshot
from support.traces import HERON, KESTREL, configurations, machine, read, write

MANIFEST = FIXTURES / "manifest" / "registry.yaml"
NAMES = FIXTURES / "manifest" / "names.csv"
WHISPER_4 = "models/demos/whisper/demo.py"
WHISPER = "models/demos/audio/whisper/demo.py::test[a,b]"
OLD_NAMES = {"models/demos/heron/demo.py": "heron-3b", KESTREL: "kestrel", WHISPER_4: "whisper_4", WHISPER: "whisper"}


def export(id, *uses, **metadata):
    """As upstream's reconstruct-trace writes it: with no uid, and hashes of its own."""
    document = run(None, *uses, trace_run_id=id, traced_at="2026-03-30 12:00:00+00:00", **metadata)
    for _, each in configurations(document):
        each["config_hash"] = f"old-{id}-{each['arguments']['arg0']}"
        for used in each["executions"]:
            used.update(trace_run_ids=[id], pytest_args=None)
            del used["machine_info"]["device_ids"]
    return write(f"trace_{id}.json", document)


@pytest.fixture
def cli(ttops, db):
    return ttops.on(db)


@pytest.fixture
def exports(ttops):
    blackhole = [{"on": machine((1, 1), "p150b", board="Blackhole")} for _ in range(2)]
    return [
        export(1, (WHISPER_4, [1], blackhole[0]), (WHISPER_4, [2], blackhole[1]), tt_metal_sha=None),
        export(538, (WHISPER, [10, 11]), (WHISPER_4, [11, 12]), (KESTREL, [13]), tt_metal_sha="538f538f"),
        export(13, (HERON, [20, 21]), (KESTREL, [21, 22])),
    ]


def test_a_manifest_that_pins_ids_1_13_and_538_gives_the_right_models(cli, db, exports):
    result = cli("import", "--manifest", MANIFEST, "--names", NAMES, *exports)
    assert "3 new, 0 known" in result.stdout and "database" in result.stdout and result.stderr == ""
    assert db.sql("SELECT trace_run_id, trace_uid, tt_metal_sha, config_count FROM ttnn_ops.trace_run ORDER BY 1") == [
        (1, "migrated-v5-trace-1", None, 2),
        (13, "00000000-0000-4000-8000-000000000013", "13ab" * 10, 3),
        (538, "00000000-0000-4000-8000-000000000538", "538f538f", 4),
    ]
    assert (model_names(db), lead_models(db)) == (OLD_NAMES, ["heron-3b"])

    def swept(scope):
        return usage(cli("reconstruct-manifest", MANIFEST, "-", scope).json())

    assert swept("lead_models") == [(20, HERON, [13]), (21, HERON, [13])]
    assert swept("model_traced") == [
        *[(1, WHISPER_4, [1]), (2, WHISPER_4, [1]), (11, WHISPER_4, [538]), (12, WHISPER_4, [538])],
        *[(21, KESTREL, [13]), (22, KESTREL, [13])],
    ]
    assert cli("list-traces", "--json").json()[0]["traced_at"] == "2026-03-30 12:00:00+00:00"
    cli("show", "old-13-20")


def test_what_was_imported_verifies(cli, exports):
    cli("import", "--manifest", MANIFEST, *exports)
    for path in exports:
        assert cli("verify", path).stdout.startswith("Verified")
    grown = read(exports[0])
    configurations(grown)[0][1]["executions"][0]["count"] += 1
    assert "a count differs" in cli("verify", write("grown.json", grown), status=1).stdout


def test_an_export_that_was_loaded_verifies_although_another_run_has_its_id(cli, exports):
    cli("load", write("first.json", run("first", (KESTREL, [1]))))
    cli("verify", exports[0], status=1)
    cli("load", exports[0])
    cli("verify", exports[0])


def test_load_points_to_import_once_and_only_for_exports_without_a_uid(cli, exports):
    notes = cli("load", *exports).stderr
    assert notes.count("'ttops import'") == 1 and "an export of trace 1," in notes
    assert cli("load", write("a.json", run("uid", (HERON, [1]), trace_run_id=7))).stderr == ""
    assert cli("load", write("b.json", run(None, (HERON, [1])))).stderr == ""


def test_importing_again_or_in_parts_changes_nothing(ttops, new_db, exports):
    whole, parts = new_db(), new_db()
    options = ["import", "--manifest", MANIFEST, "--names", NAMES, "--json"]
    ttops.on(whole)(*options, *exports)
    before = snapshot(whole)
    assert not any(each["is_new"] for each in ttops.on(whole)(*options, *exports).json()["trace_runs"])
    assert snapshot(whole) == before
    for file in reversed(exports):
        ttops.on(parts)(*options, file)
    assert exported(ttops.on(parts)) == exported(ttops.on(whole)) and model_names(parts) == OLD_NAMES


def test_later_loads_keep_clear_of_every_id_in_the_registry(cli, exports):
    cli("import", "--manifest", MANIFEST, exports[0])
    assert cli("load", write("new.json", run("new", (HERON, [1]))), "--emit-id-file", "-").stdout == "539\n"


def test_the_tracers_own_file_adds_nothing_to_an_imported_run(cli, exports):
    cli("import", "--manifest", MANIFEST, exports[2])
    original = write("original.json", run("00000000-0000-4000-8000-000000000013", (HERON, [20, 21])))
    report = cli("load", original, "--json").json()
    assert (report["executions"]["new"], report["trace_runs"][0]["trace_run_id"]) == (0, 13)


def test_names_that_cannot_be_derived_are_pointed_out(cli, exports):
    warnings = cli("import", "--manifest", MANIFEST, *exports).stderr
    assert "registry.yaml:20:14: trace 1 has no model called 'whisper_4'; give the old names with --names" in warnings
    assert cli("import", "--manifest", MANIFEST, "--names", NAMES, *exports).stderr == ""


def test_entries_without_a_uid_stay_apart_even_with_equal_contents(cli, db):
    manifest = write("m.yaml", "targets: {s: [{trace: 61}]}\nregistry: [{trace_id: 60}, {trace_id: 61}]")
    files = [export(id, (HERON, [1])) for id in (60, 61)]
    for _ in range(2):
        assert "trace 60 has no config_count" in cli("import", "--manifest", manifest, *files).stderr
    assert db.column("SELECT trace_uid FROM ttnn_ops.trace_run ORDER BY 1") == [f"imported-trace-{n}" for n in (60, 61)]
    assert usage(cli("reconstruct-manifest", manifest).json()) == [(1, HERON, [61])]


def test_config_count_is_that_of_the_old_hashes(cli, db):
    document = read(export(5, (HERON, [1, 2])))
    for _, each in configurations(document):
        each["arguments"] = {"arg0": f"<Semaphore object at 0x{each['arguments']['arg0']}f>"}
    cli(
        "import", "--manifest", write("m.yaml", "registry: [{trace_id: 5, config_count: 2}]"), write("t.json", document)
    )
    assert db.value("SELECT config_count FROM ttnn_ops.trace_run") == 1


def test_one_ttops_database_moves_to_another(ttops, new_db):
    old, new = ttops.on(new_db()), ttops.on(new_db())
    files = [write(f"{uid}.json", run(uid, (HERON, [1, 2]))) for uid in ("a", "b", None)]
    old("load", *files, "--manifest", "m.yaml")
    old("set-model-name", "--model-id", 1, "--model-name", "grey")
    old("delete-trace", 1, "--yes")
    for id in (2, 3):
        old("reconstruct-trace", id, f"trace_{id}.json")
    write("names.csv", old("query", "models", "--csv").stdout)

    new("import", "--manifest", "m.yaml", "--names", "names.csv", "trace_2.json", "trace_3.json")
    assert new("list-traces", "--json").json()[0]["models"] == ["grey"]
    assert new("reconstruct-trace", 3).json() == read("trace_3.json")
    assert new("load", *files[1:], "--manifest", "m.yaml", "--json").json()["executions"]["new"] == 0


def test_a_dry_run_stores_nothing(cli, db, exports):
    assert cli("import", "--manifest", MANIFEST, *exports, "--dry-run", "--json").json()["dry_run"]
    assert snapshot(db) == {}


ENTRIES = "{trace_id: 7, trace_uid: seven, config_count: 1}, {trace_id: 8, trace_uid: %s, config_count: 1}"
REFUSED = {
    "but bad.json has 2 configurations": (run(None, (HERON, [1, 2]), trace_run_id=8), "eight"),
    "no whole number under metadata.trace_run_id": (run(None, (HERON, [1])), "eight"),
    "is trace 9, which the registry of m.yaml does not list": (run(None, (HERON, [1]), trace_run_id=9), "eight"),
    "trace_7.json and bad.json are both trace 7": (run(None, (HERON, [1]), trace_run_id=7), "eight"),
    "executions of the run 'other', but trace 8 is 'eight'": (run("other", (HERON, [1]), trace_run_id=8), "eight"),
    "traces 7 and 8 have the same uid": (run(None, (HERON, [1]), trace_run_id=8), "seven"),
    "the database has that run as trace 1": (run(None, (HERON, [1]), trace_run_id=8), "stored"),
    "past the limit of 500 bytes": (run(None, (HERON, [1]), trace_run_id=8), "u" * 501),
    "bad.json:1:": ("{", "eight"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_one_bad_file_stops_all(cli, db, message):
    document, uid = REFUSED[message]
    cli("load", write("stored.json", run("stored", (KESTREL, [1]))))
    before = snapshot(db)
    manifest = write("m.yaml", f"registry: [{ENTRIES % uid}]")
    files = [export(7, (HERON, [1])), write("bad.json", document)]
    assert message in cli("import", "--manifest", manifest, *files, status=3).stderr
    assert snapshot(db) == before


def test_an_id_that_another_run_has_is_refused(cli, db, exports):
    cli("load", write("stored.json", run("stored", (KESTREL, [1]))))
    before = snapshot(db)
    assert "another run of that id, 'stored'" in cli("import", "--manifest", MANIFEST, *exports, status=3).stderr
    assert snapshot(db) == before


SPREADSHEETS = {
    "byte order mark and CRLF": NAMES.read_text().replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16 with tabs": NAMES.read_text().replace(",", "\t").replace("a\tb", "a,b").encode("utf-16"),
    "semicolons, quotes, a title and other columns": f"""\
sep=;
Models, as of "May";;;

"Model Name";Notes;SOURCE_FILE;"hf_model_identifier";
whisper;"said ""hi"";
twice";{WHISPER};NULL;
;;;;
 whisper_4 ; ; "{WHISPER_4}" ;\\N
kestrel;;{KESTREL}
kestrel;;{KESTREL};"";
heron-3b;;models/demos/heron/demo.py;example-labs/Heron-3B""".encode(),
}


@pytest.mark.parametrize("form", SPREADSHEETS)
def test_names_are_read_as_spreadsheets_save_them(cli, db, exports, form):
    Path("names.csv").write_bytes(SPREADSHEETS[form])
    assert cli("import", "--manifest", MANIFEST, "--names", "names.csv", *exports).stderr == ""
    assert model_names(db) == OLD_NAMES


HEADER = "source_file,hf_model_identifier,model_name\n"
BAD_NAMES = {
    "1:1: there is no header with a column 'source_file'": "a.py,,a\n",
    "1:1: the header has no column 'model_name'": "source_file,name\n",
    "2:7: this quote is never closed": HEADER + 'a.py,,"a\n',
    "2:10: there is text after the closing quote": HEADER + 'a.py,,"a"b\n',
    "2:1: this row has more fields": HEADER + "a.py::t[1,2],,a\n",
    "2:1: 'a' has no source_file": HEADER + ",,a\n",
    "2:1: past the limit of 500 bytes": HEADER + "a.py,," + "a" * 501,
    "3:1: line 2 gives the name 'a' to another model": HEADER + "a.py,,a\nb.py,,a\n",
    "3:1: line 2 calls this model 'a', not 'b'": HEADER + "a.py,,a\na.py,,b\n",
    f"2:1: the name 'kestrel' is taken by the model of {KESTREL}": HEADER + f"{WHISPER_4},,kestrel\n",
}


@pytest.mark.parametrize("message", BAD_NAMES)
def test_bad_names_are_located_and_nothing_is_stored(cli, db, exports, message):
    names = write("names.csv", BAD_NAMES[message])
    assert f"names.csv:{message}" in cli("import", "--manifest", MANIFEST, "--names", names, *exports, status=3).stderr
    assert snapshot(db) == {}


def test_a_model_without_a_row_keeps_its_derived_name(cli, db, exports):
    names = write("names.csv", f"source_file,model_name\n{KESTREL},falcon\n")
    warnings = cli("import", "--manifest", MANIFEST, "--names", names, exports[2]).stderr
    assert "does not name the model of models/demos/heron/demo.py, which is called 'heron-3b'" in warnings
    assert sorted(model_names(db).values()) == ["falcon", "heron-3b"]
