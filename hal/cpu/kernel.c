#include "hal/cpu/kernel.h"

#include <string.h>

/* The inner loop has a fixed length, so compilers turn it into whatever vector code the processor has. */
static int32_t dot(const ttops_cpu_strip *strip, size_t row, const int8_t *w)
{
    int32_t sum = 0;

    for (size_t step = 0; step < strip->steps; step++, w += TTOPS_CPU_STEP)
        for (size_t i = 0; i < TTOPS_CPU_STEP; i++)
            sum += strip->x[step].rows[row][i] * w[i];
    return sum;
}

static void multiply_portably(const ttops_cpu_strip *strip)
{
    for (size_t column = 0; column < strip->columns; column++)
        for (size_t row = 0; row < strip->rows; row++)
            strip->y[row * strip->y_stride + column] += dot(strip, row, strip->w + column * strip->w_stride);
}

#if defined(__x86_64__) || defined(__i386__)

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
/* So that `rows` is a constant, the loops unroll and the sums stay in registers. */
#define AVX2_INLINE __attribute__((target("avx2"), always_inline)) inline

/* __m256i has 64-bit lanes to GCC, which then copies each sum at each step. */
typedef int32_t lanes __attribute__((vector_size(32)));

/* Adds the lanes of each of four vectors to one of four outputs. */
static AVX2_INLINE void add_lanes(int32_t *y, const lanes sums[TTOPS_CPU_COLUMNS])
{
    __m256i halves = _mm256_hadd_epi32(_mm256_hadd_epi32((__m256i)sums[0], (__m256i)sums[1]),
                                       _mm256_hadd_epi32((__m256i)sums[2], (__m256i)sums[3]));
    __m128i totals = _mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));

    _mm_storeu_si128((void *)y, _mm_add_epi32(_mm_loadu_si128((const void *)y), totals));
}

static AVX2_INLINE void multiply_tile(const ttops_cpu_strip *strip, const int8_t *w, int32_t *y, size_t rows)
{
    lanes sums[TTOPS_CPU_ROWS][TTOPS_CPU_COLUMNS] = {0};

    for (const ttops_cpu_step *x = strip->x; x < strip->x + strip->steps; x++, w += TTOPS_CPU_STEP) {
#pragma GCC unroll 4
        for (size_t column = 0; column < TTOPS_CPU_COLUMNS; column++) {
            __m256i weights = _mm256_cvtepi8_epi16(_mm_loadu_si128((const void *)(w + column * strip->w_stride)));
#pragma GCC unroll 3
            for (size_t row = 0; row < rows; row++) {
                lanes sum = sums[row][column] +
                            (lanes)_mm256_madd_epi16(weights, _mm256_load_si256((const void *)x->rows[row]));
                /* Keeps the compiler from reordering and from holding on to x, for which it would spill sums. */
                __asm__("" : "+x"(sum), "+r"(x));
                sums[row][column] = sum;
            }
        }
    }
#pragma GCC unroll 3
    for (size_t row = 0; row < rows; row++)
        add_lanes(y + row * strip->y_stride, sums[row]);
}

static AVX2 void multiply_with_avx2(const ttops_cpu_strip *strip)
{
    for (size_t column = 0; column < strip->columns; column += TTOPS_CPU_COLUMNS) {
        const int8_t *w = strip->w + column * strip->w_stride;
        if (strip->rows == 3)
            multiply_tile(strip, w, strip->y + column, 3);
        else if (strip->rows == 2)
            multiply_tile(strip, w, strip->y + column, 2);
        else
            multiply_tile(strip, w, strip->y + column, 1);
    }
}

#endif

ttops_status ttops_cpu_choose_kernel(const char *name, ttops_cpu_kernel *kernel, ttops_error *err)
{
    *kernel = (ttops_cpu_kernel){"portable", multiply_portably};
    if (name && strcmp(name, kernel->name) == 0)
        return TTOPS_OK;
    if (name && strcmp(name, "avx2") != 0)
        return ttops_fail(err, TTOPS_USAGE, "the CPU's kernels are avx2 and portable, not '%s'", name);
#ifdef AVX2
    if (__builtin_cpu_supports("avx2")) {
        *kernel = (ttops_cpu_kernel){"avx2", multiply_with_avx2};
        return TTOPS_OK;
    }
#endif
    return name ? ttops_fail(err, TTOPS_DEVICE, "this processor cannot run the %s kernel", name) : TTOPS_OK;
}
