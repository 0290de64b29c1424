/* What a backend offers if it can multiply matrices. */
#ifndef TTOPS_HAL_DEVICE_ENGINE_H
#define TTOPS_HAL_DEVICE_ENGINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* The most products of two int8 that an int32 can sum, while each is at most 127 * 127. */
enum { TTOPS_GEMM_MAX_K = INT32_MAX / (127 * 127) };

typedef struct {
    size_t m, k, n; /* each at least 1 */
} ttops_gemm_shape;

/* y[m][n] = the sum over k of x[m][k] * w[n][k]. All are dense, and the inputs are within the plan's limits. */
typedef struct {
    ttops_gemm_shape shape;
    const int8_t *x, *w;
    int32_t *y;
    uint8_t *saturated; /* [m][n], zeroed; set for an output that may have been clipped. NULL if the plan is exact */
    /* Optional. Hears now and then how much is done, from 0 to 1, on the caller's thread. If it answers false, the
     * run succeeds as soon as the device is at rest, and y is unfinished. */
    bool (*progress)(void *ctx, double share);
    void *ctx;
} ttops_gemm;

/* How an engine would run a shape. */
typedef struct {
    const char *method;    /* the template or the kernel; lasts as long as the engine */
    ttops_gemm_shape tile; /* the piece of the shape that is worked on at a time */
    uint64_t tiles;        /* of weights; each is loaded or packed once */
    uint64_t padded_macs;
    uint64_t transfers, bytes_sent, bytes_received; /* 0 without a device */
    int input_limit, weight_limit;                  /* magnitudes, at most 127, with which little saturates */
    int64_t tolerance; /* how far an output that did not saturate may be from the exact one; 0 if it is exact */
    bool is_unscaled;  /* only before `start`: the limits and the tolerance are not known until the device is asked */
} ttops_gemm_plan;

typedef struct {
    unsigned threads;          /* 0 for one on each processor */
    const char *kernel;        /* NULL for the best that the processor has */
    const char *template_path; /* a file or a directory, or NULL */
    const char *firmware_path; /* or NULL */
    int limit_ms;              /* for each wait on a device; 0 for the backend's own */
    const ttops_notices *notices;
} ttops_engine_options;

/* `engine` is what `open` gave. */
typedef struct {
    /* Checks the options and reads the files that they name. It touches no device. */
    ttops_status (*open)(const ttops_engine_options *options, void **engine, ttops_error *err);
    /* Needs no device. TTOPS_INPUT means that this shape cannot be run, and others still can. `start` may learn things
     * that change a plan, such as the speed of the link, so a run goes by one that was made after it. */
    ttops_status (*plan)(void *engine, ttops_gemm_shape shape, ttops_gemm_plan *plan, ttops_error *err);
    /* Readies the device, and says what will really do the work. Without one it fails with TTOPS_DEVICE. */
    ttops_status (*start)(void *engine, const char **description, ttops_error *err);
    /* After a failure the engine can only be closed. */
    ttops_status (*run)(void *engine, const ttops_gemm *gemm, ttops_error *err);
    void (*close)(void *engine); /* accepts NULL */
} ttops_engine_type;

#endif
