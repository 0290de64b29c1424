/* The string that ttnn prints for a shard spec, such as
 * ShardSpec{grid=[{"start":{"x":0,"y":0},"end":{"x":7,"y":3}}], shape=[32, 64],
 * orientation=ShardOrientation::ROW_MAJOR} */
#ifndef TTOPS_TRACER_CAPTURE_SHARD_SPEC_H
#define TTOPS_TRACER_CAPTURE_SHARD_SPEC_H

#include "base/json/json.h"

/* Gives an object of those of `grid`, `shape` and `orientation` that can be read; false if none can. */
TTOPS_MUST_CHECK bool ttops_shard_spec_parse(ttops_arena *arena, const char *text, ttops_json *spec);

/* Does so to each member named `shard_spec`, at any depth, and makes null of "None". */
ttops_json ttops_parse_shard_specs(ttops_arena *arena, const ttops_json *value);

#endif
