/* The innermost loops of the CPU's GEMM.
 *
 * Both operands run along k, so each output is a dot product and the weights are read where they lie. Only the few rows
 * of x in hand are copied, widened to 16 bits. Products of those are summed in pairs into 32 bits, which is exact; the
 * instruction that takes bytes directly would saturate. */
#ifndef TTOPS_HAL_CPU_KERNEL_H
#define TTOPS_HAL_CPU_KERNEL_H

#include <stdint.h>

#include "base/error.h"

/* Twelve sums and their operands fill AVX2's sixteen registers. */
enum { TTOPS_CPU_ROWS = 3, TTOPS_CPU_COLUMNS = 4, TTOPS_CPU_STEP = 16 };

typedef struct {
    _Alignas(32) int16_t rows[TTOPS_CPU_ROWS][TTOPS_CPU_STEP];
} ttops_cpu_step;

/* A few rows of x against many of w. */
typedef struct {
    const ttops_cpu_step *x;
    size_t rows, steps;
    const int8_t *w;
    size_t columns; /* a multiple of TTOPS_CPU_COLUMNS */
    int32_t *y;     /* is added to */
    size_t w_stride, y_stride;
} ttops_cpu_strip;

typedef struct {
    const char *name;
    void (*multiply)(const ttops_cpu_strip *strip);
} ttops_cpu_kernel;

/* With no name, the best that the processor can run. */
ttops_status ttops_cpu_choose_kernel(const char *name, ttops_cpu_kernel *kernel, ttops_error *err);

#endif
