/* The checkout of tt-metal in which a model runs. */
#ifndef TTOPS_TRACER_CAPTURE_CHECKOUT_H
#define TTOPS_TRACER_CAPTURE_CHECKOUT_H

#include "base/arena.h"

typedef struct {
    const char *root; /* absolute */
    const char *test; /* as it is named from there, with any ::name; NULL if none was given */
} ttops_checkout;

/* The root is the first of: a folder above `test` or the current folder that has upstream's tracer; TT_METAL_HOME or
 * an entry of PYTHONPATH that has its output folder; the current folder. `test` may be NULL. If not, its file must
 * exist, from the current folder or else from the root. */
ttops_status ttops_checkout_find(ttops_arena *arena, const char *test, ttops_checkout *checkout, ttops_error *err);
bool ttops_checkout_has(const char *root, const char *path);

#endif
