"""Builders of V2 traces, as plain dictionaries. Every keyword that a builder does not know becomes a member."""

import json
import math
from pathlib import Path

HERON = "models/demos/heron/demo.py [HF_MODEL:example-labs/Heron-3B]"
KESTREL = "models/demos/kestrel/demo.py"


def memory_config(layout="INTERLEAVED", buffer="DRAM", shard_shape=None, **members):
    grid = [{"start": {"x": 0, "y": 0}, "end": {"x": 7, "y": 0}}]
    return {
        "memory_layout": f"TensorMemoryLayout.{layout}",
        "buffer_type": f"BufferType.{buffer}",
        "shard_spec": shard_shape and {"grid": grid, "shape": list(shard_shape), "orientation": "ROW_MAJOR"},
        **members,
    }


def placement(*kinds, mesh=(1, 2)):
    """In the tracer's spelling. Each kind is such as "Shard(2)" or "Replicate"."""
    return {
        "placement": str([f"Placement{kind}" for kind in kinds]),
        "distribution_shape": str(list(mesh)),
        "mesh_device_shape": str(list(mesh)),
    }


def tensor(shape=(1, 1, 32, 64), dtype="BFLOAT16", memory=None, placed=None, **members):
    return {
        "type": "ttnn.Tensor",
        "original_shape": list(shape),
        "original_dtype": f"DataType.{dtype}",
        "layout": "Layout.TILE",
        "storage_type": "StorageType.DEVICE",
        "memory_config": memory or memory_config(),
        **({"tensor_placement": placed} if placed else {}),
        **members,
    }


def machine(mesh=(1, 2), series="n300", cards=1, board="Wormhole", **members):
    return {
        "board_type": board,
        "device_series": series,
        "card_count": cards,
        "device_count": math.prod(mesh),
        "device_ids": list(range(math.prod(mesh))),
        "mesh_device_shape": list(mesh),
        **members,
    }


def execution(source=HERON, count=1, on=None, **members):
    """`on` is the machine_info: machine() unless given."""
    return {"source": source, "machine_info": machine() if on is None else on, "count": count, **members}


def config(arguments, *executions, **members):
    """With one execution() unless some are given."""
    return {"arguments": arguments, "executions": list(executions) or [execution()], **members}


def trace(operations, **metadata):
    """`operations` has a list of configurations under each name. A bare list is that of ttnn.add."""
    if isinstance(operations, list):
        operations = {"ttnn.add": operations}
    body = {"operations": {name: {"configurations": configs} for name, configs in operations.items()}}
    return {**body, "metadata": metadata} if metadata else body


def configurations(document):
    """Each (operation, configuration) of a trace."""
    return [(name, each) for name, body in document["operations"].items() for each in body["configurations"]]


def without_run_counts(document):
    for _, each in configurations(document):
        for used in each["executions"]:
            used.pop("run_counts", None)
    return document


def write(path, document, indent=2, **options):
    """Writes JSON as Python does, or a string as it is, and returns the path."""
    text = document if isinstance(document, str) else json.dumps(document, indent=indent, **options)
    Path(path).write_text(text, encoding="utf-8")
    return Path(path)


def read(path):
    return json.loads(Path(path).read_bytes())
