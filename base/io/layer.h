/* An input is a stack of layers, each of which reads the one below: a file or a member of a zip, perhaps a
 * decompressor, and perhaps a converter from UTF-16. input.c builds the stack, as input_sniff.c advises. */
#ifndef TTOPS_BASE_IO_LAYER_H
#define TTOPS_BASE_IO_LAYER_H

#include "base/io/compression.h"
#include "base/io/io.h"

typedef struct ttops_layer ttops_layer;

/* The first member of each kind of layer, which is one allocation. */
struct ttops_layer {
    /* As ttops_input_read(). */
    ttops_status (*produce)(ttops_layer *layer, char *bytes, size_t capacity, size_t *size, ttops_error *err);
    void (*release)(ttops_layer *layer); /* optional */
    ttops_layer *below;
    const char *name; /* of the file */

    char head[512]; /* the first bytes, which tell what the rest is; a tar header is this long */
    size_t head_size, head_taken;
    uint64_t produced;
    bool ended;
};

/* Fills the head, as far as there are bytes. Call it before the first read. */
ttops_status ttops_layer_peek(ttops_layer *layer, ttops_error *err);
/* What has not been taken of the head. */
ttops_span ttops_layer_head(const ttops_layer *layer);
/* Passes over `prefix`, if the head starts with it. */
bool ttops_layer_skip(ttops_layer *layer, const char *prefix);
/* Gives the head, and after that has the layer produce straight into `bytes`. */
ttops_status ttops_layer_read(ttops_layer *layer, char *bytes, size_t capacity, size_t *size, ttops_error *err);
/* Frees those below it too. Accepts NULL. */
void ttops_layer_free(ttops_layer *layer);

/* As ttops_input_open(), for bytes that come from `source`. It owns that layer from now on, even if it fails. */
ttops_status ttops_input_over(ttops_layer *source, ttops_input **out, ttops_error *err);

typedef enum { TTOPS_UTF8, TTOPS_UTF16_LE, TTOPS_UTF16_BE } ttops_encoding;

/* Both give NULL when memory has run out. */
ttops_layer *ttops_decompressing_layer(ttops_layer *below, ttops_compression compression);
ttops_layer *ttops_utf16_layer(ttops_layer *below, ttops_encoding encoding);

#endif
