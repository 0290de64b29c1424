/* Scratch space on disk, under TMPDIR: append, then read back in any order. The file has no name, so it goes with the
 * process. One thread may read what has been flushed while another appends. */
#ifndef TTOPS_BASE_IO_SPOOL_H
#define TTOPS_BASE_IO_SPOOL_H

#include "base/buf.h"

typedef struct ttops_spool ttops_spool;

typedef struct {
    uint64_t offset;
    size_t size;
} ttops_extent;

ttops_status ttops_spool_open(ttops_spool **out, ttops_error *err);
/* Fails if the buffer has. */
ttops_status ttops_spool_append(ttops_spool *spool, const ttops_buf *bytes, ttops_extent *where, ttops_error *err);
ttops_status ttops_spool_flush(ttops_spool *spool, ttops_error *err);
/* Replaces the contents of `into` with bytes that were appended before the last flush. */
ttops_status ttops_spool_read(const ttops_spool *spool, ttops_extent where, ttops_buf *into, ttops_error *err);
void ttops_spool_close(ttops_spool *spool); /* accepts NULL */

#endif
