/* Runs a model as upstream's tracer does. */
#ifndef TTOPS_CLI_TRACE_MODEL_H
#define TTOPS_CLI_TRACE_MODEL_H

#include "cli/args/args.h"
#include "tracer/capture/capture.h"

/* Makes a folder that no other run has. */
ttops_status cli_make_raw_folder(const ttops_checkout *checkout, ttops_arena *arena, const char **path,
                                 ttops_error *err);
/* Runs the test or script with ttnn's tracing into `folder`, and `output` for its standard output. */
ttops_status cli_run_model(const cli_args *args, const ttops_checkout *checkout, const char *folder, int output,
                           ttops_ending *ending, ttops_error *err);

#endif
