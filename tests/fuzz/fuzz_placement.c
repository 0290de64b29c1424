/* Placements and shapes in any spelling: the tracer's spelling of one is its own. */
#include "base/json/json.h"
#include "tests/fuzz/fuzz.h"
#include "tracer/identity/identity.h"

static void check(const ttops_json *value)
{
    static const char *const keys[] = {"distribution_shape", "mesh_device_shape", "placement"};
    ttops_arena *arena = fuzz_arena();
    ttops_json written = ttops_json_with(arena, NULL, keys[0], *value);
    ttops_json integers;
    ttops_json again;

    for (size_t i = 1; i < TTOPS_COUNT(keys); i++)
        written = ttops_json_with(arena, &written, keys[i], *value);

    ttops_json once = ttops_placement_canonical(arena, &written);
    ttops_json twice = ttops_placement_canonical(arena, &once);
    require(ttops_json_equal(&once, &twice));

    /* Respelling a shape keeps its numbers. */
    if (ttops_integer_list(arena, value, &integers))
        require(ttops_integer_list(arena, ttops_json_get(&once, keys[0]), &again) &&
                ttops_json_equal(&integers, &again));
}

void fuzz(ttops_span input)
{
    ttops_json value = ttops_json_make_string(fuzz_text(input));
    ttops_error err;

    check(&value);
    if (fuzz_accepted(ttops_json_parse(fuzz_arena(), "input", input, &value, &err), &err))
        check(&value);
}
