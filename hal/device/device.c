/* The record of a device, and the survey that holds the records. */
#include "hal/device/device.h"

#include <math.h>
#include <stdio.h>
#include <sys/mman.h>

#include "base/text.h"

enum { LONGEST_CHARACTER = 4 };

static void drop_broken_end(char *text, size_t length)
{
    size_t start = length - 1;
    uint32_t code = 0;

    while (start > 0 && length - start < LONGEST_CHARACTER && ttops_utf8_continues(text[start]))
        start--;
    if (ttops_utf8_decode(text + start, length - start, &code) == 0)
        text[start] = '\0';
}

void ttops_vfit(char *out, size_t size, const char *format, va_list arguments)
{
    int length = vsnprintf(out, size, format, arguments);

    if (length < 0)
        out[0] = '\0';
    else if ((size_t)length >= size && size > 1)
        drop_broken_end(out, size - 1);
}

void ttops_fit(char *out, size_t size, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    ttops_vfit(out, size, format, arguments);
    va_end(arguments);
}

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

ttops_survey *ttops_survey_new(void)
{
    void *memory =
        mmap(NULL, sizeof(ttops_survey), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    return ttops_allocated(memory == MAP_FAILED ? NULL : memory);
}

ttops_device *ttops_survey_add(ttops_survey *survey, const char *backend, const char *id)
{
    if (survey->count == TTOPS_MAX_DEVICES) {
        ttops_survey_remark(survey, backend, "only the first %d devices are listed", TTOPS_MAX_DEVICES);
        return NULL;
    }

    ttops_device *device = &survey->devices[survey->count];
    TTOPS_FIT(device->backend, "%s", backend);
    TTOPS_FIT(device->id, "%s", id);
    survey->count++;
    return device;
}

const ttops_device *ttops_survey_find(const ttops_survey *survey, const char *backend, const char *id)
{
    for (const ttops_device *device = survey->devices; device < survey->devices + survey->count; device++)
        if (strcmp(device->backend, backend) == 0 && strcmp(device->id, id) == 0)
            return device;
    return NULL;
}

void ttops_survey_remark(ttops_survey *survey, const char *backend, const char *format, ...)
{
    ttops_remark remark = {0};

    TTOPS_FIT(remark.backend, "%s", backend);
    TTOPS_FIT_ARGUMENTS(remark.text, format);
    for (size_t i = 0; i < survey->remark_count; i++)
        if (strcmp(survey->remarks[i].backend, remark.backend) == 0 &&
            strcmp(survey->remarks[i].text, remark.text) == 0)
            return;
    if (survey->remark_count < TTOPS_MAX_REMARKS)
        survey->remarks[survey->remark_count++] = remark;
}

void ttops_survey_free(ttops_survey *survey)
{
    if (survey)
        (void)munmap(survey, sizeof *survey);
}
