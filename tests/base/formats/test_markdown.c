#include "base/formats/formats.h"

#include "tests/support/unit.h"

typedef struct {
    const char *text, *markdown;
} example;

static const example as_text[] = {
    {"", ""},
    {"ttnn.all_gather (2x4), -1.5 \u00e9\u4e16", "ttnn.all_gather (2x4), -1.5 \u00e9\u4e16"},
    {"<script>&amp;", "&lt;script&gt;&amp;amp;"},
    {"*a* _b_ ~c~ `d` $e$", "\\*a\\* \\_b\\_ \\~c\\~ \\`d\\` \\$e\\$"},
    {"a__b__c", "a\\_\\_b\\_\\_c"},
    {"![a](b)", "\\!\\[a\\](b)"},
    {"a|b\\|c\\", "a\\|b\\\\\\|c\\\\"},
    {"@someone #12", "@&#8203;someone \\#&#8203;12"},
    {"https://a.example WWW.b.example", "https:&#8203;//a.example WWW.&#8203;b.example"},
    {"a\r\n\tb\x1b", "a   b "},
    {"a\u2028b\u2066c\u2069", "a b c "},
    {"a\xff-\xe4\xb8", "a -  "},
};

static const example as_code[] = {
    {"", ""},
    {"arg0.shape[1]", "`arg0.shape[1]`"},
    {"<b>*@\u00e9\\", "`<b>*@\u00e9\\`"},
    {"`<b>", "\\`&lt;b&gt;"},
    {"a|<b>", "a\\|&lt;b&gt;"},
    {"a\n\n<b>", "a  &lt;b&gt;"},
    {"a\xff", "a "},
};

static void check(void (*append)(ttops_buf *, const char *), const example *expected)
{
    ttops_buf out = {0};

    append(&out, expected->text);
    ck_assert_str_eq(ttops_buf_text(&out), expected->markdown);
    ttops_buf_free(&out);
}

START_TEST(text_stays_text)
{
    check(ttops_markdown_text, &as_text[_i]);
}
END_TEST

START_TEST(code_cannot_leave_its_span)
{
    check(ttops_markdown_code, &as_code[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, text_stays_text, 0, TTOPS_COUNT(as_text));
    tcase_add_loop_test(tests, code_cannot_leave_its_span, 0, TTOPS_COUNT(as_code));
}
