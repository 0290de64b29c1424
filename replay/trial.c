#include "replay/trial.h"

#include <math.h>

#include "base/time.h"

/* No sum comes near four of these bytes, so an output that an engine leaves unwritten is wrong. */
enum { UNWRITTEN = 0x80 };

static const double CLOCK_STEP = 1e-9;

/* It holds one product of the batch at a time. */
typedef struct {
    ttops_job *job;
    const ttops_trial_options *options;
    ttops_random random;
    ttops_operands operands;
    ttops_freivalds freivalds;
    int32_t *y, *exact;
    uint8_t *saturated;
    double *seconds; /* of each repetition, over the whole batch */
    double runs_done;
    bool is_stopped;
} trial;

double ttops_trial_bytes(const ttops_problem *problem, const ttops_trial_options *options)
{
    const double m = (double)problem->m;
    const double k = (double)problem->k;
    const double n = (double)problem->n;
    const size_t per_output = options->reference ? 2 * sizeof(int32_t) + sizeof(uint8_t) : sizeof(int32_t);

    return m * k + n * k + n + m * n * (double)per_output + (m + k + n) * sizeof(uint64_t);
}

static void *allocate(size_t count, size_t size, bool *failed)
{
    void *memory = calloc(count, size);

    *failed |= !memory;
    return memory;
}

static ttops_status allocate_all(trial *state, ttops_error *err)
{
    const ttops_gemm_shape shape = ttops_problem_shape(&state->job->problem);
    bool failed = false;

    state->operands = (ttops_operands){shape, allocate(shape.m, shape.k, &failed), allocate(shape.n, shape.k, &failed),
                                       state->job->problem.has_bias ? allocate(shape.n, 1, &failed) : NULL};
    state->freivalds.r = allocate(shape.n, sizeof(uint64_t), &failed);
    state->freivalds.folded = allocate(shape.k, sizeof(uint64_t), &failed);
    state->freivalds.row_sums = allocate(shape.m, sizeof(uint64_t), &failed);
    state->seconds = allocate(state->options->repeat, sizeof *state->seconds, &failed);
    state->y = allocate(shape.m, shape.n * sizeof *state->y, &failed);
    if (state->options->reference)
        state->exact = allocate(shape.m, shape.n * sizeof *state->exact, &failed);
    if (state->options->reference && state->job->plan.tolerance > 0)
        state->saturated = allocate(shape.m, shape.n, &failed);
    if (!failed)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_IO, "out of memory");
    ttops_error_hint(err, "a lower --max-memory skips GEMMs of this size");
    return TTOPS_IO;
}

static void free_all(trial *state)
{
    void *const arrays[] = {state->operands.x,
                            state->operands.w,
                            state->operands.bias,
                            state->freivalds.r,
                            state->freivalds.folded,
                            state->freivalds.row_sums,
                            state->seconds,
                            state->y,
                            state->exact,
                            state->saturated};

    for (size_t i = 0; i < TTOPS_COUNT(arrays); i++)
        free(arrays[i]);
}

static bool report(void *ctx, double share_of_run)
{
    trial *state = ctx;
    double runs = (double)state->job->problem.batch * (double)state->options->repeat;

    if (!state->options->progress(state->options->ctx, (state->runs_done + share_of_run) / runs))
        state->is_stopped = true;
    return !state->is_stopped;
}

/* Engines only multiply, so the host adds the bias. It wraps, since a device may have answered anything. */
static ttops_status compute(const ttops_engine *engine, const ttops_gemm *gemm, const int8_t *bias, ttops_error *err)
{
    if (engine->type->run(engine->state, gemm, err) != TTOPS_OK)
        return err->status;
    for (size_t m = 0; bias && m < gemm->shape.m; m++) {
        int32_t *row = gemm->y + m * gemm->shape.n;
        for (size_t n = 0; n < gemm->shape.n; n++)
            row[n] = (int32_t)((uint32_t)row[n] + (uint32_t)bias[n]);
    }
    return TTOPS_OK;
}

/* Makes the next operands, and what an answer is checked with. The reference is not taken on trust either. */
static ttops_status pose(trial *state, ttops_error *err)
{
    const ttops_operands *operands = &state->operands;
    const ttops_gemm_shape shape = operands->shape;
    const ttops_gemm gemm = {shape, operands->x, operands->w, state->exact};

    ttops_random_fill(&state->random, operands->x, shape.m * shape.k, state->job->plan.input_limit);
    ttops_random_fill(&state->random, operands->w, shape.n * shape.k, state->job->plan.weight_limit);
    if (operands->bias)
        ttops_random_fill(&state->random, operands->bias, shape.n, INT8_MAX);
    ttops_freivalds_prepare(&state->freivalds, operands, &state->random);

    if (state->exact &&
        (compute(state->options->reference, &gemm, operands->bias, err) != TTOPS_OK ||
         ttops_freivalds_check(&state->freivalds, operands, state->exact, &(ttops_accuracy){0}, err) != TTOPS_OK)) {
        ttops_error_prefix(err, "the reference, %s, is at fault", state->options->reference->backend);
        return err->status;
    }
    return TTOPS_OK;
}

static ttops_status answer(trial *state, double *seconds, ttops_error *err)
{
    const ttops_operands *operands = &state->operands;
    const ttops_gemm gemm = {operands->shape, operands->x, operands->w, state->y, state->saturated, report, state};
    const size_t outputs = gemm.shape.m * gemm.shape.n;

    memset(state->y, UNWRITTEN, outputs * sizeof *state->y);
    if (state->saturated)
        memset(state->saturated, 0, outputs);

    double start = ttops_clock_now();
    if (compute(state->options->engine, &gemm, operands->bias, err) != TTOPS_OK)
        return err->status;
    *seconds += ttops_clock_now() - start;
    state->runs_done++;

    if (state->is_stopped)
        return TTOPS_OK;
    if (state->exact)
        return ttops_check_against(&gemm, state->exact, state->job->plan.tolerance, &state->job->accuracy, err);
    return ttops_freivalds_check(&state->freivalds, operands, state->y, &state->job->accuracy, err);
}

static int by_value(const void *left, const void *right)
{
    return TTOPS_ORDER(*(const double *)left, *(const double *)right);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static ttops_status run_batch(trial *state, ttops_error *err)
{
    ttops_job *job = state->job;

    for (int64_t product = 0; product < job->problem.batch; product++) {
        for (size_t i = 0; i < state->options->repeat; i++) {
            if (report(state, 0) &&
                ((i == 0 && pose(state, err) != TTOPS_OK) || answer(state, &state->seconds[i], err) != TTOPS_OK))
                return err->status;
            if (state->is_stopped)
                return TTOPS_OK;
        }
    }
    if (ttops_check_saturation(&job->accuracy, err) != TTOPS_OK)
        return err->status;
    job->state = TTOPS_JOB_PASSED;
    job->seconds = fmax(median(state->seconds, state->options->repeat), CLOCK_STEP);
    return TTOPS_OK;
}

ttops_status ttops_trial_run(ttops_job *job, const ttops_trial_options *options, ttops_error *err)
{
    trial state = {.job = job, .options = options, .random = {options->seed}};
    ttops_status status = allocate_all(&state, err);

    if (status == TTOPS_OK)
        status = run_batch(&state, err);
    free_all(&state);
    return status;
}
