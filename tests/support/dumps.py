"""Databases as each version of the schema left them. To add the current one: cd tests && python3 -m support.dumps"""

import re
import subprocess
import tempfile

from . import BINARY, FIXTURES, ROOT
from .postgres import Server, server_programs

MIGRATIONS = sorted((ROOT / "schema").glob("*.sql"))
DUMPS = ROOT / "tests" / "schema" / "dumps"


def dump(database, *options):
    """Without comments and psql's own commands, so that any client can run it."""
    command = [server_programs() / "pg_dump", "--schema=ttnn_ops", "--no-owner", "--no-privileges", *options]
    text = subprocess.check_output([*command, database.url], text=True)
    return re.sub(
        r"(?m)^(--|-- (Name:|Data for|Dumped|PostgreSQL d).*|\\\w*restrict .*|SET \w+_timeout.*|)\n", "", text
    )


def restore(database, version):
    database.sql((DUMPS / f"{version:03}.sql").read_text(encoding="utf-8"))


def export_of(version):
    return DUMPS / f"{version:03}.json"


def save(database, version):
    """Never replaces a dump: it stands for databases that users have."""
    with open(DUMPS / f"{version:03}.sql", "x", encoding="utf-8") as file:
        file.write(dump(database, "--inserts", "--rows-per-insert=100"))
    subprocess.run([BINARY, "reconstruct", export_of(version), "--db", database.url], check=True)


def main():
    with Server() as server, tempfile.TemporaryDirectory() as folder:
        database = server.create_database()
        plan = ["plan", "-o", folder, "--run", "1003"]
        for command in ["load", FIXTURES / "demo.json"], ["load-results", FIXTURES / "results"], plan:
            subprocess.run([BINARY, *command, "--db", database.url], check=True)
        save(database, len(MIGRATIONS))


if __name__ == "__main__":
    main()
