"""Through PgBouncer in transaction mode, where the next client inherits whatever a session keeps."""

import re

import pytest

from support import FIXTURES, model
from support.pgbouncer import pooled
from support.store import assert_same_text, exported
from support.traces import read, write
from support.workload import numbered_trace, write_in_batches

DEMO = FIXTURES / "demo.json"

SESSION_STATE = """
    SELECT 'backend ' || pg_backend_pid() || ' of ' || current_user
    UNION SELECT name || ' = ' || setting FROM pg_settings
          WHERE source <> 'default' AND name <> 'application_name' -- which PgBouncer sets for its clients
    UNION SELECT 'statement ' || name FROM pg_prepared_statements
    UNION SELECT 'cursor ' || name FROM pg_cursors
    UNION SELECT 'table ' || relname FROM pg_class WHERE relpersistence = 't'
    UNION SELECT 'lock ' || objid FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
    UNION SELECT 'channel ' || pg_listening_channels()"""


def without_database(output):
    return re.sub(r"postgresql://\S+", "", output)


def test_the_main_job_gives_what_it_gives_directly_and_leaves_no_state(ttops, server, new_db):
    batched = write_in_batches("batched.json", numbered_trace(range(100), "run"), 3)
    direct, behind = new_db(), new_db()
    job = [
        ["load", DEMO, batched],
        ["load", DEMO],
        ["load", FIXTURES / "guide_example.json", "--dry-run"],
        ["verify", DEMO],
        ["reconstruct", "-"],
        ["query", "by-dtype", "dtype=BFLOAT16"],
        ["load-results", FIXTURES / "results" / "1001"],
        ["load-results", FIXTURES / "results"],
        ["correlate", "--json"],
    ]
    with pooled(server, behind, default_pool_size=1) as pool:
        for command in job:
            before = set(pool.column(SESSION_STATE))
            output = ttops.on(pool)(*command).stdout
            assert set(pool.column(SESSION_STATE)) ^ before == set(), command
            assert_same_text(without_database(output), without_database(ttops.on(direct)(*command).stdout))
    assert_same_text(exported(ttops.on(behind)), model.export(read(DEMO), read(batched)))


@pytest.mark.parametrize("size", [1, 2])
def test_more_loads_than_the_pool_has_backends_all_succeed(ttops, server, db, size):
    traces = [numbered_trace(range(20 * n, 20 * n + 50), f"job{n}") for n in range(8)]
    with pooled(server, db, default_pool_size=size) as pool:
        loads = [ttops.on(pool).start("load", write(f"{n}.json", each)) for n, each in enumerate(traces)]
        notes = [line for load in loads for line in load.finish().stderr.splitlines()]
        assert [note for note in notes if "waiting for another writer" not in note] == []
        assert_same_text(exported(ttops.on(pool)), model.export(*traces))


def test_a_load_that_gives_up_leaves_nothing_to_the_next_client(ttops, server, db):
    cut = write_in_batches("cut.json", numbered_trace(range(100), "run"), 3)
    write(cut, cut.read_text()[:-10])
    with pooled(server, db, default_pool_size=1) as pool:
        ttops.on(pool)("load", cut, status=3)
        ttops.on(pool)("load", DEMO)
        assert_same_text(exported(ttops.on(pool)), model.export(read(DEMO)))
