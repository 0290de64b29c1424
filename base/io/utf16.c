/* The layer that turns UTF-16 into UTF-8. */
#include <errno.h>
#include <iconv.h>
#include <inttypes.h>

#include "base/io/layer.h"

typedef struct {
    ttops_layer layer;
    iconv_t iconv;
    ttops_position position; /* after all that has been converted */
    size_t units_size;
    ttops_span ready; /* of `text` */
    char units[TTOPS_INPUT_PIECE];
    char text[TTOPS_INPUT_PIECE / 2 * 3]; /* two bytes become three at most */
} converter;

/* Leaves a character that is wrong or not yet whole at the start of the units, and says whether it is wrong. */
static bool convert(converter *self)
{
    char *from = self->units;
    char *to = self->text;
    size_t room = sizeof self->text;
    bool is_wrong = iconv(self->iconv, &from, &self->units_size, &to, &room) == SIZE_MAX && errno == EILSEQ;

    memmove(self->units, from, self->units_size);
    self->ready = (ttops_span){self->text, sizeof self->text - room};
    self->position = ttops_position_after(self->position, self->ready.data, self->ready.size);
    return is_wrong;
}

static ttops_status produce(ttops_layer *layer, char *bytes, size_t capacity, size_t *size, ttops_error *err)
{
    converter *self = (converter *)layer;

    for (size_t got = 1; self->ready.size == 0 && (got > 0 || self->units_size > 0); self->units_size += got) {
        bool is_wrong = convert(self);

        if (self->ready.size > 0)
            break;
        if (is_wrong || got == 0) {
            ttops_error_set(err, TTOPS_INPUT, "%s:%" PRIu64 ":%" PRIu64 ": cannot read this as UTF-16: %s", layer->name,
                            self->position.line, self->position.column,
                            is_wrong || self->units_size % 2 == 0 ? "this is a lone surrogate"
                                                                  : "it has an odd number of bytes");
            ttops_error_hint(err, "it was cut off, or added to as if it were UTF-8; produce it again");
            return TTOPS_INPUT;
        }
        if (ttops_layer_read(layer->below, self->units + self->units_size, sizeof self->units - self->units_size, &got,
                             err) != TTOPS_OK)
            return err->status;
    }
    *size = ttops_take_bytes(&self->ready, bytes, capacity);
    return TTOPS_OK;
}

static void release(ttops_layer *layer)
{
    (void)iconv_close(((converter *)layer)->iconv);
}

ttops_layer *ttops_utf16_layer(ttops_layer *below)
{
    converter *self = ttops_alloc(1, sizeof *self);

    self->layer = (ttops_layer){.produce = produce, .release = release, .below = below, .name = below->name};
    self->position = (ttops_position){1, 1};
    self->iconv = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)self->iconv == -1)
        ttops_give_up("the C library cannot convert from UTF-16");
    return &self->layer;
}
