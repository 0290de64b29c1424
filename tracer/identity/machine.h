/* `machine_info`, and the part of it that belongs to a configuration's identity. */
#ifndef TTOPS_TRACER_IDENTITY_MACHINE_H
#define TTOPS_TRACER_IDENTITY_MACHINE_H

#include "base/buf.h"
#include "tracer/identity/canonical.h"

/* A value that is not what it must be. */
typedef struct {
    const ttops_json *value;
    const char *expected; /* such as "a string" */
} ttops_misfit;

/* An execution's machine_info, without V1's array, which some of upstream's exports keep around one machine. */
static inline const ttops_json *ttops_machine_written(const ttops_json *execution)
{
    const ttops_json *machine = ttops_json_get(execution, "machine_info");

    return ttops_json_is(machine, TTOPS_JSON_ARRAY) && machine->size <= 1 ? ttops_json_item(machine, 0) : machine;
}

/* Takes 2, 2.0 and "2" alike. False for anything else, NULL too, and for what does not fit. */
TTOPS_MUST_CHECK bool ttops_whole_number(const ttops_json *value, int64_t *number);

/* Checks the members that ttops interprets, and makes integers of their whole numbers. */
TTOPS_MUST_CHECK bool ttops_machine_canonical(ttops_arena *arena, const ttops_json *written, ttops_json *machine,
                                              ttops_misfit *misfit);

/* Appends the text that tells one machine_info from another. `machine` may be NULL. */
void ttops_machine_write_key(ttops_buf *out, const ttops_json *machine);

/* The `mesh_device_shape` of `holder` as a real list, if it has one that a mesh could have. */
TTOPS_MUST_CHECK bool ttops_mesh_shape_of(ttops_arena *arena, const ttops_json *holder, ttops_json *shape);
/* The number of devices in a mesh; -1 if no mesh could have that shape. */
int64_t ttops_mesh_size(const ttops_json *shape);

/* The "hardware" and "mesh" of the hashed text. Either may be null. */
typedef struct {
    ttops_json hardware, mesh;
} ttops_platform;

/* `machine` may be NULL. */
ttops_platform ttops_platform_of(ttops_arena *arena, const ttops_json *machine, ttops_recipe recipe);
bool ttops_platform_equal(const ttops_platform *left, const ttops_platform *right);
/* Appends [shape or null, device count] as compact JSON; or null. */
void ttops_platform_write_mesh(ttops_buf *out, const ttops_platform *platform);

#endif
