"""Listing Coral USB Accelerators, through the real libusb under umockdev."""

import dataclasses
import re
import struct
from pathlib import Path

from support import ROOT

BOOTING, RUNNING, MOUSE = (0x1A6E, 0x089A), (0x18D1, 0x9302), (0x18D1, 0x089A)


def usb_device(port, address, identity, speed):
    bus = int(port[0])
    device = struct.pack("<BBHBBBBHHHBBBB", 18, 1, 0x0200, 0, 0, 0, 64, *identity, 0x0100, 0, 0, 0, 1)
    configuration = struct.pack("<BBHBBBBB", 9, 2, 18, 1, 1, 0, 0x80, 112) + bytes([9, 4, 0, 0, 0, 255, 255, 255, 0])
    hubs = [port[: dot.start()] for dot in re.finditer(r"\.", port)]
    node = f"bus/usb/{bus:03}/{address:03}"
    return (
        f"P: /devices/usb{bus}/{'/'.join([*hubs, port])}\nN: {node}\n"
        f"E: SUBSYSTEM=usb\nE: DEVTYPE=usb_device\nE: DEVNAME=/dev/{node}\nE: BUSNUM={bus:03}\nE: DEVNUM={address:03}\n"
        f"A: busnum={bus}\\n\nA: devnum={address}\\n\nA: speed={speed}\\n\nA: bConfigurationValue=1\\n\n"
        f"H: descriptors={(device + configuration).hex().upper()}\n\n"
    )


def probe(ttops, *options, first="true"):
    """`first` is a shell command to run among the nodes of bus 2."""
    devices = [("2-1", 2, RUNNING, 5000), ("1-3", 4, MOUSE, 12), ("1-3.2", 7, BOOTING, 480)]
    (ttops.sandbox / "usb").write_text("".join(usb_device(*device) for device in devices))
    wrapper = dataclasses.replace(ttops, binary=Path("umockdev-run")).with_env(
        TMPDIR=ttops.sandbox, ASAN_OPTIONS=ttops.env["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
    )
    script = f'cd "$UMOCKDEV_DIR/dev/bus/usb/002" && {first} && exec "$@"'
    return wrapper("-d", ttops.sandbox / "usb", "--", "sh", "-c", script, "sh", ttops.binary, "probe", *options)


def by_port(result):
    return {device["id"]: device for device in result.json()["devices"]}


def test_both_identities_are_listed_and_neither_is_called_ready(ttops):
    found = by_port(probe(ttops, "--json"))
    assert set(found) == {"2-1", "1-3.2"}
    for port, usb_id, is_loaded, speed in ("2-1", "18d1:9302", True, 5000), ("1-3.2", "1a6e:089a", False, 480):
        coral = found[port]
        readings = {name: each["value"] for name, each in coral["readings"].items()}
        assert (coral["backend"], coral["state"], coral["identity"]["usb.id"]["value"]) == ("coral", "listed", usb_id)
        assert readings == {"firmware.loaded": is_loaded, "usb.speed": speed, "usb.accessible": True}
        assert "being listed does not show that it works" in coral["problem"]
    assert re.search(r"^coral +2-1 +Coral USB Accelerator +listed +5 Gbit/s$", probe(ttops).stdout, re.MULTILINE)


def test_one_that_may_not_be_opened_points_to_the_rule_and_hides_no_other(ttops):
    found = by_port(probe(ttops.as_ordinary_user(), "--json", first="chmod 444 002"))
    assert (found["2-1"]["state"], found["1-3.2"]["state"]) == ("forbidden", "listed")
    assert "/dev/bus/usb/002/002; copy 70-ttops-coral.rules" in found["2-1"]["problem"]
    assert found["2-1"]["readings"]["usb.accessible"]["value"] is False


def test_the_rule_names_both_identities():
    rule = (ROOT / "packaging" / "70-ttops-coral.rules").read_text()
    named = re.findall(r'ATTR{idVendor}=="(\w+)", ATTR{idProduct}=="(\w+)"', rule)
    assert [(int(vendor, 16), int(product, 16)) for vendor, product in named] == [BOOTING, RUNNING]


def test_a_sysroot_shows_nothing_of_the_hosts_usb(ttops):
    assert by_port(probe(ttops, "--json", "--sysroot", ttops.cwd)) == {}
