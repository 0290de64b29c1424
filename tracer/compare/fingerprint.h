/* A measure of how alike two configurations are, for telling a changed one from an unrelated one. */
#ifndef TTOPS_TRACER_COMPARE_FINGERPRINT_H
#define TTOPS_TRACER_COMPARE_FINGERPRINT_H

#include "tracer/identity/identity.h"

/* A hash of the path and value of each scalar that the identity depends on, and of each source, sorted. */
typedef TTOPS_LIST(uint32_t) ttops_fingerprint;

/* Replaces the contents of `fingerprint`. `arena` is scratch space. */
ttops_status ttops_fingerprint_of(const ttops_entry *entry, ttops_arena *arena, ttops_fingerprint *fingerprint,
                                  ttops_error *err);
/* How many scalars only one of the two has; a changed one counts twice. Counting stops past `limit`. */
size_t ttops_fingerprint_distance(const ttops_fingerprint *left, const ttops_fingerprint *right, size_t limit);

#endif
