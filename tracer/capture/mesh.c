#include "tracer/capture/mesh.h"

#include "base/json/json.h"
#include "tracer/identity/identity.h"

/* A list of positive integers, also from a string such as "MeshShape([2, 4])"; else an empty one. */
static ttops_json extents_of(ttops_arena *arena, const ttops_json *written)
{
    ttops_json extents;
    ttops_json listed;

    if (ttops_json_string(written)) {
        char *text = ttops_arena_alloc(arena, (size_t)written->size + sizeof "[]");
        if (text) {
            char *end = stpcpy(text, "[");
            for (const char *next = written->text; *next != '\0'; next++)
                *end++ = (char)(ttops_is_digit(*next) ? *next : ',');
            (void)stpcpy(end, "]");
        }
        listed = ttops_json_make_string(text);
        written = &listed;
    }
    return ttops_integer_list(arena, written, &extents) && ttops_mesh_size(&extents) > 0
               ? extents
               : (ttops_json){.type = TTOPS_JSON_ARRAY};
}

static size_t count_ids(const ttops_json *mesh_device)
{
    const ttops_json *ids = ttops_json_get(mesh_device, "device_ids");

    return ttops_json_is(ids, TTOPS_JSON_ARRAY) ? ids->size : 0;
}

static ttops_json one_row(ttops_arena *arena, int64_t devices)
{
    ttops_json *extents = NULL;
    ttops_json shape = ttops_json_make_container(arena, TTOPS_JSON_ARRAY, 2, &extents);

    if (extents) {
        extents[0] = ttops_json_make_integer(arena, 1);
        extents[1] = ttops_json_make_integer(arena, devices);
    }
    return shape;
}

/* Two extents, or none. */
static ttops_json infer_shape(ttops_arena *arena, const ttops_json *mesh_device)
{
    ttops_json shape = extents_of(arena, ttops_json_get(mesh_device, "shape"));
    ttops_json distribution = extents_of(arena, ttops_json_get(mesh_device, "distribution_shape"));

    if (shape.size == 2)
        return shape;
    if (distribution.size == 2)
        return distribution;
    if (distribution.size == 1)
        return one_row(arena, ttops_mesh_size(&distribution));
    if (count_ids(mesh_device) > 0)
        return one_row(arena, (int64_t)count_ids(mesh_device));
    if (shape.size > 0)
        return one_row(arena, ttops_mesh_size(&shape));
    return distribution.size > 0 ? one_row(arena, ttops_mesh_size(&distribution)) : distribution;
}

ttops_json ttops_raw_mesh_machine(ttops_arena *arena, const ttops_json *mesh_device)
{
    ttops_json machine = {.type = TTOPS_JSON_OBJECT};
    ttops_json shape = infer_shape(arena, mesh_device);
    size_t ids = count_ids(mesh_device);

    if (shape.size == 0)
        return machine;

    ttops_json count = ttops_json_make_integer(arena, ids > 0 ? (int64_t)ids : ttops_mesh_size(&shape));
    machine = ttops_json_with(arena, &machine, "device_count", ttops_json_in_place_of(mesh_device, count));
    machine = ttops_json_with(arena, &machine, "mesh_device_shape", ttops_json_in_place_of(mesh_device, shape));
    return ids > 0 ? ttops_json_with(arena, &machine, "device_ids", *ttops_json_get(mesh_device, "device_ids"))
                   : machine;
}

/* As Python's str() prints a string, or a list of integers or of plain names. */
static ttops_json python_text(ttops_arena *arena, const ttops_json *value)
{
    ttops_buf text = {0};

    if (ttops_json_is_unset(value))
        return ttops_json_make_string("[]");
    if (value->type == TTOPS_JSON_STRING)
        return *value;
    ttops_json_write(&text, value, TTOPS_JSON_PYTHON);

    char *copy = text.failed ? NULL : ttops_arena_text(arena, ttops_buf_text(&text));
    for (char *quote = copy; quote && (quote = strchr(quote, '"')) != NULL;)
        *quote = '\'';
    arena->failed |= text.failed;
    ttops_buf_free(&text);
    return ttops_json_make_string(copy);
}

bool ttops_raw_mesh_placement(ttops_arena *arena, const ttops_json *mesh_device, ttops_json *placement)
{
    const ttops_json *placements = ttops_json_get(mesh_device, "placements");
    ttops_json *members = NULL;

    if (ttops_json_is_unset(placements) || placements->size == 0)
        return false;
    *placement = ttops_json_make_container(arena, TTOPS_JSON_OBJECT, 3, &members);
    if (!members)
        return false;

    ttops_json inferred = infer_shape(arena, mesh_device);
    const ttops_json *shape = inferred.size > 0 ? &inferred : ttops_json_get(mesh_device, "shape");
    members[0] =
        ttops_json_named("distribution_shape", python_text(arena, ttops_json_get(mesh_device, "distribution_shape")));
    members[1] = ttops_json_named("mesh_device_shape", python_text(arena, shape));
    members[2] = ttops_json_named("placement", python_text(arena, placements));
    return true;
}
