#include "base/json/json.h"

#include <math.h>

#include "tests/support/values.h"

static const struct {
    const char *written, *python;
    ttops_json_type type;
} numbers[] = {
    {"0", "0", TTOPS_JSON_INTEGER},
    {"-0", "0", TTOPS_JSON_INTEGER},
    {"-9223372036854775809", "-9223372036854775809", TTOPS_JSON_INTEGER},
    {"18446744073709551616", "18446744073709551616", TTOPS_JSON_INTEGER},
    {"-0.0", "-0.0", TTOPS_JSON_FLOAT},
    {"0e7", "0.0", TTOPS_JSON_FLOAT},
    {"1E2", "100.0", TTOPS_JSON_FLOAT},
    {"0.0001", "0.0001", TTOPS_JSON_FLOAT},
    {"-0.00001234", "-1.234e-05", TTOPS_JSON_FLOAT},
    {"0.00", "0.0", TTOPS_JSON_FLOAT},
    {"1.5e1", "15.0", TTOPS_JSON_FLOAT},
    {"99999999999999.9", "99999999999999.9", TTOPS_JSON_FLOAT},
    {"9007199254740993.0", "9007199254740992.0", TTOPS_JSON_FLOAT},
    {"1.50", "1.5", TTOPS_JSON_FLOAT},
    {"0.10000000000000001", "0.1", TTOPS_JSON_FLOAT},
    {"0.30000000000000004", "0.30000000000000004", TTOPS_JSON_FLOAT},
    {"1e-4", "0.0001", TTOPS_JSON_FLOAT},
    {"0.00001", "1e-05", TTOPS_JSON_FLOAT},
    {"9999999999999998.0", "9999999999999998.0", TTOPS_JSON_FLOAT},
    {"10000000000000000.0", "1e+16", TTOPS_JSON_FLOAT},
    {"1e23", "1e+23", TTOPS_JSON_FLOAT},
    {"5.6843418860808015e-14", "5.684341886080802e-14", TTOPS_JSON_FLOAT},
    {"1.7976931348623157e308", "1.7976931348623157e+308", TTOPS_JSON_FLOAT},
    {"4.9e-324", "5e-324", TTOPS_JSON_FLOAT},
    {"-1e-400", "-0.0", TTOPS_JSON_FLOAT},
    {"-1e400", "-Infinity", TTOPS_JSON_NON_FINITE},
};

START_TEST(numbers_take_the_spelling_of_python)
{
    ttops_json number = ttops_json_make_number(test_arena(), numbers[_i].written, strlen(numbers[_i].written));

    assert_json(&number, numbers[_i].python);
    ck_assert_int_eq(number.type, numbers[_i].type);
}
END_TEST

START_TEST(the_text_needs_no_terminator)
{
    ttops_json number = ttops_json_make_number(test_arena(), "1.25e7", 3);

    assert_json(&number, "1.2");
}
END_TEST

START_TEST(nan_has_no_sign)
{
    ttops_json number = ttops_json_make_double(test_arena(), -NAN);

    assert_json(&number, "NaN");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, numbers_take_the_spelling_of_python, numbers);
    tcase_add_test(tests, the_text_needs_no_terminator);
    tcase_add_test(tests, nan_has_no_sign);
}
