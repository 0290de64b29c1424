/* The forms that arguments take: as stored, and as each recipe hashes them. */
#ifndef TTOPS_TRACER_IDENTITY_CANONICAL_H
#define TTOPS_TRACER_IDENTITY_CANONICAL_H

#include "base/json/value.h"

/* The generations of upstream's hash, oldest first. docs/identity.md gives the rules of each. */
typedef enum {
    TTOPS_RECIPE_NONE, /* no hash was recorded */
    TTOPS_RECIPE_G1,
    TTOPS_RECIPE_G2,
    TTOPS_RECIPE_G3,
    TTOPS_RECIPE_G4,
    TTOPS_RECIPE_G5,
    TTOPS_RECIPE_UNKNOWN,
    TTOPS_RECIPE_CURRENT = TTOPS_RECIPE_G5,
} ttops_recipe;

/* "none", "G1" to "G5", or "unknown". */
const char *ttops_recipe_name(ttops_recipe recipe);

/* Non-finite floats become "inf", "-inf" and "nan", at any depth; and the other way round. */
ttops_json ttops_quote_non_finite(ttops_arena *arena, const ttops_json *value);
ttops_json ttops_unquote_non_finite(ttops_arena *arena, const ttops_json *value);

/* Strings lose each " at 0x7f00ab", at any depth. */
ttops_json ttops_without_addresses(ttops_arena *arena, const ttops_json *value);

/* Non-finite floats are quoted and placements take the tracer's spelling. All else is kept value for value. */
ttops_json ttops_stored_form(ttops_arena *arena, const ttops_json *arguments);
/* Without what the recipe ignores. */
ttops_json ttops_hashed_form(ttops_arena *arena, const ttops_json *arguments, ttops_recipe recipe);

#endif
