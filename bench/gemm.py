"""The CPU backend of replay against OpenBLAS."""

import array
import ctypes
import ctypes.util
import json
import os
import statistics
import subprocess
import time
from pathlib import Path

from harness import Bench, heading, row
from inputs import DEMO, Inputs, Json

REPEAT = 9
ROW_MAJOR, PLAIN, TRANSPOSED = 101, 111, 112
REAL_TRACES = ("sweep_trace_gpt_oss.json", "glx_deepseek.excerpt.json")


def open_blas(threads: int) -> ctypes.CDLL:
    # Its idle threads would otherwise spin for a while, on the processors that ttops is about to use.
    os.environ.update(OPENBLAS_CORETYPE="Haswell", OPENBLAS_NUM_THREADS=str(threads), OPENBLAS_THREAD_TIMEOUT="20")
    blas = ctypes.CDLL(ctypes.util.find_library("openblas") or "libopenblas.so.0")
    blas.openblas_get_corename.restype = ctypes.c_char_p
    if (blas.openblas_get_corename(), blas.openblas_get_num_threads()) != (b"Haswell", threads):
        raise SystemExit("OpenBLAS did not take its AVX2 kernel and the same number of threads")
    return blas


def sgemm_seconds(blas: ctypes.CDLL, gemm: Json) -> float:
    """With the weights stored either way round, whichever is quicker."""
    m, k, n = gemm["m"], gemm["k"], gemm["n"]
    matrices = [array.array("f", [1]) * size for size in (m * k, k * n, m * n)]
    x, w, y = (ctypes.c_void_p(matrix.buffer_info()[0]) for matrix in matrices)
    one, zero = ctypes.c_float(1), ctypes.c_float(0)

    def once(layout: int, stride: int) -> float:
        started = time.perf_counter()
        for _ in range(gemm["batch"]):
            blas.cblas_sgemm(ROW_MAJOR, PLAIN, layout, m, n, k, one, x, k, w, stride, zero, y, n)
        return time.perf_counter() - started

    seconds = min(statistics.median(once(*way) for _ in range(REPEAT)) for way in ((PLAIN, n), (TRANSPOSED, k)))
    assert matrices[2][-1] == k
    return seconds


def replayed(bench: Bench, trace: Path, threads: int) -> list[Json]:
    options = ["--json", "--kernel=avx2", f"--threads={threads}", f"--repeat={REPEAT}"]
    gemms: list[Json] = json.loads(subprocess.check_output([bench.binary, "replay", trace, *options]))["gemms"]
    return gemms


def against_openblas(bench: Bench, inputs: Inputs) -> None:
    threads = len(os.sched_getaffinity(0))
    traces = [inputs.tools.parent / "data" / "traces" / name for name in REAL_TRACES] if inputs.tools else [DEMO]
    heading(f"INT8 on the CPU against OpenBLAS sgemm, both on AVX2 with {threads} threads")
    if "avx2" not in Path("/proc/cpuinfo").read_text():
        print("  skipped: this processor has no AVX2")
        return

    blas = open_blas(threads)
    rounds: dict[str, list[tuple[float, float]]] = {}
    for trace in traces * bench.rounds:
        for gemm in replayed(bench, trace, threads):
            shape = "{batch} x {m} x {k} x {n}".format(**gemm)
            rates = gemm["gmac_per_second"], gemm["macs"] / sgemm_seconds(blas, gemm) / 1e9
            rounds.setdefault(shape, []).append(rates)

    medians = {shape: [statistics.median(side) for side in zip(*rates)] for shape, rates in rounds.items()}
    for shape, (ours, theirs) in medians.items():
        print(f"  {shape:<42}{ours:.1f} GMAC/s against {theirs:.1f}")
    ours, theirs = (statistics.geometric_mean(side) for side in zip(*medians.values()))
    measured = f"{ours / theirs:.2f}x ({ours:.1f} GMAC/s against {theirs:.1f})"
    row(f"the geometric mean of {len(medians)} shapes", measured, "1x", ours >= theirs)
