/* The templates that a user gave: one file, or those of a directory. */
#ifndef TTOPS_HAL_CORAL_MODEL_CATALOG_H
#define TTOPS_HAL_CORAL_MODEL_CATALOG_H

#include "base/arena.h"
#include "hal/coral/model/template.h"

typedef struct {
    const char *name; /* of its file, without the directory */
    ttops_coral_template template;
} ttops_coral_entry;

/* Start from {0}. */
typedef struct {
    TTOPS_LIST(ttops_coral_entry) entries; /* by name */
    ttops_arena arena;
} ttops_coral_catalog;

/* In a directory, a .tflite file that is no template is passed over with a note. Finding none is a failure. */
ttops_status ttops_coral_catalog_read(const char *path, const ttops_notices *notices, ttops_coral_catalog *catalog,
                                      ttops_error *err);
void ttops_coral_catalog_free(ttops_coral_catalog *catalog);

#endif
