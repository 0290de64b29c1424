/* A tracer takes the mesh from a call's tensors, so a call without any has none. Upstream's loader then infers one, and
 * its vector generator files the call under it. Exports for sweeps do the same, but that mesh is no part of the
 * identity.
 */
#ifndef TTOPS_TRACER_IDENTITY_INFERRED_MESH_H
#define TTOPS_TRACER_IDENTITY_INFERRED_MESH_H

#include "base/json/value.h"

/* The first tensor_placement at any depth, or NULL. */
const ttops_json *ttops_first_placement(const ttops_json *arguments);
/* Whether a tracer would have found a mesh in these arguments. */
bool ttops_arguments_have_mesh(const ttops_json *arguments);
/* The shape for a canonical machine_info that has none; false if nothing hints at one. `placement` may be NULL. */
TTOPS_MUST_CHECK bool ttops_infer_mesh(ttops_arena *arena, const ttops_json *machine, const ttops_json *placement,
                                       ttops_json *shape);

#endif
