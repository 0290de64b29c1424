/* A file of sweep results, streamed. It is an array of test records, or a run object that has them under "tests". */
#ifndef TTOPS_SWEEP_RESULT_FILE_H
#define TTOPS_SWEEP_RESULT_FILE_H

#include "sweep/result.h"

typedef enum {
    TTOPS_RUN_PIPELINE,
    TTOPS_RUN_CONTENTS,
    TTOPS_RUN_BRANCH,
    TTOPS_RUN_SHA,
    TTOPS_RUN_TYPE,
    TTOPS_RUN_CARD,
    TTOPS_RUN_STARTED, /* microseconds since 1970 */
    TTOPS_RUN_FINISHED,
    TTOPS_RUN_FIELDS,
} ttops_run_field;

/* What is known of the run that results belong to; the rest is NULL. */
typedef struct {
    const char *fields[TTOPS_RUN_FIELDS];
} ttops_run_facts;

static inline bool ttops_run_is_replay(const ttops_run_facts *run)
{
    return run->fields[TTOPS_RUN_TYPE] && strcmp(run->fields[TTOPS_RUN_TYPE], TTOPS_REPLAY_RUN_TYPE) == 0;
}

typedef struct {
    const char *name;
    bool is_recognised; /* it has shown itself to be a result file, even if reading it then failed */
    bool is_other;      /* it has shown itself to be something else */
    bool is_run_object;
    ttops_run_facts run;
    size_t results;
} ttops_result_file;

typedef ttops_status ttops_result_fn(void *ctx, const ttops_result *result, ttops_error *err);

/* A file of another kind is bad input, and yields no result first. The strings of *file live in `arena`. */
ttops_status ttops_result_file_read(const char *path, ttops_result_fn *receive, void *ctx, const ttops_notices *notices,
                                    ttops_arena *arena, ttops_result_file *file, ttops_error *err);

#endif
