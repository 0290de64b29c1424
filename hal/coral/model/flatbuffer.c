#include "hal/coral/model/flatbuffer.h"

enum { OFFSET = 4, SLOT = 2, VTABLE_HEADER = 4 }; /* sizes in bytes */

static bool holds(ttops_fb_table within, uint64_t at, uint64_t size)
{
    if (ttops_bytes_hold(within.buffer, at, size))
        return true;
    *within.damaged = true;
    return false;
}

static uint64_t load(ttops_fb_table within, uint64_t at, uint64_t width)
{
    bool is_width = width == 1 || width == 2 || width == 4 || width == 8; /* a FlexBuffer gives its own */

    *within.damaged |= !is_width;
    return is_width && holds(within, at, width) ? ttops_le_get(within.buffer.data + at, (size_t)width) : 0;
}

static bool has_at(ttops_bytes buffer, uint64_t at, const char *expected, size_t size)
{
    return ttops_bytes_hold(buffer, at, size) && memcmp(buffer.data + at, expected, size) == 0;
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
    return has_at(buffer, OFFSET, identifier, 4);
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

/* A FlexBuffer is read from its end: the root's width, its packed type, and the offset to it. Offsets lead backwards.
 * Before a map stand the offset to its keys, their width and their count; after its values, their packed types. */
enum { TYPE_STRING = 5, TYPE_MAP = 9 };

/* A position that has wrapped below zero is out of bounds like any other. */
static uint64_t follow_back(ttops_fb_table within, uint64_t at, uint64_t width)
{
    return at - load(within, at, width);
}

static uint64_t type_of(uint64_t packed)
{
    return packed >> 2;
}

static uint64_t width_of(uint64_t packed)
{
    return UINT64_C(1) << (packed & 3);
}

bool ttops_flex_find_string(ttops_bytes buffer, const char *key, ttops_bytes *string)
{
    bool damaged = false;
    const ttops_fb_table in = {buffer, 0, &damaged};
    uint64_t end = buffer.size;
    uint64_t root_width = load(in, end - 1, 1);
    uint64_t root_type = load(in, end - 2, 1);
    uint64_t map = follow_back(in, end - 2 - root_width, root_width);
    uint64_t width = width_of(root_type);
    uint64_t keys = follow_back(in, map - 3 * width, width);
    uint64_t key_width = load(in, map - 2 * width, width);
    uint64_t count = load(in, map - width, width);

    if (type_of(root_type) != TYPE_MAP || count > buffer.size)
        return false;
    for (uint64_t i = 0; i < count && !damaged; i++) {
        if (!has_at(buffer, follow_back(in, keys + i * key_width, key_width), key, strlen(key) + 1))
            continue;

        uint64_t packed = load(in, map + count * width + i, 1);
        uint64_t at = follow_back(in, map + i * width, width);
        uint64_t size = load(in, at - width_of(packed), width_of(packed));
        if (damaged || type_of(packed) != TYPE_STRING || !holds(in, at, size))
            return false;
        *string = (ttops_bytes){buffer.data + at, (size_t)size};
        return true;
    }
    return false;
}
