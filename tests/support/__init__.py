"""What the end-to-end tests are built on. conftest.py turns most of it into fixtures."""

import contextlib
import os
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "fixtures"
BINARY = Path(os.environ.get("TTOPS_BINARY", ROOT / "build" / "ttops")).resolve()
SHARED = Path(os.environ.get("TTOPS_SHARED", ROOT.parent / "shared")).resolve()

IS_ROOT = os.geteuid() == 0

# Only there to end a test that hangs: nothing is asserted about speed.
HANG_SECONDS = 180


def scratch_folder():
    """For servers and sandboxes; in memory if there is room. TMPDIR may be closed, or too long for a socket."""
    with contextlib.suppress(OSError):
        memory = os.statvfs("/dev/shm")
        if memory.f_bavail * memory.f_frsize > 4 << 30 and not memory.f_flag & (os.ST_NOEXEC | os.ST_RDONLY):
            return "/dev/shm"
    return "/tmp"


def wait_until(condition, what):
    """Polls until condition() is true, and returns its value."""
    deadline = time.monotonic() + HANG_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting until {what}")
        time.sleep(0.01)
    return value


def as_account(account):
    """The arguments that make subprocess run a program as a pwd entry, or as ourselves for None."""
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []} if account else {}
