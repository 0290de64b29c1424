/* The names of operations and models. */
#ifndef TTOPS_TRACER_IDENTITY_NAMES_H
#define TTOPS_TRACER_IDENTITY_NAMES_H

#include "base/intern.h"

/* In bytes. Names are indexed, and PostgreSQL stops an index entry at 2,704. */
enum { TTOPS_MAX_NAME = 500, TTOPS_MAX_SOURCE = 2000 };

/* Whether a user who typed `wanted` means `operation`: ttnn::add, ttnn.add and add are alike. The schema's function of
 * the same name follows the same rule. */
bool ttops_operation_matches(const char *operation, const char *wanted);
/* Records that `place`, whose operations are `known`, has none like `wanted`, and suggests one. Returns TTOPS_INPUT. */
ttops_status ttops_fail_unknown_operation(const char *place, const char *wanted, const ttops_intern *known,
                                          ttops_error *err);

/* What a `source` such as "models/demo.py [HF_MODEL:org/name]" says, derived as upstream derives it. */
typedef struct {
    const char *source_file;
    const char *hf_identifier; /* or NULL */
    const char *name;          /* before any _2 that makes it unique */
    const char *family;        /* or NULL */
} ttops_model;

/* A NULL or blank source is the model "unknown". The strings live in `arena`. */
ttops_status ttops_model_of(ttops_arena *arena, const char *source, ttops_model *model, ttops_error *err);

#endif
