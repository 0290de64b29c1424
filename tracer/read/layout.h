/* The tensors and memory configs among a configuration's arguments. */
#ifndef TTOPS_TRACER_READ_LAYOUT_H
#define TTOPS_TRACER_READ_LAYOUT_H

#include "base/buf.h"
#include "base/json/value.h"

/* A tensor, or a memory config that belongs to none. A member is NULL when it is missing or of the wrong type. */
typedef struct {
    const char *path; /* from the argument's name, such as "arg0[1]" */
    const ttops_json *value;
    bool is_tensor;
    const ttops_json *shape, *shard_shape; /* arrays of 32-bit integers */
    const ttops_json *dtype, *layout, *storage_type, *memory_layout, *buffer_type, *shard_orientation; /* strings */
    const ttops_json *shard_grid, *tensor_placement;
    const char *placement; /* in the tracer's spelling; older files have it under `mesh_device` */
} ttops_layout;

typedef void ttops_layout_fn(void *ctx, const ttops_layout *layout);

/* In V2's spelling, or in V1's {"Tensor": {...}}. */
bool ttops_is_tensor(const ttops_json *value);
/* A list that is not empty, of tensors and perhaps nulls. */
bool ttops_is_tensor_list(const ttops_json *value);
/* The N of "argN"; -1 for a keyword. */
int32_t ttops_argument_index(const char *name);

/* Visits those in one member of `arguments`, at any depth. `path` is scratch space. */
void ttops_each_layout(ttops_arena *arena, ttops_buf *path, const ttops_json *argument, ttops_layout_fn *visit,
                       void *ctx);

#endif
