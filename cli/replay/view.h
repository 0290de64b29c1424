/* A replay or its plan, as tables, CSV or JSON. */
#ifndef TTOPS_CLI_REPLAY_VIEW_H
#define TTOPS_CLI_REPLAY_VIEW_H

#include "cli/args/args.h"
#include "replay/replay.h"

/* `path` and `run_id` are those of the results that were written, or NULL. */
void cli_print_replay(const cli_args *args, const ttops_replay *replay, const char *path, const char *run_id);

#endif
