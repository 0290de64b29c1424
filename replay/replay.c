#include "replay/replay.h"

#include <inttypes.h>
#include <time.h>

#include "replay/trial.h"

typedef struct {
    ttops_replay *replay;
    ttops_replay_progress progress;
    double macs, macs_done, macs_of_job;
} meter;

static bool report(void *ctx, double share_of_job)
{
    meter *state = ctx;

    state->progress.share = (state->macs_done + share_of_job * state->macs_of_job) / state->macs;
    return !state->replay->progress || state->replay->progress(state->replay->ctx, &state->progress);
}

static ttops_trial_options trial_options(ttops_replay *replay, meter *state)
{
    return (ttops_trial_options){.engine = &replay->engine,
                                 .reference = replay->reference.type ? &replay->reference : NULL,
                                 .seed = (uint64_t)replay->seed,
                                 .repeat = (size_t)replay->repeat,
                                 .progress = report,
                                 .ctx = state};
}

static void settle(ttops_replay *replay, ttops_job *job, ttops_job_state state, const char *reason)
{
    job->state = state;
    job->reason = ttops_arena_text(&replay->workload.texts, reason);
}

/* TTOPS_INPUT means that the job is to be skipped. */
static ttops_status plan_job(ttops_replay *replay, ttops_job *job, ttops_error *err)
{
    const ttops_trial_options options = trial_options(replay, NULL);
    const int64_t macs = ttops_problem_macs(&job->problem);
    const double bytes = ttops_trial_bytes(&job->problem, &options);
    ttops_gemm_plan plan;

    if (job->problem.k > TTOPS_GEMM_MAX_K)
        return ttops_fail(err, TTOPS_INPUT, "K is over %d, so a sum might not fit in 32 bits", TTOPS_GEMM_MAX_K);
    if (macs > replay->max_macs)
        return ttops_fail(err, TTOPS_INPUT, "its %" PRId64 " multiply-accumulates are over --max-macs", macs);
    if (bytes > (double)replay->max_bytes || bytes > (double)PTRDIFF_MAX)
        return ttops_fail(err, TTOPS_INPUT, "its %.0f bytes are over --max-memory", bytes);
    if (replay->engine.type->plan(replay->engine.state, ttops_problem_shape(&job->problem), &plan, err) != TTOPS_OK)
        return err->status;
    job->plan = plan;
    return TTOPS_OK;
}

ttops_status ttops_replay_plan(ttops_replay *replay, ttops_error *err)
{
    for (size_t i = 0; i < replay->workload.jobs.count; i++) {
        ttops_job *job = &replay->workload.jobs.items[i];
        ttops_status status = plan_job(replay, job, err);

        if (status == TTOPS_INPUT)
            settle(replay, job, TTOPS_JOB_SKIPPED, err->message);
        else if (status != TTOPS_OK)
            return status;
    }
    return ttops_arena_status(&replay->workload.texts, err);
}

static ttops_status run_job(ttops_job *job, meter *state, ttops_error *err)
{
    ttops_replay *replay = state->replay;
    const ttops_trial_options options = trial_options(replay, state);

    state->progress.job++;
    state->macs_done += state->macs_of_job;
    state->macs_of_job = (double)ttops_problem_macs(&job->problem);

    ttops_status status = ttops_trial_run(job, &options, err);
    if (status != TTOPS_OK)
        settle(replay, job, status == TTOPS_UNMET ? TTOPS_JOB_WRONG : TTOPS_JOB_FAILED, err->message);
    if (job->state == TTOPS_JOB_PASSED && job->plan.tolerance > 0 && job->accuracy.max_exact <= job->plan.tolerance)
        ttops_notify(replay->notices, TTOPS_WARNING,
                     "the check of %" PRId64 "x%" PRId64 "x%" PRId64
                     " says little: zeros would be within its tolerance",
                     job->problem.m, job->problem.k, job->problem.n);
    return status == TTOPS_UNMET ? TTOPS_OK : status;
}

static ttops_status run_jobs(ttops_replay *replay, ttops_error *err)
{
    ttops_job *jobs = replay->workload.jobs.items;
    meter state = {replay, {.jobs = ttops_workload_count(&replay->workload, TTOPS_JOB_PLANNED)}};
    ttops_status status = TTOPS_OK;
    const char *why_stopped = NULL;

    for (size_t i = 0; i < replay->workload.jobs.count; i++)
        if (jobs[i].state == TTOPS_JOB_PLANNED)
            state.macs += (double)ttops_problem_macs(&jobs[i].problem);
    for (size_t i = 0; i < replay->workload.jobs.count; i++) {
        if (jobs[i].state == TTOPS_JOB_PLANNED && !why_stopped && (status = run_job(&jobs[i], &state, err)) != TTOPS_OK)
            why_stopped = "an earlier failure ended the replay";
        if (jobs[i].state == TTOPS_JOB_PLANNED) {
            why_stopped = why_stopped ? why_stopped : "the replay was interrupted";
            settle(replay, &jobs[i], TTOPS_JOB_NOT_RUN, why_stopped);
        }
    }
    return status == TTOPS_OK ? ttops_arena_status(&replay->workload.texts, err) : status;
}

static int64_t microseconds_since_1970(void)
{
    struct timespec now = {0};

    (void)clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

ttops_status ttops_replay_run(ttops_replay *replay, ttops_error *err)
{
    if (ttops_engine_start(&replay->engine, err) != TTOPS_OK ||
        (replay->reference.type && ttops_engine_start(&replay->reference, err) != TTOPS_OK) ||
        ttops_replay_plan(replay, err) != TTOPS_OK) /* only now, since starting can change the plans */
        return err->status;
    replay->started = microseconds_since_1970();

    ttops_status status = run_jobs(replay, err);
    replay->finished = microseconds_since_1970();
    return status;
}
