/* Where the configurations of one operation start in a file. They need not be valid, since this is how people find the
 * ones that are not. */
#ifndef TTOPS_TRACER_READ_LINES_H
#define TTOPS_TRACER_READ_LINES_H

#include "base/buf.h"
#include "base/list.h"

/* Start from {0}. */
typedef struct {
    ttops_buf operation; /* as the file spells it */
    TTOPS_LIST(uint64_t) lines;
} ttops_lines;

/* When several operations match `wanted`, it must be the exact spelling of one. */
ttops_status ttops_find_lines(const char *path, const char *wanted, ttops_lines *found, ttops_error *err);
void ttops_lines_free(ttops_lines *found);

#endif
