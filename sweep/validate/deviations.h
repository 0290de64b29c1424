/* How what a sweep ran differs from what it claimed to run. */
#ifndef TTOPS_SWEEP_VALIDATE_DEVIATIONS_H
#define TTOPS_SWEEP_VALIDATE_DEVIATIONS_H

#include "sweep/validate/validate.h"

/* Stored arguments without what varies between runs of one call, and in one spelling where ttnn has several.
 * `other` are those that they are to be compared with, or NULL. */
ttops_json ttops_compared_form(ttops_arena *arena, const char *operation, const ttops_json *arguments,
                               const ttops_json *other);

/* The JSON text of `value`, which lasts as long as `found`; NULL for NULL. */
const char *ttops_deviations_spell(ttops_deviations *found, const ttops_json *value);

ttops_mesh ttops_mesh_of(ttops_deviations *found, const ttops_platform *platform);
/* What only one side knows is no conflict: the tracer records no shape for a call without a tensor argument. */
bool ttops_meshes_conflict(ttops_mesh left, ttops_mesh right);

/* Both append to found->list. `arena` is scratch space. */
void ttops_diff_meshes(ttops_deviations *found, ttops_arena *arena, ttops_mesh master, ttops_mesh sweep);
void ttops_diff_arguments(ttops_deviations *found, ttops_arena *arena, const char *operation, const ttops_json *master,
                          const ttops_json *sweep);
void ttops_deviations_free(ttops_deviations *found);

#endif
