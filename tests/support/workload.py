"""Traces that take a load through each of its steps, at little cost."""

import json

from .traces import HERON, KESTREL, config, execution, machine, tensor, trace, write

BATCH_BYTES = 4 << 20  # the least that a load reads before it sends a batch


def numbered_trace(numbers, uid, count=1):
    """A configuration for each number, so that traces overlap where their numbers do. Each has a previous hash."""
    operations = {}
    for number in numbers:
        on = machine(mesh=(1, 1 + number % 3), cards=1 + number % 2)
        arguments = {"arg0": tensor((1, 32, number), dtype=f"TYPE{number // 16 % 8}")}
        executions = [execution(source, count, on) for source in (HERON, KESTREL)[: 1 + number % 2]]
        each = config(arguments, *executions, config_hash=f"old{number}")
        operations.setdefault(f"ttnn.op{number % 5}", []).append(each)
    return trace(operations, trace_uid=uid)


def write_in_batches(path, document, batches):
    """Pads the configurations evenly with spaces, until a load takes at least that many batches, or its most."""
    text = json.dumps(document)
    start = '{"arguments"'
    padding = " " * int((batches - 0.5) * BATCH_BYTES / text.count(start))
    return write(path, text.replace(start, padding + start))
