/* ShardSpec strings: what is read has only the three parts, each of its type. */
#include "tests/fuzz/fuzz.h"
#include "tracer/capture/calls.h"

void fuzz(ttops_span input)
{
    ttops_json spec;

    if (!ttops_shard_spec_parse(fuzz_arena(), fuzz_text(input), &spec))
        return;

    const ttops_json *shape = ttops_json_get(&spec, "shape");
    size_t sound = ttops_json_is(ttops_json_get(&spec, "grid"), TTOPS_JSON_ARRAY);
    sound += ttops_json_get_string(&spec, "orientation") != NULL;
    sound += ttops_json_count(shape) == 2 && ttops_json_is(ttops_json_item(shape, 0), TTOPS_JSON_INTEGER) &&
             ttops_json_is(ttops_json_item(shape, 1), TTOPS_JSON_INTEGER);
    require(sound > 0 && sound == spec.size);
}
