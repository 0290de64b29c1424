"""Traces that every reader refuses, each with the place and the cause that its message gives."""

import json

from .traces import config, trace

ADD = 'operations["ttnn.add"]'
CONFIG = f"{ADD}.configurations[1]"
EXECUTION = f"{CONFIG}.executions[0]"


def in_config(text):
    """A trace in which a good configuration comes before this one."""
    return json.dumps(trace([config({"arg0": 1}), "TEXT"]), indent=2).replace('"TEXT"', text)


def in_execution(members):
    return in_config('{"arguments": {}, "executions": [{%s}]}' % members)


def in_machine(members):
    return in_execution('"machine_info": {%s}' % members)


def in_argument(value):
    return in_config('{"arguments": {"arg0": %s}, "executions": [{}]}' % value)


# The text, with ^ before the place of the error; the path; and part of the cause.
CASES = {
    "not JSON": ("^Not Found", "", "malformed JSON"),
    "an array": ("^[]", "", "not a trace"),
    "other JSON": ('^{"results": []}', "", "not a trace"),
    "two documents": (in_execution("") + "\n^{}", "", "more text follows"),
    "cut off": (in_execution('"count": 12^').partition("^")[0] + "^", f"{EXECUTION}.count", "cut off"),
    "a trailing comma": (in_argument("[1,^]"), f"{CONFIG}.arguments.arg0", "malformed JSON"),
    "a NUL": (in_argument('"é^\\u0000"'), f"{CONFIG}.arguments.arg0", "NUL"),
    "a lone surrogate": (in_argument('"^\\udc00"'), f"{CONFIG}.arguments.arg0", "lone surrogate"),
    "operations as a list": ('{"operations": ^[]}', "operations", "expected an object, found an array"),
    "metadata as text": ('{"operations": {}, "metadata": ^""}', "metadata", "expected an object"),
    "a numeric file uid": ('{"operations": {}, "metadata": {"trace_uid": ^7}}', "metadata.trace_uid", "a string"),
    "no configurations": ('{"operations": {"ttnn.add": ^{}}}', ADD, '"configurations" is missing'),
    "an unnamed operation": ('{"operations": {"": ^{}}}', 'operations[""]', "name"),
    "an operation twice": ('{"operations": {"ttnn.add": {"configurations": []}, "ttnn.add": ^{}}}', ADD, "twice"),
    "a null configuration": (in_config("^null"), CONFIG, "expected a configuration object, found null"),
    "no arguments": (in_config('^{"executions": [{}]}'), CONFIG, '"arguments" is missing'),
    "arguments as text": (in_config('{"arguments": ^"a", "executions": [{}]}'), f"{CONFIG}.arguments", "an object"),
    "no executions": (in_config('^{"arguments": {}}'), CONFIG, '"executions" is missing'),
    "empty executions": (in_config('{"arguments": {}, "executions": ^[]}'), f"{CONFIG}.executions", "is empty"),
    "a bare execution": (in_config('{"arguments": {}, "executions": ^{}}'), f"{CONFIG}.executions", "an array"),
    "an execution as text": (in_config('{"arguments": {}, "executions": [^"a.py"]}'), EXECUTION, "an execution"),
    "a numeric hash": (
        in_config('{"arguments": {}, "executions": [{}], "config_hash": ^7}'),
        f"{CONFIG}.config_hash",
        "a string",
    ),
    "a null previous hash": (
        in_config('{"arguments": {}, "executions": [{}], "previous_hashes": ["a", ^null]}'),
        f"{CONFIG}.previous_hashes[1]",
        "a string",
    ),
    "a negative count": (in_execution('"count": ^-1'), f"{EXECUTION}.count", "negative"),
    "a negative count as text": (in_execution('"count": ^"-1"'), f"{EXECUTION}.count", "negative"),
    "a fractional count": (in_execution('"count": ^1.5'), f"{EXECUTION}.count", "a whole number, found 1.5"),
    "a count of NaN": (in_execution('"count": ^NaN'), f"{EXECUTION}.count", "a whole number"),
    "a boolean count": (in_execution('"count": ^true'), f"{EXECUTION}.count", "a whole number"),
    "a huge count": (in_execution(f'"count": ^{2**64}'), f"{EXECUTION}.count", "past the limit"),
    "a numeric source": (in_execution('"source": ^7'), f"{EXECUTION}.source", "a string"),
    "a long source": (in_execution(f'"source": ^"{"x" * 3000}"'), f"{EXECUTION}.source", "past the limit"),
    "a machine as text": (in_execution('"machine_info": ^"n300"'), f"{EXECUTION}.machine_info", "an object"),
    "a numeric board": (in_machine('"board_type": ^7'), f"{EXECUTION}.machine_info.board_type", "string"),
    "cards in words": (in_machine('"card_count": ^"two"'), f"{EXECUTION}.machine_info.card_count", "number"),
    "a negative mesh": (
        in_machine('"mesh_device_shape": ^[2, -4]'),
        f"{EXECUTION}.machine_info.mesh_device_shape",
        "a mesh shape",
    ),
}
