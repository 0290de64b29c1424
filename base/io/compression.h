/* Compression on the way out. The same text always gives the same bytes: no name or time goes into them. */
#ifndef TTOPS_BASE_IO_COMPRESSION_H
#define TTOPS_BASE_IO_COMPRESSION_H

#include "base/buf.h"
#include "base/text.h"

typedef enum { TTOPS_UNCOMPRESSED, TTOPS_GZIP, TTOPS_ZSTD } ttops_compression;

enum { TTOPS_GZIP_WINDOW_BITS = 15 + 16 }; /* how zlib is asked for its largest window, in a gzip wrapper */

/* By the ending: .gz or .zst. */
ttops_compression ttops_compression_of_name(const char *path);
/* Whether it ends in .xz, .zip or the like, which ttops does not write. */
bool ttops_is_name_of_other_compression(const char *path);

typedef struct ttops_compressor ttops_compressor;

ttops_compressor *ttops_compressor_new(ttops_compression compression);
/* Appends what is ready to `out`; with `is_last`, all the rest. */
void ttops_compress(ttops_compressor *compressor, ttops_span text, bool is_last, ttops_buf *out);
void ttops_compressor_free(ttops_compressor *compressor); /* accepts NULL */

#endif
