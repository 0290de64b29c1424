/* Sets the configurations of two copies side by side, for `verify` and `diff`. */
#ifndef TTOPS_TRACER_COMPARE_PAIRING_H
#define TTOPS_TRACER_COMPARE_PAIRING_H

#include "tracer/corpus/corpus.h"

/* The other copy. */
typedef struct {
    /* Yields each entry whose raw digest is in `only`, or all for NULL. It may be called three times, and must yield
     * the same, in the same order, each time. */
    ttops_status (*each)(void *source, const ttops_intern *only, ttops_entry_fn *receive, void *ctx, ttops_error *err);
    void *source;
} ttops_entry_source;

/* The `each` of a finished ttops_corpus. */
ttops_status ttops_corpus_each(void *source, const ttops_intern *only, ttops_entry_fn *receive, void *ctx,
                               ttops_error *err);

typedef struct {
    /* Gets each entry of both sides once: with the one of the same identity, else with the one that it most probably
     * became or came from, else with NULL. */
    ttops_status (*receive)(void *ctx, const ttops_entry *original, const ttops_entry *other, ttops_error *err);
    void *ctx;
    bool subset;    /* leave out the other side's entries that have no partner */
    bool cut_short; /* a result: too much differs to seek a partner for all of it */
} ttops_pairing;

ttops_status ttops_pair(const ttops_corpus *original, const ttops_entry_source *other, ttops_pairing *pairing,
                        ttops_error *err);

#endif
