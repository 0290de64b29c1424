"""The fake Coral and the builder of templates: tests of the driver mean little unless these hold."""

import dataclasses
import hashlib
import signal
import sys
from pathlib import Path

import pytest

from support import ROOT, coral_template
from support.coral import with_coral
from support.coral_reader import Table, custom_options, executables, read_dense
from support.coral_template import REFUSED, Template, pack_weights

PRELUDE = """
from pathlib import Path
from support.coral_reader import read_dense
dense = read_dense(Path({path!r}).read_bytes())
c = Client(timeout_ms={timeout_ms}, tries={tries})
"""
PATIENT = {"timeout_ms": 60000, "tries": 10000}
HASTY = {"timeout_ms": 50, "tries": 10}  # the fake answers at once or never, so a busy machine cannot trip the first

pytestmark = pytest.mark.plain_build  # it tests the fake, and not ttops


@pytest.fixture
def python(ttops):
    return dataclasses.replace(ttops, binary=Path(sys.executable)).with_env(PYTHONPATH=ROOT / "tests")


@pytest.fixture
def small(tmp_path):
    return coral_template.write(tmp_path / "small.tflite", n=320, k=64)


def drive(python, template, script, limits=PATIENT, **options):
    """Runs a script of coral_client's, and gives the lines that it printed and the fake's report."""
    coral = with_coral(python, [template], **options)
    script = PRELUDE.format(path=str(template), **limits) + script
    result = coral.start("-S", "-m", "support.coral_client").finish(input=script)
    return [line for line in result.stdout.splitlines() if line != "None"], coral.unchecked_report()


def fnv1a(data):
    digest = 0xCBF29CE484222325
    for byte in data:
        digest = (digest ^ byte) * 0x100000001B3 % 2**64
    return f"{digest:016x}"


def test_firmware_then_bring_up_then_a_run(python, small):
    script = "c.boot(b'firmware' * 70); c.bring_up(); c.load(dense); print(set(c.run(dense)))"
    lines, report = drive(python, small, script, state="bootloader")
    dense = read_dense(small.read_bytes())
    assert lines == ["{129}"]
    assert report == {
        "violations": [],
        "firmware_sha256": hashlib.sha256(b"firmware" * 70).hexdigest(),
        "control_transfers": 8 + 52 + 1,  # DFU, the count of a real bring-up, and one poll that fails
        "bulk_out_transfers": 8,
        "bulk_out_bytes": 4 * 8 + len(dense.pc + dense.blob + dense.eo) + 64,
        "bulk_in_transfers": 3,
        "bulk_in_bytes": 320 + 2 * 16,
        **{"resets": 1, "bring_ups": 1, "weight_loads": 1, "runs": 1, "saturated": 0, "faults": 0, "clock_mhz": 250},
    }


def test_each_row_has_its_multiplier_and_high_speed_has_small_chunks(python, small, tmp_path):
    rows = [[(n * 31 + k * k) % 255 - 127 for k in range(64)] for n in range(320)]
    multipliers = [2.0 ** -(9 + n % 3) + 2.0**-30 for n in range(320)]
    (tmp_path / "blob").write_bytes(pack_weights(rows, multipliers))
    script = "c.chunk = 256; c.start(); c.load(dense, Path('blob').read_bytes()); print(c.run(dense).hex())"
    lines, report = drive(python, small, script, speed="high")
    sums = [sum((k - 127) * weight for k, weight in enumerate(row)) for row in rows]
    assert bytes.fromhex(lines[0]) == bytes(max(0, min(255, round(s * m) + 129)) for s, m in zip(sums, multipliers))
    assert (report["violations"], report["bulk_in_transfers"]) == ([], 4)


@pytest.mark.parametrize(
    "n, k, digest", [(896, 896, "8d7854bd1eb9c1e2"), (1792, 896, "e0f607a60893b844")], ids=["square", "tall"]
)
def test_it_gives_what_real_devices_gave(python, tmp_path, n, k, digest):
    template = coral_template.write(tmp_path / "t.tflite", n=n, k=k, prefix=0, input_zero=128, output_zero=128)
    cycle = [(i % 251 + 128) % 256 - 128 for i in range(251 + k)]
    (tmp_path / "blob").write_bytes(pack_weights([cycle[row * k % 251 :][:k] for row in range(n)]))
    script = "c.start(); c.load(dense, Path('blob').read_bytes()); print(c.run(dense).hex())"
    lines, report = drive(python, template, script, multiplier=1 / 254)
    assert (fnv1a(bytes.fromhex(lines[0])), report["violations"]) == (digest, [])


def test_it_runs_a_real_template(python, shared):
    template = shared / "data" / "coral" / "dense_256_edgetpu.tflite"
    lines, _ = drive(python, template, "c.start(); c.load(dense); print(*c.run(dense)[:8])")
    assert lines == ["153 120 172 165 117 158 161 116"]


LOADED = "c.start(); c.load(dense); "
BREACHES = {
    "block 1 where 0 was due": "c.open(BOOTLOADER); c.download(1, b'x')",
    "before the status of the last": "c.open(BOOTLOADER); [c.control(0x21, 1, n, 0, bytes(256)) for n in (0, 1)]",
    "a reset in the middle of the download": "c.open(BOOTLOADER); c.download(0, b'x'); c.reset()",
    "without a port reset": "c.open(RUNNING); c.bring_up()",
    "0x44018 has 64 bits": "c.attach(); c.control(0xC0, 1, 0x4018, 4, bytes(4))",
    "without being read first": "c.attach(); c.write(0xF0059, 0x1A30C)",
    "where a passing poll of 0x44018 was due": "c.attach(); c.wake(); c.write(1, 0x4A000)",
    "0x4c058 was given 0x20 where 0x80 was due": "c.chunk = 256; c.start()",
    "before bring-up was complete": "c.attach(); c.load(dense)",
    "EO instructions before": LOADED + "c.reset(); c.bring_up(); c.run(dense)",
    "no template's bitstream": "c.start(); c.send(INSTRUCTIONS, dense.pc[:-1] + b'?')",
    "wrong length for the parameters": "c.start(); c.load(dense, dense.blob[1:])",
    "bad multiplier or zero point": "c.start(); c.load(dense, bytes(len(dense.blob)))",
    "tag 2 where that of the instructions": "c.start(); c.send(PARAMETERS, dense.blob)",
    "an event was read while the output was due": LOADED + "c.feed(dense); c.event()",
    "more was sent while the output was unread": LOADED + "c.feed(dense); c.feed(dense)",
    "a read of 320 bytes of output": LOADED + "c.feed(dense); c.transfer(0x81, bytes(320))",
    "touched in the middle of a run": LOADED + "c.feed(dense); c.read(0x1A000)",
    "ended with the event still due": LOADED + "c.feed(dense); c.transfer(0x81, bytes(1024))",
}


@pytest.mark.parametrize("breach", BREACHES)
def test_a_breach_is_reported(python, small, breach):
    script = BREACHES[breach]
    _, report = drive(python, small, script, state="bootloader" if "BOOTLOADER" in script else "running")
    assert breach in report["violations"][0]


def test_halting_the_core_poisons_it_for_good(python, small):
    script = "c.start(); c.write(2, 0x44018); attempt(c.load, dense); c.reset(); c.bring_up()"
    lines, report = drive(python, small, script, HASTY)
    assert lines == ["TIMEOUT", "TIMEOUT"]
    assert report["violations"] == ["2 was written to 0x44018, which poisons the device"]


def test_a_shutdown_without_the_halt_is_allowed_and_leaves_it_asleep(python, small):
    script = """
c.start()
c.write(0, 0x4C070, 0x4C080, 0x4C090, 0x4C0A0)
c.modify(0x1A0D4, 1 << 31); c.modify(0x1A704, 0, 0x700000); c.modify(0x1A33C, 0, 0xC0000)
c.write(0, 0x1A500, 0x1A600, 0x1A558, 0x1A658); c.modify(0x1A0D8, 1 << 31); c.write(0, 0x4C060)
c.modify(0x1A318, 0, 0xC00000); c.wait(0x1A318, 0x300, 0x200); c.write(0xF, 0x1907C); c.write(0, 0x1907C)
c.reset(); c.bring_up()
"""
    lines, report = drive(python, small, script)
    assert (lines, report["violations"], report["bring_ups"]) == ([], [], 2)


def test_sending_after_a_time_out_is_a_breach(python, small):
    _, report = drive(python, small, "c.start(); attempt(c.load, dense); c.load(dense)", HASTY, fault="timeout@header")
    assert report["violations"][0] == "more was sent after a bulk transfer timed out"


@pytest.mark.parametrize(
    "fault, expected",
    [
        ("stall@input:2", ["320 129", "PIPE"]),
        ("timeout@event:2+", ["TIMEOUT"]),
        ("vanish@output", ["NO_DEVICE"]),
        ("poison@reset", ["TIMEOUT"]),
        ("fatal@input", ["TIMEOUT", "01000000"]),
        ("overheat@event", ["TIMEOUT", "02000000"]),
        ("warm@input", ["320 129", "320 129", "10000000"]),
        ("short@output+", ["320 129", "320 129"]),
        ("short@register", ["SHORT"]),
        ("surplus@output:2", ["320 129", "336 129"]),
        ("wrong@event", ["EVENT"]),
        ("wrong@run:2+", ["320 129", "320 161"]),
        ("stuck@0x1a318", ["POLL"]),
    ],
)
def test_a_fault_while_running(python, small, fault, expected):
    script = f"""
def work():
    {LOADED}
    for output in map(c.run, [dense, dense]):
        print(len(output), output[0])
attempt(work)
if {fault.startswith(("fatal", "overheat", "warm"))}:
    print(c.transfer(0x83, bytes(4)).hex())
"""
    lines, report = drive(python, small, script, HASTY, fault=fault)
    assert (lines, report["violations"]) == (expected, [])


@pytest.mark.parametrize(
    "fault, expected",
    [
        ("reject@dfu-block:2", "DFU_STATUS"),
        ("vanish@reset", "CANNOT_OPEN"),
        ("reject@reset", "CANNOT_OPEN"),
        ("forbid@reset", "CANNOT_OPEN"),
    ],
)
def test_a_fault_in_the_bootloader(python, small, fault, expected):
    lines, report = drive(
        python, small, "c.boot(bytes(600))", {**PATIENT, "tries": 30}, state="bootloader", fault=fault
    )
    assert (lines, report["violations"], report["faults"]) == ([expected], [], 1)


@pytest.mark.parametrize("state, listed", [("absent", 0), ("forbidden", 1)])
def test_a_device_that_cannot_be_opened(python, small, state, listed):
    script = "print(usb.libusb_get_device_list(None, ctypes.byref(ctypes.c_void_p()))); c.open(RUNNING)"
    assert drive(python, small, script, HASTY, state=state)[0] == [str(listed), "CANNOT_OPEN"]


def test_the_command_ends_as_it_would_alone(ttops, python):
    assert with_coral(ttops)("--version")[0].stdout == ttops("--version").stdout
    with_coral(python)("-c", "exit(7)", status=7)
    with_coral(python)("-c", "import os; os.kill(os.getpid(), 15)", status=-signal.SIGTERM)


def test_a_violation_or_an_idle_fault_fails_the_test(python):
    with pytest.raises(AssertionError, match="there is no register 0x40000"):
        with_coral(python)("-m", "support.coral_client", input="c = Client(60000, 1); c.attach(); c.read(0x40000)")
    with pytest.raises(AssertionError, match="never came to"):
        with_coral(python, fault="stall@input")("-c", "")
    with pytest.raises(AssertionError, match="no such fault: surplus@input"):
        with_coral(python, fault="surplus@input")("-c", "")


def outline(data):
    """All that a driver reads of a template, but for names, scales, tokens and opaque bytes."""

    def hint(table):
        kind, body = table.number(0, "B"), table.table(1)
        detail = (body.table(0).number(0, "h"), body.number(1), body.number(2)) if kind == 1 else body.number(0)
        return kind, table.number(2, "h"), detail

    def layer(table):
        sizes = [table.number(field) for field in (1, 2, 3, 4)]
        return sizes, table.table(5).number(0), table.number(6, "h"), table.number(7, "B"), table.number(9, "i", 1)

    def executable(table):
        hints = [*map(hint, table.table(7).tables(0)), table.table(7).number(1, "B")]
        layers = [list(map(layer, table.tables(field))) for field in (8, 9)]
        sizes = table.number(3), table.number(4), len(table.tables(5)), len(table.bytes(6))
        return sizes, table.bytes(10), hints, layers

    model = Table(data)
    codes = [(code.number(0, "b"), code.bytes(1), code.number(3)) for code in model.tables(1)]
    tensors = [(t.numbers(0), t.number(1, "b"), t.table(4).numbers(3, "q")) for t in model.tables(2)[0].tables(0)]
    parts = [(kind, executable(table)) for kind, table in executables(data).items()]
    return data[4:8], codes, tensors, custom_options(data)[12:16], parts


@pytest.mark.parametrize("size, input_zero, output_zero", [(256, 127, 129), (512, 127, 127), (1024, 128, 128)])
def test_built_templates_are_laid_out_as_real_ones(shared, size, input_zero, output_zero):
    real = (shared / "data" / "coral" / f"dense_{size}_edgetpu.tflite").read_bytes()
    assert outline(Template(size, size, input_zero=input_zero, output_zero=output_zero).build()) == outline(real)


def test_every_flaw_can_be_built():
    assert len({Template(**options).build() for options in [{}, *REFUSED.values()]}) == len(REFUSED) + 1
