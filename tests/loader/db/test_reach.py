"""A small request reads a small part of the database, also before the server has statistics on it."""

import pytest

from support import wait_until
from support.traces import config, execution, tensor, write
from support.workload import numbered_trace

OTHERS = 5000


def executions_read(db):
    """A backend reports what it read as it ends."""
    others = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    wait_until(lambda: db.value(others) == 0, "the program's backend has ended")
    return db.value("SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relname = 'execution'")


@pytest.mark.parametrize("command", ["reconstruct-op rare", "reconstruct - --hash HASH", "show HASH"])
def test_one_configuration_is_found_without_reading_the_others(ttops, db, command):
    document = numbered_trace(range(OTHERS), "run")
    document["operations"]["ttnn.rare"] = {"configurations": [config({"arg0": tensor()}, execution())]}
    ttops = ttops.on(db)
    ttops("db", "init")
    for table in "execution", "ttnn_configuration":
        db.sql(f"ALTER TABLE ttnn_ops.{table} SET (autovacuum_enabled = false)")
    ttops("load", write("trace.json", document))
    (config_hash,) = db.column(
        "SELECT config_hash FROM ttnn_ops.ttnn_configuration_summary WHERE operation_name = 'ttnn.rare'"
    )

    before = executions_read(db)
    assert config_hash in ttops(*command.replace("HASH", config_hash).split()).stdout
    wait_until(lambda: executions_read(db) > before, "the server has counted the reads")
    assert executions_read(db) - before < OTHERS / 50
