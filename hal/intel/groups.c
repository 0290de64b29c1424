/* What is read of a GPU, group by group. */
#include "hal/intel/gpu.h"

#include <inttypes.h>

enum { MAX_PARTS = 256, MAX_BARS = 16, MAX_LIMITS = 16, MAX_TESTS = 64, MAX_PROCESSES = 1024, PROCESSES_LISTED = 32 };

#define IDENTIFY(part, name, array) ttops_ze_identify(part, name, array, sizeof(array))

static void read_inventory(ttops_ze_part *part)
{
    zes_device_properties_t is = {ZES_STRUCTURE_TYPE_DEVICE_PROPERTIES, .core = {ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES}};
    ttops_device *device = part->gpu->device;
    char pci_id[24];

    (void)TTOPS_ZE_ASK(part, zesDeviceGetProperties, &is);
    if (part->result == ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS)
        ttops_device_set_trouble(device, TTOPS_STATE_FORBIDDEN, "no permission to read it; join the group render");
    TTOPS_FIT(pci_id, "%04" PRIx32 ":%04" PRIx32, is.core.vendorId, is.core.deviceId);
    IDENTIFY(part, "pci.id", pci_id);
    IDENTIFY(part, "board.vendor", is.vendorName);
    IDENTIFY(part, "board.brand", is.brandName);
    IDENTIFY(part, "board.model", is.modelName);
    IDENTIFY(part, "board.number", is.boardNumber);
    IDENTIFY(part, "board.serial", is.serialNumber);
    IDENTIFY(part, "driver.version", is.driverVersion);
    ttops_ze_number(part, "tiles", TTOPS_UNIT_NONE, is.numSubdevices);

    const ttops_reading *model = ttops_device_find(device, "board.model");
    ttops_device_set_model(device, "%.*s", (int)sizeof device->model, model ? model->text : is.core.name);
}

static void read_condition(ttops_ze_part *part)
{
    static ttops_ze_names reasons = {"wedged", "repair", NULL};
    static ttops_ze_names repairs = {"unsupported", "not_performed", "performed", NULL};
    zes_device_state_t state = {ZES_STRUCTURE_TYPE_DEVICE_STATE};

    if (TTOPS_ZE_ASK(part, zesDeviceGetState, &state) && state.reset != 0)
        ttops_device_set_trouble(part->gpu->device, TTOPS_STATE_FAULTY, "the driver says that it needs a reset");
    ttops_ze_bits(part, "reset.reasons", state.reset, reasons);
    ttops_ze_choice(part, "repair", state.repaired, repairs);
}

static void read_processes(ttops_ze_part *part)
{
    static ttops_ze_names engines = {"other", "compute", "3d", "media", "dma", "render", NULL};
    static zes_process_state_t processes[MAX_PROCESSES];
    uint32_t count = MAX_PROCESSES; /* not asked first, since more could start in between */

    for (size_t i = 0; i < MAX_PROCESSES; i++)
        processes[i] = (zes_process_state_t){ZES_STRUCTURE_TYPE_PROCESS_STATE};

    bool are_known = TTOPS_ZE_ASK(part, zesDeviceProcessesGetState, &count, processes);
    ttops_ze_number(part, "processes", TTOPS_UNIT_NONE, count);
    for (size_t i = 0; are_known && i < count && i < PROCESSES_LISTED; i++) {
        TTOPS_FIT(part->prefix, "process.%" PRIu32, processes[i].processId);
        ttops_ze_number(part, "memory", TTOPS_UNIT_BYTES, (double)processes[i].memSize);
        ttops_ze_number(part, "shared_memory", TTOPS_UNIT_BYTES, (double)processes[i].sharedSize);
        ttops_ze_bits(part, "engines", processes[i].engines, engines);
    }
}

static void read_firmware(ttops_ze_part *part)
{
    zes_firmware_properties_t is = {ZES_STRUCTURE_TYPE_FIRMWARE_PROPERTIES};

    if (!TTOPS_ZE_MEET(part, zesFirmwareGetProperties, is, NULL))
        return;
    IDENTIFY(part, "name", is.name);
    IDENTIFY(part, "version", is.version);
}

/* Only the names: running a test would disturb the device. */
static void read_diagnostics(ttops_ze_part *part)
{
    zes_diag_properties_t is = {ZES_STRUCTURE_TYPE_DIAG_PROPERTIES};
    zes_diag_test_t tests[MAX_TESTS] = {0};
    uint32_t count = MAX_TESTS;
    char name[24];

    if (!TTOPS_ZE_MEET(part, zesDiagnosticsGetProperties, is, NULL))
        return;
    IDENTIFY(part, "name", is.name);
    if (!is.haveTests)
        return;
    if (!TTOPS_ZE_ASK(part, zesDiagnosticsGetTests, &count, tests))
        IDENTIFY(part, "test", "");
    for (size_t i = 0; part->result == ZE_RESULT_SUCCESS && i < count && i < MAX_TESTS; i++) {
        TTOPS_FIT(name, "test.%" PRIu32, tests[i].index);
        IDENTIFY(part, name, tests[i].name);
    }
}

static void read_led(ttops_ze_part *part)
{
    zes_led_properties_t is = {ZES_STRUCTURE_TYPE_LED_PROPERTIES};
    zes_led_state_t state = {ZES_STRUCTURE_TYPE_LED_STATE};

    if (!TTOPS_ZE_MEET(part, zesLedGetProperties, is, NULL))
        return;
    (void)TTOPS_ZE_ASK(part, zesLedGetState, &state);
    ttops_ze_flag(part, "on", state.isOn);
    if (is.haveRGB) {
        ttops_ze_number(part, "red", TTOPS_UNIT_PERCENT, state.color.red * 100);
        ttops_ze_number(part, "green", TTOPS_UNIT_PERCENT, state.color.green * 100);
        ttops_ze_number(part, "blue", TTOPS_UNIT_PERCENT, state.color.blue * 100);
    }
}

static ttops_ze_sample sample_pcie(ttops_ze_part *part)
{
    zes_pci_stats_t now = {0};

    (void)TTOPS_ZE_ASK(part, zesDevicePciGetStats, &now);
    return (ttops_ze_sample){now.timestamp, {now.rxCounter, now.txCounter, now.packetCounter, now.replayCounter}};
}

/* A counter that the link does not have reads 0, which must not pass for a rate. */
static void start_pcie_meter(ttops_ze_part *part, const zes_pci_properties_t *is)
{
    static const ttops_ze_meter all = {sample_pcie,
                                       {{"received", TTOPS_UNIT_BYTES_PER_SECOND, 1e6},
                                        {"sent", TTOPS_UNIT_BYTES_PER_SECOND, 1e6},
                                        {"packets_per_second", TTOPS_UNIT_NONE, 1e6},
                                        {"replays_per_second", TTOPS_UNIT_NONE, 1e6}}};
    const bool has[] = {is->haveBandwidthCounters, is->haveBandwidthCounters, is->havePacketCounters,
                        is->haveReplayCounters};
    ttops_ze_meter meter = all;

    for (size_t i = 0; i < TTOPS_COUNT(has); i++) {
        if (!has[i]) {
            ttops_ze_unavailable(part, all.rates[i].name, all.rates[i].unit, "the link has no such counter");
            meter.rates[i].name = NULL;
        }
    }
    ttops_ze_start_meter(part, &meter);
}

static void read_pcie_state(ttops_ze_part *part)
{
    static ttops_ze_names statuses = {"", "good", "quality_issues", "stability_issues", NULL};
    static ttops_ze_names quality = {"replays", "speed", NULL};
    static ttops_ze_names stability = {"retraining", NULL};
    zes_pci_state_t state = {ZES_STRUCTURE_TYPE_PCI_STATE};
    char link[32];

    (void)TTOPS_ZE_ASK(part, zesDevicePciGetState, &state);
    TTOPS_FIT(link, "Gen%" PRId32 " x%" PRId32, state.speed.gen, state.speed.width);
    ttops_ze_text(part, "link", state.speed.gen > 0 && state.speed.width > 0 ? link : NULL);
    ttops_ze_number(part, "generation", TTOPS_UNIT_NONE, state.speed.gen);
    ttops_ze_number(part, "width", TTOPS_UNIT_NONE, state.speed.width);
    ttops_ze_number(part, "bandwidth", TTOPS_UNIT_BYTES_PER_SECOND, (double)state.speed.maxBandwidth);
    ttops_ze_choice(part, "status", state.status, statuses);
    ttops_ze_bits(part, "quality_issues", state.qualityIssues, quality);
    ttops_ze_bits(part, "stability_issues", state.stabilityIssues, stability);
}

static void read_bars(ttops_ze_part *part)
{
    zes_pci_bar_properties_t bars[MAX_BARS];
    uint32_t count = MAX_BARS;
    char name[24];

    for (size_t i = 0; i < MAX_BARS; i++)
        bars[i] = (zes_pci_bar_properties_t){ZES_STRUCTURE_TYPE_PCI_BAR_PROPERTIES};
    if (!TTOPS_ZE_ASK(part, zesDevicePciGetBars, &count, bars) || count == 0)
        ttops_ze_unavailable(part, "bar", TTOPS_UNIT_BYTES, "the driver lists none");
    for (size_t i = 0; part->result == ZE_RESULT_SUCCESS && i < count && i < MAX_BARS; i++) {
        TTOPS_FIT(name, "bar.%" PRIu32, bars[i].index);
        ttops_ze_size(part, name, bars[i].size);
    }
}

static void read_pcie(ttops_ze_part *part)
{
    zes_pci_properties_t is = {ZES_STRUCTURE_TYPE_PCI_PROPERTIES};

    TTOPS_FIT(part->prefix, "%s", part->group);
    if (TTOPS_ZE_ASK(part, zesDevicePciGetProperties, &is))
        TTOPS_FIT(part->gpu->device->id, "%04" PRIx32 ":%02" PRIx32 ":%02" PRIx32 ".%" PRIx32, is.address.domain,
                  is.address.bus, is.address.device, is.address.function);
    ttops_ze_number(part, "generation_limit", TTOPS_UNIT_NONE, is.maxSpeed.gen);
    ttops_ze_number(part, "width_limit", TTOPS_UNIT_NONE, is.maxSpeed.width);
    start_pcie_meter(part, &is);
    read_pcie_state(part);
    read_bars(part);
}

static ttops_ze_sample sample_fabric(ttops_ze_part *part)
{
    zes_fabric_port_throughput_t now = {0};

    (void)TTOPS_ZE_ASK(part, zesFabricPortGetThroughput, &now);
    return (ttops_ze_sample){now.timestamp, {now.rxCounter, now.txCounter}};
}

static void add_port(const ttops_ze_part *part, const char *name, zes_fabric_port_id_t port, bool is_known)
{
    char text[32];

    TTOPS_FIT(text, "%" PRIu32 ".%" PRIu32 ".%d", port.fabricId, port.attachId, port.portNumber);
    ttops_ze_text(part, name, is_known ? text : NULL);
}

static void read_fabric(ttops_ze_part *part)
{
    static ttops_ze_names statuses = {"", "healthy", "degraded", "failed", "disabled", NULL};
    static ttops_ze_names quality = {"link_errors", "speed", NULL};
    static ttops_ze_names failures = {"failed", "training_timeout", "flapping", NULL};
    static const ttops_ze_meter traffic = {
        sample_fabric, {{"received", TTOPS_UNIT_BYTES_PER_SECOND, 1e6}, {"sent", TTOPS_UNIT_BYTES_PER_SECOND, 1e6}}};
    zes_fabric_port_properties_t is = {ZES_STRUCTURE_TYPE_FABRIC_PORT_PROPERTIES};
    zes_fabric_port_state_t state = {ZES_STRUCTURE_TYPE_FABRIC_PORT_STATE};

    if (!TTOPS_ZE_MEET(part, zesFabricPortGetProperties, is, NULL))
        return;
    IDENTIFY(part, "model", is.model);
    add_port(part, "port", is.portId, true);
    (void)TTOPS_ZE_ASK(part, zesFabricPortGetState, &state);
    add_port(part, "remote_port", state.remotePortId,
             state.status == ZES_FABRIC_PORT_STATUS_HEALTHY || state.status == ZES_FABRIC_PORT_STATUS_DEGRADED);
    ttops_ze_choice(part, "status", state.status, statuses);
    ttops_ze_bits(part, "quality_issues", state.qualityIssues, quality);
    ttops_ze_bits(part, "failures", state.failureReasons, failures);
    ttops_ze_number(part, "receive_speed", TTOPS_UNIT_MEGABITS, (double)state.rxSpeed.bitRate / 1e6);
    ttops_ze_number(part, "send_speed", TTOPS_UNIT_MEGABITS, (double)state.txSpeed.bitRate / 1e6);
    ttops_ze_start_meter(part, &traffic);
}

static void read_temperature(ttops_ze_part *part)
{
    static ttops_ze_names kinds = {"global", "gpu", "memory", "global_min", "gpu_min", "memory_min", NULL};
    zes_temp_properties_t is = {ZES_STRUCTURE_TYPE_TEMP_PROPERTIES};
    double celsius = 0;

    if (!TTOPS_ZE_MEET(part, zesTemperatureGetProperties, is, ttops_ze_name_of(is.type, kinds)))
        return;
    ttops_ze_number(part, "limit", TTOPS_UNIT_CELSIUS, is.maxTemperature > 0 ? is.maxTemperature : -1);
    (void)TTOPS_ZE_ASK(part, zesTemperatureGetState, &celsius);
    ttops_ze_number(part, "", TTOPS_UNIT_CELSIUS, celsius);
}

static void read_fan(ttops_ze_part *part)
{
    static ttops_ze_names modes = {"default", "fixed", "table", NULL};
    zes_fan_properties_t is = {ZES_STRUCTURE_TYPE_FAN_PROPERTIES};
    zes_fan_config_t config = {ZES_STRUCTURE_TYPE_FAN_CONFIG};
    int32_t speed = -1;

    if (!TTOPS_ZE_MEET(part, zesFanGetProperties, is, NULL))
        return;
    ttops_ze_number(part, "max_speed", TTOPS_UNIT_RPM, is.maxRPM);
    (void)TTOPS_ZE_ASK(part, zesFanGetState, ZES_FAN_SPEED_UNITS_RPM, &speed);
    ttops_ze_number(part, "speed", TTOPS_UNIT_RPM, speed);
    (void)TTOPS_ZE_ASK(part, zesFanGetState, ZES_FAN_SPEED_UNITS_PERCENT, &speed);
    ttops_ze_number(part, "duty", TTOPS_UNIT_PERCENT, speed);
    (void)TTOPS_ZE_ASK(part, zesFanGetConfig, &config);
    ttops_ze_choice(part, "mode", config.mode, modes);
}

static ttops_ze_sample sample_energy(ttops_ze_part *part)
{
    zes_power_energy_counter_t now = {0};

    (void)TTOPS_ZE_ASK(part, zesPowerGetEnergyCounter, &now);
    return (ttops_ze_sample){now.timestamp, {now.energy}};
}

/* Sysman counts in thousandths of a watt or an ampere. */
static void add_limit(const ttops_ze_part *part, const zes_power_limit_ext_desc_t *limit)
{
    static ttops_ze_names levels = {"", "sustained", "burst", "peak", "instantaneous", NULL};
    const char *level = ttops_ze_name_of(limit->level, levels);
    ttops_unit unit = limit->limitUnit == ZES_LIMIT_UNIT_CURRENT ? TTOPS_UNIT_AMPERES : TTOPS_UNIT_WATTS;
    char name[32];

    TTOPS_FIT(name, "limit.%s%s", level ? level : "other",
              limit->source == ZES_POWER_SOURCE_BATTERY ? "_on_battery" : "");
    if (!limit->enabled)
        ttops_ze_unavailable(part, name, unit, "it is turned off");
    else
        ttops_ze_number(part, name, unit, limit->limitUnit == ZES_LIMIT_UNIT_UNKNOWN ? -1 : limit->limit / 1e3);
}

static void read_power(ttops_ze_part *part)
{
    static const ttops_ze_meter energy = {sample_energy, {{"draw", TTOPS_UNIT_WATTS, 1}}};
    zes_power_properties_t is = {ZES_STRUCTURE_TYPE_POWER_PROPERTIES};
    zes_power_limit_ext_desc_t limits[MAX_LIMITS];
    uint32_t count = MAX_LIMITS;

    if (!TTOPS_ZE_MEET(part, zesPowerGetProperties, is, NULL))
        return;
    ttops_ze_number(part, "limit.default", TTOPS_UNIT_WATTS, is.defaultLimit / 1e3);
    for (size_t i = 0; i < MAX_LIMITS; i++)
        limits[i] = (zes_power_limit_ext_desc_t){ZES_STRUCTURE_TYPE_POWER_LIMIT_EXT_DESC};
    if (!TTOPS_ZE_ASK(part, zesPowerGetLimitsExt, &count, limits) || count == 0)
        ttops_ze_unavailable(part, "limit.sustained", TTOPS_UNIT_WATTS, "the driver lists none");
    for (size_t i = 0; part->result == ZE_RESULT_SUCCESS && i < count && i < MAX_LIMITS; i++)
        add_limit(part, &limits[i]);
    ttops_ze_start_meter(part, &energy);
}

static void read_psu(ttops_ze_part *part)
{
    static ttops_ze_names voltages = {"", "normal", "over", "under", NULL};
    zes_psu_properties_t is = {ZES_STRUCTURE_TYPE_PSU_PROPERTIES};
    zes_psu_state_t state = {ZES_STRUCTURE_TYPE_PSU_STATE};

    if (!TTOPS_ZE_MEET(part, zesPsuGetProperties, is, NULL))
        return;
    ttops_ze_number(part, "current_limit", TTOPS_UNIT_AMPERES, is.ampLimit / 1e3);
    (void)TTOPS_ZE_ASK(part, zesPsuGetState, &state);
    ttops_ze_number(part, "current", TTOPS_UNIT_AMPERES, state.current / 1e3);
    ttops_ze_number(part, "temperature", TTOPS_UNIT_CELSIUS, state.temperature);
    ttops_ze_choice(part, "voltage", state.voltStatus, voltages);
    if (is.haveFan)
        ttops_ze_flag(part, "fan_failed", state.fanFailed);
}

static void read_standby(ttops_ze_part *part)
{
    static ttops_ze_names modes = {"default", "never", NULL};
    zes_standby_properties_t is = {ZES_STRUCTURE_TYPE_STANDBY_PROPERTIES};
    zes_standby_promo_mode_t mode = ZES_STANDBY_PROMO_MODE_DEFAULT;

    if (!TTOPS_ZE_MEET(part, zesStandbyGetProperties, is, NULL))
        return;
    (void)TTOPS_ZE_ASK(part, zesStandbyGetMode, &mode);
    ttops_ze_choice(part, "mode", mode, modes);
}

static ttops_ze_sample sample_throttling(ttops_ze_part *part)
{
    zes_freq_throttle_time_t now = {0};

    (void)TTOPS_ZE_ASK(part, zesFrequencyGetThrottleTime, &now);
    return (ttops_ze_sample){now.timestamp, {now.throttleTime}};
}

static void read_clock_state(ttops_ze_part *part)
{
    static ttops_ze_names reasons = {"average_power", "burst_power",    "current",        "temperature",
                                     "psu_alert",     "software_range", "hardware_range", NULL};
    zes_freq_state_t state = {ZES_STRUCTURE_TYPE_FREQ_STATE};

    (void)TTOPS_ZE_ASK(part, zesFrequencyGetState, &state);
    ttops_ze_number(part, "actual", TTOPS_UNIT_MHZ, state.actual);
    ttops_ze_number(part, "requested", TTOPS_UNIT_MHZ, state.request);
    ttops_ze_number(part, "efficient", TTOPS_UNIT_MHZ, state.efficient);
    ttops_ze_number(part, "sustainable", TTOPS_UNIT_MHZ, state.tdp);
    ttops_ze_number(part, "voltage", TTOPS_UNIT_VOLTS, state.currentVoltage);
    ttops_ze_bits(part, "throttle_reasons", state.throttleReasons, reasons);
}

static void read_clock(ttops_ze_part *part)
{
    static ttops_ze_names kinds = {"gpu", "memory", "media", NULL};
    static const ttops_ze_meter throttling = {sample_throttling, {{"throttled", TTOPS_UNIT_PERCENT, 100}}};
    zes_freq_properties_t is = {ZES_STRUCTURE_TYPE_FREQ_PROPERTIES};
    zes_freq_range_t range = {0};
    uint32_t steps = 0;

    if (!TTOPS_ZE_MEET(part, zesFrequencyGetProperties, is, ttops_ze_name_of(is.type, kinds)))
        return;
    ttops_ze_number(part, "min", TTOPS_UNIT_MHZ, is.min);
    ttops_ze_number(part, "max", TTOPS_UNIT_MHZ, is.max);
    (void)TTOPS_ZE_ASK(part, zesFrequencyGetAvailableClocks, &steps, NULL);
    ttops_ze_number(part, "steps", TTOPS_UNIT_NONE, steps);
    (void)TTOPS_ZE_ASK(part, zesFrequencyGetRange, &range);
    ttops_ze_number(part, "limit.min", TTOPS_UNIT_MHZ, range.min);
    ttops_ze_number(part, "limit.max", TTOPS_UNIT_MHZ, range.max);
    read_clock_state(part);
    ttops_ze_start_meter(part, &throttling);
}

static ttops_ze_sample sample_activity(ttops_ze_part *part)
{
    zes_engine_stats_t now = {0};

    (void)TTOPS_ZE_ASK(part, zesEngineGetActivity, &now);
    return (ttops_ze_sample){now.timestamp, {now.activeTime}};
}

static void read_engine(ttops_ze_part *part)
{
    static ttops_ze_names kinds = {
        "all",  "compute_all", "media_all", "copy_all",           "compute",    "render", "decode", "encode",
        "copy", "enhance",     "3d",        "render_compute_all", "render_all", "3d_all", NULL};
    static const ttops_ze_meter activity = {sample_activity, {{"busy", TTOPS_UNIT_PERCENT, 100}}};
    zes_engine_properties_t is = {ZES_STRUCTURE_TYPE_ENGINE_PROPERTIES};

    if (TTOPS_ZE_MEET(part, zesEngineGetProperties, is, ttops_ze_name_of(is.type, kinds)))
        ttops_ze_start_meter(part, &activity);
}

static ttops_ze_sample sample_traffic(ttops_ze_part *part)
{
    zes_mem_bandwidth_t now = {0};

    (void)TTOPS_ZE_ASK(part, zesMemoryGetBandwidth, &now);
    ttops_ze_number(part, "bandwidth", TTOPS_UNIT_BYTES_PER_SECOND,
                    now.maxBandwidth > 0 ? (double)now.maxBandwidth : -1);
    return (ttops_ze_sample){now.timestamp, {now.readCounter, now.writeCounter}};
}

static void read_memory(ttops_ze_part *part)
{
    static ttops_ze_names locations = {"system", "device", NULL};
    static ttops_ze_names healths = {"", "ok", "degraded", "critical", "replace", NULL};
    static const ttops_ze_meter traffic = {
        sample_traffic, {{"read", TTOPS_UNIT_BYTES_PER_SECOND, 1e6}, {"written", TTOPS_UNIT_BYTES_PER_SECOND, 1e6}}};
    zes_mem_properties_t is = {ZES_STRUCTURE_TYPE_MEM_PROPERTIES};
    zes_mem_state_t state = {ZES_STRUCTURE_TYPE_MEM_STATE};

    if (!TTOPS_ZE_MEET(part, zesMemoryGetProperties, is, NULL))
        return;
    ttops_ze_choice(part, "location", is.location, locations);
    if (is.physicalSize > 0)
        ttops_ze_size(part, "size", is.physicalSize);

    /* The state's size leaves out what is reserved, but is deprecated. Each size stands in for the other. */
    (void)TTOPS_ZE_ASK(part, zesMemoryGetState, &state);
    uint64_t usable = state.size > 0 ? state.size : is.physicalSize;
    ttops_ze_size(part, "size", state.size);
    ttops_ze_number(part, "free", TTOPS_UNIT_BYTES, (double)state.free);
    ttops_ze_number(part, "used", TTOPS_UNIT_BYTES, usable > 0 ? (double)usable - (double)state.free : -1);
    ttops_ze_choice(part, "health", state.health, healths);
    ttops_ze_start_meter(part, &traffic);
}

static void read_ecc(ttops_ze_part *part)
{
    static ttops_ze_names states = {"absent", "enabled", "disabled", NULL};
    zes_device_ecc_properties_t ecc = {ZES_STRUCTURE_TYPE_DEVICE_ECC_PROPERTIES};

    (void)TTOPS_ZE_ASK(part, zesDeviceGetEccState, &ecc);
    ttops_ze_choice(part, "ecc.state", ecc.currentState, states);
    ttops_ze_choice(part, "ecc.pending", ecc.pendingState, states);
}

static void read_errors(ttops_ze_part *part)
{
    static ttops_ze_names kinds = {"correctable", "uncorrectable", NULL};
    static const char *const categories[ZES_MAX_RAS_ERROR_CATEGORY_COUNT] = {
        "reset", "programming", "driver", "compute", "non_compute", "cache", "display"};
    const ze_bool_t clear = false;
    zes_ras_properties_t is = {ZES_STRUCTURE_TYPE_RAS_PROPERTIES};
    zes_ras_state_t state = {ZES_STRUCTURE_TYPE_RAS_STATE};

    if (!TTOPS_ZE_MEET(part, zesRasGetProperties, is, ttops_ze_name_of(is.type, kinds)))
        return;
    (void)TTOPS_ZE_ASK(part, zesRasGetState, clear, &state);
    for (size_t i = 0; i < TTOPS_COUNT(categories); i++)
        ttops_ze_number(part, categories[i], TTOPS_UNIT_NONE, (double)state.category[i]);
}

/* Each kind of handle has a type of its own, so each list needs a function. */
#define DEFINE_LIST(Parts, type)                                                                                    \
    static ze_result_t list_##Parts(const ttops_sysman *sysman, uint32_t *count, void **handles)                    \
    {                                                                                                               \
        type typed[MAX_PARTS] = {0};                                                                                \
        ze_result_t result = TTOPS_ZE(sysman, zesDeviceEnum##Parts, sysman->handle, count, handles ? typed : NULL); \
        for (size_t i = 0; handles && i < MAX_PARTS; i++)                                                           \
            handles[i] = typed[i];                                                                                  \
        return result;                                                                                              \
    }

DEFINE_LIST(DiagnosticTestSuites, zes_diag_handle_t)
DEFINE_LIST(EngineGroups, zes_engine_handle_t)
DEFINE_LIST(FabricPorts, zes_fabric_port_handle_t)
DEFINE_LIST(Fans, zes_fan_handle_t)
DEFINE_LIST(Firmwares, zes_firmware_handle_t)
DEFINE_LIST(FrequencyDomains, zes_freq_handle_t)
DEFINE_LIST(Leds, zes_led_handle_t)
DEFINE_LIST(MemoryModules, zes_mem_handle_t)
DEFINE_LIST(PowerDomains, zes_pwr_handle_t)
DEFINE_LIST(Psus, zes_psu_handle_t)
DEFINE_LIST(RasErrorSets, zes_ras_handle_t)
DEFINE_LIST(StandbyDomains, zes_standby_handle_t)
DEFINE_LIST(TemperatureSensors, zes_temp_handle_t)

/* The address comes first, to name a device that goes on to hang, and then what is most wanted. */
static const struct group {
    const char *name;
    void (*read)(ttops_ze_part *part); /* is given each handle that is listed; with no list, the GPU's own */
    ze_result_t (*list)(const ttops_sysman *sysman, uint32_t *count, void **handles);
} groups[] = {
    {"pcie", read_pcie},
    {"inventory", read_inventory},
    {"condition", read_condition},
    {"temperature", read_temperature, list_TemperatureSensors},
    {"power", read_power, list_PowerDomains},
    {"clock", read_clock, list_FrequencyDomains},
    {"memory", read_memory, list_MemoryModules},
    {"engine", read_engine, list_EngineGroups},
    {"fan", read_fan, list_Fans},
    {"psu", read_psu, list_Psus},
    {"standby", read_standby, list_StandbyDomains},
    {"errors", read_errors, list_RasErrorSets},
    {"ecc", read_ecc},
    {"fabric", read_fabric, list_FabricPorts},
    {"led", read_led, list_Leds},
    {"firmware", read_firmware, list_Firmwares},
    {"diagnostics", read_diagnostics, list_DiagnosticTestSuites},
    {"processes", read_processes},
};

static void read_group(ttops_ze_gpu *gpu, const struct group *group)
{
    ttops_ze_part whole = {gpu, group->name, gpu->sysman.handle};
    void *handles[MAX_PARTS] = {0};
    uint32_t count = 0;

    TTOPS_FIT(gpu->device->doing, "reading %s", group->name);
    if (!group->list) {
        group->read(&whole);
        return;
    }
    if (ttops_ze_answered(&whole, group->list(&gpu->sysman, &count, NULL)) && count > 0 && count <= MAX_PARTS)
        (void)ttops_ze_answered(&whole, group->list(&gpu->sysman, &count, handles));
    if (whole.result != ZE_RESULT_SUCCESS || count == 0 || count > MAX_PARTS) {
        ttops_ze_unavailable(&whole, group->name, TTOPS_UNIT_NONE,
                             count == 0 ? "the driver lists none" : "the driver lists too many");
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        group->read(&(ttops_ze_part){gpu, group->name, handles[i]});
}

void ttops_ze_read_gpu(size_t index, ttops_device *device)
{
    ttops_ze_gpu gpu = {.device = device};
    ze_result_t result = ttops_sysman_open(index, &gpu.sysman);

    if (result != ZE_RESULT_SUCCESS) {
        ttops_device_set_trouble(device, TTOPS_STATE_VANISHED, "it cannot be found again: %s", ttops_ze_reason(result));
        return;
    }
    ttops_device_identify(device, "sysman.started_by", "%s", gpu.sysman.started_by);
    for (size_t i = 0; i < TTOPS_COUNT(groups); i++)
        read_group(&gpu, &groups[i]);
    ttops_ze_finish_meters(&gpu);
    device->doing[0] = '\0';
    ttops_list_free(&gpu.meterings);
    ttops_list_free(&gpu.named);
}
