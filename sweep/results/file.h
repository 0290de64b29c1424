/* A file of sweep results, streamed. It is an array of test records, or a run object that has them under "tests". */
#ifndef TTOPS_SWEEP_RESULTS_FILE_H
#define TTOPS_SWEEP_RESULTS_FILE_H

#include "sweep/results/record.h"

typedef enum {
    TTOPS_RUN_PIPELINE,
    TTOPS_RUN_CONTENTS, /* only if it is a name, and not the list of what this shard was to run */
    TTOPS_RUN_WORKFLOW, /* outside CI, the user */
    TTOPS_RUN_BRANCH,
    TTOPS_RUN_SHA,
    TTOPS_RUN_TYPE,
    TTOPS_RUN_CARD,
    TTOPS_RUN_HOST,
    TTOPS_RUN_FACTS,
} ttops_run_fact;

/* Microseconds since 1970. Both are known, or both are TTOPS_NO_TIME. */
typedef struct {
    int64_t start, end;
} ttops_period;

#define TTOPS_NO_PERIOD ((ttops_period){TTOPS_NO_TIME, TTOPS_NO_TIME})

/* The shortest that holds both. */
ttops_period ttops_period_join(ttops_period left, ttops_period right);

typedef struct {
    const char *name;
    bool is_other; /* it is whole, and is something else */
    bool is_run_object;
    const char *facts[TTOPS_RUN_FACTS]; /* NULL where it does not say; an array says no more than its commit */
    ttops_period stated;                /* by a run object */
    ttops_period period;                /* that, with the times of its records */
    size_t first, count;                /* of its records; the caller numbers them */
} ttops_result_file;

static inline bool ttops_is_replay_file(const ttops_result_file *file)
{
    return ttops_text_order(file->facts[TTOPS_RUN_TYPE], TTOPS_REPLAY_RUN_TYPE) == 0;
}

typedef ttops_status ttops_result_fn(void *ctx, const ttops_result *result, ttops_error *err);

/* A file of another kind is bad input, and yields no result first. The strings of *file live in `arena`. */
ttops_status ttops_result_file_read(ttops_input *input, const char *name, ttops_result_fn *receive, void *ctx,
                                    const ttops_notices *notices, ttops_arena *arena, ttops_result_file *file,
                                    ttops_error *err);

#endif
