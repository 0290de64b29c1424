/* How what a sweep ran differs from what it claimed to run. */
#ifndef TTOPS_SWEEP_VALIDATE_DIFF_H
#define TTOPS_SWEEP_VALIDATE_DIFF_H

#include "base/intern.h"
#include "tracer/identity/machine.h"

typedef enum {
    TTOPS_CATEGORY_MESH,
    TTOPS_CATEGORY_TENSOR_PLACEMENT,
    TTOPS_CATEGORY_SHARD_SPEC,
    TTOPS_CATEGORY_MEMORY_CONFIG,
    TTOPS_CATEGORY_EXTRA_KEY,
    TTOPS_CATEGORY_VALUE,
    TTOPS_CATEGORY_COUNT,
} ttops_category;

typedef struct {
    const char *name, *description;
} ttops_category_label;

extern const ttops_category_label ttops_categories[TTOPS_CATEGORY_COUNT];

/* A name that is none of them is a usage error. */
ttops_status ttops_category_parse(const char *name, ttops_category *category, ttops_error *err);

typedef struct {
    ttops_category category;
    const char *path;
    const char *master, *sweep; /* JSON in ASCII; NULL where that side has nothing */
} ttops_deviation;

/* Start from {0}. Running out of memory is sticky, as in a buffer. */
typedef struct {
    TTOPS_LIST(ttops_deviation) list;
    ttops_intern texts; /* a sweep tends to go wrong in the same way many times */
    ttops_buf path, spelling;
    bool failed;
} ttops_deviations;

/* The JSON text of `value`, which lasts as long as `found`; NULL for NULL. */
const char *ttops_deviations_spell(ttops_deviations *found, const ttops_json *value);

typedef struct {
    const char *shape; /* from ttops_deviations_spell(); NULL when unknown */
    int64_t devices;   /* 0 when unknown */
} ttops_mesh;

ttops_mesh ttops_mesh_of(ttops_deviations *found, const ttops_platform *platform);
/* What only one side knows is no conflict: the tracer records no shape for a call without a tensor argument. */
bool ttops_meshes_conflict(ttops_mesh left, ttops_mesh right);

/* Both append to found->list. `arena` is scratch space. */
void ttops_diff_meshes(ttops_deviations *found, ttops_arena *arena, ttops_mesh master, ttops_mesh sweep);
void ttops_diff_arguments(ttops_deviations *found, ttops_arena *arena, const char *operation, const ttops_json *master,
                          const ttops_json *sweep);

TTOPS_MUST_CHECK ttops_status ttops_deviations_status(const ttops_deviations *found, ttops_error *err);
void ttops_deviations_free(ttops_deviations *found);

#endif
