"""Databases with traces in them, and ways to see what they hold."""

import contextlib
import os
import tempfile
from pathlib import Path

from .runner import Runner
from .traces import write


@contextlib.contextmanager
def loaded(server, binary, *traces):
    """A database that has loaded the traces, paths or dictionaries, in turn. For a fixture that tests only read."""
    database = server.create_database()
    with tempfile.TemporaryDirectory(prefix="ttops-test-") as folder:
        ttops = Runner.create(binary, Path(folder), Path(folder)).on(database)
        for each in traces:
            ttops("load", each if isinstance(each, Path) else write(Path(folder, "trace.json"), each))
    yield database
    server.drop_database(database)


def snapshot(database, schema="ttnn_ops"):
    """Every row of every table, as sorted text by table. Empty when there is no such schema."""
    tables = database.column("SELECT tablename FROM pg_tables WHERE schemaname = %s", schema)
    selects = [f"SELECT '{table}', r::text FROM {schema}.{table} r" for table in tables]
    rows = database.sql(" UNION ALL ".join(selects)) if tables else []
    return {table: sorted(row for owner, row in rows if owner == table) for table in tables}


def exported(ttops, *options):
    """The text of an export."""
    return ttops("reconstruct", "-", *options).stdout


def assert_same_text(actual, expected):
    """Shows where two long texts part, which pytest's own comparison takes minutes to do."""
    if actual != expected:
        same = len(os.path.commonprefix([actual, expected]))
        near = slice(max(same - 200, 0), same + 200)
        raise AssertionError(f"the texts differ at character {same}:\n{actual[near]}\n-- expected:\n{expected[near]}")
