#include "hal/coral/tiling.h"

#include <math.h>

#include "hal/coral/layer.h"
#include "hal/coral/model/model.h"
#include "hal/coral/usb/usb.h"

/* Until the last tile is in, y holds sums of the chip's steps. A row has the same multiplier in every tile. */
typedef struct {
    const ttops_gemm *gemm;
    ttops_coral_layer layer;
    size_t copies;
    double runs, runs_done;
    bool is_stopped;
} product;

static size_t tiles_along(size_t size, size_t tile)
{
    return (size - 1) / tile + 1;
}

static uint64_t times(uint64_t left, uint64_t right, bool *overflowed)
{
    int64_t result;

    *overflowed |= __builtin_mul_overflow(left, right, &result) || result > INT64_MAX / 2; /* two can be added */
    return (uint64_t)result;
}

ttops_status ttops_coral_plan(const ttops_coral_template *template, ttops_gemm_shape shape, bool is_super_speed,
                              ttops_gemm_plan *plan, ttops_error *err)
{
    const ttops_coral_traffic load = ttops_coral_stream_traffic(&template->load, is_super_speed);
    const ttops_coral_traffic run = ttops_coral_stream_traffic(&template->run, is_super_speed);
    ttops_coral_scaling scaling = {0};
    bool over = false;

    if (ttops_coral_is_scaled(template) && ttops_coral_scale(template, shape.k, &scaling, err) != TTOPS_OK)
        return err->status;

    uint64_t loads = times(tiles_along(shape.n, template->n), tiles_along(shape.k, template->k), &over);
    uint64_t runs = times(loads, shape.m, &over);
    *plan = (ttops_gemm_plan){
        .tile = {.m = 1, .k = template->k, .n = template->n},
        .tiles = loads,
        .padded_macs = times(runs, template->n * template->k, &over),
        .transfers = times(loads, load.transfers, &over) + times(runs, run.transfers, &over),
        .bytes_sent = times(loads, load.bytes_sent, &over) + times(runs, run.bytes_sent, &over),
        .bytes_received = times(loads, load.bytes_received, &over) + times(runs, run.bytes_received, &over),
        .input_limit = scaling.input_limit,
        .weight_limit = scaling.weight_limit,
        .tolerance = scaling.tolerance,
        .is_unscaled = !ttops_coral_is_scaled(template),
    };
    return over ? ttops_fail(err, TTOPS_INPUT, "its transfers are too many to count") : TTOPS_OK;
}

/* An output that is excused as saturated escapes the check. So the host works that one out, and a device that gives
 * 0 or 255 without cause is not excused. */
static bool has_saturated(const product *state, ttops_coral_tile tile, size_t row, const int8_t *vector)
{
    const int8_t *weights = tile.first + row * tile.stride;
    const uint8_t output = state->layer.output[row];
    int64_t sum = 0;

    if (output != 0 && output != UINT8_MAX)
        return false;
    for (size_t i = 0; i < tile.columns; i++)
        sum += vector[i] * weights[i];
    return ttops_coral_may_give(state->layer.template, row, sum * (int64_t)state->copies, output);
}

static ttops_status add_tile(product *state, size_t n, size_t k, ttops_error *err)
{
    const ttops_gemm *gemm = state->gemm;
    const ttops_gemm_shape shape = gemm->shape;
    const ttops_coral_template *template = state->layer.template;
    const ttops_coral_tile tile = {.first = gemm->w + n * shape.k + k,
                                   .rows = shape.n - n < template->n ? shape.n - n : template->n,
                                   .columns = shape.k - k < template->k ? shape.k - k : template->k,
                                   .stride = shape.k};

    if (ttops_coral_layer_load(&state->layer, tile, state->copies, err) != TTOPS_OK)
        return err->status;
    for (size_t m = 0; m < shape.m && !state->is_stopped; m++) {
        const int8_t *vector = gemm->x + m * shape.k + k;

        if (ttops_coral_layer_apply(&state->layer, vector, err) != TTOPS_OK)
            return err->status;
        for (size_t row = 0, at = m * shape.n + n; row < tile.rows; row++, at++) {
            gemm->y[at] += state->layer.output[row] - template->output_zero;
            if (has_saturated(state, tile, row, vector))
                gemm->saturated[at] = true;
        }
        state->is_stopped = gemm->progress && !gemm->progress(gemm->ctx, ++state->runs_done / state->runs);
    }
    return TTOPS_OK;
}

static void scale_back(const product *state)
{
    const ttops_coral_template *template = state->layer.template;
    const ttops_gemm_shape shape = state->gemm->shape;
    int32_t *y = state->gemm->y;

    for (size_t m = 0; m < shape.m; m++) {
        for (size_t n = 0; n < shape.n; n++, y++) {
            double sum = round(*y / (template->multipliers[n % template->n] * (double)state->copies));

            *y = (int32_t)fmin(fmax(sum, INT32_MIN), INT32_MAX);
        }
    }
}

ttops_status ttops_coral_multiply(ttops_coral_usb *usb, const ttops_coral_template *template, const ttops_gemm *gemm,
                                  ttops_error *err)
{
    const ttops_gemm_shape shape = gemm->shape;
    const size_t tiles = tiles_along(shape.n, template->n) * tiles_along(shape.k, template->k);
    product state = {.gemm = gemm, .runs = (double)tiles * (double)shape.m};
    ttops_coral_scaling scaling;
    ttops_status status;

    if ((status = ttops_coral_scale(template, shape.k, &scaling, err)) != TTOPS_OK ||
        (status = ttops_coral_layer_open(usb, template, &state.layer, err)) != TTOPS_OK)
        return status;
    state.copies = scaling.copies;
    memset(gemm->y, 0, shape.m * shape.n * sizeof *gemm->y);
    for (size_t n = 0; status == TTOPS_OK && n < shape.n; n += template->n)
        for (size_t k = 0; status == TTOPS_OK && !state.is_stopped && k < shape.k; k += template->k)
            status = add_tile(&state, n, k, err);
    if (status == TTOPS_OK)
        scale_back(&state);
    ttops_coral_layer_close(&state.layer);
    return status;
}
