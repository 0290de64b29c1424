/* What a replay is of. */
#ifndef TTOPS_CLI_REPLAY_INPUT_H
#define TTOPS_CLI_REPLAY_INPUT_H

#include "cli/database/database.h"
#include "replay/workload.h"

#define CLI_REPLAY_FILTERS OPT_OP, CLI_FILTERS, CLI_SCOPE_OPTIONS, OPT_EXPECTED, OPT_COVER

/* Reads the file, or else what the filters select of the database, and finishes the workload. */
ttops_status cli_read_workload(const cli_args *args, ttops_workload *workload, ttops_error *err);

#endif
