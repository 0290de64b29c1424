/* Whether an answer is right. A check that fails returns TTOPS_UNMET, and says where. */
#ifndef TTOPS_REPLAY_CHECK_H
#define TTOPS_REPLAY_CHECK_H

#include "hal/device/device.h"
#include "replay/random.h"

/* The answer is y[m][n] = bias[n] + the sum over k of x[m][k] * w[n][k]. */
typedef struct {
    ttops_gemm_shape shape;
    int8_t *x, *w;
    int8_t *bias; /* or NULL */
} ttops_operands;

/* Adds up over the answers that are checked. Start from {0}. */
typedef struct {
    int64_t outputs, saturated;
    int64_t max_error, max_exact; /* magnitudes, among the outputs that did not saturate */
} ttops_accuracy;

/* Freivalds' check, modulo 2^64: for a random r, y r must be x (w' r) + bias r, which takes no matrix product. With r
 * odd, one wrong output in a row is always caught, and several cancel out with a chance of at most 2^-32.
 * The caller provides the arrays. */
typedef struct {
    uint64_t *r;        /* [n] */
    uint64_t *folded;   /* [k], w' r */
    uint64_t *row_sums; /* [m] */
} ttops_freivalds;

void ttops_freivalds_prepare(const ttops_freivalds *check, const ttops_operands *operands, ttops_random *random);
/* The error of a wrong answer is the largest in its first wrong row. */
ttops_status ttops_freivalds_check(const ttops_freivalds *check, const ttops_operands *operands, const int32_t *y,
                                   ttops_accuracy *accuracy, ttops_error *err);

/* Checks answer->y against `exact`, passing over the outputs that saturated. */
ttops_status ttops_check_against(const ttops_gemm *answer, const int32_t *exact, int64_t tolerance,
                                 ttops_accuracy *accuracy, ttops_error *err);
/* The data is made so that little saturates. A device that says otherwise could hide any answer behind that. */
ttops_status ttops_check_saturation(const ttops_accuracy *accuracy, ttops_error *err);

#endif
