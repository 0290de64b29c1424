/* A replay as a file of sweep results: a run object with a record for each configuration. */
#ifndef TTOPS_REPLAY_RESULTS_H
#define TTOPS_REPLAY_RESULTS_H

#include "base/io/io.h"
#include "replay/replay.h"

typedef struct {
    char text[64];
} ttops_run_id;

/* From when it started, such as replay-20260401-020000-250000. */
ttops_run_id ttops_replay_run_id(const ttops_replay *replay);

/* Takes a replay whose engines have started, and commits the output. */
ttops_status ttops_replay_write(const ttops_replay *replay, const char *run_id, ttops_output *output, ttops_error *err);

#endif
