#include "hal/coral/model/model.h"

enum { OFFSET = 4, SLOT = 2, VTABLE_HEADER = 4 }; /* sizes in bytes */

static bool holds(ttops_fb_table within, uint64_t at, uint64_t size)
{
    if (ttops_bytes_hold(within.buffer, at, size))
        return true;
    *within.damaged = true;
    return false;
}

static uint64_t load(ttops_fb_table within, uint64_t at, size_t width)
{
    return holds(within, at, width) ? ttops_le_get(within.buffer.data + at, width) : 0;
}

/* Where the offset at `pointer` leads. */
static ttops_fb_table follow(ttops_fb_table within, uint64_t pointer)
{
    uint64_t distance = load(within, pointer, OFFSET);

    if (distance == 0)
        *within.damaged = true;
    within.at = distance == 0 ? 0 : pointer + distance;
    return within;
}

/* 0 if the field is absent. */
static uint64_t position(ttops_fb_table table, unsigned field)
{
    if (table.at == 0)
        return 0;

    uint64_t vtable = table.at - (uint64_t)(int32_t)load(table, table.at, OFFSET);
    uint64_t slot = VTABLE_HEADER + (uint64_t)SLOT * field;
    if (slot + SLOT > load(table, vtable, SLOT))
        return 0;

    uint64_t offset = load(table, vtable + slot, SLOT);
    return offset == 0 ? 0 : table.at + offset;
}

static ttops_bytes elements(ttops_fb_table vector, size_t width)
{
    uint64_t size = vector.at == 0 ? 0 : load(vector, vector.at, OFFSET) * width;

    if (size == 0 || !holds(vector, vector.at + OFFSET, size))
        return (ttops_bytes){0};
    return (ttops_bytes){vector.buffer.data + vector.at + OFFSET, (size_t)size};
}

bool ttops_fb_is(ttops_bytes buffer, const char *identifier)
{
    return ttops_bytes_hold(buffer, OFFSET, 4) && memcmp(buffer.data + OFFSET, identifier, 4) == 0;
}

ttops_fb_table ttops_fb_root(ttops_bytes buffer, bool *damaged)
{
    return follow((ttops_fb_table){buffer, 0, damaged}, 0);
}

uint64_t ttops_fb_number(ttops_fb_table table, unsigned field, size_t width)
{
    uint64_t at = position(table, field);

    return at == 0 ? 0 : load(table, at, width);
}

ttops_fb_table ttops_fb_child(ttops_fb_table table, unsigned field)
{
    table.at = position(table, field);
    return table.at == 0 ? table : follow(table, table.at);
}

ttops_bytes ttops_fb_bytes(ttops_fb_table table, unsigned field, size_t width)
{
    return elements(ttops_fb_child(table, field), width);
}

ttops_fb_vector ttops_fb_list(ttops_fb_table table, unsigned field)
{
    ttops_fb_table vector = ttops_fb_child(table, field);
    size_t count = elements(vector, OFFSET).size / OFFSET;

    vector.at += OFFSET;
    return (ttops_fb_vector){vector, count};
}

ttops_fb_table ttops_fb_table_at(ttops_fb_vector vector, uint64_t index)
{
    if (index < vector.count)
        return follow(vector.first, vector.first.at + index * OFFSET);
    *vector.first.damaged = true;
    vector.first.at = 0;
    return vector.first;
}

ttops_bytes ttops_fb_string_at(ttops_fb_vector vector, uint64_t index)
{
    return elements(ttops_fb_table_at(vector, index), 1);
}
