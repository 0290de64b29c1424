/* One job's turn on an engine: seeded data, timed runs, and a check of every answer. */
#ifndef TTOPS_REPLAY_TRIAL_H
#define TTOPS_REPLAY_TRIAL_H

#include "replay/engine.h"
#include "replay/workload.h"

typedef struct {
    ttops_engine *engine;
    ttops_engine *reference; /* NULL if the engine is the reference itself */
    uint64_t seed;
    size_t repeat; /* at least 1 */
    /* Hears how much is done, from 0 to 1. False asks to stop once the engine's current run is over. */
    bool (*progress)(void *ctx, double share);
    void *ctx;
} ttops_trial_options;

/* What it would allocate, leaving out what the engines do. A double, since no integer need hold it. */
double ttops_trial_bytes(const ttops_problem *problem, const ttops_trial_options *options);

/* Takes a planned job and marks it as passed, unless it is asked to stop. A wrong answer is TTOPS_UNMET. */
ttops_status ttops_trial_run(ttops_job *job, const ttops_trial_options *options, ttops_error *err);

static inline ttops_gemm_shape ttops_problem_shape(const ttops_problem *problem)
{
    return (ttops_gemm_shape){(size_t)problem->m, (size_t)problem->k, (size_t)problem->n};
}

#endif
