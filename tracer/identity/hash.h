/* config_hash: the SHA-256 of {"arguments": A, "hardware": H, "mesh": M, "operation": "NAME"} as Python writes it. */
#ifndef TTOPS_TRACER_IDENTITY_HASH_H
#define TTOPS_TRACER_IDENTITY_HASH_H

#include "base/digest.h"
#include "tracer/identity/machine.h"

/* Holds the text of one set of arguments, so that they can be hashed for several platforms. Start from {0}. */
typedef struct {
    ttops_buf text;
    size_t arguments_end;
} ttops_hasher;

void ttops_hasher_start(ttops_hasher *hasher, ttops_arena *arena, const ttops_json *arguments, ttops_recipe recipe);
ttops_status ttops_hasher_finish(ttops_hasher *hasher, const char *operation, const ttops_platform *platform,
                                 ttops_digest *hash, ttops_error *err);
void ttops_hasher_free(ttops_hasher *hasher);

/* What a hash is computed from. `machine` may be NULL. */
typedef struct {
    const char *operation;
    const ttops_json *arguments, *machine;
} ttops_call;

/* The hash that a tracer of that generation would have recorded. */
ttops_status ttops_hash_call(ttops_hasher *hasher, ttops_arena *arena, const ttops_call *call, ttops_recipe recipe,
                             ttops_digest *hash, ttops_error *err);
/* The newest recipe that reproduces `recorded`, or TTOPS_RECIPE_UNKNOWN. */
ttops_status ttops_recognise_hash(ttops_hasher *hasher, ttops_arena *arena, const ttops_call *call,
                                  const char *recorded, ttops_recipe *recipe, ttops_error *err);

#endif
