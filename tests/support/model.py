"""The rules of identity and merging in Python, written from the contract and sharing nothing with the C.

It takes valid traces, and of the spellings of a placement it knows only those that the tests use.
"""

import hashlib
import json
import math
import re
from collections import defaultdict

from .traces import configurations

DROP = object()
MADE_BY_EXPORT = ("config_id", "config_hash", "previous_hashes", "executions")


def dumps(value):
    """Tells 1 from 1.0 and 0.0 from -0.0, which == does not."""
    return json.dumps(value, sort_keys=True)


def rewrite(value, rule, key=None):
    """Applies rule(key, value) at every depth, innermost first. An item of a list has the key None."""
    if isinstance(value, list):
        value = [rewrite(item, rule) for item in value]
    elif isinstance(value, dict):
        members = ((name, rewrite(item, rule, name)) for name, item in value.items())
        value = {name: item for name, item in members if item is not DROP}
    return rule(key, value)


def quote_non_finite(_, value):
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def unquote_non_finite(_, value):
    return float(value) if value in ("inf", "-inf", "nan") else value


def integers(value):
    return [int(digits) for digits in re.findall(r"\d+", str(value))]


def respell_placement(key, value):
    if key != "tensor_placement" or not isinstance(value, dict):
        return value
    shapes = {name: str(integers(value[name])) for name in ("distribution_shape", "mesh_device_shape") if name in value}
    kinds = re.findall(r"Placement\w+(?:\(-?\d+\))?", str(value.get("placement")))
    return {**value, **shapes, **({"placement": str(kinds)} if kinds else {})}


def ignore_since_g2(key, value):
    if key == "hash" and isinstance(value, int):
        return DROP
    if key == "shard_spec" and value is None:
        return "None"
    return re.sub(r" at 0x[0-9a-fA-F]+", "", value) if isinstance(value, str) else value


def ignore_since_g4(key, value):
    if key == "allowed_worker_cores" and value is None:
        return DROP
    is_shape = key is not None and isinstance(value, dict) and value.get("type") == "Shape"
    return integers(value["value"]) if is_shape and re.fullmatch(r"Shape\(\[[\d, ]+\]\)", value["value"]) else value


def stored_arguments(arguments):
    return rewrite(rewrite(arguments, quote_non_finite), respell_placement)


def stored_machine(machine):
    readers = {"card_count": int, "device_count": int, "device_ids": integers, "mesh_device_shape": integers}
    return {key: readers[key](value) if key in readers and value else value for key, value in machine.items()}


def stored_execution(written, file_uid):
    execution = {**rewrite(written, quote_non_finite), "count": 0}
    if execution.get("machine_info"):
        execution["machine_info"] = stored_machine(execution["machine_info"])
    if uid := execution.get("trace_uid") or file_uid:
        execution["trace_uid"] = uid
    return execution


def hardware_of(machine):
    series = machine.get("device_series")
    series = next(iter(series), None) if isinstance(series, list) else series
    return [machine["board_type"], series, machine.get("card_count", 1)] if machine.get("board_type") else None


def mesh_of(machine):
    mesh = {"mesh_shape": machine.get("mesh_device_shape") or None, "placement_type": None, "shard_dim": None}
    if mesh["mesh_shape"]:
        return mesh
    return {**mesh, "device_count": machine["device_count"]} if machine.get("device_count") else None


def config_hash(operation, config, execution=0, recipe=5):
    """The hash of a configuration, on the machine of one of its executions, by recipe G1 to G5."""
    machine = stored_machine(config["executions"][execution].get("machine_info") or {})
    arguments = stored_arguments(config["arguments"])
    for applies, rule in (
        (recipe < 3, unquote_non_finite),
        (recipe >= 2, ignore_since_g2),
        (recipe >= 4, ignore_since_g4),
    ):
        arguments = rewrite(arguments, rule) if applies else arguments
    mesh = mesh_of(machine) if recipe == 5 else None
    identity = {"arguments": arguments, "hardware": hardware_of(machine), "mesh": mesh, "operation": operation}
    return hashlib.sha256(dumps(identity).encode()).hexdigest()


def identities(operation, config):
    """The hash of each execution."""
    return [config_hash(operation, config, index) for index in range(len(config["executions"]))]


def hash_lines(trace):
    """What `ttops hash` prints."""
    lines = []
    for operation, config in configurations(trace):
        recipes = {config_hash(operation, config, recipe=recipe): f"G{recipe}" for recipe in range(1, 6)}
        recipe = {None: "none", **recipes}.get(config.get("config_hash"), "unknown")
        lines += [f"{operation} {each} {recipe}\n" for each in dict.fromkeys(identities(operation, config))]
    return "".join(lines)


def merged_accounts(kept, later):
    """Each is what one side has of a key: an execution for each machine."""

    def total(account):
        return sum(execution["count"] for execution in account)

    spelled = max(kept, later, key=len)
    counted = max(kept, later, key=lambda account: (len(account), total(account)))
    merged = [{**spelling, "count": each["count"]} for spelling, each in zip(spelled, counted)]
    merged[0]["count"] += max(total(kept), total(later)) - total(merged)
    return merged


def anonymous_name(counts):
    """`counts` has the count of each (hash, key) that lacks a uid."""
    digests = [
        hashlib.sha256(bytes.fromhex(digest) + f"{json.dumps(source)}\n{machine}\n{count}".encode()).digest()
        for (digest, (source, machine)), count in counts.items()
    ]
    return "content-" + hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:32]


def run_description(metadata):
    derived = "last_updated models operations_summary total_configurations trace_run_id trace_run_ids unique_operations"
    return {key: value for key, value in metadata.items() if key not in f"{derived} trace_uid".split() and value}


class Store:
    def __init__(self):
        self.bodies = defaultdict(dict)  # by operation, then hash
        self.executions = defaultdict(dict)  # by hash, then key
        self.previous = defaultdict(set)  # by hash
        self.runs = {}  # what is known of each, by name
        self.run_counts = defaultdict(dict)  # by hash and key, then run without a uid

    def load(self, trace):
        accounts = defaultdict(dict)  # by hash and key, then machine
        for operation, config in configurations(trace):
            hashes = identities(operation, config)
            body = {key: value for key, value in config.items() if key not in MADE_BY_EXPORT}
            body = {**rewrite(body, quote_non_finite), "arguments": stored_arguments(config["arguments"])}
            recorded = {config.get("config_hash"), *config.get("previous_hashes", ())} - {None, *hashes}
            for digest, written in zip(hashes, config["executions"]):
                self.bodies[operation].setdefault(digest, body)
                self.previous[digest] |= recorded
                execution = stored_execution(written, trace.get("metadata", {}).get("trace_uid"))
                machine = dumps(execution.get("machine_info") or {})
                key = execution["source"], execution.get("trace_uid") or machine
                accounts[digest, key].setdefault(machine, execution)["count"] += int(written.get("count", 1))
        for (digest, key), machines in accounts.items():
            account = [execution for _, execution in sorted(machines.items())]
            self.executions[digest][key] = merged_accounts(self.executions[digest].get(key, []), account)
        self._add_runs(accounts, run_description(trace.get("metadata", {})))

    def _add_runs(self, accounts, description):
        firsts = {key: next(iter(machines.values())) for key, machines in accounts.items()}
        counts = {key: first["count"] for key, first in firsts.items() if not first.get("trace_uid")}
        anonymous = anonymous_name(counts)
        for key, count in counts.items():
            self.run_counts[key][anonymous] = count
        for name in {first.get("trace_uid") or anonymous for first in firsts.values()}:
            self.runs.setdefault(name, description)
            if "tt_metal_sha" in description:
                self.runs[name] = {"tt_metal_sha": description["tt_metal_sha"], **self.runs[name]}

    def _executions(self, digest):
        anonymous = [known for name, known in self.runs.items() if name.startswith("content-")]
        for key, account in sorted(self.executions[digest].items()):
            counts = self.run_counts.get((digest, key))
            named = {"run_counts": counts} if counts and (len(anonymous) > 1 or any(anonymous)) else {}
            yield from ({**each, **named} for each in account)

    def _exported(self, operation):
        for number, (digest, body) in enumerate(sorted(self.bodies[operation].items()), 1):
            executions = list(self._executions(digest))
            previous = {"previous_hashes": sorted(self.previous[digest])} if self.previous[digest] else {}
            yield {**body, "config_id": number, "config_hash": digest, "executions": executions, **previous}

    def export(self):
        metadata = {
            "models": sorted({source for keys in self.executions.values() for source, _ in keys}),
            "operations_summary": {operation: len(bodies) for operation, bodies in self.bodies.items()},
            "total_configurations": len(self.executions),
            "unique_operations": len(self.bodies),
        }
        if listed := {name: known for name, known in self.runs.items() if known}:
            metadata["trace_runs"] = listed
        operations = {operation: {"configurations": list(self._exported(operation))} for operation in self.bodies}
        return json.dumps({"metadata": metadata, "operations": operations}, indent=2, sort_keys=True) + "\n"


def export(*traces):
    """The text that `ttops reconstruct` writes after the traces were loaded in that order."""
    store = Store()
    for trace in traces:
        store.load(trace)
    return store.export()
