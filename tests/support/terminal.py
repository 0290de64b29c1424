"""A terminal for a program's output, and its Ctrl-C."""

import contextlib
import os
import pty
import re
import select
import signal
import tty


def heed_interrupts():
    """A shell starts a background job, such as this test may be, with SIGINT ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextlib.contextmanager
def started_until_shown(runner, pattern, *args):
    """Yields the process once it has shown a match. Its standard error is a terminal, and Ctrl-C reaches it."""
    ours, theirs = pty.openpty()
    shown = bytearray()

    def has_shown():
        if select.select([ours], [], [], 0)[0]:
            shown.extend(os.read(ours, 4096))
        return re.search(pattern.encode(), shown)

    with open(ours), open(theirs):
        process = runner.start(*args, stderr=theirs, preexec_fn=heed_interrupts)
        process.wait_for(has_shown, f"it showed '{pattern}'")
        yield process


def shown_on_terminal(runner, *args):
    """What a command prints when its standard output is a terminal."""
    ours, theirs = pty.openpty()
    tty.setraw(theirs)
    shown = bytearray()
    with open(ours, "rb", buffering=0) as screen:
        with open(theirs):
            process = runner.start(*args, stdout=theirs)
        with contextlib.suppress(OSError):  # how a terminal ends
            while chunk := screen.read(4096):
                shown += chunk
    process.finish()
    return shown.decode()
