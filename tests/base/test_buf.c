#include "base/buf.h"

#include "tests/support/unit.h"

START_TEST(an_unused_buffer_is_the_empty_string)
{
    ttops_buf buf = {0};

    ck_assert_str_eq(ttops_buf_text(&buf), "");
}
END_TEST

START_TEST(contents_survive_growth)
{
    ttops_buf buf = {0};

    ttops_buf_add_text(&buf, "first");
    ttops_buf_add_repeated(&buf, '.', 10000);
    ttops_buf_printf(&buf, "%s", "last");
    ck_assert_uint_eq(buf.size, 10009);
    ck_assert_mem_eq(buf.data, "first.", 6);
    ttops_buf_consume(&buf, 10004);
    ck_assert_str_eq(ttops_buf_text(&buf), ".last");
    ttops_buf_free(&buf);
}
END_TEST

static const struct {
    int64_t value;
    const char *text;
} integers[] = {{0, "0"},
                {9, "9"},
                {10, "10"},
                {-7, "-7"},
                {-100, "-100"},
                {INT64_MAX, "9223372036854775807"},
                {INT64_MIN, "-9223372036854775808"}};

START_TEST(integers_are_written_in_decimal)
{
    ttops_buf buf = {0};

    ttops_buf_add_integer(&buf, integers[_i].value);
    ck_assert_str_eq(ttops_buf_text(&buf), integers[_i].text);
    ttops_buf_free(&buf);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_unused_buffer_is_the_empty_string);
    tcase_add_test(tests, contents_survive_growth);
    tcase_add_loop_test(tests, integers_are_written_in_decimal, 0, TTOPS_COUNT(integers));
}
