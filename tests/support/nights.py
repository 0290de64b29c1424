"""Made-up nightly sweeps: six operations of twelve configurations each, on three runners, with seeded noise."""

import datetime
import math
import random

from . import model
from .results import FAIL, load_results, metrics, record
from .traces import config, configurations, execution, tensor, trace, write

KERNEL = "device_DEVICE KERNEL DURATION [ns]"
OPERATIONS = "matmul", "add", "exp", "pad", "concat", "softmax"
DTYPES = "BFLOAT16", "BFLOAT8_B"
WIDTHS = 64, 128, 256, 512, 1024, 2048
CALLS = 10  # of each configuration

TRACE = trace(
    {
        f"ttnn.{operation}": [
            config({"arg0": tensor((32, width), dtype)}, execution(count=CALLS)) for dtype in DTYPES for width in WIDTHS
        ]
        for operation in OPERATIONS
    }
)
TESTS = {
    model.config_hash(name, each): (name[5:], each["arguments"]["arg0"]["original_dtype"][9:], shape[-1])
    for name, each in configurations(TRACE)
    for shape in [each["arguments"]["arg0"]["original_shape"]]
}


def tests(operation=None, dtype=None, wider_than=0):
    """Their hashes, sorted."""
    return sorted(
        digest
        for digest, (name, kind, width) in TESTS.items()
        if operation in (None, name) and dtype in (None, kind) and width > wider_than
    )


def fails(error, status=FAIL):
    return lambda result: result.update(status=status, success=False, error_message=error, message=error, metrics=None)


def skipped(result):
    result.update(status="skipped", success=False, skipped=True, metrics=None)


def absent(result):
    result.clear()


def scaled(factor, metric=KERNEL):
    def change(result):
        for each in result["metrics"] or []:
            each["metric_value"] *= factor if each["metric_name"] == metric else 1

    return change


def reports(pcc):
    return lambda result: result.update(message=str(pcc))


def runner_of(digest, night):
    return f"runner-{(list(TESTS).index(digest) + night) % 3}"


def on_runner(number, night):
    return sorted(digest for digest in TESTS if runner_of(digest, night) == f"runner-{number}")


class Nights:
    def __init__(self, seed=1, noise=0.004):
        self.seed, self.noise, self.events = seed, noise, []

    def let(self, hashes, change, first, last=math.inf):
        """Changes the records of those tests on those nights."""
        self.events.append((set(hashes), change, first, last))
        return self

    def result(self, digest, night):
        operation, _, width = TESTS[digest]
        noise = random.Random(f"{self.seed} {digest} {night}").gauss(0, self.noise)
        values = {KERNEL: 1000 * width * math.exp(noise), "peak_l1_memory_per_core_bytes": 64 * width}
        result = record(digest, test=f"model_traced.{operation}", metrics=metrics(values))
        for hashes, change, first, last in self.events:
            if result and digest in hashes and first <= night <= last:
                change(result)
        return result

    def night(self, night, only=TESTS, **members):
        """A run object for each runner. The pipeline's id is the night's number, and its commit is "sha<night>"."""
        start = datetime.datetime(2026, 1, 1, 2) + datetime.timedelta(days=night - 1)
        facts = {"github_pipeline_id": night, "run_contents": "nightly", "git_branch_name": "main"}
        facts |= {"git_sha": f"sha{night}", "card_type": "wormhole_b0", "run_start_ts": start.isoformat(), **members}
        shards = [
            [self.result(each, night) for each in on_runner(number, night) if each in only] for number in range(3)
        ]
        return [
            {**facts, "host": f"runner-{number}", "tests": list(filter(None, records))}
            for number, records in enumerate(shards)
            if any(records)
        ]

    def load(self, ttops, last, first=1):
        """With the trace, if it starts at the first night."""
        if first == 1:
            ttops("load", write(ttops.cwd / "trace.json", TRACE))
        load_results(ttops, *(shard for night in range(first, last + 1) for shard in self.night(night)))
        return self


def judged(ttops, night, *options, status=0):
    return ttops("correlate", "--run", night, "--json", *options, status=status).json()


def findings(ttops, night, *options):
    """The kind, state and hashes of each."""
    return [(each["kind"], each["state"], each["hashes"]) for each in judged(ttops, night, *options)["findings"]]
