"""Which failures to connect are waited out, and which end a command at once."""

import contextlib
import os
from pathlib import Path

import pytest

from support import FIXTURES, HANG_SECONDS, wait_until
from support.pgbouncer import pooled
from support.postgres import Server
from support.proxy import COMMIT, SYNC, HangUp, Message, Proxy, error

USAGE, DATABASE_ERROR = 2, 4
TRACE = FIXTURES / "guide_example.json"
WAITING = "ttops: waiting up to"
LOGGED_IN = Message("R", bytes(4))


@pytest.fixture
def ttops(ttops):
    return ttops.with_env(TTOPS_CONNECT_WAIT=HANG_SECONDS // 3)


@pytest.fixture(scope="module")
def server():
    with Server(password="right") as server:
        yield server


@pytest.fixture
def db(db, server):
    yield db
    if not server.process:  # a test failed while it was stopped
        server.start()


@contextlib.contextmanager
def waiting_load(ttops, database, cause):
    """Enters the block once a load says that it waits. It must then succeed, and say no more."""
    load = ttops.on(database).start("load", TRACE, bufsize=0)
    note = load.stderr.readline().decode()
    assert note.startswith(WAITING) and cause in note
    yield
    assert load.finish().stderr == ""


def assert_loaded(database):
    assert database.value("SELECT count(*) FROM ttnn_ops.ttnn_configuration") == 1


def refusing(server, database, refuse, times):
    """A proxy that meets its first clients with refuse(link), and then hangs up on them."""

    def on_request(link, _):
        if proxy.links.index(link) < times:
            refuse(link)
            raise HangUp

    proxy = Proxy(server, database, on_request)
    return proxy


def saying(*fields):
    return lambda link: link.client.sendall(bytes(error(*fields)))


def test_a_server_that_is_down_is_waited_for(ttops, server, db):
    server.stop()
    with waiting_load(ttops, db, "Connection refused"):
        server.start()
    assert_loaded(db)


def test_a_server_that_is_recovering_is_waited_for(ttops):
    with Server(hot_standby="off") as server:
        database = server.create_database()
        server.restart_as_standby()
        with waiting_load(ttops, database, "the database system is"):
            server.promote()
        assert_loaded(database)


def test_a_free_connection_is_waited_for(ttops):
    with Server(max_connections=2, superuser_reserved_connections=0) as server:
        database = server.create_database()
        first, second = (wait_until(database.try_to_connect, "a connection is free") for _ in range(2))
        with waiting_load(ttops, database, "too many clients"):
            first.close()
            second.close()
        wait_until(database.try_to_connect, "a connection is free").close()
        assert_loaded(database)


def test_a_pooler_that_is_full_is_waited_for(ttops, server, db):
    with pooled(server, db, max_client_conn=1) as pool:
        other = wait_until(pool.try_to_connect, "the pooler has room")
        with waiting_load(ttops, pool, "no more connections allowed"):
            other.close()
    assert_loaded(db)


def test_a_pooler_whose_server_is_down_is_waited_for(ttops, server, db):
    with pooled(server, db, server_login_retry=0.1, query_wait_timeout=0.1) as pool:
        pool.sql("SELECT")  # from now on it greets clients without asking the server
        server.stop()
        with waiting_load(ttops, pool, pool.name):
            server.start()
    assert_loaded(db)


@pytest.mark.parametrize(
    "refuse",
    [
        pytest.param(lambda link: None, id="closes"),
        pytest.param(saying("57P03", "das Datenbanksystem startet"), id="starting"),
        pytest.param(saying("53300", "извините, уже слишком много клиентов", "ВАЖНО"), id="full"),
        pytest.param(saying("XX000", "Couldn't connect to compute node", "ERROR"), id="asleep"),
        pytest.param(saying("XX000", "Failed to acquire permit to connect to the database", "ERROR"), id="permit"),
        pytest.param(saying("XX000", "Control plane request failed", "ERROR"), id="control plane"),
        pytest.param(saying("P0001", "words that nobody foresaw"), id="unknown"),
    ],
)
def test_several_refusals_in_any_language_give_one_note(ttops, server, db, refuse):
    with refusing(server, db, refuse, times=3) as proxy:
        (note,) = ttops.on(proxy)("load", TRACE).stderr.splitlines()
    assert note.startswith(WAITING)
    assert_loaded(db)


def test_a_refusal_after_a_right_password_is_tried_again(ttops, server, db):
    def on_reply(link, message):
        if message == LOGGED_IN and proxy.links.index(link) < 3:
            saying("XX000", "Control plane request failed", "ERROR")(link)
            raise HangUp

    with Proxy(server, db, on_reply=on_reply) as proxy:
        (note,) = ttops.on(proxy).with_env(PGPASSWORD="right")("load", TRACE).stderr.splitlines()
    assert note.startswith(WAITING) and "Control plane request failed" in note
    assert_loaded(db)


def test_a_server_that_stays_silent_is_tried_again(ttops, server, db):
    with refusing(server, db, lambda link: link.client.recv(1), times=1) as proxy:
        note = ttops.on(proxy).with_env(PGCONNECT_TIMEOUT=2)("load", TRACE).stderr
    assert note.startswith(WAITING) and "timeout expired" in note
    assert_loaded(db)


def test_a_connection_lost_before_any_work_is_made_again(ttops, server, db):
    def drop_the_first(link, message):
        if message.kind == SYNC and link is proxy.links[0]:
            raise HangUp

    with Proxy(server, db, drop_the_first) as proxy:
        assert ttops.on(proxy)("load", TRACE).stderr.startswith(WAITING)
    assert_loaded(db)


def test_the_wait_ends_and_does_not_hammer_the_server(ttops, server, db):
    with refusing(server, db, lambda link: None, times=1000) as proxy:
        result = ttops.on(proxy).with_env(TTOPS_CONNECT_WAIT=1)("load", TRACE, status=DATABASE_ERROR)
    note, failure, hint = result.stderr.splitlines()
    assert note.startswith(f"{WAITING} 1 s") and "closed the connection" in failure and "TTOPS_CONNECT_WAIT" in hint
    assert len(proxy.links) <= 6  # the shortest pauses are 50, 100, 200, 400 and 800 ms


def test_the_wait_is_30_seconds_unless_set(ttops, tmp_path):
    command = ["db", "status", "--db", f"postgresql:///absent?host={tmp_path}"]
    waiting = ttops.with_env(TTOPS_CONNECT_WAIT=None).start(*command)
    assert waiting.stderr.readline().decode().startswith(f"{WAITING} 30 s")
    assert WAITING not in ttops.with_env(TTOPS_CONNECT_WAIT=0)(*command, status=DATABASE_ERROR).stderr
    for value in "-1", "soon", "1.5", "9" * 12:
        assert "TTOPS_CONNECT_WAIT takes" in ttops.with_env(TTOPS_CONNECT_WAIT=value)(*command, status=USAGE).stderr


def assert_fails_at_once(ttops, url, cause):
    failure = ttops("load", TRACE, "--db", url, status=DATABASE_ERROR).stderr
    assert failure.startswith("ttops: error: cannot connect") and cause in failure


def test_a_wrong_password_is_tried_once(ttops, server, db):
    failed = "FATAL:  password authentication failed"
    before = server.log().count(failed)
    assert_fails_at_once(ttops, server.url(db.name, password="wrong"), "password authentication failed")
    assert server.log().count(failed) == before + 1


def test_other_refused_logins_fail_at_once(ttops, server, db):
    assert_fails_at_once(ttops, server.admin.url.replace("tester@", "absent@"), 'role "absent" does not exist')
    assert_fails_at_once(ttops, db.url.replace(":right@", "@"), "no password supplied")


def test_a_host_that_is_down_does_not_hide_the_refusal_of_the_next(ttops, server, tmp_path):
    url = f"host={tmp_path},{server.directory} port={server.port} user=absent dbname=postgres"
    assert_fails_at_once(ttops, url, 'role "absent" does not exist')


def test_a_refused_login_in_another_language_fails_at_once(ttops, server, db):
    text = "Passwort-Authentifizierung fehlgeschlagen"
    with refusing(server, db, saying("28P01", text), times=1000) as proxy:
        assert_fails_at_once(ttops, proxy.url, text)


def test_any_other_mistake_is_named_before_the_wait_and_after(ttops, server):
    result = ttops.with_env(TTOPS_CONNECT_WAIT=1)("load", TRACE, "--db", server.url("absent"), status=DATABASE_ERROR)
    note, failure, _ = result.stderr.splitlines()
    assert note.startswith(WAITING) and all('database "absent" does not exist' in line for line in (note, failure))


def seconds_to_keepalive(port):
    """Of the one connection to that port, or None while another timer of the kernel runs."""
    for line in Path("/proc/net/tcp").read_text().splitlines()[1:]:
        _, _, remote, _, _, timer, *_ = line.split()
        if remote.endswith(f":{port:04X}") and timer.startswith("02:"):
            return int(timer[3:], 16) / os.sysconf("SC_CLK_TCK")
    return None


@pytest.mark.parametrize("setting, least, most", [("", 0, 30), ("&keepalives_idle=5000", 4000, 5000)])
def test_a_silent_connection_is_probed_unless_the_url_says_otherwise(ttops, server, db, setting, least, most):
    timers = []

    def look(_, message):
        if message == COMMIT:
            timers.append(wait_until(lambda: seconds_to_keepalive(proxy.port), "the connection is idle"))

    with Proxy(server, db, look) as proxy:
        ttops("db", "status", "--db", proxy.url + setting)
    assert least < timers[0] <= most
