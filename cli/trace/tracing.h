/* One `trace`, and its parts: cmd_trace.c leads, and tracing_*.c run the model, settle the machine and report. */
#ifndef TTOPS_CLI_TRACE_TRACING_H
#define TTOPS_CLI_TRACE_TRACING_H

#include "base/io/io.h"
#include "cli/args/args.h"
#include "tracer/capture/capture.h"

typedef struct {
    const cli_args *args;
    const char *master;
    const char *master_folder; /* NULL for standard output */
    ttops_checkout checkout;
    ttops_raw_filter filter;

    ttops_raw_run run;
    ttops_json execution;
    ttops_json host; /* run.machine, once it is settled */
    bool is_probed;  /* and so tt-smi has a say */
    int tt_smi_limit_ms;
    ttops_ending ending;     /* of the model */
    ttops_raw_folder folder; /* its path is NULL once it is deleted */

    bool is_merged;
    ttops_master_summary merged;
    ttops_arena arena;
} cli_tracing;

/* Makes a folder that no other run has. */
ttops_status cli_make_raw_folder(cli_tracing *trace, ttops_error *err);
/* Runs the test or script with ttnn's tracing on, and fills in `ending`. */
ttops_status cli_run_model(cli_tracing *trace, ttops_error *err);

/* Finds `host`: from --machine-info, else the run's metadata, else the probe. */
ttops_status cli_find_host(cli_tracing *trace, ttops_error *err);
/* Makes it the run's machine, unless it was probed and an installed tt-smi says otherwise. */
ttops_status cli_confirm_host(cli_tracing *trace, ttops_error *err);

/* Warns of the raw files that were left out. */
void cli_warn_of_raw_files(const cli_tracing *trace);
/* Writes _test_results.json beside the master. */
ttops_status cli_save_test_results(const cli_tracing *trace, ttops_error *err);
void cli_report_tracing(const cli_tracing *trace);

#endif
