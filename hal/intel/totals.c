/* A GPU may report a quantity for the whole card, for each of its tiles, or both. The card's figure has the tiles' in
 * it, so the two are never added. */
#include <fnmatch.h>
#include <math.h>

#include "base/text.h"
#include "hal/intel/gpu.h"

typedef enum { LARGEST, SUM } combining;

static const struct total {
    const char *name, *group;
    const char *pattern; /* of the names that count, after any tile's prefix */
    ttops_unit unit;
    combining within, across; /* one tile or the card; tiles */
} totals[] = {
    {"temperature.hottest", "temperature", "temperature.!(*.*)", TTOPS_UNIT_CELSIUS, LARGEST, LARGEST},
    {"power.total", "power", "power.*.draw", TTOPS_UNIT_WATTS, LARGEST, SUM}, /* domains lie inside each other */
    {"clock.fastest", "clock", "clock.gpu*.actual", TTOPS_UNIT_MHZ, LARGEST, LARGEST},
    {"engine.busiest", "engine", "engine.*.busy", TTOPS_UNIT_PERCENT, LARGEST, LARGEST},
    {"memory.size", "memory", "memory.*.size", TTOPS_UNIT_BYTES, SUM, SUM},
    {"memory.used", "memory", "memory.*.used", TTOPS_UNIT_BYTES, SUM, SUM},
    {"errors.correctable", "errors", "errors.correctable*.*", TTOPS_UNIT_NONE, SUM, SUM},
    {"errors.uncorrectable", "errors", "errors.uncorrectable*.*", TTOPS_UNIT_NONE, SUM, SUM},
};

typedef struct {
    bool has_value;
    double value;
    const char *gap; /* why something is missing from it */
} figure;

/* The largest of some values is worth having; the sum of some is not. */
static void combine(figure *all, figure one, combining how)
{
    if (one.has_value)
        all->value = !all->has_value ? one.value : how == SUM ? all->value + one.value : fmax(all->value, one.value);
    all->gap = all->gap ? all->gap : one.gap;
    all->has_value |= one.has_value;
    if (how == SUM && all->gap)
        all->has_value = false;
    else if (all->has_value)
        all->gap = NULL;
}

/* The length of "tile1.", or 0 for a reading of the card. */
static size_t place_length(const char *name)
{
    return ttops_starts_with(name, "tile") && ttops_is_digit(name[strlen("tile")]) ? strcspn(name, ".") + 1 : 0;
}

static bool is_at(const char *name, ttops_span place)
{
    return place_length(name) == place.size && memcmp(name, place.data, place.size) == 0;
}

static figure figure_at(const ttops_device *device, const struct total *total, ttops_span place)
{
    figure all = {0};

    for (const ttops_reading *reading = device->readings; reading < device->readings + device->count; reading++) {
        bool has_value = reading->kind == TTOPS_READING_NUMBER;
        if (is_at(reading->name, place) && fnmatch(total->pattern, reading->name + place.size, FNM_EXTMATCH) == 0)
            combine(&all, (figure){has_value, reading->number, has_value ? NULL : reading->text}, total->within);
    }
    return all;
}

static figure figure_of_tiles(const ttops_device *device, const struct total *total)
{
    figure all = {0};

    for (size_t i = 0; i < device->count; i++) {
        ttops_span place = {device->readings[i].name, place_length(device->readings[i].name)};
        size_t first = 0;

        while (!is_at(device->readings[first].name, place))
            first++;
        if (place.size > 0 && first == i)
            combine(&all, figure_at(device, total, place), total->across);
    }
    return all;
}

static const char *gap_in_group(const ttops_device *device, const char *group)
{
    if (ttops_ends_with(device->doing, group))
        return "its parts were not all read";
    for (size_t i = 0; i < device->count; i++)
        if (strcmp(device->readings[i].name, group) == 0)
            return device->readings[i].text;
    return NULL;
}

void ttops_ze_add_totals(ttops_device *device)
{
    ttops_device_set_source(device, "derived");
    for (const struct total *total = totals; total < totals + TTOPS_COUNT(totals); total++) {
        figure all = figure_at(device, total, ttops_span_of(""));
        figure tiles = figure_of_tiles(device, total);

        if (total->across == LARGEST || !all.has_value)
            combine(&all, tiles, LARGEST);
        combine(&all, (figure){.gap = gap_in_group(device, total->group)}, total->across);
        if (all.has_value)
            ttops_device_number(device, total->name, total->unit, all.value);
        else
            ttops_device_unavailable(device, total->name, total->unit, "%s", all.gap ? all.gap : "no part reports it");
    }
}
