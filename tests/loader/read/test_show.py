"""`ttops show`, and how it and --hash find a configuration by a current hash, a previous one or a prefix."""

import json

import pytest

from support import model
from support.store import exported, loaded
from support.traces import HERON, KESTREL, config, configurations, execution, machine, placement, tensor, trace

NOT_FOUND = 3

PLAIN = config(
    {"arg0": tensor(placed=placement("Shard(2)")), "alpha": 1.0},
    execution(HERON, 5, trace_uid="first"),
    execution(HERON, 3, trace_uid="second"),
    execution(KESTREL, 9, trace_uid="second"),
    previous_hashes=["zz1", "zz12", "zz2"],
)
SPLIT = config({}, execution(on=machine((1, 8))), execution(on=machine((2, 4))))
PLAIN_HASH = model.config_hash("ttnn.add", PLAIN)
SPLIT_HASHES = sorted(model.identities("ttnn.add", SPLIT))
OLDER_HASH = model.config_hash("ttnn.add", SPLIT, recipe=4)


@pytest.fixture(scope="module")
def stored(server, binary):
    recorded = {**SPLIT, "config_hash": OLDER_HASH, "previous_hashes": [PLAIN_HASH]}
    with loaded(server, binary, trace([PLAIN, recorded], tt_metal_sha="1a2b3c4")) as database:
        yield database


@pytest.fixture
def ttops(ttops, stored):
    return ttops.on(stored)


LOOKUPS = {
    "a current hash": (SPLIT_HASHES[0], SPLIT_HASHES[:1]),
    "a prefix in capitals": (SPLIT_HASHES[1][:8].upper(), SPLIT_HASHES[1:]),
    "a previous hash of two": (OLDER_HASH, SPLIT_HASHES),
    "its prefix": (OLDER_HASH[:8], SPLIT_HASHES),
    "a current hash that is a previous one too": (PLAIN_HASH, [PLAIN_HASH]),
    "a whole hash that is a prefix too": ("zz1", [PLAIN_HASH]),
}


@pytest.mark.parametrize("case", LOOKUPS)
def test_a_configuration_is_found_by(ttops, case):
    given, expected = LOOKUPS[case]
    assert [each["config_hash"] for each in ttops("show", given, "--json").json()["configurations"]] == expected
    assert [each["config_hash"] for _, each in configurations(json.loads(exported(ttops, "--hash", given)))] == expected


@pytest.mark.parametrize("given", ["f" * 64, "", "%", "_"])
def test_a_hash_that_nothing_has_is_refused(ttops, given):
    assert "no configuration has the hash" in ttops("show", given, status=NOT_FOUND).stderr


def test_a_prefix_of_several_configurations_is_refused(ttops, db):
    ttops = ttops.on(db)
    ttops("load", "-", input=json.dumps(trace([config({"arg0": digit}, config_hash=f"zz{digit}") for digit in (1, 2)])))
    assert "ambiguous" in ttops("show", "zz", status=NOT_FOUND).stderr
    assert "ambiguous" in ttops("reconstruct", "--hash", "zz", status=NOT_FOUND).stderr


def test_the_json_has_the_arguments_models_and_runs(ttops):
    (shown,) = ttops("show", PLAIN_HASH, "--json").json()["configurations"]
    assert (shown["operation"], shown["device_series"], shown["mesh_shape"]) == ("ttnn.add", "n300", [1, 2])
    assert model.dumps(shown["arguments"]) == model.dumps(PLAIN["arguments"])
    assert shown["previous_hashes"] == PLAIN["previous_hashes"]
    assert [(each["model"], each["executions"]) for each in shown["models"]] == [("kestrel", 9), ("heron-3b", 5)]
    assert [(each["trace_uid"], each["tt_metal_sha"], each["executions"]) for each in shown["trace_runs"]] == [
        ("first", "1a2b3c4", 5),
        ("second", "1a2b3c4", 3),
        ("second", "1a2b3c4", 9),
    ]


def test_the_text_has_them_too(ttops):
    lines = [" ".join(line.split()) for line in ttops("show", PLAIN_HASH).stdout.splitlines()]
    assert lines[:5] == [
        f"ttnn.add {PLAIN_HASH}",
        "signature [32,64] bf16 DRAM",
        "hardware Wormhole n300 x1",
        "mesh 1x2",
        "previous hashes zz1, zz12, zz2",
    ]
    assert "arg0 [1, 1, 32, 64] BFLOAT16 TILE DRAM INTERLEAVED [Shard(2)]" in lines
    assert "alpha 1.0" in lines
    assert f"kestrel 9 {KESTREL} -" in lines
    assert "1 first 1a2b3c4 heron-3b 5" in lines


def test_a_previous_hash_that_looks_like_the_id_of_a_finding_is_found(ttops, db):
    ttops = ttops.on(db)
    ttops("load", "-", input=json.dumps(trace([config({}, config_hash="zz123")])))
    (shown,) = ttops("show", "zz123", "--json").json()["configurations"]
    assert shown["previous_hashes"] == ["zz123"] and shown["commands"] == []
