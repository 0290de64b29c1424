#include "hal/cpu/kernel.h"

/* The inner loop has a fixed length, so compilers turn it into whatever vector code the processor has. */
static int32_t dot(const ttops_cpu_strip *strip, size_t row, const int8_t *w)
{
    int32_t sum = 0;

    for (size_t step = 0; step < strip->steps; step++, w += TTOPS_CPU_STEP)
        for (size_t i = 0; i < TTOPS_CPU_STEP; i++)
            sum += strip->x[step].rows[row][i] * w[i];
    return sum;
}

static void multiply(const ttops_cpu_strip *strip)
{
    for (size_t column = 0; column < strip->columns; column++)
        for (size_t row = 0; row < strip->rows; row++)
            strip->y[row * strip->y_stride + column] += dot(strip, row, strip->w + column * strip->w_stride);
}

const ttops_cpu_kernel ttops_cpu_portable = {.name = "portable", .multiply = multiply};
