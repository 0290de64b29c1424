/* A FlexBuffer is read from its end: the root's width, its packed type, and the offset to it. Offsets lead backwards.
 * Before a map stand the offset to its keys, their width and their count; after its values, their packed types. */
#include "hal/coral/model/flexbuffer.h"

enum { TYPE_STRING = 5, TYPE_MAP = 9 };

/* A position that has wrapped below zero is out of bounds like any other. */
typedef struct {
    ttops_bytes buffer;
    bool damaged;
} reader;

static uint64_t load(reader *in, uint64_t at, uint64_t width)
{
    bool is_width = width == 1 || width == 2 || width == 4 || width == 8;

    if (is_width && ttops_bytes_hold(in->buffer, at, width))
        return ttops_le_get(in->buffer.data + at, (size_t)width);
    in->damaged = true;
    return 0;
}

static uint64_t follow(reader *in, uint64_t at, uint64_t width)
{
    return at - load(in, at, width);
}

static uint64_t type_of(uint64_t packed)
{
    return packed >> 2;
}

static uint64_t width_of(uint64_t packed)
{
    return UINT64_C(1) << (packed & 3);
}

static bool is_key(const reader *in, uint64_t at, const char *key)
{
    size_t size = strlen(key) + 1;

    return ttops_bytes_hold(in->buffer, at, size) && memcmp(in->buffer.data + at, key, size) == 0;
}

static bool read_string(reader *in, uint64_t at, uint64_t packed, ttops_bytes *string)
{
    uint64_t size = load(in, at - width_of(packed), width_of(packed));

    if (in->damaged || type_of(packed) != TYPE_STRING || !ttops_bytes_hold(in->buffer, at, size))
        return false;
    *string = (ttops_bytes){in->buffer.data + at, (size_t)size};
    return true;
}

bool ttops_flex_find_string(ttops_bytes buffer, const char *key, ttops_bytes *string)
{
    reader in = {buffer};
    uint64_t end = buffer.size;
    uint64_t root_width = load(&in, end - 1, 1);
    uint64_t root_type = load(&in, end - 2, 1);
    uint64_t map = follow(&in, end - 2 - root_width, root_width);
    uint64_t width = width_of(root_type);
    uint64_t keys = follow(&in, map - 3 * width, width);
    uint64_t key_width = load(&in, map - 2 * width, width);
    uint64_t count = load(&in, map - width, width);

    if (type_of(root_type) != TYPE_MAP || count > buffer.size)
        return false;
    for (uint64_t i = 0; i < count && !in.damaged; i++) {
        if (!is_key(&in, follow(&in, keys + i * key_width, key_width), key))
            continue;

        uint64_t packed = load(&in, map + count * width + i, 1);
        return read_string(&in, follow(&in, map + i * width, width), packed, string);
    }
    return false;
}
