#include <stdlib.h>
#include <string.h>

#include "hal/cpu/cpu.h"
#include "tests/support/unit.h"

/* Each side of each block and kernel size, and shapes large enough for several threads. */
static const ttops_gemm_shape shapes[] = {
    {1, 1, 1},    {1, 15, 3},   {2, 16, 4},    {3, 17, 5},     {4, 33, 17},    {5, 3072, 9},
    {7, 3073, 8}, {1, 7000, 3}, {289, 40, 21}, {600, 130, 70}, {32, 2880, 69}, {2, 64, 3301},
};
static const char *const kernels[] = {NULL, "portable"};

static int8_t *random_bytes(size_t count, uint64_t seed)
{
    int8_t *bytes = malloc(count);

    ck_assert_ptr_nonnull(bytes);
    for (size_t i = 0; i < count; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        bytes[i] = (int8_t)((int)(seed >> 56) - 128);
    }
    return bytes;
}

static void multiply(const ttops_engine_options *options, const ttops_gemm *gemm)
{
    ttops_error err;
    void *engine = NULL;

    memset(gemm->y, 0x55, gemm->shape.m * gemm->shape.n * sizeof *gemm->y);
    ck_assert_int_eq(ttops_engine_cpu.open(options, &engine, &err), TTOPS_OK);
    ck_assert_int_eq(ttops_engine_cpu.run(engine, gemm, &err), TTOPS_OK);
    ttops_engine_cpu.close(engine);
}

static size_t count_wrong(const ttops_gemm *gemm)
{
    ttops_gemm_shape shape = gemm->shape;
    size_t wrong = 0;

    for (size_t i = 0; i < shape.m * shape.n; i++) {
        int64_t sum = 0;
        for (size_t k = 0; k < shape.k; k++)
            sum += gemm->x[i / shape.n * shape.k + k] * gemm->w[i % shape.n * shape.k + k];
        wrong += sum != gemm->y[i];
    }
    return wrong;
}

START_TEST(every_kernel_and_thread_count_gives_the_exact_product)
{
    ttops_gemm_shape shape = shapes[_i];
    int8_t *x = random_bytes(shape.m * shape.k, 1);
    int8_t *w = random_bytes(shape.n * shape.k, 2);
    ttops_gemm gemm = {shape, x, w, calloc(shape.m * shape.n, sizeof(int32_t))};

    ck_assert_ptr_nonnull(gemm.y);
    for (size_t kernel = 0; kernel < TTOPS_COUNT(kernels); kernel++) {
        for (unsigned threads = 1; threads <= 5; threads += 4) {
            multiply(&(ttops_engine_options){threads, kernels[kernel]}, &gemm);
            ck_assert_uint_eq(count_wrong(&gemm), 0);
        }
    }
    free(x);
    free(w);
    free(gemm.y);
}
END_TEST

START_TEST(the_largest_sums_neither_saturate_nor_overflow)
{
    static int8_t x[TTOPS_GEMM_MAX_K];
    static int8_t w[4 * TTOPS_GEMM_MAX_K];
    int32_t y[4];

    memset(x, -127, sizeof x);
    memset(w, -127, sizeof w / 2);
    memset(w + sizeof w / 2, 127, sizeof w / 2);
    multiply(&(ttops_engine_options){1, kernels[_i]}, &(ttops_gemm){{1, TTOPS_GEMM_MAX_K, 4}, x, w, y});
    ck_assert_int_eq(y[0], 127 * 127 * TTOPS_GEMM_MAX_K);
    ck_assert_int_eq(y[3], -127 * 127 * TTOPS_GEMM_MAX_K);
}
END_TEST

static bool stop_at_once(void *reports, double share)
{
    ++*(int *)reports;
    return false;
}

START_TEST(a_product_can_be_stopped_midway)
{
    static int8_t x[1];
    static int8_t w[4096];
    static int32_t y[4096];
    int reports = 0;
    ttops_gemm gemm = {{1, 1, 4096}, x, w, y, .progress = stop_at_once, .ctx = &reports};

    multiply(&(ttops_engine_options){.threads = 1}, &gemm);
    ck_assert_int_eq(reports, 1);
    ck_assert_uint_gt(count_wrong(&gemm), 0);
}
END_TEST

START_TEST(what_cannot_be_run_is_refused)
{
    ttops_gemm_plan plan;
    ttops_error err;
    void *engine = NULL;

    ck_assert_int_eq(ttops_engine_cpu.open(&(ttops_engine_options){.kernel = "neon"}, &engine, &err), TTOPS_USAGE);
    ck_assert_int_eq(ttops_engine_cpu.open(&(ttops_engine_options){.threads = 5000}, &engine, &err), TTOPS_USAGE);
    ck_assert_int_eq(ttops_engine_cpu.open(&(ttops_engine_options){0}, &engine, &err), TTOPS_OK);
    ck_assert_int_eq(ttops_engine_cpu.plan(engine, (ttops_gemm_shape){1, TTOPS_GEMM_MAX_K + 1, 1}, &plan, &err),
                     TTOPS_INPUT);
    ttops_engine_cpu.close(engine);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_kernel_and_thread_count_gives_the_exact_product, 0, TTOPS_COUNT(shapes));
    tcase_add_loop_test(tests, the_largest_sums_neither_saturate_nor_overflow, 0, TTOPS_COUNT(kernels));
    tcase_add_test(tests, a_product_can_be_stopped_midway);
    tcase_add_test(tests, what_cannot_be_run_is_refused);
}
