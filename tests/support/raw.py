"""Raw files as ttnn writes them, and their conversion in Python, which shares nothing with the C."""

import json
import math
import re
from pathlib import Path

from . import model, traces

HOST = {"board_type": "Wormhole", "device_series": "n300", "card_count": 1, "device_count": 1}
DROPPED_KEYWORDS = ("multi_device_global_semaphore", "barrier_semaphore")


def tensor(shape=(32, 64), ids=(0, 1)):
    mesh = {"placements": ["PlacementReplicate"], "distribution_shape": [2], "shape": [1, 2], "device_ids": list(ids)}
    return {**traces.tensor(shape), "shape": list(shape), "mesh_device": mesh}


def call(name="ttnn.add", *args, **kwargs):
    return {
        "operation_name": name,
        "args": [{"position": position, "value": value} for position, value in enumerate(args)],
        "kwargs": kwargs,
    }


def write(folder, *calls, **metadata):
    """A file for each call, numbered from 1; a string is written as it is. Keywords make a _trace_metadata.json."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for number, each in enumerate(calls, 1):
        traces.write(folder / f"{number}_op.json", each if isinstance(each, str) else {"operation_id": number, **each})
    if metadata:
        traces.write(folder / "_trace_metadata.json", metadata)
    return folder


def extents(shape):
    found = [int(digits) for digits in re.findall(r"\d+", shape)] if isinstance(shape, str) else shape or []
    return found if all(extent > 0 for extent in found) else []


def infer_shape(mesh):
    shape, distribution = extents(mesh.get("shape")), extents(mesh.get("distribution_shape"))
    for candidate in (shape, distribution, [1, *distribution]):
        if len(candidate) == 2:
            return candidate
    count = len(mesh.get("device_ids") or []) or (shape or distribution) and math.prod(shape or distribution)
    return [1, count] if count else None


def clean(value, meshes):
    if isinstance(value, list):
        return [clean(item, meshes) for item in value]
    if not isinstance(value, dict):
        return re.sub(r" at 0x[0-9a-fA-F]+", "", value) if isinstance(value, str) else value
    value = dict(value)
    if isinstance(value.get("mesh_device"), dict) and value["mesh_device"]:
        mesh = value.pop("mesh_device")
        meshes.append(mesh)
        if mesh.get("placements"):
            value["tensor_placement"] = {
                "placement": str(mesh["placements"]),
                "distribution_shape": str(mesh.get("distribution_shape", [])),
                "mesh_device_shape": str(infer_shape(mesh) or mesh.get("shape", [])),
            }
    for key in ("shape", "dtype"):
        if key in value and f"original_{key}" in value and value[key] == value[f"original_{key}"]:
            del value[key]
    return {key: clean(item, meshes) for key, item in value.items()}


def parse_grid(text):
    missing = text.count("{") - text.count("}")
    mended = [re.sub(r'("y":\d+\})(?=\s*(\]|,\s*\{))', r"\1}", text), text[:-1] + "}" * missing + "]"]
    for attempt in mended if missing > 0 else [text]:
        try:
            return {"grid": json.loads(attempt)}
        except ValueError:
            pass
    return {}


def parse_shard_spec(key, text):
    if key != "shard_spec" or not isinstance(text, str):
        return text
    if not text.startswith("ShardSpec{"):
        return None if text == "None" else text
    grid = re.search(r"grid=(.*?\]), shape=", text)
    spec = parse_grid(grid[1]) if grid else {}
    if shape := re.search(r"shape=\[(\d+), *(\d+)\]", text):
        spec["shape"] = [int(shape[1]), int(shape[2])]
    if orientation := re.search(r"orientation=ShardOrientation::(\w+)", text):
        spec["orientation"] = orientation[1]
    return spec or text


def convert(document, host, **execution):
    """The configuration of one raw file."""
    arguments = {f"arg{each.get('position', 0)}": each.get("value", {}) for each in document.get("args", [])}
    arguments.update((key, value) for key, value in document.get("kwargs", {}).items() if key not in DROPPED_KEYWORDS)
    meshes = []
    arguments = model.rewrite({key: clean(value, meshes) for key, value in arguments.items()}, parse_shard_spec)
    machine = dict(host)
    if mesh := next(filter(infer_shape, meshes), None):
        ids, shape = mesh.get("device_ids"), infer_shape(mesh)
        machine.update({"device_ids": ids} if ids else {}, mesh_device_shape=shape)
        machine["device_count"] = len(ids) if ids else math.prod(shape)
    return {"arguments": arguments, "executions": [{**execution, "machine_info": machine, "count": 1}]}
