#include "hal/tenstorrent/host/host.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "hal/device/device.h"
#include "hal/tenstorrent/readings/readings.h"

typedef struct {
    const ttops_tt_slot *slot;
    ttops_tt_extent extent;
    const char *sysroot;
    ttops_device *device;
    bool answered, refused; /* by any of the driver's files */
} chip_reader;

typedef struct attribute attribute;
/* Records what a file holds. False if that is no value. */
typedef bool attribute_parser(const attribute *file, const char *text, ttops_device *device);

struct attribute {
    const char *name;
    ttops_tt_reading reading;
    attribute_parser *parse;
    double per_unit;
};

static bool parse_number(const attribute *file, const char *text, ttops_device *device)
{
    int64_t number = 0;

    if (!ttops_parse_integer(ttops_span_of(text), &number) || number == UINT32_MAX)
        return false;
    ttops_tt_set_number(device, file->reading, (double)number / file->per_unit);
    return true;
}

static bool parse_version(const attribute *file, const char *text, ttops_device *device)
{
    if (!ttops_made_of(text, TTOPS_DIGITS ".") || ttops_made_of(text, "0.") || ttops_starts_with(text, "255."))
        return false;
    ttops_tt_set_text(device, file->reading, "%s", text);
    return true;
}

static bool parse_board_id(const attribute *file, const char *text, ttops_device *device)
{
    uint64_t id = 0;

    if (!ttops_tt_parse_hex(text, &id))
        return false;
    if (id == UINT64_MAX)
        ttops_device_set_trouble(device, TTOPS_STATE_HUNG, "its board id reads as all ones");
    ttops_tt_set_board_id(device, id);
    return true;
}

static bool parse_asic_id(const attribute *file, const char *text, ttops_device *device)
{
    uint64_t id = 0;

    if (!ttops_tt_parse_hex(text, &id) || id == 0 || id == UINT64_MAX)
        return false;
    ttops_tt_set_text(device, file->reading, "%016" PRIx64, id);
    return true;
}

static bool parse_card_type(const attribute *file, const char *text, ttops_device *device)
{
    const ttops_tt_board *board = ttops_tt_board_named(text);

    if (text[0] == '\0' || strcmp(text, "unknown") == 0)
        ttops_tt_set_missing(device, file->reading, "the driver does not know this board");
    else
        ttops_tt_set_series(device, board ? board->series : text);
    return true;
}

/* As in "16.0 GT/s PCIe", or "8 GT/s" from older kernels. */
static bool parse_link_speed(const attribute *file, const char *text, ttops_device *device)
{
    char *unit = NULL;
    double gigatransfers = strtod(text, &unit);

    if (unit == text || !ttops_starts_with(unit, " GT/s"))
        return false;
    ttops_tt_set_number(device, file->reading, gigatransfers * 1e3);
    return true;
}

static bool parse_link_width(const attribute *file, const char *text, ttops_device *device)
{
    return strcmp(text, "63") != 0 && strcmp(text, "255") != 0 && parse_number(file, text, device); /* all ones */
}

static const attribute board_files[] = {
    {"tt_serial", TTOPS_TT_BOARD_ID, parse_board_id},
    {"tt_card_type", TTOPS_TT_SERIES, parse_card_type},
    {"tt_fw_bundle_ver", TTOPS_TT_FIRMWARE_BUNDLE, parse_version},
    {NULL},
};

static const attribute class_files[] = {
    {"tt_asic_id", TTOPS_TT_ASIC_ID, parse_asic_id},
    {"tt_arc_fw_ver", TTOPS_TT_FIRMWARE_ARC, parse_version},
    {"tt_eth_fw_ver", TTOPS_TT_FIRMWARE_ETHERNET, parse_version},
    {"tt_m3app_fw_ver", TTOPS_TT_FIRMWARE_BOARD, parse_version},
    {"tt_m3bl_fw_ver", TTOPS_TT_FIRMWARE_BOOTLOADER, parse_version},
    {"tt_ttflash_ver", TTOPS_TT_FIRMWARE_FLASH_TOOL, parse_version},
    {"tt_aiclk", TTOPS_TT_CLOCK_AI, parse_number, 1},
    {"tt_axiclk", TTOPS_TT_CLOCK_AXI, parse_number, 1},
    {"tt_arcclk", TTOPS_TT_CLOCK_ARC, parse_number, 1},
    {"tt_heartbeat", TTOPS_TT_HEARTBEAT, parse_number, 1},
    {"tt_therm_trip_count", TTOPS_TT_TEMPERATURE_SHUTDOWNS, parse_number, 1},
    {NULL},
};

static const attribute hwmon_files[] = {
    {"temp1_input", TTOPS_TT_TEMPERATURE_ASIC, parse_number, 1e3},
    {"temp1_max", TTOPS_TT_TEMPERATURE_ASIC_LIMIT, parse_number, 1e3},
    {"in0_input", TTOPS_TT_VOLTAGE_CORE, parse_number, 1e3},
    {"in0_max", TTOPS_TT_VOLTAGE_CORE_MAX, parse_number, 1e3},
    {"curr1_input", TTOPS_TT_CURRENT_CORE, parse_number, 1e3},
    {"curr1_max", TTOPS_TT_CURRENT_CORE_LIMIT, parse_number, 1e3},
    {"power1_input", TTOPS_TT_POWER_CORE, parse_number, 1e6},
    {"power1_max", TTOPS_TT_POWER_CORE_LIMIT, parse_number, 1e6},
    {"fan1_input", TTOPS_TT_FAN_SPEED, parse_number, 1},
    {NULL},
};

static const attribute link_files[] = {
    {"current_link_speed", TTOPS_TT_PCIE_SPEED, parse_link_speed},
    {"max_link_speed", TTOPS_TT_PCIE_SPEED_LIMIT, parse_link_speed},
    {"current_link_width", TTOPS_TT_PCIE_WIDTH, parse_link_width, 1},
    {"max_link_width", TTOPS_TT_PCIE_WIDTH_LIMIT, parse_link_width, 1},
    {NULL},
};

static void explain(const attribute *file, const ttops_tt_line *line, ttops_device *device)
{
    char reason[sizeof device->readings->text];

    if (line->error == 0)
        (void)snprintf(reason, sizeof reason, "%s holds '%s', which is no valid value", file->name, line->text);
    else if (line->error == ENODATA)
        (void)snprintf(reason, sizeof reason, "the driver has no data for %s, as happens during a reset", file->name);
    else
        (void)snprintf(reason, sizeof reason, "cannot read %s: %s", file->name, strerror(line->error));
    ttops_tt_set_missing(device, file->reading, reason);
}

/* Which files there are depends on the driver and on the firmware, so none is required. */
static void read_files(chip_reader *reader, const ttops_tt_path *folder, const attribute *files)
{
    ttops_device *device = reader->device;

    for (const attribute *file = files; file->name && device->state != TTOPS_STATE_VANISHED; file++) {
        ttops_tt_line line = ttops_tt_read_live(folder, file->name);
        if (line.error == ENOENT)
            continue;
        if (line.error != 0 || !file->parse(file, line.text, device))
            explain(file, &line, device);
        else if (ttops_tt_get(device, file->reading))
            reader->answered = true;
        if (line.error == EACCES || line.error == EPERM)
            reader->refused = true;
        if (line.error == ENODEV)
            ttops_device_set_trouble(device, TTOPS_STATE_VANISHED, "it was removed while sysfs was being read");
    }
}

static bool read_hwmon(void *ctx, const char *name)
{
    chip_reader *reader = ctx;
    ttops_tt_path pci = ttops_tt_pci_folder(reader->sysroot, reader->slot);
    ttops_tt_path folder = ttops_tt_path_of(pci.text, "/hwmon/%s", name);

    if (ttops_starts_with(name, "hwmon"))
        read_files(reader, &folder, hwmon_files);
    return true;
}

static void read_driver_files(chip_reader *reader, const ttops_tt_path *pci)
{
    ttops_tt_path folder = ttops_tt_class_folder(reader->sysroot, reader->slot->node);
    ttops_tt_path sensors = ttops_tt_path_of(pci->text, "/hwmon");

    ttops_device_set_source(reader->device, "sysfs");
    read_files(reader, &folder, board_files);
    if (reader->extent == TTOPS_TT_EVERYTHING) {
        read_files(reader, &folder, class_files);
        ttops_device_set_source(reader->device, "hwmon");
        (void)ttops_tt_each_name(&sensors, read_hwmon, reader);
    }
    if (reader->answered)
        ttops_device_set_responding(reader->device);
    else if (reader->refused)
        ttops_device_set_trouble(reader->device, TTOPS_STATE_FORBIDDEN, "this user may not read its files in sysfs");
}

/* Only of a Galaxy is it known that the subsystem id is the board's product number. */
static void recognise_galaxy(const ttops_tt_path *pci, ttops_device *device)
{
    ttops_tt_line line = ttops_tt_read_cached(pci, "subsystem_device");
    uint64_t id = 0;
    const ttops_tt_board *board = ttops_tt_parse_hex(line.text, &id) ? ttops_tt_board_of_upi((uint32_t)id) : NULL;

    if (board && ttops_starts_with(board->series, "tt-galaxy"))
        ttops_tt_set_series(device, board->series);
}

static void read_chip(void *ctx)
{
    chip_reader *reader = ctx;
    ttops_tt_path pci = ttops_tt_pci_folder(reader->sysroot, reader->slot);

    if (reader->slot->in_class)
        read_driver_files(reader, &pci);
    ttops_device_set_source(reader->device, "pci");
    recognise_galaxy(&pci, reader->device);
    if (reader->extent == TTOPS_TT_EVERYTHING)
        read_files(reader, &pci, link_files);
}

ttops_status ttops_tt_read_sysfs(const ttops_tt_slot *slot, ttops_tt_extent extent, const ttops_probe_options *options,
                                 ttops_device *device, ttops_error *err)
{
    chip_reader reader = {slot, extent, options->sysroot, device};
    ttops_isolated outcome;

    if (ttops_isolate(read_chip, &reader, options->limit_ms, &outcome, err) != TTOPS_OK)
        return err->status;
    ttops_isolated_blame(&outcome, device, "reading sysfs");
    return TTOPS_OK;
}
