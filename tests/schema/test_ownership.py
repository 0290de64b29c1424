"""The schema among others: whose it is, who may use it, and what the database is like."""

import pytest

from support import FIXTURES, model
from support.dumps import MIGRATIONS, restore
from support.results import load_results, record, shard
from support.store import exported, snapshot
from support.traces import config, execution, machine, read, tensor, trace, write

USAGE, DATABASE_ERROR = 2, 4
EXAMPLE = FIXTURES / "guide_example.json"
READERS = [["reconstruct", "-"], ["verify", EXAMPLE], ["query", "totals"], ["show", "0ld"], ["db", "status"]]


@pytest.fixture
def ttops(ttops, db):
    return ttops.on(db)


def test_the_schema_of_another_tool_is_refused_and_left_alone(ttops, db):
    db.sql("CREATE SCHEMA ttnn_ops; CREATE TABLE ttnn_ops.ttnn_operation AS SELECT 'theirs' AS name")
    for command in ["load", EXAMPLE], ["db", "init"], *READERS:
        assert "--schema" in ttops(*command, status=DATABASE_ERROR).stderr
    ttops("load", EXAMPLE, "--schema", "mine")
    assert snapshot(db) == {"ttnn_operation": ["(theirs)"]}


def test_schemas_are_apart_and_an_empty_one_is_used(ttops, db):
    other = trace([config({})])
    db.sql('CREATE SCHEMA "select"')
    ttops("load", EXAMPLE, "--schema", "select")
    ttops("--schema=other", "load", write("other.json", other))
    assert exported(ttops, "--schema", "select") == model.export(read(EXAMPLE))
    assert exported(ttops, "--schema", "other") == model.export(other)
    assert snapshot(db) == snapshot(db, "public") == {}


def test_a_schema_name_must_be_a_plain_identifier(ttops):
    for name in "", "a b", 'a"; --', "1a", "pg_temp", "a" * 64:
        assert "cannot be the name of a schema" in ttops("db", "init", "--schema", name, status=USAGE).stderr


def test_reading_creates_nothing(ttops, db):
    for command in READERS[:-1]:
        assert "ttops load" in ttops(*command, status=DATABASE_ERROR).stderr
    assert db.column("SELECT nspname FROM pg_namespace WHERE nspname = 'ttnn_ops'") == []


def test_the_schema_of_a_newer_release_is_refused(ttops, db):
    ttops("db", "init")
    db.sql("INSERT INTO ttnn_ops.ttops_migration (version, name) VALUES (999, 'future')")
    before = snapshot(db)
    for command in ["load", EXAMPLE], ["query", "totals"]:
        assert "use a newer ttops" in ttops(*command, status=DATABASE_ERROR).stderr
    assert snapshot(db) == before


def test_a_read_only_role_can_do_all_but_write(ttops, server, db):
    ttops("load", EXAMPLE, write("old.json", trace([config({}, config_hash="0ld")])))
    role = f"reader_of_{db.name}"
    reader = ttops.with_env(TTNN_OPS_DATABASE_URL=server.url(db.name, role))
    db.sql(f"CREATE ROLE {role} LOGIN; REVOKE TEMPORARY ON DATABASE {db.name} FROM PUBLIC")
    assert "USAGE" in reader("query", "totals", status=DATABASE_ERROR).stderr

    db.sql(f"GRANT USAGE ON SCHEMA ttnn_ops TO {role}; GRANT SELECT ON ALL TABLES IN SCHEMA ttnn_ops TO {role}")
    for command in READERS:
        assert reader(*command).stdout.replace(role, "tester") == ttops(*command).stdout
    assert "permission denied" in reader("load", FIXTURES / "demo.json", status=DATABASE_ERROR).stderr


@pytest.mark.parametrize("granted_at", [2, len(MIGRATIONS)])
def test_a_writer_needs_only_the_documented_grants_and_keeps_them_through_migrations(ttops, server, db, granted_at):
    role = f"second_writer_of_{db.name}"
    restore(db, granted_at)
    db.sql(f"CREATE ROLE {role} LOGIN; REVOKE TEMPORARY ON DATABASE {db.name} FROM PUBLIC")
    db.sql(f"GRANT USAGE ON SCHEMA ttnn_ops TO {role}")
    db.sql(f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA ttnn_ops TO {role}")
    ttops("db", "init")

    writer = ttops.with_env(TTNN_OPS_DATABASE_URL=server.url(db.name, role))
    writer("load", EXAMPLE)
    for minute in 0, 30:
        load_results(writer, *shard(3, record("new"), minute=minute))
    assert writer("correlate", "--json").json()["results"]["retried"] == 1
    writer("delete-run", 43, "--yes")
    writer("delete-trace", 1, "--yes")


def test_loading_needs_no_superuser(ttops, server, db):
    role = f"writer_of_{db.name}"
    db.sql(f"CREATE ROLE {role} LOGIN; GRANT CREATE ON DATABASE {db.name} TO {role}")
    ttops("load", EXAMPLE, "--db", server.url(db.name, role))
    assert exported(ttops) == model.export(read(EXAMPLE))


def test_a_database_without_an_encoding_keeps_all_text(ttops, new_db):
    text = "é€😀\x7f\x01"
    arguments = {text: tensor(dtype=text), "arg0": text}
    document = trace({f"ttnn.{text}": [config(arguments, execution(text, on=machine(series=text)))]}, trace_uid=text)
    database = new_db("ENCODING 'SQL_ASCII'")
    ttops = ttops.on(database)
    ttops("load", write("trace.json", document))
    ttops("verify", "trace.json")
    assert exported(ttops) == model.export(document)
    assert [row["dtype"] for row in ttops("query", "by-dtype", f"dtype={text}", "--json").json()] == [
        f"DataType.{text}"
    ]
    assert (
        database.value("SELECT count(coalesce(tensor_spec_json, scalar_value_json)) FROM ttnn_ops.ttnn_argument") == 2
    )
