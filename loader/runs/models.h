/* What people decide about models: their names, and which are lead models. Call each inside a writing transaction. */
#ifndef TTOPS_LOADER_RUNS_MODELS_H
#define TTOPS_LOADER_RUNS_MODELS_H

#include "loader/db/db.h"
#include "sweep/manifest/manifest.h"
#include "sweep/manifest/model_names.h"

/* Each is exact, and NULL matches any. */
typedef struct {
    const char *id, *source_file, *hf_identifier;
} ttops_model_selector;

/* The selector must match one model. The first row of `model` is then that one: model_id, previous_name, source_file,
 * hf_model_identifier. */
ttops_status ttops_rename_model(ttops_db *db, const ttops_model_selector *selector, const char *name,
                                ttops_table *model, ttops_error *err);
/* Names every stored model that has a row, and warns of those in `runs`, an array literal, that have none. */
ttops_status ttops_name_models(ttops_db *db, const ttops_model_names *names, const char *runs, ttops_error *err);
/* Makes is_lead_model agree with the manifest, unless that has no such scope. */
ttops_status ttops_mark_lead_models(ttops_db *db, const ttops_manifest *manifest, ttops_error *err);

#endif
