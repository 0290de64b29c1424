"""Nights of sweep results with noise, flaky tests and a few regressions."""

import dataclasses
import datetime
import itertools
import json
import math
import random
import shutil
from pathlib import Path

from inputs import Json

LAST = 365  # the night that is judged
SHARDS = 8  # of each chip
HOSTS = 4  # of each chip
CARDS = {"wormhole": ("wormhole_b0", "wormhole_b0 (N300)"), "blackhole": ("blackhole", "blackhole (P150b)")}


def chance(config_hash: str, trait: int) -> float:
    """A number from 0 to 1 that stays with a test."""
    return int(config_hash[4 * trait :][:4], 16) / 0x10000


@dataclasses.dataclass
class Nights:
    """A context, at whose end the files are deleted."""

    folder: Path
    configurations: list[list[str]]  # [operation, hash, chip], in order

    def __enter__(self) -> "Nights":
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def __post_init__(self) -> None:
        """Three operations regress on the last nights: those a quarter, half and three quarters down the list."""
        self.broken, self.slower, self.larger = (
            self.configurations[len(self.configurations) * quarter // 4][0] for quarter in (1, 2, 3)
        )

    def error(self, operation: str, config_hash: str, night: int, rng: random.Random) -> str:
        if chance(config_hash, 0) < 0.03:
            return f"TT_FATAL: unsupported {'abcdefgh'[int(config_hash[-1], 16) % 8]} at 0x{rng.getrandbits(44):x}"
        if chance(config_hash, 0) < 0.04 and rng.random() < 0.2:
            return repr(0.98 - rng.random() / 100)
        if operation == self.broken and night >= LAST - 1 and chance(config_hash, 1) < 0.1:
            return f"Out of Memory: Not enough space to allocate {rng.getrandbits(24)} B"
        return ""

    def metrics(self, operation: str, config_hash: str, night: int, host: int, rng: random.Random) -> Json:
        is_hit = chance(config_hash, 1) < 0.1
        noise = 0.002 * 40 ** (chance(config_hash, 2) ** 2)
        kernel = 3000 * 100 ** chance(config_hash, 3) * (1 + host / 100) * math.exp(rng.gauss(0, noise))
        if is_hit and operation == self.slower and night >= LAST - 2:
            kernel *= 1.3
        memory = 4096 * (1 + int(200 * chance(config_hash, 4)))
        if is_hit and operation == self.larger and night >= LAST:
            memory *= 2
        return {
            "device_DEVICE KERNEL DURATION [ns]": round(kernel, 0),
            "device_DEVICE FW DURATION [ns]": round((kernel + 800) * math.exp(rng.gauss(0, noise)), 0),
            "e2e_perf_ms": round(kernel / 1e6 + rng.uniform(1, 1.5), 3),
            "peak_l1_memory_per_core_bytes": memory,
        }

    def record(self, operation: str, config_hash: str, night: int, host: int, rng: random.Random) -> Json:
        error = self.error(operation, config_hash, night, rng)
        metrics = {} if error else self.metrics(operation, config_hash, night, host, rng)
        minute = f"{date_of(night)}T{rng.randrange(2, 5):02}:{rng.randrange(60):02}"
        return {
            "full_test_name": f"model_traced.{operation.split('.')[-1]}_model_traced",
            "test_case_name": "model_traced",
            "test_start_ts": f"{minute}:01.250000Z",
            "test_end_ts": f"{minute}:03.500000Z",
            "status": "fail_assert_exception" if error else "pass",
            "success": not error,
            "skipped": False,
            "message": error or repr(0.9999 - chance(config_hash, 5) / 1000),
            "error_message": error or "None",
            "git_sha": f"{night:010x}",
            "input_hash": config_hash,
            "metrics": [{"metric_name": name, "metric_value": value} for name, value in metrics.items()],
        }

    def folder_of(self, night: int) -> Path:
        """Its shards change hosts from night to night."""
        folder = self.folder / str(night)
        if folder.exists():
            return folder
        folder.mkdir(parents=True)
        rng = random.Random(night)
        for (chip, (architecture, card)), shard in itertools.product(CARDS.items(), range(SHARDS)):
            held = [each for each in self.configurations if each[2] == chip][shard::SHARDS]
            host = rng.randrange(HOSTS)
            run = {
                "initiated_by": "Nightly sweep",
                "host": f"{chip}-{host}",
                "card_type": architecture,
                "run_contents": "all_sweeps",
                "git_branch_name": "main",
                "git_sha": f"{night:010x}",
                "github_pipeline_id": night,
                "run_start_ts": f"{date_of(night)}T02:00:00Z",
                "tests": [
                    {**self.record(name, digest, night, host, rng), "card_type": card} for name, digest, _ in held
                ],
            }
            (folder / f"oprun_{chip}_{shard}.json").write_text(json.dumps(run))
        return folder


def date_of(night: int) -> datetime.date:
    return datetime.date(2025, 1, 1) + datetime.timedelta(night)
