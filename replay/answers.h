/* Seeded operands, and whether an answer to them is right. A wrong one is TTOPS_UNMET, and the message says where. */
#ifndef TTOPS_REPLAY_ANSWERS_H
#define TTOPS_REPLAY_ANSWERS_H

#include "hal/device/device.h"

/* SplitMix64. A seed gives the same numbers on every machine. */
typedef struct {
    uint64_t state; /* at first, the seed */
} ttops_random;

uint64_t ttops_random_next(ttops_random *random);
/* Spread evenly from -limit to limit, which is at most 127. */
void ttops_random_fill(ttops_random *random, int8_t *values, size_t count, int limit);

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

void ttops_freivalds_prepare(const ttops_freivalds *proof, const ttops_operands *operands, ttops_random *random);
/* The error of a wrong answer is the largest in its first wrong row. */
ttops_status ttops_freivalds_judge(const ttops_freivalds *proof, const ttops_operands *operands, const int32_t *y,
                                   ttops_accuracy *accuracy, ttops_error *err);

/* Compares answer->y with `exact`, passing over the outputs that saturated. */
ttops_status ttops_judge_against(const ttops_gemm *answer, const int32_t *exact, int64_t tolerance,
                                 ttops_accuracy *accuracy, ttops_error *err);
/* The data is made so that little saturates. A device that says otherwise could hide any answer behind that. */
ttops_status ttops_judge_saturation(const ttops_accuracy *accuracy, ttops_error *err);

#endif
