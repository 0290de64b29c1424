/* The layer that undoes gzip or zstd. A file of either may be several streams end to end. */
#include <limits.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/io/layer.h"

enum { ZSTD_WINDOW_LOG = 27 }; /* enough for every level, and for --long without a number */

typedef struct {
    ttops_layer layer;
    z_stream gzip;
    ZSTD_DCtx *zstd; /* NULL for gzip */
    bool between_streams;
    size_t size, taken;
    char packed[TTOPS_INPUT_PIECE];
} decompressor;

static ttops_status fail_damaged(const decompressor *self, const char *how, const char *detail, ttops_error *err)
{
    ttops_error_set(err, TTOPS_INPUT, "%s: the %s data is %s: %s", self->layer.name, self->zstd ? "zstd" : "gzip", how,
                    detail);
    ttops_error_hint(err, "copy or download the file again, in full and as binary, or produce it again");
    return TTOPS_INPUT;
}

static ttops_status step_gzip(decompressor *self, char *bytes, size_t capacity, size_t *size, ttops_error *err)
{
    z_stream *stream = &self->gzip;
    uInt room = capacity < UINT_MAX ? (uInt)capacity : UINT_MAX;

    /* gzip itself takes zeros after a stream for padding. */
    while (self->between_streams && self->taken < self->size && self->packed[self->taken] == '\0')
        self->taken++;
    if (self->between_streams && self->taken == self->size)
        return TTOPS_OK;

    stream->next_in = (const Bytef *)self->packed + self->taken;
    stream->avail_in = (uInt)(self->size - self->taken);
    stream->next_out = (Bytef *)bytes;
    stream->avail_out = room;

    int result = inflate(stream, Z_NO_FLUSH);
    self->taken = self->size - stream->avail_in;
    self->between_streams = result == Z_STREAM_END;
    *size = room - stream->avail_out;
    if (result == Z_STREAM_END)
        result = inflateReset(stream);
    if (result == Z_OK || result == Z_BUF_ERROR) /* the second only asks for more */
        return TTOPS_OK;
    if (result == Z_MEM_ERROR)
        ttops_out_of_memory();
    return fail_damaged(self, "corrupt", stream->msg ? stream->msg : zError(result), err);
}

static ttops_status step_zstd(decompressor *self, void *bytes, size_t capacity, size_t *size, ttops_error *err)
{
    ZSTD_inBuffer from = {self->packed, self->size, self->taken};
    ZSTD_outBuffer to = {bytes, capacity, 0};
    size_t result = ZSTD_decompressStream(self->zstd, &to, &from);

    self->taken = from.pos;
    self->between_streams = result == 0;
    *size = to.pos;
    switch (ZSTD_getErrorCode(result)) {
    case ZSTD_error_no_error:
        return TTOPS_OK;
    case ZSTD_error_memory_allocation:
        ttops_out_of_memory();
    case ZSTD_error_frameParameter_windowTooLarge:
        ttops_error_set(err, TTOPS_INPUT, "%s: past the limit of %d MiB for a zstd window", self->layer.name,
                        1 << (ZSTD_WINDOW_LOG - 20));
        ttops_error_hint(err, "compress it without --long, or pipe it in: zstd -dc --long=31 FILE | ttops ... -");
        return TTOPS_INPUT;
    default:
        return fail_damaged(self, "corrupt", ZSTD_getErrorName(result), err);
    }
}

static ttops_status produce(ttops_layer *layer, char *bytes, size_t capacity, size_t *size, ttops_error *err)
{
    decompressor *self = (decompressor *)layer;

    for (*size = 0; *size == 0;) {
        if (self->taken == self->size) {
            self->taken = self->size = 0;
            if (ttops_layer_read(layer->below, self->packed, sizeof self->packed, &self->size, err) != TTOPS_OK)
                return err->status;
        }
        if (self->size == 0 && self->between_streams)
            break;

        /* Even at the end of the file, the library may have text left to give. */
        if ((self->zstd ? step_zstd(self, bytes, capacity, size, err) : step_gzip(self, bytes, capacity, size, err)) !=
            TTOPS_OK)
            return err->status;
        if (self->size == 0 && *size == 0 && !self->between_streams)
            return fail_damaged(self, "cut off", "the file ends in the middle of it", err);
    }
    return TTOPS_OK;
}

static void release(ttops_layer *layer)
{
    decompressor *self = (decompressor *)layer;

    (void)inflateEnd(&self->gzip); /* both accept a stream that never began */
    (void)ZSTD_freeDCtx(self->zstd);
}

ttops_layer *ttops_decompressing_layer(ttops_layer *below, ttops_compression compression)
{
    decompressor *self = ttops_alloc(1, sizeof *self);

    self->layer = (ttops_layer){.produce = produce, .release = release, .below = below, .name = below->name};
    self->zstd = compression == TTOPS_ZSTD ? ttops_allocated(ZSTD_createDCtx()) : NULL;
    if (self->zstd ? ZSTD_isError(ZSTD_DCtx_setParameter(self->zstd, ZSTD_d_windowLogMax, ZSTD_WINDOW_LOG))
                   : inflateInit2(&self->gzip, TTOPS_GZIP_WINDOW_BITS) != Z_OK)
        ttops_out_of_memory();
    return &self->layer;
}
