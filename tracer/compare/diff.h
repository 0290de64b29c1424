/* What changed between two traces. Only identities and usage count: uids, recorded hashes and spellings differ between
 * any two runs, and would drown the rest. */
#ifndef TTOPS_TRACER_COMPARE_DIFF_H
#define TTOPS_TRACER_COMPARE_DIFF_H

#include "tracer/corpus/corpus.h"

typedef enum {
    TTOPS_CHANGE_CHANGED, /* into a like configuration with another identity */
    TTOPS_CHANGE_ADDED,
    TTOPS_CHANGE_REMOVED,
    TTOPS_CHANGE_RECOUNTED, /* the same identity, with other counts or sources */
    TTOPS_CHANGE_NONE,
} ttops_change_kind;

const char *ttops_change_kind_name(ttops_change_kind kind);

typedef struct {
    const char *argument; /* its name; or "(hardware)", "(mesh)" or "(operation)" */
    const char *path;
    const char *before, *after; /* JSON; NULL where that side has nothing */
} ttops_value_change;

/* How often one source ran a configuration: the sum within a run, and the largest across runs. */
typedef struct {
    const char *source;    /* or NULL */
    int64_t before, after; /* TTOPS_UNUSED where that side does not have the source */
} ttops_count_change;

enum { TTOPS_UNUSED = -1 };

typedef struct {
    ttops_digest hash;
    ttops_origin origin; /* the line is 0 where that side has nothing */
} ttops_change_side;

typedef struct {
    size_t first, count;
} ttops_range;

typedef struct {
    ttops_change_kind kind;
    const char *operation;
    const char *call; /* the arguments in brief */
    ttops_change_side before, after;
    ttops_range values, counts; /* in the lists of the diff */
} ttops_change;

/* Start from {0}. Some texts are borrowed from the two corpora. */
typedef struct {
    size_t totals[TTOPS_CHANGE_NONE + 1];
    bool cut_short; /* as in ttops_pairing */

    TTOPS_LIST(ttops_change) changes; /* by operation, kind and line */
    TTOPS_LIST(ttops_value_change) values;
    TTOPS_LIST(ttops_count_change) counts;
    ttops_arena texts;
} ttops_diff;

/* Both must be finished. */
ttops_status ttops_diff_corpora(const ttops_corpus *before, ttops_corpus *after, ttops_diff *diff, ttops_error *err);
void ttops_diff_free(ttops_diff *diff);

#endif
