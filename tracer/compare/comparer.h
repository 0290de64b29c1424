/* The state of ttops_compare(): two entries, and the place in them that has been reached. */
#ifndef TTOPS_TRACER_COMPARE_COMPARER_H
#define TTOPS_TRACER_COMPARE_COMPARER_H

#include "tracer/compare/compare.h"

typedef struct {
    const ttops_difference_sink *sink;
    bool subset;

    const ttops_entry *original, *other;
    ttops_difference difference; /* the one being built */
    ttops_buf path;
    ttops_buf machines[2]; /* scratch */
    ttops_arena arena;
    ttops_hasher hasher;
} ttops_comparer;

/* Moves to a configuration of `entry`, which is one of the two. */
void ttops_comparer_go_to(ttops_comparer *comparer, const ttops_entry *entry, ttops_origin origin);
void ttops_comparer_report(ttops_comparer *comparer, ttops_difference_kind kind, const char *what,
                           const ttops_json *original, const ttops_json *other);
/* For ttops_json_diff() on the comparer's own path. */
void ttops_comparer_note_spelling(void *ctx, const char *path, const ttops_json *original, const ttops_json *other);

ttops_status ttops_compare_executions(ttops_comparer *comparer, ttops_error *err);

#endif
