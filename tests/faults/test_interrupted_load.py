"""Whatever ends a load, and wherever, the database holds all of it or none, and running it again mends all."""

import re
import signal
from pathlib import Path

import pytest

from support import model, wait_until
from support.postgres import Server
from support.proxy import COMMIT, COMMITTED, COPY_DATA, COPY_DONE, EXECUTE, QUERY, SYNC, Gate, HangUp, Proxy, error, nth
from support.store import assert_same_text, exported, snapshot
from support.traces import write
from support.workload import numbered_trace, write_in_batches

DATABASE_ERROR = 4
EARLIER, LATER = numbered_trace(range(40), "nightly"), numbered_trace(range(20, 100), "nightly", count=2)
BATCHES = 3

# The other requests only prepare a statement.
STEPS = (QUERY, EXECUTE, SYNC, COPY_DATA, COPY_DONE)


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        yield server


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    return write_in_batches(tmp_path_factory.mktemp("trace") / "later.json", LATER, BATCHES)


class Fault:
    """strike() runs while the proxy holds a message back. `spacing` thins out the points of a slow fault."""

    status, spacing = DATABASE_ERROR, 1

    def __init__(self, server):
        self.server = server

    def recover(self):
        pass


class KilledClient(Fault):
    status = -signal.SIGKILL

    def strike(self, client, link):
        client.kill()
        client.wait()
        link.hang_up()


class CutConnection(Fault):
    spacing = 5

    def strike(self, client, link):
        link.hang_up()


class TerminatedBackend(Fault):
    spacing = 2

    def strike(self, client, link):
        assert self.server.admin.value("SELECT pg_terminate_backend(%s)", link.backend)
        wait_until(lambda: not Path(f"/proc/{link.backend}").exists(), "the backend has ended")


class FastRestart(Fault):
    spacing, crash = 7, False

    def strike(self, client, link):
        self.server.stop(self.crash)

    def recover(self):
        self.server.start()


class ImmediateRestart(FastRestart):
    crash = True


FAULTS = [CutConnection, TerminatedBackend]
FAULTS += [pytest.param(kind, marks=pytest.mark.plain_build) for kind in (KilledClient, FastRestart, ImmediateRestart)]


class Load:
    """Loads of one file through a proxy, into databases that hold the `earlier` traces."""

    def __init__(self, ttops, server, new_db, path, earlier):
        self.ttops, self.server, self.new_db, self.path, self.earlier = ttops, server, new_db, path, earlier

    def new_database(self):
        database = self.new_db()
        for document in self.earlier:
            self.ttops.on(database)("load", write("earlier.json", document))
        return database

    def steps(self):
        """The requests of a load that nothing disturbs."""
        requests = []
        with Proxy(self.server, self.new_database(), on_request=lambda _, message: requests.append(message)) as proxy:
            self.ttops.on(proxy)("load", self.path)
        return [message for message in requests if message.kind in STEPS]

    def fail_before(self, step, database, fault):
        """Strikes when the client has sent that step, counted from 0, and the server has not seen it."""
        gate = Gate(nth(step, *STEPS))
        return self._fail(Proxy(self.server, database, on_request=gate), gate, fault)

    def fail_after_commit(self, database, fault):
        """Strikes when the server has committed, and the client does not know."""
        gate = Gate(lambda message: message == COMMITTED)

        def lose_the_answer(link, message):
            gate(link, message)
            if gate.is_reached():
                raise HangUp

        return self._fail(Proxy(self.server, database, on_reply=lose_the_answer), gate, fault)

    def _fail(self, proxy, gate, fault):
        with proxy:
            with gate:
                client = self.ttops.on(proxy).start("load", self.path)
                client.wait_for(gate.is_reached, "it reaches the point")
                fault.strike(client, proxy.links[0])
            fault.recover()
            return client.finish(fault.status)

    def assert_stored(self, database):
        assert_same_text(exported(self.ttops.on(database)), model.export(*self.earlier, LATER))


@pytest.fixture(params=[[], [EARLIER]], ids=["empty", "filled"])
def load(request, ttops, server, new_db, later):
    return Load(ttops, server, new_db, later, request.param)


def assert_explained(result, outcome):
    if result.status == DATABASE_ERROR:
        assert re.fullmatch(
            rf"ttops: error: .*postgresql://\S+: \w.*\n.*{outcome}.*running the command again is safe\n", result.stderr
        )
    assert result.stdout == ""


@pytest.mark.parametrize("kind", FAULTS)
def test_a_load_that_ends_before_its_commit_stores_nothing(load, server, kind, record_property):
    steps = load.steps()
    assert steps[-1] == COMMIT
    assert sum(b"COPY ttnn_configuration " in step.body for step in steps) >= BATCHES

    database = load.new_database()
    before = snapshot(database)
    points = range(len(steps))[:: -kind.spacing]
    record_property("points", len(points))
    for point in reversed(points):
        result = load.fail_before(point, database, kind(server))
        assert_explained(result, "unknown" if steps[point] == COMMIT else "nothing was stored")
        assert snapshot(database) == before, f"at step {point}"

    load.ttops.on(database)("load", load.path)
    load.assert_stored(database)


@pytest.mark.parametrize("kind", FAULTS)
def test_a_load_that_never_hears_of_its_commit_is_whole_and_can_be_repeated(load, server, kind):
    database = load.new_database()
    assert_explained(load.fail_after_commit(database, kind(server)), "unknown")
    load.assert_stored(database)

    stored = snapshot(database)
    load.ttops.on(database)("load", load.path)
    assert snapshot(database) == stored


def test_a_commit_that_the_server_refuses_is_not_called_unknown(ttops, db):
    ttops.on(db)("db", "init")
    db.sql(
        """CREATE FUNCTION veto() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'vetoed'; END $$;
           CREATE CONSTRAINT TRIGGER veto AFTER INSERT ON ttnn_ops.ttnn_operation
           INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION veto()"""
    )
    before = snapshot(db)
    assert ttops.on(db)("load", write("earlier.json", EARLIER), status=DATABASE_ERROR).stderr.endswith(": vetoed\n")
    assert snapshot(db) == before


def test_a_server_that_gives_no_cause_still_gets_one(ttops, server, db):
    def refuse(link, message):
        if message == COMMIT:
            link.client.sendall(bytes(error("08006", "")))
            raise HangUp

    with Proxy(server, db, on_request=refuse) as proxy:
        assert_explained(ttops.on(proxy)("db", "init", status=DATABASE_ERROR), "unknown")
