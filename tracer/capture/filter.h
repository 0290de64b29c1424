/* Which operations go into a master. */
#ifndef TTOPS_TRACER_CAPTURE_FILTER_H
#define TTOPS_TRACER_CAPTURE_FILTER_H

#include "base/intern.h"

#define TTOPS_OPERATION_LIST "tests/sweep_framework/Allops.txt" /* in a checkout */

typedef enum {
    TTOPS_RAW_TAKEN,
    TTOPS_RAW_UNWANTED, /* one of the 26 that only move data about or are examples */
    TTOPS_RAW_UNLISTED, /* which the user may well have wanted */
} ttops_raw_fate;

/* Start from {0}, which lists every operation of ttnn. */
typedef struct {
    bool has_list;
    ttops_intern listed;
} ttops_raw_filter;

/* Narrows it to the names in a file such as tt-metal's Allops.txt, one to a line, if that file exists. */
ttops_status ttops_raw_filter_read(ttops_raw_filter *filter, const char *path, ttops_error *err);
ttops_raw_fate ttops_raw_filter_judge(const ttops_raw_filter *filter, const char *operation);
void ttops_raw_filter_free(ttops_raw_filter *filter);

#endif
