/* Both jobs load a matrix whose sums with one vector are known, and look at what the chip makes of them. */
#include "hal/coral/calibration.h"

#include "hal/coral/layer.h"
#include "hal/coral/model/model.h"

typedef struct {
    ttops_coral_layer layer;
    int8_t *vector, *matrix;
    int64_t *sums; /* of each row */
} bench;

static ttops_status run(bench *state, ttops_error *err)
{
    const ttops_coral_template *template = state->layer.template;
    const ttops_coral_tile tile = {state->matrix, template->n, template->k, template->k};

    if (ttops_coral_layer_load(&state->layer, tile, 1, err) != TTOPS_OK)
        return err->status;
    return ttops_coral_layer_apply(&state->layer, state->vector, err);
}

/* For the vector {1, unit, unit, ...}. */
static void compose_row(int8_t *row, size_t columns, int64_t unit, int64_t sum)
{
    int64_t units = sum / unit;

    row[0] = (int8_t)(sum % unit);
    for (size_t i = 1; i < columns; units -= row[i++])
        row[i] = (int8_t)(units < INT8_MAX ? units : INT8_MAX);
}

/* Finds the least sum that gives `steps` or more. Each row tries another, so a run narrows the range 64-fold or better.
 */
static ttops_status find_threshold(bench *state, int steps, int64_t *threshold, ttops_error *err)
{
    const ttops_coral_template *template = state->layer.template;
    const int64_t unit = ttops_coral_room(template->input_zero);
    const int64_t rows = (int64_t) template->n;
    const int64_t beyond = unit * INT8_MAX * (int64_t)(template->k - 1) + 1;
    int64_t below = 0;

    memset(state->vector, (int)unit, template->k);
    state->vector[0] = 1;
    for (*threshold = beyond; *threshold - below > 1;) {
        for (size_t row = 0; row < template->n; row++) {
            state->sums[row] = below + 1 + (*threshold - below - 1) * (int64_t)row / rows;
            compose_row(state->matrix + row * template->k, template->k, unit, state->sums[row]);
        }
        if (run(state, err) != TTOPS_OK)
            return err->status;

        size_t row = 0;
        for (; row < template->n && state->layer.output[row] < template->output_zero + steps; row++)
            below = state->sums[row];
        if (row < template->n)
            *threshold = state->sums[row];
    }
    if (*threshold == beyond || *threshold == 1)
        return ttops_coral_fail(state->layer.usb, err, "gave outputs from which no multiplier can be measured");
    return TTOPS_OK;
}

/* Rounding goes up to a step from half a step below it, and that point lies between the threshold and the sum before.
 */
static ttops_status measure_multiplier(bench *state, double *multipliers, ttops_error *err)
{
    const int steps = ttops_coral_room(state->layer.template->output_zero);
    int64_t threshold;

    if (find_threshold(state, steps, &threshold, err) != TTOPS_OK)
        return err->status;
    for (size_t row = 0; row < state->layer.template->n; row++)
        multipliers[row] = (steps - 0.5) / ((double)threshold - 0.5);
    return TTOPS_OK;
}

/* Knuth's MMIX generator. Data without a pattern shows up a wrong order of weights. */
static int8_t draw(uint64_t *state, int limit)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int8_t)((int)((*state >> 33) % (uint64_t)(2 * limit + 1)) - limit);
}

static void pose(bench *state, const ttops_coral_scaling *scaling)
{
    const ttops_coral_template *template = state->layer.template;
    int8_t *weight = state->matrix;
    uint64_t random = 0;

    for (size_t i = 0; i < template->k; i++)
        state->vector[i] = draw(&random, scaling->input_limit);
    for (size_t row = 0; row < template->n; row++) {
        state->sums[row] = 0;
        for (size_t i = 0; i < template->k; i++, weight++) {
            *weight = draw(&random, scaling->weight_limit);
            state->sums[row] += state->vector[i] * *weight;
        }
    }
}

static ttops_status check_known_answer(bench *state, ttops_error *err)
{
    const ttops_coral_template *template = state->layer.template;
    ttops_coral_scaling scaling;

    if (ttops_coral_scale(template, template->k, &scaling, err) != TTOPS_OK)
        return err->status;
    pose(state, &scaling);
    if (run(state, err) != TTOPS_OK)
        return err->status;
    for (size_t row = 0; row < template->n; row++) {
        const uint8_t output = state->layer.output[row];

        if (ttops_coral_may_give(template, row, state->sums[row], output))
            continue;
        ttops_coral_error(state->layer.usb, err, "failed its known-answer run: output %zu is %d, not %d", row, output,
                          ttops_coral_predict(template, row, state->sums[row]));
        ttops_error_hint(err,
                         "leave out a template that has an activation or uint8 weights, which its file does not show; "
                         "otherwise the device is at fault, so replug it");
        return TTOPS_DEVICE;
    }
    return TTOPS_OK;
}

ttops_status ttops_coral_calibrate(ttops_coral_usb *usb, ttops_coral_template *template, ttops_error *err)
{
    bench state = {.vector = malloc(template->k),
                   .matrix = calloc(template->n, template->k),
                   .sums = calloc(template->n, sizeof *state.sums)};
    ttops_status status = state.vector && state.matrix && state.sums
                              ? ttops_coral_layer_open(usb, template, &state.layer, err)
                              : ttops_fail_memory(err);

    if (status == TTOPS_OK && !ttops_coral_is_scaled(template))
        status = measure_multiplier(&state, template->multipliers, err);
    if (status == TTOPS_OK)
        status = check_known_answer(&state, err);
    ttops_coral_layer_close(&state.layer);
    free(state.vector);
    free(state.matrix);
    free(state.sums);
    return status;
}
