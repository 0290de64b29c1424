/* From the arguments of a call to its GEMMs. */
#include <inttypes.h>

#include "replay/problem.h"
#include "tests/support/values.h"

#define T(...) "{`type`: `ttnn.Tensor`, `original_shape`: [" #__VA_ARGS__ "]}"
#define OF(input, weights, more) "{`arg0`: " input ", `arg1`: " weights more "}"
#define PLAIN(more) OF(T(2, 3), T(3, 4), more)
#define LONGEST 2147483647
#define EXPANDED(...) T(__VA_ARGS__)

/* What is expected is "BATCH M K N", perhaps "+ bias", and what is not modelled; or else the reason for a skip. */
static const struct {
    const char *operation, *arguments, *expected;
} calls[] = {
    {"ttnn.matmul", PLAIN(""), "1 2 3 4"},
    {"ttnn::matmul", PLAIN(""), "1 2 3 4"},
    {"ttnn::linear", "{`arg0`: " T(2, 3) ", `input_tensor_b`: " T(3, 4) "}", "1 2 3 4"},
    {"ttnn.matmul", "{`input_tensor_a`: " T(2, 3) ", `input_tensor_b`: " T(3, 4) "}", "1 2 3 4"},
    {"ttnn.matmul", OF("{`type`: `torch.Tensor`, `shape`: [2, 3]}", T(3, 4), ""), "1 2 3 4"},
    {"ttnn::matmul", OF("{`Tensor`: {`tensor_spec`: {`logical_shape`: [2, 3]}}}", T(3, 4), ""), "1 2 3 4"},

    {"ttnn.matmul", OF(T(3), T(3), ""), "1 1 3 1"},
    {"ttnn.matmul", OF(T(3), T(5, 3, 4), ""), "5 1 3 4"},
    {"ttnn.matmul", OF(T(5, 2, 3), T(3), ""), "1 10 3 1"},
    {"ttnn.matmul", OF(T(5, 7, 2, 3), T(5, 7, 3, 4), ""), "35 2 3 4"},
    {"ttnn.matmul", OF(T(5, 7, 2, 3), T(1, 1, 3, 4), ""), "1 70 3 4"},
    {"ttnn.matmul", OF(T(5, 7, 2, 3), T(7, 3, 4), ""), "7 10 3 4"},
    {"ttnn.matmul", OF(T(5, 1, 2, 3), T(1, 7, 3, 4), ""), "7 10 3 4"},
    {"ttnn.matmul", OF(T(11, 1, 5, 7, 2, 3), T(1, 13, 5, 1, 3, 4), ""), "65 154 3 4"},

    {"ttnn.matmul", OF(T(5, 3, 2), T(3, 4), ", `transpose_a`: true"), "1 10 3 4"},
    {"ttnn.linear", OF(T(2, 3), T(4, 3), ", `transpose_a`: false, `transpose_b`: `True`"), "1 2 3 4"},
    {"ttnn.matmul", OF(T(3), T(3), ", `transpose_a`: true, `transpose_b`: true"), "1 1 3 1"},
    {"ttnn::matmul", OF(T(3, 2), T(3, 4), ", `arg2`: 1, `arg3`: 0"), "1 2 3 4"},
    {"ttnn::linear", OF(T(2, 3), T(4, 3), ", `arg2`: null, `arg3`: 0, `arg4`: 1"), "1 2 3 4"},

    {"ttnn.linear", PLAIN(", `bias`: " T(1, 4)), "1 2 3 4 + bias"},
    {"ttnn::linear", PLAIN(", `arg2`: " T(4)), "1 2 3 4 + bias"},
    {"ttnn.linear", PLAIN(", `bias`: `None`, `activation`: null, `program_config`: {`fused_activation`: null}"),
     "1 2 3 4"},
    {"ttnn.linear", PLAIN(", `activation`: `gelu`, `bias`: " T(2, 4)),
     "1 2 3 4 + bias, without the activation gelu; the shape of the bias, which is taken to be one row"},
    {"ttnn::matmul", PLAIN(", `arg7`: `relu`"), "1 2 3 4, without the activation relu"},
    {"ttnn::linear", PLAIN(", `arg8`: `[ unsupported type , std::optional<Activation>]`"), "1 2 3 4"},
    {"ttnn.matmul", PLAIN(", `program_config`: {`fused_activation`: {`op_type`: 2}}"),
     "1 2 3 4, without the fused activation"},
    {"ttnn.matmul", PLAIN(", `program_config`: {`value`: `Config(fused_activation=UnaryWithParam(SILU))`}"),
     "1 2 3 4, without the fused activation"},
    {"ttnn.matmul", PLAIN(", `program_config`: {`value`: `Config(fused_activation=std::nullopt)`}"), "1 2 3 4"},

    {"ttnn.experimental.minimal_matmul", PLAIN(""), "only matmul and linear are modelled"},
    {"ttnn.matmul", "{`arg0`: " T(2, 3) "}", "input_tensor_b is missing"},
    {"ttnn.matmul", OF("7", T(3, 4), ""), "arg0 is not a tensor"},
    {"ttnn.matmul", OF(T(2, 3), T(3, 4294967296), ""), "the shape of arg1 is not a list of 32-bit integers"},
    {"ttnn.matmul", OF(T(), T(3, 4), ""), "arg0 has rank 0, not 1 to 6"},
    {"ttnn.matmul", OF(T(1, 1, 1, 1, 1, 2, 3), T(3, 4), ""), "arg0 has rank 7, not 1 to 6"},
    {"ttnn.matmul", OF(T(0, 3), T(3, 4), ""), "arg0 has a dimension of 0"},
    {"ttnn.matmul", OF(T(2, 3), T(-1, 3, 4), ""), "arg1 has a dimension of -1"},
    {"ttnn.matmul", OF(T(2, 3), T(4, 3), ""), "the inner dimensions differ: 3 and 4"},
    {"ttnn.matmul", OF(T(5, 2, 3), T(7, 3, 4), ""), "the batch dimensions 5 and 7 do not broadcast"},
    {"ttnn.matmul", PLAIN(", `transpose_b`: [true]"), "transpose_b is neither true nor false"},
    {"ttnn.matmul", OF(EXPANDED(LONGEST, LONGEST), EXPANDED(LONGEST, 2), ""), "1 2147483647 2147483647 2"},
    {"ttnn.matmul", OF(EXPANDED(LONGEST, LONGEST), EXPANDED(LONGEST, 3), ""),
     "it has 2^63 multiply-accumulates or more"},
    {"ttnn.matmul", OF(EXPANDED(LONGEST, LONGEST, LONGEST, 1), T(1), ""), "it has 2^63 multiply-accumulates or more"},
    {"ttnn.matmul", OF(T(1), EXPANDED(LONGEST, LONGEST, LONGEST, 1, 1), ""),
     "it has 2^63 multiply-accumulates or more"},
};

START_TEST(a_call_gives_its_problem_or_a_reason)
{
    ttops_problem problem;
    const char *not_modelled = NULL;
    ttops_error err;
    ttops_buf text = {0};
    ttops_status status = ttops_problem_read(calls[_i].operation, parsed(calls[_i].arguments), test_arena(), &problem,
                                             &not_modelled, &err);

    ck_assert(ttops_is_matrix_product(calls[_i].operation));
    if (status == TTOPS_OK)
        ttops_buf_printf(&text, "%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 "%s", problem.batch, problem.m,
                         problem.k, problem.n, problem.has_bias ? " + bias" : "");
    else if (status == TTOPS_INPUT)
        ttops_buf_add_text(&text, err.message);
    if (not_modelled)
        ttops_buf_printf(&text, ", without %s", not_modelled);
    ck_assert_str_eq(taken(&text), calls[_i].expected);
}
END_TEST

START_TEST(only_equal_problems_tie)
{
    static const ttops_problem rising[] = {{9, 1, 1, 1},       {1, 2, 3, 4}, {1, 2, 3, 4, true},
                                           {1, 2, 4, 3, true}, {1, 3, 2, 4}, {2, 1, 3, 4}};

    for (size_t i = 0; i < TTOPS_COUNT(rising); i++)
        for (size_t j = 0; j < TTOPS_COUNT(rising); j++)
            ck_assert_int_eq(ttops_problem_order(&rising[i], &rising[j]), (i > j) - (i < j));
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_call_gives_its_problem_or_a_reason, calls);
    tcase_add_test(tests, only_equal_problems_tie);
}
