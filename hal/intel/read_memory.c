/* Memory, its protection, and the counts of errors. */
#include "hal/intel/groups.h"

static ttops_ze_sample sample_traffic(ttops_ze_part *part)
{
    zes_mem_bandwidth_t now = {0};

    (void)TTOPS_ZE_ASK(part, zesMemoryGetBandwidth, &now);
    ttops_ze_number(part, "bandwidth", TTOPS_UNIT_BYTES_PER_SECOND,
                    now.maxBandwidth > 0 ? (double)now.maxBandwidth : -1);
    return (ttops_ze_sample){now.timestamp, {now.readCounter, now.writeCounter}};
}

void ttops_ze_read_memory(ttops_ze_part *part)
{
    static ttops_ze_names locations = {"system", "device", NULL};
    static ttops_ze_names healths = {"", "ok", "degraded", "critical", "replace", NULL};
    static const ttops_ze_meter traffic = {
        sample_traffic, {{"read", TTOPS_UNIT_BYTES_PER_SECOND, 1e6}, {"written", TTOPS_UNIT_BYTES_PER_SECOND, 1e6}}};
    zes_mem_properties_t is = {ZES_STRUCTURE_TYPE_MEM_PROPERTIES};
    zes_mem_state_t state = {ZES_STRUCTURE_TYPE_MEM_STATE};

    (void)TTOPS_ZE_ASK(part, zesMemoryGetProperties, &is);
    if (!ttops_ze_name(part, is.onSubdevice, is.subdeviceId, NULL))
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

void ttops_ze_read_ecc(ttops_ze_part *part)
{
    static ttops_ze_names states = {"absent", "enabled", "disabled", NULL};
    zes_device_ecc_properties_t ecc = {ZES_STRUCTURE_TYPE_DEVICE_ECC_PROPERTIES};

    (void)TTOPS_ZE_ASK(part, zesDeviceGetEccState, &ecc);
    ttops_ze_choice(part, "ecc.state", ecc.currentState, states);
    ttops_ze_choice(part, "ecc.pending", ecc.pendingState, states);
}

void ttops_ze_read_errors(ttops_ze_part *part)
{
    static ttops_ze_names kinds = {"correctable", "uncorrectable", NULL};
    static const char *const categories[ZES_MAX_RAS_ERROR_CATEGORY_COUNT] = {
        "reset", "programming", "driver", "compute", "non_compute", "cache", "display"};
    const ze_bool_t clear = false;
    zes_ras_properties_t is = {ZES_STRUCTURE_TYPE_RAS_PROPERTIES};
    zes_ras_state_t state = {ZES_STRUCTURE_TYPE_RAS_STATE};

    (void)TTOPS_ZE_ASK(part, zesRasGetProperties, &is);
    if (!ttops_ze_name(part, is.onSubdevice, is.subdeviceId, ttops_ze_name_of(is.type, kinds)))
        return;
    (void)TTOPS_ZE_ASK(part, zesRasGetState, clear, &state);
    for (size_t i = 0; i < TTOPS_COUNT(categories); i++)
        ttops_ze_number(part, categories[i], TTOPS_UNIT_NONE, (double)state.category[i]);
}
