"""The reference implementation of hashing and merging, which is kept outside this repository."""

import subprocess
import sys

from . import HANG_SECONDS


class Oracle:
    def __init__(self, script):
        self.script = script

    def __call__(self, *args, status=0):
        """Runs `oracle.py ARGS` and returns what it printed."""
        command = [sys.executable, self.script, *args]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=HANG_SECONDS)
        assert done.returncode == status, f"oracle.py {args[0]} exited {done.returncode}:\n{done.stdout}{done.stderr}"
        return done.stdout

    def hashes(self, trace):
        """What `ttops hash TRACE` must print."""
        return self("hashes", trace)

    def check(self, export, *traces):
        """Fails unless `export` is what loading the traces must give."""
        self("check", export, *traces)
