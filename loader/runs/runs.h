/* Trace runs and their models. */
#ifndef TTOPS_LOADER_RUNS_RUNS_H
#define TTOPS_LOADER_RUNS_RUNS_H

#include "loader/read/read.h"
#include "loader/store/store.h"
#include "sweep/manifest/manifest.h"

typedef struct {
    const char *const *paths;
    size_t path_count;
    const char *manifest;
    const char *names; /* a CSV file, or NULL */
} ttops_import_options;

/* Brings traces over from another database, through its reconstruct-trace files, under the ids that they have there.
 * Like ttops_load(), it begins a transaction and leaves it open. */
ttops_status ttops_import(ttops_db *db, const ttops_import_options *options, ttops_load_summary *summary,
                          ttops_error *err);

/* Gives a file that has a trace_run_id the uid that its import gave it, if there was one. That is put in `arena`. */
ttops_status ttops_import_recall_uid(ttops_db *db, ttops_trace_header *header, ttops_arena *arena, ttops_error *err);

/* What people decide about models: their names, and which are lead models. Call each inside a writing transaction. */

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

/* Enters the runs of a load in a manifest. Start from {0}.
 *
 * All that can be refused is done inside the load's transaction. The new file takes the old one's place only after the
 * commit, so the manifest never lists a run that was not stored; the next load adds any that it missed. */
typedef struct {
    size_t drafts;
    ttops_output *output; /* NULL if there are none */
    ttops_lock lock;
} ttops_registration;

/* Call after ttops_load(). It also marks the lead models. A manifest that does not exist will be created.
 * Other registrations in the manifest's folder wait until this one is closed. */
ttops_status ttops_registration_prepare(ttops_db *db, const char *path, const ttops_load_summary *load,
                                        ttops_registration *registration, ttops_error *err);
/* Call after the transaction is committed. */
ttops_status ttops_registration_commit(ttops_registration *registration, ttops_error *err);
void ttops_registration_close(ttops_registration *registration);

/* Looking at trace runs, and deleting one. Call each inside a transaction. */

/* The runs of the selection's sources, newest first; sql/describe_runs.sql gives the columns. */
ttops_status ttops_list_runs(ttops_db *db, const ttops_selection *selection, ttops_table *runs, ttops_error *err);
/* A row for each run, model, hardware and set of pytest arguments. */
ttops_status ttops_list_variants(ttops_db *db, const char *pattern, ttops_table *variants, ttops_error *err);

/* In these, `id` is as the user typed it, and one that does not exist is bad input. */

/* Sets the selection's run sources, which ttops_select() may then narrow. */
ttops_status ttops_select_run(ttops_db *db, const char *id, ttops_selection *selection, ttops_error *err);
/* One row that says what deleting the run would take away; sql/weigh_run.sql gives the columns. */
ttops_status ttops_weigh_run(ttops_db *db, const char *id, ttops_table *weight, ttops_error *err);
/* Takes away the run and all that nothing else uses, and fills in `weight` as above. */
ttops_status ttops_delete_run(ttops_db *db, const char *id, ttops_table *weight, ttops_error *err);

#endif
