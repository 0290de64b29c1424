"""Loads beside loads, and exports beside loads."""

import contextlib
import fcntl
import os

import pytest

from support import model
from support.proxy import COMMIT, EXECUTE, QUERY, Gate, Proxy, nth
from support.store import assert_same_text, exported
from support.traces import read, write
from support.workload import numbered_trace, write_in_batches

WAITING = "ttops: waiting for another writer of the schema ttnn_ops in "
EARLIER, LATER = numbered_trace(range(40), "first"), numbered_trace(range(20, 100), "second")

# Each overlaps its neighbours. Pairs share a uid, so their counts merge; half go backwards, to invite a deadlock.
OVERLAPPING = [numbered_trace(range(20 * n, 20 * n + 70)[:: (-1) ** n], f"job{n // 2}", count=n + 1) for n in range(8)]


def waiting_writers(database):
    return database.value(
        """SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database
           WHERE datname = current_database() AND locktype = 'advisory' AND NOT granted"""
    )


@contextlib.contextmanager
def about_to_commit(ttops, server, database, *arguments, status=0):
    """Holds `ttops load ARGUMENTS` just before its COMMIT until the block ends."""
    gate = Gate(lambda message: message == COMMIT)
    with Proxy(server, database, on_request=gate) as proxy:
        with gate:
            load = ttops.on(proxy).start("load", *arguments)
            load.wait_for(gate.is_reached, "it commits")
            yield proxy.links[0]
        load.finish(status)


def load_eight_at_once(ttops, server, database, earlier):
    """Returns all that was loaded. The eight queue behind a writer that then fails, so that they surely meet."""
    paths = [write(f"earlier{n}.json", each) for n, each in enumerate(earlier)]
    for path in paths:
        ttops.on(database)("load", path)
    eight = [write_in_batches(f"job{n}.json", each, 1 + n % 3) for n, each in enumerate(OVERLAPPING)]

    with about_to_commit(ttops, server, database, write("doomed.json", LATER), status=4) as doomed:
        loads = [ttops.on(database).start("load", path) for path in eight]
        loads[0].wait_for(lambda: waiting_writers(database) == 8, "all eight wait for their turn")
        doomed.hang_up()
    for load in loads:
        (note,) = load.finish().stderr.splitlines()
        assert note.startswith(WAITING)
    return paths + eight


BEGINNINGS = pytest.mark.parametrize("earlier", [[], [EARLIER]], ids=["empty", "filled"])


@BEGINNINGS
def test_eight_loads_at_once_all_succeed(ttops, server, db, earlier):
    paths = load_eight_at_once(ttops, server, db, earlier)
    assert_same_text(exported(ttops.on(db)), model.export(*map(read, paths)))


@BEGINNINGS
def test_the_oracle_accepts_what_eight_loads_stored(ttops, server, db, oracle, earlier):
    paths = load_eight_at_once(ttops, server, db, earlier)
    oracle.check(write("export.json", exported(ttops.on(db))), *paths)


@pytest.mark.parametrize("line", ["load earlier.json", "delete-trace 1 --yes", "db init"])
def test_a_writer_says_for_whom_it_waits_while_it_does(ttops, server, db, line):
    assert ttops.on(db)("load", write("earlier.json", EARLIER)).stderr == ""
    with about_to_commit(ttops, server, db, write("later.json", LATER)) as holder:
        writer = ttops.on(db).start(*line.split(), bufsize=0)
        note = writer.stderr.readline().decode()
        assert ttops.on(db)("load", "earlier.json", "--schema", "apart").stderr == ""
    assert note.startswith(WAITING) and f": ttops, role tester, server process {holder.backend}, at work for " in note
    assert WAITING not in writer.finish().stderr


def test_a_load_says_that_it_waits_for_the_folder_of_its_manifest(ttops, db, tmp_path):
    lock = os.open(tmp_path, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    load = ttops.on(db).start("load", write("earlier.json", EARLIER), "--manifest", "m.yaml")
    assert b"waiting for another process that writes in the folder of m.yaml" in load.stderr.readline()
    os.close(lock)
    load.finish()


def test_an_export_neither_waits_for_a_load_nor_sees_it(ttops, server, db):
    ttops.on(db)("load", write("earlier.json", EARLIER))
    with about_to_commit(ttops, server, db, write("later.json", LATER)):
        assert_same_text(exported(ttops.on(db)), model.export(EARLIER))
    assert_same_text(exported(ttops.on(db)), model.export(EARLIER, LATER))


def test_an_export_sees_one_snapshot_wherever_a_load_commits(ttops, server, db, record_property):
    traces = [EARLIER]
    ttops.on(db)("load", write("trace.json", EARLIER))
    kinds = []
    with Proxy(server, db, on_request=lambda _, message: kinds.append(message.kind)) as proxy:
        exported(ttops.on(proxy))

    # The snapshot is that of the first statement after BEGIN. The last one, ROLLBACK, comes when all is written.
    points = range(2, kinds.count(EXECUTE) + kinds.count(QUERY) - 1)
    assert len(points) > 4
    record_property("points", len(points))
    for point in points:
        gate = Gate(nth(point, EXECUTE, QUERY))
        with Proxy(server, db, on_request=gate) as proxy:
            with gate:
                export = ttops.on(proxy).start("reconstruct", "-")
                export.wait_for(gate.is_reached, "it reaches the point")
                export.wait_for(lambda: has_snapshot(db, proxy.links[0].backend), "it has its snapshot")
                traces.append(numbered_trace(range(30 + point, 45 + point), f"at{point}"))
                ttops.on(db)("load", write("trace.json", traces[-1]))
            assert_same_text(export.finish().stdout, model.export(*traces[:-1]))


def has_snapshot(database, backend):
    return database.value("SELECT backend_xmin IS NOT NULL FROM pg_stat_activity WHERE pid = %s", backend)
