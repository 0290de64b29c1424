"""A real PgBouncer in transaction mode, in front of a Server."""

import contextlib
import os
import shutil
import socket
import subprocess

from . import as_account, wait_until
from .postgres import SUPERUSER, Database

PORT = 6432  # only names its socket


def is_listening(path):
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0


@contextlib.contextmanager
def pooled(server, database, **settings):
    """Gives a Database that reaches `database` through the pooler. Keyword arguments are PgBouncer's settings."""
    program = shutil.which("pgbouncer", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))
    if not program:
        raise RuntimeError("the tests need PgBouncer; './run test' installs it")

    folder = server.directory / f"pooler-of-{database.name}"
    folder.mkdir()
    settings = {
        "pool_mode": "transaction",
        "listen_port": PORT,
        "unix_socket_dir": folder,
        "auth_type": "trust",
        "auth_file": "users",
        **settings,
    }
    lines = ["[databases]", f"{database.name} = host={server.directory} port={server.port}"]
    lines += ["[pgbouncer]", *(f"{name} = {value}" for name, value in settings.items())]
    (folder / "pgbouncer.ini").write_text("\n".join(lines) + "\n")
    (folder / "users").write_text(f'"{SUPERUSER}" ""\n')
    if server.account:
        for path in folder, *folder.iterdir():
            os.chown(path, server.account.pw_uid, server.account.pw_gid)

    def is_ready():
        if process.poll() is not None:
            raise RuntimeError(f"PgBouncer exited:\n{(folder / 'log').read_text()}")
        return is_listening(folder / f".s.PGSQL.{PORT}")

    with open(folder / "log", "wb") as log:
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        process = subprocess.Popen([program, "pgbouncer.ini"], cwd=folder, **streams, **as_account(server.account))
    try:
        wait_until(is_ready, "PgBouncer takes connections")
        yield Database(f"postgresql://{SUPERUSER}@/{database.name}?host={folder}&port={PORT}", database.name)
    finally:
        process.kill()
        process.wait()
        shutil.rmtree(folder)
