/* A host's machine_info has no mesh, since a mesh is what a program opens. A call's has that of its tensors. */
#ifndef TTOPS_TRACER_IDENTITY_HOST_H
#define TTOPS_TRACER_IDENTITY_HOST_H

#include "base/json/value.h"

/* `host` with that mesh_device_shape, and the device_count that goes with it. */
ttops_json ttops_machine_on_mesh(ttops_arena *arena, const ttops_json *host, const ttops_json *shape);
/* What a tracer on `host` records for a call with these stored arguments. A host that names a mesh keeps it. */
ttops_json ttops_machine_of_call(ttops_arena *arena, const ttops_json *host, const ttops_json *arguments);

#endif
