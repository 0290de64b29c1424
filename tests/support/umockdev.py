"""Runs ttops against a fake /sys, /dev and /proc, whose nodes answer ioctls.

    with Testbed(ttops, "tenstorrent/tenstorrent_host") as bed:
        (bed.root / "sys").mkdir(exist_ok=True)
        bed.tell("plug", 0)
        bed.ttops("probe")
    assert bed.reports == []

The devices are played by a host, a program built in tests/fakes. It makes a umockdev testbed and prints its folder,
answers each line of its input with "ok", and ends when its input does. Any other line that it prints is a report.
"""

import subprocess
import threading
from pathlib import Path

from . import BINARY, HANG_SECONDS, wait_until


class Testbed:
    __test__ = False  # despite its name

    def __init__(self, ttops, host, *args):
        program = BINARY.parent / "tests" / "fakes" / host
        assert program.is_file(), f"there is no {program}: install libumockdev-dev, and build all targets"
        self.reports = []
        self._answers = threading.Semaphore(0)
        self._host = subprocess.Popen(
            [program, *map(str, args)],
            env={**ttops.env, "TMPDIR": str(ttops.sandbox)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.root = Path(self._host.stdout.readline().strip())
        assert self.root.is_absolute(), f"{host} made no testbed"
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        self.ttops = ttops.with_env(
            LD_PRELOAD="libumockdev-preload.so.0",
            UMOCKDEV_DIR=self.root,
            ASAN_OPTIONS=ttops.env["ASAN_OPTIONS"] + ":verify_asan_link_order=0",
        )

    def _listen(self):
        for line in self._host.stdout:
            if line == "ok\n":
                self._answers.release()
            else:
                self.reports.append(line.rstrip("\n"))

    def tell(self, *words):
        """Gives the host a command, and waits until it is carried out."""
        print(*words, file=self._host.stdin, flush=True)
        wait_until(lambda: self._answers.acquire(timeout=0.1) or self._host.poll() is not None, "the host answers")
        assert self._host.poll() is None, f"the host died of {words}"

    def close(self):
        """Ends the host, after which the reports are complete."""
        self._host.stdin.close()
        try:
            assert self._host.wait(HANG_SECONDS) == 0, "the host failed"
        finally:
            self._host.kill()
            self._listener.join()
            self._host.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()
