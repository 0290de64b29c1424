#include "base/json/json.h"

#include "tests/support/values.h"

static const struct {
    const char *text, *python, *compact;
} strings[] = {
    {NULL, "null", "null"},
    {"", "``", "``"},
    {"a/b'c", "`a/b'c`", "`a/b'c`"},
    {"\"\\\n\r\t\b\f", "`\\`\\\\\\n\\r\\t\\b\\f`", "`\\`\\\\\\n\\r\\t\\b\\f`"},
    {"\x01\x1f\x7f", "`\\u0001\\u001f\\u007f`", "`\\u0001\\u001f\\u007f`"},
    {"é€😀", "`\\u00e9\\u20ac\\ud83d\\ude00`", "`é€😀`"},
    {"x\xffy\xe2\x82", "`x\\ufffdy\\ufffd\\ufffd`", "`x\\ufffdy\\ufffd\\ufffd`"},
};

START_TEST(strings_are_escaped)
{
    ttops_buf out = {0};

    ttops_json_write_string(&out, strings[_i].text, TTOPS_JSON_PYTHON);
    ck_assert_str_eq(taken(&out), quoted(strings[_i].python));
    ttops_json_write_string(&out, strings[_i].text, TTOPS_JSON_COMPACT);
    ck_assert_str_eq(taken(&out), quoted(strings[_i].compact));
}
END_TEST

START_TEST(only_the_python_style_has_spaces)
{
    const ttops_json *value = parsed("{ `b` : [ 1 , { } ] , `é` : `, ` }");
    ttops_buf out = {0};

    ck_assert_str_eq(ttops_json_spell(&out, value, TTOPS_JSON_PYTHON), quoted("{`b`: [1, {}], `\\u00e9`: `, `}"));
    ck_assert_str_eq(ttops_json_spell(&out, value, TTOPS_JSON_COMPACT), quoted("{`b`:[1,{}],`é`:`, `}"));
    ttops_buf_free(&out);
}
END_TEST

START_TEST(pieces_get_their_commas)
{
    ttops_json_writer out = {0};

    ttops_json_begin_object(&out, NULL);
    ttops_json_add_string(&out, "a\"", "[");
    ttops_json_begin_array(&out, "b");
    ttops_json_add_integer(&out, NULL, -1);
    ttops_json_add(&out, NULL, NULL);
    ttops_json_end(&out);
    ttops_json_add_boolean(&out, "c", true);
    (void)ttops_json_finish(&out);
    ck_assert_str_eq(taken(&out.text), quoted("{`a\\``:`[`,`b`:[-1,null],`c`:true}"));
}
END_TEST

START_TEST(paths_quote_the_keys_that_are_not_identifiers)
{
    static const char *const keys[] = {"operations", "ttnn.add", "_arg0", "0th", ""};
    ttops_buf path = {0};

    for (size_t i = 0; i < TTOPS_COUNT(keys); i++)
        ttops_json_path_key(&path, keys[i]);
    ttops_json_path_index(&path, 3);
    ck_assert_str_eq(taken(&path), quoted("operations[`ttnn.add`]._arg0[`0th`][``][3]"));
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, strings_are_escaped, strings);
    tcase_add_test(tests, only_the_python_style_has_spaces);
    tcase_add_test(tests, pieces_get_their_commas);
    tcase_add_test(tests, paths_quote_the_keys_that_are_not_identifiers);
}
