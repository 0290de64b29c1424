/* Clocks and engines. */
#include "hal/intel/groups.h"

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

void ttops_ze_read_clock(ttops_ze_part *part)
{
    static ttops_ze_names kinds = {"gpu", "memory", "media", NULL};
    static const ttops_ze_meter throttling = {sample_throttling, {{"throttled", TTOPS_UNIT_PERCENT, 100}}};
    zes_freq_properties_t is = {ZES_STRUCTURE_TYPE_FREQ_PROPERTIES};
    zes_freq_range_t range = {0};
    uint32_t steps = 0;

    (void)TTOPS_ZE_ASK(part, zesFrequencyGetProperties, &is);
    if (!ttops_ze_name(part, is.onSubdevice, is.subdeviceId, ttops_ze_name_of(is.type, kinds)))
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

void ttops_ze_read_engine(ttops_ze_part *part)
{
    static ttops_ze_names kinds = {
        "all",  "compute_all", "media_all", "copy_all",           "compute",    "render", "decode", "encode",
        "copy", "enhance",     "3d",        "render_compute_all", "render_all", "3d_all", NULL};
    static const ttops_ze_meter activity = {sample_activity, {{"busy", TTOPS_UNIT_PERCENT, 100}}};
    zes_engine_properties_t is = {ZES_STRUCTURE_TYPE_ENGINE_PROPERTIES};

    (void)TTOPS_ZE_ASK(part, zesEngineGetProperties, &is);
    if (ttops_ze_name(part, is.onSubdevice, is.subdeviceId, ttops_ze_name_of(is.type, kinds)))
        ttops_ze_start_meter(part, &activity);
}
