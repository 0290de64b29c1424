#include "tracer/identity/identity.h"

ttops_json ttops_machine_on_mesh(ttops_arena *arena, const ttops_json *host, const ttops_json *shape)
{
    ttops_json machine = ttops_json_with(arena, host, "mesh_device_shape", *shape);

    return ttops_json_with(arena, &machine, "device_count", ttops_json_make_integer(arena, ttops_mesh_size(shape)));
}

static bool find_tensor_mesh(ttops_arena *arena, const ttops_json *value, ttops_json *shape)
{
    if (ttops_mesh_shape_of(arena, ttops_json_get(value, "tensor_placement"), shape))
        return true;
    for (size_t i = 0; i < ttops_json_count(value); i++)
        if (find_tensor_mesh(arena, &value->items[i], shape))
            return true;
    return false;
}

ttops_json ttops_machine_of_call(ttops_arena *arena, const ttops_json *host, const ttops_json *arguments)
{
    ttops_json shape;

    if (ttops_json_count(host) == 0 || ttops_mesh_shape_of(arena, host, &shape) ||
        !find_tensor_mesh(arena, arguments, &shape))
        return *host;
    return ttops_machine_on_mesh(arena, host, &shape);
}
