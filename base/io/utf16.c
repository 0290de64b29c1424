/* The layer that turns UTF-16 into UTF-8. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/io/io.h"
#include "base/io/layer.h"

enum { UNIT = 2, PAIR = 2 * UNIT, HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATES = 0x400 };

typedef struct {
    ttops_layer layer;
    bool is_big_endian;
    ttops_position position; /* after all that has been converted */
    size_t units_size, text_size, text_taken;
    char units[TTOPS_INPUT_PIECE];
    char text[TTOPS_INPUT_PIECE / UNIT * 3]; /* a unit becomes three bytes at most */
} converter;

static uint32_t unit_at(const converter *self, size_t offset)
{
    uint32_t first = (unsigned char)self->units[offset];
    uint32_t second = (unsigned char)self->units[offset + 1];

    return self->is_big_endian ? first << 8 | second : second << 8 | first;
}

static bool is_surrogate(uint32_t unit, uint32_t first_of_half)
{
    return unit - first_of_half < SURROGATES;
}

static size_t encode_utf8(uint32_t code, char *to)
{
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = 1 + (size_t)(code >= 0x80) + (size_t)(code >= 0x800) + (size_t)(code >= 0x10000);

    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        to[i] = (char)(0x80 | (code & 0x3f));
    to[0] = (char)(leads[length] | code);
    return length;
}

/* Converts up to the first character that is wrong or not yet whole, and leaves that at the start of the units. */
static void convert(converter *self)
{
    size_t next = 0;
    size_t size = 0;

    for (; next + UNIT <= self->units_size; next += UNIT) {
        uint32_t code = unit_at(self, next);
        if (is_surrogate(code, HIGH_SURROGATE) && next + PAIR <= self->units_size &&
            is_surrogate(unit_at(self, next + UNIT), LOW_SURROGATE)) {
            next += UNIT;
            code = 0x10000 + (code - HIGH_SURROGATE) * SURROGATES + (unit_at(self, next) - LOW_SURROGATE);
        } else if (is_surrogate(code, HIGH_SURROGATE) || is_surrogate(code, LOW_SURROGATE)) {
            break;
        }
        size += encode_utf8(code, self->text + size);
    }
    self->units_size -= next;
    memmove(self->units, self->units + next, self->units_size);
    self->text_size = size;
    self->text_taken = 0;
    self->position = ttops_position_after(self->position, self->text, size);
}

static ttops_status fail_to_convert(const converter *self, ttops_error *err)
{
    if (self->units_size < PAIR && self->units_size % UNIT != 0) {
        ttops_error_set(err, TTOPS_INPUT, "it has an odd number of bytes");
        ttops_error_hint(err, "it was cut off, or added to as if it were UTF-8; produce it again");
    } else {
        ttops_error_set(err, TTOPS_INPUT, "0x%04" PRIx32 " is a lone surrogate", unit_at(self, 0));
        ttops_error_hint(err, "remove that character, or produce the file again");
    }
    ttops_error_prefix(err, "%s:%" PRIu64 ":%" PRIu64 ": cannot read this as UTF-16", self->layer.name,
                       self->position.line, self->position.column);
    return TTOPS_INPUT;
}

/* Leaves no text only at the end of the file. */
static ttops_status convert_more(converter *self, ttops_error *err)
{
    for (convert(self); self->text_size == 0; convert(self)) {
        size_t size = 0;
        if (self->units_size < PAIR && ttops_layer_read(self->layer.below, self->units + self->units_size,
                                                        sizeof self->units - self->units_size, &size, err) != TTOPS_OK)
            return err->status;
        if (size == 0)
            return self->units_size == 0 ? TTOPS_OK : fail_to_convert(self, err);
        self->units_size += size;
    }
    return TTOPS_OK;
}

static ttops_status produce(ttops_layer *layer, char *bytes, size_t capacity, size_t *size, ttops_error *err)
{
    converter *self = (converter *)layer;

    if (self->text_taken == self->text_size && convert_more(self, err) != TTOPS_OK)
        return err->status;

    size_t ready = self->text_size - self->text_taken;
    *size = ready < capacity ? ready : capacity;
    memcpy(bytes, self->text + self->text_taken, *size);
    self->text_taken += *size;
    return TTOPS_OK;
}

ttops_layer *ttops_utf16_layer(ttops_layer *below, ttops_encoding encoding)
{
    converter *self = calloc(1, sizeof *self);

    if (!self)
        return NULL;
    self->layer = (ttops_layer){.produce = produce, .below = below, .name = below->name};
    self->is_big_endian = encoding == TTOPS_UTF16_BE;
    self->position = (ttops_position){1, 1};
    (void)ttops_layer_skip(below, self->is_big_endian ? "\xfe\xff" : "\xff\xfe");
    return &self->layer;
}
