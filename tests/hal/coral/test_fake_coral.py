"""The fake Coral objects to a wrong driver. Without that, its silence in the other tests would mean little."""

import dataclasses
import sys
from pathlib import Path

import pytest

from support import ROOT
from support.coral import with_coral

pytestmark = pytest.mark.plain_build  # it tests the fake, and not ttops

BREACHES = {
    "block 1 where 0 was due": "Client(BOOTLOADER).control(0x21, 1, 1, 0, b'x')",
    "without a port reset": "Client(RUNNING).write(0x4A000, 1)",
    "0x44018 has 64 bits": "Client(RUNNING).reset().control(0xC0, 1, 0x4018, 4, bytes(4))",
    "without being read first": "Client(RUNNING).reset().write(0x1A30C, 0xF0059)",
    "2 was written to 0x44018, which poisons the device": "Client(RUNNING).reset().write(0x44018, 2)",
    "before bring-up was complete": "Client(RUNNING).reset().send(bytes(8))",
}


@pytest.fixture
def python(ttops):
    return dataclasses.replace(ttops, binary=Path(sys.executable)).with_env(PYTHONPATH=ROOT / "tests")


@pytest.mark.parametrize("breach", BREACHES)
def test_a_breach_fails_the_test(python, breach):
    script = BREACHES[breach]
    coral = with_coral(python, state="bootloader" if "BOOTLOADER" in script else "running")
    with pytest.raises(AssertionError, match=f"was misused.*{breach}"):
        coral("-S", "-m", "support.coral_client", input=script)


def test_a_fault_that_never_comes_about_fails_the_test(python):
    with pytest.raises(AssertionError, match="never came to"):
        with_coral(python, fault="stall@input")("-c", "")
