#include "hal/device/device.h"

#include <math.h>
#include <string.h>

void ttops_device_set_model(ttops_device *device, const char *format, ...)
{
    TTOPS_FIT_ARGUMENTS(device->model, format);
}

void ttops_device_set_source(ttops_device *device, const char *source)
{
    TTOPS_FIT(device->source, "%s", source);
}

bool ttops_device_is_troubled(const ttops_device *device)
{
    return device->state > TTOPS_STATE_RESPONDING;
}

void ttops_device_set_trouble(ttops_device *device, ttops_device_state state, const char *format, ...)
{
    if (ttops_device_is_troubled(device))
        return;
    device->state = state;
    TTOPS_FIT_ARGUMENTS(device->problem, format);
}

void ttops_device_set_responding(ttops_device *device)
{
    if (!ttops_device_is_troubled(device))
        device->state = TTOPS_STATE_RESPONDING;
}

static size_t index_of(const ttops_device *device, const char *name)
{
    size_t index = 0;

    while (index < device->count && strcmp(device->readings[index].name, name) != 0)
        index++;
    return index;
}

const ttops_reading *ttops_device_find(const ttops_device *device, const char *name)
{
    size_t index = index_of(device, name);

    if (index == device->count || device->readings[index].kind == TTOPS_READING_UNAVAILABLE)
        return NULL;
    return &device->readings[index];
}

static void record(ttops_device *device, const char *name, ttops_reading *reading)
{
    TTOPS_FIT(reading->name, "%s", name);
    memcpy(reading->source, device->source, sizeof reading->source);

    size_t index = index_of(device, reading->name);
    if (index == TTOPS_MAX_READINGS) {
        device->overflowed = true;
    } else if (index == device->count) {
        device->readings[index] = *reading;
        device->count++;
    } else if (device->readings[index].kind == TTOPS_READING_UNAVAILABLE) {
        device->readings[index] = *reading;
    }
}

void ttops_device_identify(ttops_device *device, const char *name, const char *format, ...)
{
    ttops_reading reading = {.kind = TTOPS_READING_TEXT, .is_identity = true};

    TTOPS_FIT_ARGUMENTS(reading.text, format);
    record(device, name, &reading);
}

void ttops_device_unidentified(ttops_device *device, const char *name, const char *reason, ...)
{
    ttops_reading reading = {.is_identity = true};

    TTOPS_FIT_ARGUMENTS(reading.text, reason);
    record(device, name, &reading);
}

void ttops_device_number(ttops_device *device, const char *name, ttops_unit unit, double number)
{
    if (isfinite(number))
        record(device, name, &(ttops_reading){.kind = TTOPS_READING_NUMBER, .unit = unit, .number = number});
    else
        ttops_device_unavailable(device, name, unit, "the device gave no number");
}

void ttops_device_flag(ttops_device *device, const char *name, bool flag)
{
    record(device, name, &(ttops_reading){.kind = TTOPS_READING_FLAG, .number = flag});
}

void ttops_device_text(ttops_device *device, const char *name, const char *format, ...)
{
    ttops_reading reading = {.kind = TTOPS_READING_TEXT};

    TTOPS_FIT_ARGUMENTS(reading.text, format);
    record(device, name, &reading);
}

void ttops_device_unavailable(ttops_device *device, const char *name, ttops_unit unit, const char *reason, ...)
{
    ttops_reading reading = {.unit = unit};

    TTOPS_FIT_ARGUMENTS(reading.text, reason);
    record(device, name, &reading);
}

const char *ttops_state_name(ttops_device_state state)
{
    static const char *const names[] = {
        [TTOPS_STATE_LISTED] = "listed",       [TTOPS_STATE_RESPONDING] = "responding",
        [TTOPS_STATE_NO_DRIVER] = "no_driver", [TTOPS_STATE_FORBIDDEN] = "forbidden",
        [TTOPS_STATE_HUNG] = "hung",           [TTOPS_STATE_VANISHED] = "vanished",
        [TTOPS_STATE_FAULTY] = "faulty",
    };

    return names[state];
}

const char *ttops_unit_name(ttops_unit unit)
{
    static const char *const names[] = {
        [TTOPS_UNIT_CELSIUS] = "C",
        [TTOPS_UNIT_WATTS] = "W",
        [TTOPS_UNIT_AMPERES] = "A",
        [TTOPS_UNIT_VOLTS] = "V",
        [TTOPS_UNIT_MHZ] = "MHz",
        [TTOPS_UNIT_RPM] = "RPM",
        [TTOPS_UNIT_PERCENT] = "%",
        [TTOPS_UNIT_BYTES] = "B",
        [TTOPS_UNIT_BYTES_PER_SECOND] = "B/s",
        [TTOPS_UNIT_MEGATRANSFERS] = "MT/s",
        [TTOPS_UNIT_MEGABITS] = "Mbit/s",
    };

    return names[unit];
}
