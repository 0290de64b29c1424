#include "tracer/host.h"

#include "tracer/machine.h"

ttops_json ttops_machine_on_mesh(ttops_arena *arena, const ttops_json *host, const ttops_json *shape)
{
    ttops_json machine = ttops_json_with(arena, host, "mesh_device_shape", *shape);

    return ttops_json_with(arena, &machine, "device_count", ttops_json_make_integer(arena, ttops_mesh_size(shape)));
}
