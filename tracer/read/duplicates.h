/* The elements of a trace file that share an identity. */
#ifndef TTOPS_TRACER_READ_DUPLICATES_H
#define TTOPS_TRACER_READ_DUPLICATES_H

#include "base/formats/table.h"

/* Start from {0}. An element that splits counts once for each of its identities. */
typedef struct {
    size_t total, unique;
    ttops_table operations; /* those with duplicates, worst first: operation, total, unique, duplicates */
    ttops_table groups;     /* operation, config_hash, occurrences, indices, lines */
} ttops_duplicates;

/* `operation` may be NULL for all. */
ttops_status ttops_find_duplicates(const char *path, const char *operation, const ttops_notices *notices,
                                   ttops_duplicates *found, ttops_error *err);
void ttops_duplicates_free(ttops_duplicates *found);

#endif
