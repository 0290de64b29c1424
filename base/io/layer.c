#include "base/io/layer.h"

#include <stdlib.h>

/* A layer is not asked again after its end, where a terminal would wait for more, nor after a failure. */
static ttops_status produce(ttops_layer *layer, char *bytes, size_t capacity, size_t *size, ttops_error *err)
{
    *size = 0;
    if (layer->ended)
        return TTOPS_OK;

    ttops_status status = layer->produce(layer, bytes, capacity, size, err);
    layer->produced += *size;
    layer->ended = status != TTOPS_OK || *size == 0;
    return status;
}

ttops_status ttops_layer_peek(ttops_layer *layer, ttops_error *err)
{
    while (!layer->ended && layer->head_size < sizeof layer->head) {
        size_t size = 0;
        if (produce(layer, layer->head + layer->head_size, sizeof layer->head - layer->head_size, &size, err) !=
            TTOPS_OK)
            return err->status;
        layer->head_size += size;
    }
    return TTOPS_OK;
}

ttops_span ttops_layer_head(const ttops_layer *layer)
{
    return (ttops_span){layer->head + layer->head_taken, layer->head_size - layer->head_taken};
}

bool ttops_layer_skip(ttops_layer *layer, const char *prefix)
{
    ttops_span head = ttops_layer_head(layer);
    size_t size = strlen(prefix);
    bool found = head.size >= size && memcmp(head.data, prefix, size) == 0;

    layer->head_taken += found ? size : 0;
    return found;
}

ttops_status ttops_layer_read(ttops_layer *layer, char *bytes, size_t capacity, size_t *size, ttops_error *err)
{
    ttops_span head = ttops_layer_head(layer);

    if (head.size == 0)
        return produce(layer, bytes, capacity, size, err);
    *size = head.size < capacity ? head.size : capacity;
    memcpy(bytes, head.data, *size);
    layer->head_taken += *size;
    return TTOPS_OK;
}

void ttops_layer_free(ttops_layer *layer)
{
    if (!layer)
        return;
    ttops_layer_free(layer->below);
    if (layer->release)
        layer->release(layer);
    free(layer);
}
