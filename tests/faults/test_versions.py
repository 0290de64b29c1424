"""A database that another release of ttops wrote."""

import pytest

from support import FIXTURES, model
from support.dumps import MIGRATIONS, export_of, restore
from support.proxy import COMMIT, HangUp, Proxy
from support.store import assert_same_text, exported, snapshot
from support.traces import read

DATABASE_ERROR = 4
DEMO, EXAMPLE, RESULTS = export_of(1), FIXTURES / "guide_example.json", FIXTURES / "results"
READERS = [["reconstruct", "-"], ["verify", DEMO], ["query", "totals"], ["list-traces"], ["db", "status"]]
WRITERS = [["load", EXAMPLE], ["load-results", RESULTS], ["db", "init"]]


def versions(database):
    return database.column("SELECT version FROM ttnn_ops.ttops_migration ORDER BY 1")


def test_a_newer_schema_is_refused_untouched(ttops, db):
    ttops = ttops.on(db)
    ttops("load", DEMO)
    db.sql("INSERT INTO ttnn_ops.ttops_migration (version, name) VALUES (%s, 'future')", len(MIGRATIONS) + 1)
    before = snapshot(db)
    for command in *READERS, *WRITERS, ["correlate"], ["delete-trace", 1, "--yes"]:
        result = ttops(*command, status=DATABASE_ERROR)
        assert f"at version {len(MIGRATIONS) + 1}" in result.stderr and "use a newer ttops" in result.stderr
        assert result.stdout == ""
    assert snapshot(db) == before


@pytest.fixture
def oldest(db):
    restore(db, 1)
    return db


def assert_migrated(ttops, database, *paths):
    assert versions(database) == list(range(1, len(MIGRATIONS) + 1))
    assert_same_text(exported(ttops.on(database)), model.export(*map(read, paths)))
    ttops.on(database)("load-results", RESULTS)


def test_a_reader_migrates_the_oldest_schema(ttops, oldest):
    assert_same_text(exported(ttops.on(oldest)), model.export(read(DEMO)))
    assert_migrated(ttops, oldest, DEMO)


def test_a_writer_migrates_it(ttops, oldest):
    ttops.on(oldest)("load", EXAMPLE)
    assert_migrated(ttops, oldest, DEMO, EXAMPLE)


def test_many_commands_at_once_migrate_it_once(ttops, oldest):
    for command in [ttops.on(oldest).start(*command) for command in READERS + WRITERS]:
        command.finish()
    assert_migrated(ttops, oldest, DEMO, EXAMPLE)


def test_a_reader_that_may_not_migrate_it_says_who_can(ttops, server, oldest):
    role = f"reader_of_{oldest.name}"
    oldest.sql(f"CREATE ROLE {role} LOGIN IN ROLE pg_read_all_data")
    assert (
        "ttops db init" in ttops("query", "totals", "--db", server.url(oldest.name, role), status=DATABASE_ERROR).stderr
    )
    assert versions(oldest) == [1]


def test_a_migration_that_is_cut_off_changes_nothing(ttops, server, oldest):
    requests = []

    def cut(_, message):
        if message == COMMIT and b"INSERT INTO ttops_migration" in requests[-1]:
            raise HangUp
        requests.append(message.body)

    before = snapshot(oldest)
    with Proxy(server, oldest, on_request=cut) as proxy:
        assert "running the command again is safe" in ttops.on(proxy)("list-traces", status=DATABASE_ERROR).stderr
    assert snapshot(oldest) == before
