"""A remote database costs a load a fixed number of round trips."""

import pytest

from support.proxy import READY, Proxy
from support.traces import write
from support.workload import numbered_trace, write_in_batches

COPY_IN = "G"
MOST_BATCHES = 9


def round_trips(ttops, server, database, *paths):
    """The client waits for each of these two answers before it goes on."""
    kinds = []
    with Proxy(server, database, on_reply=lambda _, message: kinds.append(message.kind)) as proxy:
        ttops.on(proxy)("load", *paths)
    return kinds.count(READY) + kinds.count(COPY_IN)


@pytest.mark.plain_build
def test_round_trips_do_not_grow_with_the_input(ttops, server, new_db):
    small = write_in_batches("small.json", numbered_trace(range(60), "run"), MOST_BATCHES + 1)
    large = write_in_batches("large.json", numbered_trace(range(4000), "run"), 2 * MOST_BATCHES)
    many = [write(f"{n}.json", numbered_trace(range(10 * n, 10 * n + 15), f"run{n}")) for n in range(100)]

    most = round_trips(ttops, server, new_db(), small)
    assert most <= 44
    for paths in [large], many:
        database = new_db()
        first = round_trips(ttops, server, database, *paths)
        again = round_trips(ttops, server, database, *paths)
        assert 0 < again <= first <= most
