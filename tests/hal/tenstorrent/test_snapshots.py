"""`probe --from-tt-smi`."""

import pytest

from support.tenstorrent import entries, probed, snapshot, snapshot_chip, values
from support.traces import read, write

# What tt-smi prints, and the reading that must round to it.
PRINTED_NUMBERS = {
    ("telemetry", "voltage"): "voltage.core",
    ("telemetry", "current"): "current.core",
    ("telemetry", "power"): "power.core",
    ("telemetry", "aiclk"): "clock.ai",
    ("telemetry", "asic_temperature"): "temperature.asic",
    ("limits", "vdd_min"): "voltage.core_min",
    ("limits", "vdd_max"): "voltage.core_max",
    ("limits", "tdp_limit"): "power.core_limit",
    ("limits", "tdc_limit"): "current.core_limit",
    ("limits", "asic_fmax"): "clock.ai_limit",
}
PRINTED_VERSIONS = {
    "fw_bundle_version": "firmware.bundle",
    "tt_flash_version": "firmware.flash_tool",
    "cm_fw": "firmware.arc",
    "eth_fw": "firmware.ethernet",
    "bm_bl_fw": "firmware.bootloader",
    "bm_app_fw": "firmware.board",
    "dm_bl_fw": "firmware.bootloader",
    "dm_app_fw": "firmware.board",
    "gddr_fw": "firmware.memory",
}


def only_words(entry):
    """Leaves ttops nothing printed to copy."""
    return {"smbus_telem": entry["smbus_telem"], "board_info": {"board_type": entry["board_info"]["board_type"]}}


@pytest.mark.parametrize("name, count", [("n150", 1), ("galaxy_wormhole", 32), ("galaxy_blackhole", 32)])
def test_the_decoders_reproduce_what_tt_smi_printed(ttops, shared, name, count):
    printed = read(shared / "data" / "tenstorrent" / f"tt-smi_{name}.json")["device_info"]
    devices = probed(ttops, "--from-tt-smi", write("words.json", snapshot(*map(only_words, printed))))
    assert len(devices) == len(printed) == count
    for entry, decoded in zip(printed, map(values, devices)):
        for (section, key), reading in PRINTED_NUMBERS.items():
            text = entry[section][key].strip()
            assert f"{decoded[reading]:.{len(text.partition('.')[2])}f}" == text, reading
        for key in entry["firmwares"].keys() & PRINTED_VERSIONS.keys():
            text = entry["firmwares"][key]
            assert decoded.get(PRINTED_VERSIONS[key]) == (text if text.strip("0.N/A") else None), key
        board = entry["board_info"]
        assert decoded["board_id"] == board["board_id"].zfill(16)
        assert (decoded["memory.trained"], f"{decoded['memory.speed'] / 1000:g}G") == (
            board["dram_status"],
            board["dram_speed"],
        )
        # tt-smi's names for these two change places between the architectures.
        limits = [int(entry["limits"][key]) for key in ("thm_limit", "therm_trip_l1_limit")]
        assert [decoded["temperature.asic_limit"], decoded["temperature.asic_shutdown"]] == sorted(limits)
        if decoded["architecture"] == "Wormhole":
            assert decoded["firmware.date"] == entry["firmwares"]["cm_fw_date"]


def test_a_remote_chip_is_told_from_its_local_one(ttops):
    words = dict(ARC0_FW_VERSION=0x02200000, AICLK=0x03E801F4, FAN_SPEED=0x04CB0400, TDP=0x00500014, FAULTS=None)
    chips = [snapshot_chip("n300 L", "0000:41:00.0", 0x14 << 36, **words)]
    chips.append(snapshot_chip("n300 R", "N/A", 0x14 << 36, **words))
    chips[0]["board_info"].update(pcie_speed=4, pcie_width="16")
    local, remote = probed(ttops, "--from-tt-smi", write("smi.json", snapshot(*chips)))
    assert (local["id"], local["model"], local["state"]) == ("0000:41:00.0", "Wormhole n300", "responding")
    assert [values(local)[name] for name in ("fan.speed", "pcie.speed", "pcie.width")] == [0x400, 16000, 16]
    assert (values(local)["power.core_share"], values(local)["faults"]) == (25, "0x00000000")
    assert "voltage.core" not in values(local)  # a word that is left out is not zero
    assert (values(remote)["reached_through"], values(remote)["fan.speed"]) == ("0000:41:00.0", 0x4CB)
    assert entries(remote)["pcie.speed"]["unavailable"] == "this chip is not on PCIe"


@pytest.mark.parametrize("other, trips", [(1, 0), (0, None)])
def test_null_is_zero_only_where_zero_is_never_written(ttops, other, trips):
    chip = snapshot_chip("p150b", TDP=other, THERM_TRIP_COUNT=None)
    (device,) = probed(ttops, "--from-tt-smi", write("smi.json", snapshot(chip)))
    assert values(device).get("temperature.shutdowns") == trips


@pytest.mark.parametrize(
    "text, message",
    [
        ("[]", "smi.json:1:1: this is no tt-smi snapshot"),
        ('{"operations": {}}', "smi.json:1:1: this is no tt-smi snapshot"),
        ('{"device_info": {}}', "smi.json:1:17: device_info: this is no tt-smi snapshot"),
        ('{"device_info": [\n7]}', 'smi.json:2:1: device_info[0]: a chip needs "board_info"'),
        ('{"device_info": [{"board_info": {"board_type": " L"}}]}', "device_info[0].board_info: a chip needs"),
        (snapshot(snapshot_chip("p150b", TDP="17")), "device_info[0].smbus_telem.TDP: a word"),
        (snapshot(snapshot_chip("p150b", TDP=1 << 32)), "device_info[0].smbus_telem.TDP: a word"),
        (snapshot(*[snapshot_chip("p150b")] * 257), "device_info[256]: this is one chip more"),
        ('{"device_info": [', "smi.json:1:"),
    ],
)
def test_what_is_no_snapshot_is_refused_at_its_place(ttops, text, message):
    result = ttops("probe", "--from-tt-smi", write("smi.json", text), status=3)
    assert message in result.stderr and result.stdout == ""


@pytest.mark.parametrize("option", [["--sysroot", "."], ["--active"]])
def test_a_snapshot_goes_with_no_host(ttops, option):
    assert "does not go with" in ttops("probe", "--from-tt-smi", "smi.json", *option, status=2).stderr
