/* The names that another database gave to its models, from a CSV file. */
#ifndef TTOPS_SWEEP_MANIFEST_MODEL_NAMES_H
#define TTOPS_SWEEP_MANIFEST_MODEL_NAMES_H

#include "base/intern.h"
#include "base/io/text_file.h"

typedef struct {
    const char *source_file;
    const char *hf_identifier; /* or NULL */
    const char *name;
    size_t place; /* an offset into the file */
} ttops_model_name;

/* Start from {0}. Each model has one row, and so has each name. */
typedef struct {
    ttops_text_file file;
    TTOPS_LIST(ttops_model_name) rows;
    ttops_intern models, names; /* both numbered as `rows` */
    ttops_arena arena;
} ttops_model_names;

/* `path` must outlive the names. */
ttops_status ttops_model_names_read(const char *path, ttops_model_names *names, ttops_error *err);
void ttops_model_names_free(ttops_model_names *names);

#endif
