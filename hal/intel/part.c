#include "hal/intel/part.h"

#include <inttypes.h>

#include "base/buf.h"
#include "hal/device/device.h"

static const char not_known[] = "the driver does not know it";

typedef struct {
    char text[sizeof(ttops_reading){0}.name];
} full_name;

static full_name name_in(const ttops_ze_part *part, const char *name)
{
    full_name full;

    TTOPS_FIT(full.text, "%s%s%s", part->prefix, part->prefix[0] != '\0' && name[0] != '\0' ? "." : "", name);
    return full;
}

bool ttops_ze_answered(ttops_ze_part *part, ze_result_t result)
{
    ttops_device *device = part->gpu->device;

    part->result = result;
    if (result == ZE_RESULT_SUCCESS)
        ttops_device_set_responding(device);
    else if (result == ZE_RESULT_ERROR_DEVICE_LOST)
        ttops_device_set_trouble(device, TTOPS_STATE_VANISHED, "the driver lost it while %s", device->doing);
    return result == ZE_RESULT_SUCCESS;
}

static bool is_taken(const ttops_ze_part *part)
{
    for (size_t i = 0; i < part->gpu->named.count; i++)
        if (strcmp(part->gpu->named.items[i].prefix, part->prefix) == 0)
            return true;
    return false;
}

bool ttops_ze_name(ttops_ze_part *part, bool on_tile, uint32_t tile, const char *kind)
{
    char place[16] = "";
    unsigned number = 0;

    if (on_tile)
        TTOPS_FIT(place, "tile%" PRIu32 ".", tile);
    do {
        if (!kind)
            TTOPS_FIT(part->prefix, "%s%s.%u", place, part->group, number);
        else if (number == 0)
            TTOPS_FIT(part->prefix, "%s%s.%s", place, part->group, kind);
        else
            TTOPS_FIT(part->prefix, "%s%s.%s_%u", place, part->group, kind, number);
    } while (number++ < part->gpu->named.count && is_taken(part));

    if (part->result == ZE_RESULT_SUCCESS && !ttops_list_push(&part->gpu->named, *part))
        part->result = ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    if (part->result != ZE_RESULT_SUCCESS)
        ttops_device_unavailable(part->gpu->device, part->group, TTOPS_UNIT_NONE, "a part cannot be identified: %s",
                                 ttops_ze_reason(part->result));
    return part->result == ZE_RESULT_SUCCESS;
}

const char *ttops_ze_name_of(uint32_t value, ttops_ze_names names)
{
    while (*names && value-- > 0)
        names++;
    return *names && **names != '\0' ? *names : NULL;
}

void ttops_ze_unavailable(const ttops_ze_part *part, const char *name, ttops_unit unit, const char *reason)
{
    ttops_device_unavailable(part->gpu->device, name_in(part, name).text, unit, "%s",
                             part->result != ZE_RESULT_SUCCESS ? ttops_ze_reason(part->result) : reason);
}

void ttops_ze_number(const ttops_ze_part *part, const char *name, ttops_unit unit, double number)
{
    bool is_unknown = unit == TTOPS_UNIT_CELSIUS ? number == -1 : number < 0;

    if (part->result != ZE_RESULT_SUCCESS || is_unknown)
        ttops_ze_unavailable(part, name, unit, not_known);
    else
        ttops_device_number(part->gpu->device, name_in(part, name).text, unit, number);
}

void ttops_ze_size(const ttops_ze_part *part, const char *name, uint64_t bytes)
{
    ttops_ze_number(part, name, TTOPS_UNIT_BYTES, bytes > 0 ? (double)bytes : -1);
}

void ttops_ze_flag(const ttops_ze_part *part, const char *name, bool flag)
{
    if (part->result != ZE_RESULT_SUCCESS)
        ttops_ze_unavailable(part, name, TTOPS_UNIT_NONE, not_known);
    else
        ttops_device_flag(part->gpu->device, name_in(part, name).text, flag);
}

void ttops_ze_text(const ttops_ze_part *part, const char *name, const char *text)
{
    if (part->result != ZE_RESULT_SUCCESS || !text)
        ttops_ze_unavailable(part, name, TTOPS_UNIT_NONE, not_known);
    else
        ttops_device_text(part->gpu->device, name_in(part, name).text, "%s", text);
}

void ttops_ze_choice(const ttops_ze_part *part, const char *name, uint32_t value, ttops_ze_names names)
{
    ttops_ze_text(part, name, ttops_ze_name_of(value, names));
}

void ttops_ze_bits(const ttops_ze_part *part, const char *name, uint32_t bits, ttops_ze_names names)
{
    ttops_buf list = {0};

    for (uint32_t bit = 0; bit < 32; bit++) {
        const char *known = ttops_ze_name_of(bit, names);
        if ((bits >> bit & 1) == 0)
            continue;
        ttops_buf_add_text(&list, list.size > 0 ? "," : "");
        if (known)
            ttops_buf_add_text(&list, known);
        else
            ttops_buf_printf(&list, "bit%" PRIu32, bit);
    }
    ttops_ze_text(part, name, bits == 0 ? "none" : list.failed ? NULL : ttops_buf_text(&list));
    ttops_buf_free(&list);
}

void ttops_ze_identify(const ttops_ze_part *part, const char *name, const char *text, size_t size)
{
    ttops_device *device = part->gpu->device;

    if (part->result != ZE_RESULT_SUCCESS)
        ttops_device_unidentified(device, name_in(part, name).text, "%s", ttops_ze_reason(part->result));
    else if (text[0] == '\0' || strncasecmp(text, "unknown", size) == 0)
        ttops_device_unidentified(device, name_in(part, name).text, "%s", not_known);
    else
        ttops_device_identify(device, name_in(part, name).text, "%.*s", (int)size, text);
}
