/* How two entries differ. compare.c decides which entries to set side by side. */
#ifndef TTOPS_TRACER_COMPARE_ENTRY_H
#define TTOPS_TRACER_COMPARE_ENTRY_H

#include "tracer/compare.h"

/* Set the first two members and zero the rest. */
typedef struct {
    const ttops_difference_sink *sink;
    bool subset;

    const ttops_entry *original, *other;
    ttops_difference difference; /* the one being built */
    ttops_buf path;
    ttops_arena arena;
    ttops_hasher hasher;
} ttops_comparer;

/* Either entry may be NULL, for one that has no counterpart. Their identities may differ. */
ttops_status ttops_compare_entries(ttops_comparer *comparer, const ttops_entry *original, const ttops_entry *other,
                                   ttops_error *err);
void ttops_comparer_free(ttops_comparer *comparer);

#endif
