"""Names that several models would derive."""

import pytest

from support.traces import config, execution, trace, write


@pytest.fixture
def load(ttops, db):
    def load_sources(*sources):
        ttops.on(db)("load", write("trace.json", trace([config({}, *map(execution, sources))])))
        return db.column("SELECT model_name FROM ttnn_ops.ttnn_model ORDER BY ttnn_model_id")

    return load_sources


def test_the_first_free_number_is_taken(load):
    assert load("net/a.py", "net_3/a.py") == ["net", "net_3"]
    assert load("net/b.py", "net/c.py", "net_2/a.py", "net_3/b.py")[2:] == ["net_4", "net_5", "net_2", "net_3_2"]


@pytest.mark.plain_build
def test_thousands_may_share_a_name(load):
    names = load(*(f"tests/unit/test_add.py::test_{number}" for number in range(3000)))
    assert names == ["unit", *(f"unit_{number}" for number in range(2, 3001))]


def test_blank_sources_are_the_one_unknown_model(load):
    assert load(None, "", "  ") == ["unknown"]
