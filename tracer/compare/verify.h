/* Proves that another copy, a file or the database, has lost nothing of an original. */
#ifndef TTOPS_TRACER_COMPARE_VERIFY_H
#define TTOPS_TRACER_COMPARE_VERIFY_H

#include "tracer/compare/pairing.h"

typedef enum {
    TTOPS_DIFFERENCE_MISSING, /* a configuration or an execution */
    TTOPS_DIFFERENCE_EXTRA,   /* likewise */
    TTOPS_DIFFERENCE_VALUE,   /* an argument, a source, a uid or a value of machine_info */
    TTOPS_DIFFERENCE_COUNT,
    TTOPS_DIFFERENCE_HASH,
    TTOPS_DIFFERENCE_STORAGE,  /* the database disagrees with itself */
    TTOPS_DIFFERENCE_SPELLING, /* only a note */
} ttops_difference_kind;

const char *ttops_difference_kind_name(ttops_difference_kind kind);

typedef struct {
    ttops_difference_kind kind;
    const char *what; /* a few words */
    const char *operation;
    ttops_digest hash;
    bool in_other; /* `line` and `path` are those of the other side; the original has no such place */
    uint32_t line; /* where the configuration starts; 0 in the database */
    const char *path;
    const ttops_json *original, *other; /* NULL where that side has nothing */
} ttops_difference;

typedef struct {
    void (*receive)(void *ctx, const ttops_difference *difference);
    void *ctx;
} ttops_difference_sink;

/* Pairs configurations by computed identity, and reports all that differs; differences are no failure of this call.
 * With `subset` the other side may hold more, and larger counts. */
ttops_status ttops_compare(const ttops_corpus *original, const ttops_entry_source *other, bool subset,
                           const ttops_difference_sink *sink, ttops_error *err);

#endif
