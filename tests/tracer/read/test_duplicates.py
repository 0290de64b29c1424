"""`ttops duplicates`."""

from support import FIXTURES, model
from support.traces import configurations, read, trace, write

NOT_FOUND = 3
DUPLICATES = FIXTURES / "merge" / "duplicates.json"
HASH = model.config_hash(*configurations(read(DUPLICATES))[0])


def test_spellings_of_one_configuration_form_a_group(ttops):
    assert ttops("duplicates", DUPLICATES, "--json").json() == {
        "total": 5,
        "unique": 3,
        "duplicates": 2,
        "operations": [{"operation": "ttnn.relu", "total": 4, "unique": 2, "duplicates": 2}],
        "groups": [
            {
                "operation": "ttnn.relu",
                "config_hash": HASH,
                "occurrences": 3,
                "indices": [0, 1, 3],
                "lines": [3, 7, 15],
                "signature": "no tensors",
            }
        ],
    }


def test_the_report_for_people_has_the_same(ttops):
    lines = [" ".join(line.split()) for line in ttops("duplicates", DUPLICATES).stdout.splitlines()]
    assert lines[0] == "5 configurations, 3 unique, 2 duplicates (40.0%)"
    assert lines[-1] == f"ttnn.relu {HASH[:12]} 3 [0, 1, 3] [3, 7, 15] no tensors"


def test_one_operation_can_be_chosen(ttops):
    assert ttops("duplicates", DUPLICATES, "ttnn::tanh").stdout == "1 configuration, 1 unique, 0 duplicates (0.0%)\n"
    assert "did you mean 'ttnn.relu'?" in ttops("duplicates", DUPLICATES, "rleu", status=NOT_FOUND).stderr


def test_the_same_arguments_on_other_hardware_are_no_duplicates(ttops):
    report = ttops("duplicates", FIXTURES / "merge" / "split.json", "--json").json()
    assert (report["unique"], report["groups"]) == (3, [])


def test_an_empty_trace_has_none(ttops):
    assert ttops("duplicates", write("empty.json", trace([]))).stdout.endswith("0 duplicates (0.0%)\n")
