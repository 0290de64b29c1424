/* The small files and directories of /sys, /dev and /proc, below a sysroot. */
#ifndef TTOPS_HAL_TENSTORRENT_HOST_FILES_H
#define TTOPS_HAL_TENSTORRENT_HOST_FILES_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

typedef struct {
    char text[PATH_MAX]; /* empty if it did not fit, which names no file */
} ttops_tt_path;

ttops_tt_path ttops_tt_path_of(const char *base, const char *format, ...) TTOPS_PRINTF(2, 3);

typedef struct {
    int error;     /* an errno, or 0 */
    char text[64]; /* the start of the first line, in printable ASCII */
} ttops_tt_line;

/* For a file that the driver fills from the chip. It may never return, so call it through hal/device/isolate.h. */
ttops_tt_line ttops_tt_read_live(const ttops_tt_path *folder, const char *name);
/* For one that the kernel answers from memory. It does not wait. */
ttops_tt_line ttops_tt_read_cached(const ttops_tt_path *folder, const char *name);

/* Up to 16 digits, with or without 0x, and nothing else. */
TTOPS_MUST_CHECK bool ttops_tt_parse_hex(const char *text, uint64_t *value);

/* Calls `visit` with each name that is not hidden, until it returns false. Returns an errno, or 0. */
int ttops_tt_each_name(const ttops_tt_path *folder, bool (*visit)(void *ctx, const char *name), void *ctx);

#endif
