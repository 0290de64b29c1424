#include "base/json/json.h"

#include "tests/support/values.h"

static const struct {
    const char *left, *right;
    size_t count;
    const char *report;
} pairs[] = {
    {NULL, NULL, 0, ""},
    {"{`a`: [1.50, NaN], `b`: {}}", "{`b`: {}, `a`: [1.5, NaN]}", 0, ""},
    {"1", "1.0", 1, "top 1 1.0;"},
    {"1", "`1`", 1, "top 1 `1`;"},
    {"0.0", "-0.0", 1, "top 0.0 -0.0;"},
    {"{}", "[]", 1, "top {} [];"},
    {"null", NULL, 1, "top null absent;"},
    {"[1, 2, 3]", "[1, 3]", 1, "top [1, 2, 3] [1, 3];"},
    {"[1, {`a.b`: [2]}, 3]", "[1, {`a.b`: [7]}, 8]", 2, "top[1][`a.b`][0] 2 7;top[2] 3 8;"},
    {"{`a`: 1, `c`: 3, `d`: 4}", "{`b`: 2, `c`: 3, `e`: 5}", 4,
     "top.a 1 absent;top.b absent 2;top.d 4 absent;top.e absent 5;"},
};

static void note(void *ctx, const char *path, const ttops_json *left, const ttops_json *right)
{
    ttops_buf_printf(ctx, "%s %s %s;", path, left ? spelled(left) : "absent", right ? spelled(right) : "absent");
}

START_TEST(each_innermost_difference_is_reported)
{
    ttops_buf path = {0};
    ttops_buf report = {0};

    ttops_buf_add_text(&path, "top");
    size_t count = ttops_json_diff(&path, parsed(pairs[_i].left), parsed(pairs[_i].right), note, &report);
    ck_assert_str_eq(taken(&report), quoted(pairs[_i].report));
    ck_assert_uint_eq(count, pairs[_i].count);
    ck_assert_str_eq(taken(&path), "top");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, each_innermost_difference_is_reported, pairs);
}
