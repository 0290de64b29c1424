/* Lists as tracers spell them: [1, 2], "[1, 2]", "(1,2)", "[PlacementShard(2)]", "['PlacementShard(2)']". */
#ifndef TTOPS_TRACER_IDENTITY_PLACEMENT_H
#define TTOPS_TRACER_IDENTITY_PLACEMENT_H

#include "base/json/value.h"

/* Reads a list of integers in any of those spellings as a real one. */
TTOPS_MUST_CHECK bool ttops_integer_list(ttops_arena *arena, const ttops_json *value, ttops_json *list);

/* A list of placements as the string "['PlacementShard(2)', 'PlacementReplicate']"; NULL if it is not one. */
const char *ttops_placement_text(ttops_arena *arena, const ttops_json *placements);

/* A `tensor_placement` object in the tracer's spelling. What is not recognised stays as written. */
ttops_json ttops_placement_canonical(ttops_arena *arena, const ttops_json *tensor_placement);

#endif
