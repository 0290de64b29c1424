#include "base/text.h"

#include "tests/support/values.h"

static const struct {
    const char *list, *pieces;
} lists[] = {{"", "<>"}, {"a,", "<a><>"}, {",\t, b c\r\n", "<><><b c>"}};

START_TEST(lists_split_into_trimmed_pieces)
{
    ttops_buf found = {0};
    ttops_span piece;

    for (ttops_span rest = ttops_span_of(lists[_i].list); ttops_span_split(&rest, ',', &piece);) {
        piece = ttops_span_trim(piece);
        ttops_buf_printf(&found, "<%.*s>", (int)piece.size, piece.data);
    }
    ck_assert_str_eq(taken(&found), lists[_i].pieces);
}
END_TEST

static const struct {
    const char *text;
    int64_t value;
} integers[] = {{"-0", 0}, {"+007", 7}, {"9223372036854775807", INT64_MAX}, {"-9223372036854775808", INT64_MIN}};

START_TEST(integers_are_parsed)
{
    int64_t value = -1;

    ck_assert(ttops_parse_integer(ttops_span_of(integers[_i].text), &value));
    ck_assert_int_eq(value, integers[_i].value);
}
END_TEST

static const char *const not_integers[] = {
    "", "-", "+-1", " 1", "1.0", "0x1", "9223372036854775808", "-9223372036854775809", "92233720368547758070"};

START_TEST(nothing_else_is_an_integer)
{
    int64_t value = 0;

    ck_assert(!ttops_parse_integer(ttops_span_of(not_integers[_i]), &value));
}
END_TEST

static const struct {
    const char *bytes;
    uint32_t code; /* 0 for what is not UTF-8 */
} characters[] = {
    {"\x7f", 0x7f},
    {"\xc2\x80", 0x80},
    {"\xe0\xa0\x80", 0x800},
    {"\xed\x9f\xbf", 0xd7ff},
    {"\xee\x80\x80", 0xe000},
    {"\xf0\x90\x80\x80", 0x10000},
    {"\xf4\x8f\xbf\xbf", 0x10ffff},
    {"\x80", 0},
    {"\xc1\xbf", 0},
    {"\xe0\x9f\xbf", 0},
    {"\xf0\x8f\xbf\xbf", 0},
    {"\xed\xa0\x80", 0},
    {"\xed\xbf\xbf", 0},
    {"\xf4\x90\x80\x80", 0},
    {"\xe2\x82", 0},
    {"\xe2\x82z", 0},
};

START_TEST(utf8_is_decoded_strictly)
{
    size_t size = strlen(characters[_i].bytes);
    uint32_t code = 0;

    ck_assert_uint_eq(ttops_utf8_decode(characters[_i].bytes, size, &code), characters[_i].code ? size : 0);
    ck_assert_uint_eq(code, characters[_i].code);
}
END_TEST

START_TEST(null_is_ordered_before_every_string)
{
    ck_assert_int_lt(ttops_text_order(NULL, ""), 0);
    ck_assert_int_gt(ttops_text_order("", NULL), 0);
    ck_assert_int_eq(ttops_text_order(NULL, NULL), 0);
    ck_assert_int_lt(ttops_text_order("z", "é"), 0);
}
END_TEST

START_TEST(the_empty_string_is_made_of_nothing)
{
    ck_assert(ttops_made_of("42", TTOPS_DIGITS));
    ck_assert(!ttops_made_of("42x", TTOPS_DIGITS));
    ck_assert(!ttops_made_of("", TTOPS_DIGITS));
}
END_TEST

START_TEST(a_suffix_may_be_the_whole_text_and_no_more)
{
    ck_assert(ttops_ends_with(".py", ".py"));
    ck_assert(!ttops_ends_with("py", ".py"));
}
END_TEST

static const struct {
    const char *typed, *meant;
} typos[] = {{"laod", "load"},         {"VERIFY", "verify"}, {"reconstruct-o", "reconstruct-op"},
             {"recon", "reconstruct"}, {"export", NULL},     {"", NULL}};

START_TEST(the_nearest_word_is_suggested_if_it_is_near)
{
    static const char *const known[] = {"load", "reconstruct", "reconstruct-op", "verify"};
    ttops_suggestion suggestion = {.typed = typos[_i].typed};

    for (size_t i = 0; i < TTOPS_COUNT(known); i++)
        ttops_suggestion_offer(&suggestion, known[i]);
    ck_assert_pstr_eq(suggestion.best, typos[_i].meant);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, lists_split_into_trimmed_pieces, lists);
    add_table_test(tests, integers_are_parsed, integers);
    add_table_test(tests, nothing_else_is_an_integer, not_integers);
    add_table_test(tests, utf8_is_decoded_strictly, characters);
    tcase_add_test(tests, null_is_ordered_before_every_string);
    tcase_add_test(tests, the_empty_string_is_made_of_nothing);
    tcase_add_test(tests, a_suffix_may_be_the_whole_text_and_no_more);
    add_table_test(tests, the_nearest_word_is_suggested_if_it_is_near, typos);
}
