/* The `mesh_device` that a tensor has in a raw file: {"placements", "distribution_shape", "shape", "device_ids"}. */
#ifndef TTOPS_TRACER_CAPTURE_MESH_H
#define TTOPS_TRACER_CAPTURE_MESH_H

#include "base/json/json.h"

/* What it says of the machine: an object with those of `device_ids`, `device_count` and `mesh_device_shape` that are
 * known. Each has the place in the file of `mesh_device` or of its part. */
ttops_json ttops_raw_mesh_machine(ttops_arena *arena, const ttops_json *mesh_device);
/* The tensor's `tensor_placement`; false if it has no placements. */
TTOPS_MUST_CHECK bool ttops_raw_mesh_placement(ttops_arena *arena, const ttops_json *mesh_device,
                                               ttops_json *placement);

#endif
