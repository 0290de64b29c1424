/* What is known of a run besides its calls, and the _trace_metadata.json that keeps it beside them. */
#ifndef TTOPS_TRACER_CAPTURE_RUN_H
#define TTOPS_TRACER_CAPTURE_RUN_H

#include "tracer/capture/call.h"

/* Each text may be NULL. */
typedef struct {
    const char *test; /* as typed */
    const char *uid;
    const char *pytest_args; /* with its secrets masked */
    const char *hf_model, *llama_dir;
    ttops_json machine;  /* the host's canonical machine_info; not an object while that is unknown */
    ttops_json versions; /* an object of more members for it, if there are any */
} ttops_raw_run;

/* A new run of `test` with those arguments, a fresh uid, and the tags that the environment gives. */
ttops_status ttops_raw_run_begin(ttops_arena *arena, const char *test, const char *const *words, size_t count,
                                 ttops_raw_run *run, ttops_error *err);
ttops_status ttops_raw_run_write(const ttops_raw_run *run, const char *folder, size_t files, ttops_error *err);
/* Without the file, `test` is the folder's name. A machine_info that does not name the hardware counts as unknown. */
ttops_status ttops_raw_run_read(ttops_arena *arena, const char *folder, ttops_raw_run *run, ttops_error *err);

/* What all of the run's executions share: `source`, `trace_uid` and `pytest_args`. A test under `root`, which is
 * absolute, is named from there. */
ttops_status ttops_raw_run_execution(ttops_arena *arena, const ttops_raw_run *run, const char *root,
                                     ttops_json *execution, ttops_error *err);

#endif
