"""What any release stored opens whole in this one, and what scripts read of it is still there."""

import pytest

from support import FIXTURES
from support.dumps import MIGRATIONS, dump, export_of, restore
from support.store import assert_same_text, exported

VERSIONS = range(1, len(MIGRATIONS) + 1)
PUBLIC = """ttnn_operation ttnn_model ttnn_hardware ttnn_mesh_config ttnn_configuration ttnn_argument ttnn_layout
    ttnn_configuration_model ttnn_configuration_summary ttnn_execution ttnn_previous_hash trace_run sweep_run
    sweep_results sweep_attempts""".split()


def public_columns(database):
    columns = {}
    for relation, column in database.sql(
        "SELECT table_name::text, column_name::text FROM information_schema.columns WHERE table_name = ANY (%s)", PUBLIC
    ):
        columns.setdefault(relation, []).append(column)
    return columns


def rows_of(database, columns):
    return {
        relation: sorted(database.column(f"SELECT json_build_array({', '.join(names)})::text FROM ttnn_ops.{relation}"))
        for relation, names in columns.items()
    }


@pytest.mark.parametrize("version", VERSIONS)
def test_a_database_of_each_version_is_migrated_whole(ttops, db, version):
    restore(db, version)
    columns = public_columns(db)
    before = rows_of(db, columns)
    assert len(before) >= 12 and all(before.values())

    ttops = ttops.on(db)
    assert_same_text(exported(ttops), export_of(version).read_text(encoding="utf-8"))
    assert db.value("SELECT max(version) FROM ttnn_ops.ttops_migration") == VERSIONS[-1]
    assert rows_of(db, columns) == before
    ttops("verify", export_of(version))

    ttops("load", FIXTURES / "guide_example.json")
    ttops("load-results", FIXTURES / "results")
    ttops("correlate")


@pytest.mark.parametrize("version", VERSIONS)
def test_migrating_gives_the_schema_of_a_new_database(ttops, new_db, version):
    """So this fails when a migration is edited."""
    old, new = new_db(), new_db()
    restore(old, version)
    for database in old, new:
        ttops.on(database)("db", "init")
    assert_same_text(dump(old, "--schema-only"), dump(new, "--schema-only"))


def test_a_previous_hash_that_two_runs_brought_is_migrated_once(ttops, db):
    restore(db, 2)
    db.sql(
        """INSERT INTO ttnn_ops.previous_hash (configuration_id, trace_run_id, hash)
           SELECT (SELECT min(ttnn_configuration_id) FROM ttnn_ops.ttnn_configuration), trace_run_id, 'shared'
           FROM ttnn_ops.stored_run"""
    )
    assert db.value("SELECT count(*) FROM ttnn_ops.previous_hash WHERE hash = 'shared'") > 1
    assert exported(ttops.on(db)).count('"shared"') == 1


def test_a_digest_that_was_stored_in_upper_case_finds_its_configuration(ttops, db):
    restore(db, 2)
    matches = "SELECT run_id, reported_hash, match FROM ttnn_ops.sweep_results ORDER BY 1, 2"
    before = db.sql(matches)
    db.sql("UPDATE ttnn_ops.sweep_result SET vector_hash = upper(vector_hash)")
    assert db.sql(matches) != before
    ttops.on(db)("db", "init")
    assert db.sql(matches) == before
