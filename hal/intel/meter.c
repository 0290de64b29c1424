#include "base/time.h"
#include "hal/device/device.h"
#include "hal/intel/part.h"

static void add_rates(const ttops_ze_metering *metering, ttops_ze_sample second)
{
    const ttops_ze_meter *meter = &metering->meter;
    const ttops_ze_sample *first = &metering->first;

    for (size_t i = 0; i < TTOPS_ZE_COUNTERS; i++) {
        const char *name = meter->rates[i].name;
        ttops_unit unit = meter->rates[i].unit;

        if (!name)
            continue;
        if (second.microseconds <= first->microseconds)
            ttops_ze_unavailable(&metering->part, name, unit, "the counter's clock did not advance");
        else if (second.counters[i] < first->counters[i])
            ttops_ze_unavailable(&metering->part, name, unit, "the counter was reset between two samples");
        else
            ttops_ze_number(&metering->part, name, unit,
                            (double)(second.counters[i] - first->counters[i]) * meter->rates[i].scale /
                                (double)(second.microseconds - first->microseconds));
    }
}

void ttops_ze_start_meter(ttops_ze_part *part, const ttops_ze_meter *meter)
{
    ttops_ze_metering metering = {.meter = *meter, .first = meter->sample(part)};

    metering.part = *part;
    if (part->result == ZE_RESULT_SUCCESS && !ttops_list_push(&part->gpu->meterings, metering))
        part->result = ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    /* This keeps each rate's place among its part's readings, and stays if the device hangs. */
    for (size_t i = 0; i < TTOPS_ZE_COUNTERS; i++)
        if (meter->rates[i].name)
            ttops_ze_unavailable(part, meter->rates[i].name, meter->rates[i].unit, "there was no second sample");
}

void ttops_ze_finish_meters(ttops_ze_gpu *gpu)
{
    if (gpu->meterings.count > 0)
        ttops_clock_sleep(TTOPS_ZE_WINDOW_MS / 1e3);
    for (size_t i = 0; i < gpu->meterings.count; i++) {
        ttops_ze_metering *metering = &gpu->meterings.items[i];
        TTOPS_FIT(gpu->device->doing, "reading %s", metering->part.group);
        add_rates(metering, metering->meter.sample(&metering->part));
    }
}
