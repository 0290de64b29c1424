"""Which database a command goes to, and that no message shows a password."""

from pathlib import Path

import pytest

from support import FIXTURES
from support.postgres import Server
from support.store import snapshot

DATABASE_ERROR = 4
TRACE = FIXTURES / "guide_example.json"
FIRST, SECOND = "TTNN_OPS_DATABASE_URL", "NEON_CONNECTION_STRING"


@pytest.fixture
def ttops(ttops, tmp_path):
    """Should a URL ever be lost, libpq's default is this test's own empty folder, and not the machine's server."""
    return ttops.with_env(PGHOST=tmp_path)


@pytest.fixture
def dead_url(tmp_path):
    return f"postgresql://tester@/nothing?host={tmp_path}"


@pytest.mark.parametrize(
    "option, first, second",
    [("live", "dead", "dead"), ("live", "", None), (None, "live", "dead"), (None, None, "live"), (None, "", "live")],
)
def test_the_option_wins_and_then_the_first_variable(ttops, db, dead_url, option, first, second):
    urls = {"live": db.url, "dead": dead_url, "": "", None: None}
    options = ["--db", urls[option]] if option else []
    summary = ttops.with_env(**{FIRST: urls[first], SECOND: urls[second]})("load", TRACE, *options).stdout
    assert f"/{db.name}?" in summary
    assert db.value("SELECT count(*) FROM ttnn_ops.ttnn_configuration") == 1


@pytest.mark.parametrize("variables", [{FIRST: ""}, {SECOND: ""}, {FIRST: " \n", SECOND: ""}])
def test_an_empty_variable_is_a_missing_secret_and_not_the_private_cluster(ttops, variables):
    error = ttops.with_env(**variables)("load", TRACE, status=DATABASE_ERROR).stderr
    assert f"{next(iter(variables))} is set but empty" in error
    assert not ttops.home.exists()


def test_a_url_that_fails_never_falls_back(ttops, db, dead_url):
    ttops = ttops.with_env(**{SECOND: db.url})
    assert "cannot connect" in ttops.with_env(**{FIRST: dead_url})("load", TRACE, status=DATABASE_ERROR).stderr
    assert "cannot connect" in ttops("load", TRACE, "--db", dead_url, status=DATABASE_ERROR).stderr
    assert "--db is set but empty" in ttops("load", TRACE, "--db", "", status=DATABASE_ERROR).stderr
    assert snapshot(db) == {}
    assert not ttops.home.exists()


def test_commands_that_need_only_files_ignore_the_database(ttops, dead_url):
    for command in ["hash"], ["duplicates"], ["find-lines", "multiply", "0"], ["verify", TRACE]:
        assert ttops.with_env(**{FIRST: dead_url})(*command, TRACE).stderr == ""


def test_db_url_prints_only_the_url_and_db_init_makes_the_schema(ttops, db):
    ttops = ttops.with_env(**{FIRST: db.url + "\n"})
    assert ttops("db", "url").stdout == db.url + "\n"
    assert "no schema yet" in ttops("db", "status").stdout
    assert ttops("db", "init", "--json").json()["hash_recipe"] == "G5"
    ttops("load", TRACE)
    assert ttops("db", "status", "--json").json()["configurations"] == 1


def test_no_message_shows_a_password(ttops):
    with Server(password="hush@/hush") as server:
        database = server.create_database()
        keywords = f"host=127.0.0.1 port={server.port} user=tester dbname={database.name} password=hush@/hush"
        commands = [
            (database.url, ["query", "models"], DATABASE_ERROR),
            (database.url, ["load", TRACE], 0),
            (database.url, ["load", TRACE, "--json"], 0),
            (database.url, ["verify", TRACE], 0),
            (database.url, ["db", "status"], 0),
            (keywords, ["db", "status"], 0),
            (server.url(database.name, password="hush-wrong"), ["load", TRACE], DATABASE_ERROR),
            (server.url("absent"), ["load", TRACE], DATABASE_ERROR),
        ]
        for url, command, status in commands:
            result = ttops(*command, "--db", url, status=status)
            assert f"127.0.0.1:{server.port}" in result.stdout + result.stderr
            assert "hush" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:hush@hush@localhost/db",
        "postgresql://me:hush/hush@localhost/db",
        "postgresql://me:12/hush@localhost/db",
        "postgresql://me:hush%zz@localhost/db",
        "postgresql://me:hush?hush@localhost/db",
        "postgresql://me@localhost/db?password=hush",
        "postgersql://me:hush@localhost/db",
        "password='hush",
    ],
)
def test_a_mistyped_url_does_not_show_its_password(ttops, url):
    result = ttops("db", "stop", "--db", url, status=None)  # names the database, and never connects to a URL
    assert result.stderr.startswith("ttops: error:")
    assert "hush" not in result.stdout + result.stderr


@pytest.mark.parametrize("command", ["URL", "load --bd=URL", "db URL", "hash URL", "query URL", "query totals URL"])
def test_a_url_in_the_wrong_place_does_not_show_its_password(ttops, tmp_path, command):
    url = f"postgresql://me:hush@/db?host={tmp_path}"
    result = ttops(*(word.replace("URL", url) for word in command.split()), status=None)
    assert result.stderr.startswith("ttops: error:")
    assert "hush" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    "words",
    [
        ["load", "-", "--db", "postgresql://tester:hunter2@/{name}?host={host}&port={port}"],
        ["--db=postgresql://tester@/{name}?host={host}&port={port}&password=hunter2", "load", "-"],
        ["load", "--db", "host={host} port={port} user=tester dbname={name} password = 'hunter2'", "-"],
    ],
)
def test_a_password_does_not_stay_in_the_list_of_processes(ttops, server, db, words):
    load = ttops.start(*[word.format(name=db.name, host=server.directory, port=server.port) for word in words])
    command_line = Path(f"/proc/{load.pid}/cmdline")
    load.wait_for(lambda: b"***" in command_line.read_bytes(), "it hides the URL")
    load.wait_for(lambda: b"hunter2" not in command_line.read_bytes(), "it hides all of it")
    assert db.name in load.finish(input=TRACE.read_text()).stdout
