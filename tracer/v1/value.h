/* V1 arguments in V2's spelling. Databases hold hashes of the results, so the rules in docs/v1.md are fixed.
 * When the arena fails the results are harmless, so ask ttops_arena_status() afterwards. */
#ifndef TTOPS_TRACER_V1_VALUE_H
#define TTOPS_TRACER_V1_VALUE_H

#include "base/json/value.h"

/* Converts the arguments of one configuration. Start with all but `arena` zero. */
typedef struct {
    ttops_arena *arena;
    size_t repaired;       /* UnparsedElements */
    size_t kept;           /* values that stay as written for want of a rule */
    ttops_json first_kept; /* for its place */
    size_t parsed_bytes;
} ttops_v1_converter;

/* An element of `arguments`, as a member of the V2 object. */
ttops_json ttops_v1_argument(ttops_v1_converter *converter, const ttops_json *element, size_t position);
ttops_json ttops_v1_value(ttops_v1_converter *converter, const ttops_json *value);

/* Whether `value` is {type: {...}}, as V1 writes a "Tensor" or a "MemoryConfig". */
static inline bool ttops_v1_wraps(const ttops_json *value, const char *type)
{
    return ttops_json_count(value) == 1 && ttops_json_is(ttops_json_get(value, type), TTOPS_JSON_OBJECT);
}

#endif
