/* An input is a stack of layers, each of which reads the one below: a file or a member of a zip, perhaps a
 * decompressor, and perhaps a converter from UTF-16. The first bytes decide which; the name is never asked. */
#ifndef TTOPS_BASE_IO_LAYER_H
#define TTOPS_BASE_IO_LAYER_H

#include "base/io/compression.h"
#include "base/io/io.h"

typedef struct ttops_layer ttops_layer;

/* The first member of each kind of layer, which is one allocation. */
struct ttops_layer {
    /* As ttops_input_read(). */
    ttops_status (*produce)(ttops_layer *layer, char *bytes, size_t capacity, size_t *size, ttops_error *err);
    void (*release)(ttops_layer *layer);
    ttops_layer *below;
    const char *name; /* of the file */

    char first_bytes[512]; /* a tar header is this long */
    ttops_span head;       /* what has not been taken of them */
    uint64_t produced;
    bool ended;
};

/* Gives the head, and after that has the layer produce straight into `bytes`. */
ttops_status ttops_layer_read(ttops_layer *layer, char *bytes, size_t capacity, size_t *size, ttops_error *err);
/* Moves what fits from the start of *rest, and returns how much that is. */
size_t ttops_take_bytes(ttops_span *rest, char *bytes, size_t capacity);

/* As ttops_input_open(), for bytes that come from `source`. It owns that layer from now on, even if it fails. */
ttops_status ttops_input_over(ttops_layer *source, ttops_input **out, ttops_error *err);

ttops_layer *ttops_decompressing_layer(ttops_layer *below, ttops_compression compression);
ttops_layer *ttops_utf16_layer(ttops_layer *below); /* which starts with a byte order mark */

ttops_compression ttops_sniff_compression(ttops_span head);
bool ttops_has_utf16_mark(ttops_span head);
/* Both refuse, by name, what often stands where data was meant to. The first takes bytes that have been decompressed,
 * and the second UTF-8 without a mark. */
ttops_status ttops_refuse_foreign_bytes(const char *name, ttops_span head, ttops_error *err);
ttops_status ttops_refuse_foreign_text(const char *name, ttops_span head, ttops_error *err);

#endif
