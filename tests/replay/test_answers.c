/* The seeded data, and Freivalds' check on its own. */
#include <stdlib.h>

#include "replay/answers.h"
#include "tests/support/values.h"

enum { M = 5, K = 7, N = 3 };

static int8_t x[M * K], w[N * K], bias[N];
static int32_t y[M * N];
static uint64_t r[N], folded[K], row_sums[M];
static const ttops_operands operands = {{M, K, N}, x, w, bias};
static const ttops_freivalds freivalds = {r, folded, row_sums};

static void pose(uint64_t seed)
{
    ttops_random random = {seed};

    ttops_random_fill(&random, x, sizeof x, INT8_MAX);
    ttops_random_fill(&random, w, sizeof w, INT8_MAX);
    ttops_random_fill(&random, bias, sizeof bias, INT8_MAX);
    for (size_t i = 0; i < TTOPS_COUNT(y); i++) {
        y[i] = (int32_t)bias[i % N];
        for (size_t k = 0; k < K; k++)
            y[i] += x[i / N * K + k] * w[i % N * K + k];
    }
    ttops_freivalds_prepare(&freivalds, &operands, &random);
}

START_TEST(any_one_wrong_bit_is_caught_and_located)
{
    ttops_error err;

    pose(1);
    assert_ok(ttops_freivalds_judge(&freivalds, &operands, y, &(ttops_accuracy){0}, &err), &err);
    for (size_t i = 0; i < TTOPS_COUNT(y); i++) {
        for (unsigned bit = 0; bit < 32; bit++) {
            const int32_t right = y[i];
            ttops_accuracy accuracy = {0};
            ttops_buf place = {0};

            y[i] = (int32_t)((uint32_t)right ^ (1U << bit));
            ck_assert_int_eq(ttops_freivalds_judge(&freivalds, &operands, y, &accuracy, &err), TTOPS_UNMET);
            ck_assert_int_eq(accuracy.max_error, INT64_C(1) << bit);
            ttops_buf_printf(&place, "the output at row %zu, column %zu is %d, but should be %d", i / N, i % N, y[i],
                             right);
            ck_assert_str_eq(err.message, taken(&place));
            y[i] = right;
        }
    }
}
END_TEST

START_TEST(errors_that_keep_the_sum_of_a_row_are_caught)
{
    ttops_error err;

    for (uint64_t seed = 0; seed < 100; seed++) {
        pose(seed);
        y[0]++;
        y[1]--;
        ck_assert_int_eq(ttops_freivalds_judge(&freivalds, &operands, y, &(ttops_accuracy){0}, &err), TTOPS_UNMET);
    }
}
END_TEST

START_TEST(the_generator_is_splitmix64)
{
    ttops_random random = {1234567};

    ck_assert_uint_eq(ttops_random_next(&random), UINT64_C(6457827717110365317));
    ck_assert_uint_eq(ttops_random_next(&random), UINT64_C(3203168211198807973));
}
END_TEST

static const int limits[] = {1, 2, 63, 127};

START_TEST(data_takes_every_value_within_its_limit_and_no_other)
{
    static int8_t values[10001];
    bool is_seen[UINT8_MAX + 1] = {0};

    ttops_random_fill(&(ttops_random){1}, values, sizeof values, limits[_i]);
    for (size_t i = 0; i < sizeof values; i++)
        is_seen[values[i] - INT8_MIN] = true;
    for (int value = INT8_MIN; value <= INT8_MAX; value++)
        ck_assert_int_eq(is_seen[value - INT8_MIN], abs(value) <= limits[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, any_one_wrong_bit_is_caught_and_located);
    tcase_add_test(tests, errors_that_keep_the_sum_of_a_row_are_caught);
    tcase_add_test(tests, the_generator_is_splitmix64);
    add_table_test(tests, data_takes_every_value_within_its_limit_and_no_other, limits);
}
