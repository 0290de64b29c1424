#include "base/json/json.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/io/io.h"
#include "tests/support/values.h"

enum { CHUNK_SIZE = 128 * 1024, AROUND_BOUNDARY = 48 }; /* the reader's chunk, and more than it looks ahead */

static ttops_status parse(ttops_span text, ttops_error *err)
{
    ttops_json value;

    return ttops_json_parse(test_arena(), "text", text, &value, err);
}

static const char *refusal(const char *text)
{
    ttops_error err;

    ck_assert_msg(parse(ttops_span_of(text), &err) == TTOPS_INPUT, "took %.200s", text);
    return ttops_arena_text(test_arena(), err.message);
}

/* Reads `text` in chunks, as a file. */
static ttops_status read_as_file(const char *text, const ttops_json_visitor *visitor, void *ctx, ttops_error *err)
{
    int fd = memfd_create("document", 0);

    ck_assert(fd >= 0 && ttops_write_all(fd, text, strlen(text)) && lseek(fd, 0, SEEK_SET) == 0);
    ck_assert(dup2(fd, STDIN_FILENO) == STDIN_FILENO);
    if (fd != STDIN_FILENO)
        (void)close(fd);
    return ttops_json_read_file("-", visitor, ctx, err);
}

static ttops_status write_value(void *ctx, ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                                ttops_error *err)
{
    ttops_json_write(ctx, value, TTOPS_JSON_PYTHON);
    return TTOPS_OK;
}

static ttops_status capture_items(void *ctx, ttops_json_stream *stream, const ttops_json_step *step,
                                  ttops_json_action *action, ttops_error *err)
{
    *action = step->depth == 0 ? TTOPS_JSON_ENTER : TTOPS_JSON_CAPTURE;
    return TTOPS_OK;
}

static const ttops_json_visitor whole_document = {.value = write_value};
static const ttops_json_visitor item_by_item = {.begin = capture_items, .value = write_value};

static const char *padded(const char *before, char filler, size_t times, const char *after)
{
    ttops_buf text = {0};

    ttops_buf_add_text(&text, quoted(before));
    ttops_buf_add_repeated(&text, filler, times);
    ttops_buf_add_text(&text, quoted(after));
    return taken(&text);
}

static const struct {
    const char *written, *read;
} values[] = {
    {"NaN", "NaN"},
    {"Infinity", "Infinity"},
    {"-Infinity", "-Infinity"},
    {"[NaN,-Infinity,null,Infinity,NaN]", "[NaN, -Infinity, null, Infinity, NaN]"},
    {"{`NaN`:NaN,`-Infinity`:`Infinity`}", "{`-Infinity`: `Infinity`, `NaN`: NaN}"},
    {"[`\\`NaN`,`\\\\`,NaN,` ,:NaN`]", "[`\\`NaN`, `\\\\`, NaN, ` ,:NaN`]"},
    {"[1e400,-1E400]", "[Infinity, -Infinity]"},
    {"-123456789012345678901234567890", "-123456789012345678901234567890"},
    {"[1,1.0,1.50,1e-05,-0,-0.0]", "[1, 1.0, 1.5, 1e-05, 0, -0.0]"},
    {"[true,false,null,{},[]]", "[true, false, null, {}, []]"},
    {"`\\/\\b\\f\\n\\r\\t\\u0041\\u00E9`", "`/\\b\\f\\n\\r\\tA\\u00e9`"},
    {"`\\ud83d\\ude00\\uDBFF\\uDFFF`", "`\\ud83d\\ude00\\udbff\\udfff`"},
    {"`\\\\ud800\\\\u0000`", "`\\\\ud800\\\\u0000`"},
    {"{`é€😀`:`😀€é`}", "{`\\u00e9\\u20ac\\ud83d\\ude00`: `\\ud83d\\ude00\\u20ac\\u00e9`}"},
    {"{`b`:1,`a`:2,`b`:3,`\\u0061`:4}", "{`a`: 4, `b`: 3}"},
    {"{`arg2`:0,`arg10`:0,`arg1`:0,`Z`:0,``:0}", "{``: 0, `Z`: 0, `arg1`: 0, `arg10`: 0, `arg2`: 0}"},
};

START_TEST(values_read_as_in_python)
{
    assert_json(parsed(values[_i].written), values[_i].read);
}
END_TEST

START_TEST(values_read_the_same_across_the_end_of_a_chunk)
{
    const char *rest = padded(values[_i].written, ' ', AROUND_BOUNDARY, "]");
    ttops_error err;

    for (size_t start = CHUNK_SIZE - strlen(rest); start <= CHUNK_SIZE + 1; start++) {
        ttops_buf read = {0};
        assert_ok(read_as_file(padded("[", ' ', start - 1, rest), &item_by_item, &read, &err), &err);
        ck_assert_str_eq(taken(&read), quoted(values[_i].read));
    }
}
END_TEST

START_TEST(a_string_may_span_many_chunks)
{
    ttops_buf text = {0};
    ttops_buf read = {0};
    ttops_error err;

    ttops_buf_add_char(&text, '"');
    while (text.size < 5 * (size_t)CHUNK_SIZE)
        ttops_buf_add_text(&text, "\\\\\\\"\\ud83d\\ude00, ");
    ttops_buf_add_text(&text, "NaN, -Infinity\"");

    const char *document = taken(&text);
    assert_ok(read_as_file(document, &whole_document, &read, &err), &err);
    ck_assert(strcmp(taken(&read), document) == 0);
}
END_TEST

START_TEST(a_byte_order_mark_is_passed_over)
{
    ttops_buf read = {0};
    ttops_error err;

    assert_ok(read_as_file("\xef\xbb\xbf[1]", &whole_document, &read, &err), &err);
    ck_assert_str_eq(taken(&read), "[1]");
}
END_TEST

START_TEST(a_document_cut_at_any_byte_is_refused_with_a_place)
{
    const char *text = quoted("{`a`: [12.5e-3, NaN, -Infinity, true, null], `é\\u00e9\\ud83d\\ude00\\``: {`b`: 70}}");
    ttops_error err;

    assert_ok(parse(ttops_span_of(text), &err), &err);
    for (size_t size = 1; size < strlen(text); size++) {
        ck_assert_msg(parse((ttops_span){text, size}, &err) == TTOPS_INPUT, "took %.*s", (int)size, text);
        assert_contains(err.message, "text:1:");
        assert_contains(err.message, "cut off");
    }
}
END_TEST

/* When each word in it stopped the parser, this took far longer than a test may. */
START_TEST(a_string_may_be_full_of_bare_words)
{
    ttops_buf text = {0};
    ttops_error err;

    ttops_buf_add_text(&text, "[\"");
    for (int i = 0; i < 200000; i++)
        ttops_buf_add_text(&text, "NaN \\\" -Infinity ");
    ttops_buf_add_text(&text, "\", NaN]");
    assert_ok(parse(ttops_span_of(ttops_buf_text(&text)), &err), &err);
    ttops_buf_free(&text);
}
END_TEST

static const char *const malformed[] = {
    "[1,]",   "{`a`:1,}", "{`a` 1}",   "{a:1}",     "['a']",       "[01]",    "[1.]",         "[.5]",
    "[+1]",   "[-]",      "[0x10]",    "[tru]",     "[None]",      "[nan]",   "[-NaN]",       "[+Infinity]",
    "[1NaN]", "[NaN1]",   "[NaNNaN]",  "[NaN NaN]", "[nuNaN]",     "{NaN:1}", "[--Infinity]", "[- Infinity]",
    "[`\n`]", "[`\\x`]",  "[`\\u12`]", "[`\\NaN`]", "[`\\u0NaN`]", "[1}",     "[/**/1]",      "{} {}",
    "{} `a",  "{},",      "{} NaN",    ",NaN",      "{`a`,NaN}",   "[1:NaN]",
};

START_TEST(what_python_refuses_is_refused)
{
    assert_contains(refusal(quoted(malformed[_i])), "malformed JSON");
}
END_TEST

START_TEST(a_nul_byte_does_not_end_the_text)
{
    ttops_error err;

    ck_assert_int_eq(parse((ttops_span){"[1]\0[2]", 7}, &err), TTOPS_INPUT);
    ck_assert_int_eq(parse((ttops_span){"[\"a\0b\"]", 7}, &err), TTOPS_INPUT);
}
END_TEST

static const struct {
    const char *text, *message;
} errors[] = {
    {"", "text: the file is empty"},
    {" \n", "text: the file is empty"},
    {"{\n  `a`: [1,\n    oops]}", "text:3:5: a: malformed JSON"},
    {"{\r\n`a b`: {`c`: ?}}", "text:2:14: [`a b`].c: malformed JSON"},
    {"[`é€😀`, NaN, ?]", "text:1:14: malformed JSON"},
    {"{}\n\n x", "text:3:2: malformed JSON: more text follows"},
    {"{`a`: [{}, {`b`: `x", "text:1:20: a[1].b: the file is cut off"},
    {"{`a`: `x\\u0000`}", "text:1:9: a: \\u0000 is a NUL character"},
    {"{`\\u0000`: 1}", "text:1:3: \\u0000 is a NUL character"},
    {"{`a`: `\\ud800abc`}", "text:1:8: a: \\ud800 is a lone surrogate"},
    {"{`a`: `\\ud800\\u0041`}", "text:1:8: a: \\ud800 is a lone surrogate"},
    {"{`a`: `\\ud800\\ud800\\udc00`}", "text:1:8: a: \\ud800 is a lone surrogate"},
    {"{`a`: `\\uDC00`}", "text:1:8: a: \\uDC00 is a lone surrogate"},
    {"{`a`: `caf\xe9`}", "text:1:7: a: this string is not UTF-8 (byte 0xe9)"},
    {"{`a`: `\xc0\x80`}", "text:1:7: a: this string is not UTF-8"},
    {"{`a`: `\xed\xa0\x80`}", "text:1:7: a: this string is not UTF-8"},
    {"{`\xf4\x90\x80\x80`: 1}", "text:1:2: this string is not UTF-8"},
};

START_TEST(errors_give_the_line_column_path_and_cause)
{
    const char *message = refusal(quoted(errors[_i].text));

    ck_assert_msg(ttops_starts_with(message, quoted(errors[_i].message)), "%s", message);
}
END_TEST

static const struct {
    const char *text, *place, *cause;
} late_errors[] = {
    {"{`é`: oops}", "7: [0][`é`]", "malformed JSON"},
    {"{`a`: `\\ud800x`}", "8: [0].a", "lone surrogate"},
    {"{`a`: `\\u0000`}", "8: [0].a", "NUL character"},
};

START_TEST(errors_keep_their_place_across_the_end_of_a_chunk)
{
    const char *rest = padded(late_errors[_i].text, ' ', AROUND_BOUNDARY, "]");
    ttops_error err;

    for (size_t lines = CHUNK_SIZE - strlen(rest); lines <= CHUNK_SIZE; lines++) {
        ttops_buf text = {0};
        ck_assert_int_eq(read_as_file(padded("[", '\n', lines, rest), &item_by_item, &text, &err), TTOPS_INPUT);
        ttops_buf_printf(&text, "<stdin>:%zu:%s: ", lines + 1, quoted(late_errors[_i].place));

        const char *place = taken(&text);
        assert_contains(err.message, place);
        assert_contains(err.message, late_errors[_i].cause);
    }
}
END_TEST

static const char *nested(size_t depth)
{
    return padded(padded("", '[', depth, ""), ']', depth, "");
}

START_TEST(nesting_is_limited)
{
    ck_assert_str_eq(spelled(parsed(nested(TTOPS_JSON_MAX_DEPTH))), nested(TTOPS_JSON_MAX_DEPTH));
    assert_contains(refusal(nested(TTOPS_JSON_MAX_DEPTH + 1)), "past the limit of 200 levels");
}
END_TEST

START_TEST(digits_are_limited)
{
    ck_assert_uint_eq(parsed(padded("", '7', TTOPS_JSON_MAX_DIGITS, ""))->size, TTOPS_JSON_MAX_DIGITS);
    assert_contains(refusal(padded("", '7', TTOPS_JSON_MAX_DIGITS + 1, "")), "past the limit of 4300 digits");
}
END_TEST

START_TEST(strings_are_limited)
{
    ck_assert_uint_eq(parsed(padded("`", 'x', TTOPS_JSON_MAX_STRING, "`"))->size, TTOPS_JSON_MAX_STRING);
    assert_contains(refusal(padded("`", 'x', TTOPS_JSON_MAX_STRING + 1, "`")), "past the limit of 4 MiB in a string");
}
END_TEST

START_TEST(a_captured_value_is_limited_and_a_file_is_not)
{
    ttops_buf text = {0};
    ttops_buf read = {0};
    ttops_error err;

    ttops_buf_add_char(&text, '[');
    while (text.size <= TTOPS_JSON_MAX_CAPTURE + 2 * (size_t)CHUNK_SIZE) {
        ttops_buf_add_repeated(&text, ' ', 4096);
        ttops_buf_add_text(&text, "0,");
    }
    ttops_buf_add_text(&text, "0]");

    assert_ok(read_as_file(ttops_buf_text(&text), &item_by_item, &read, &err), &err);
    ck_assert_int_eq(read_as_file(ttops_buf_text(&text), &whole_document, &read, &err), TTOPS_INPUT);
    assert_contains(err.message, "past the limit of 64 MiB in one record");
    ttops_buf_free(&text);
    ttops_buf_free(&read);
}
END_TEST

START_TEST(the_values_in_a_capture_are_limited)
{
    ttops_buf text = {0};

    ttops_buf_add_char(&text, '[');
    for (size_t i = 1; i < TTOPS_JSON_MAX_VALUES; i++)
        ttops_buf_add(&text, "0,", 2);
    ttops_buf_add_text(&text, "0]");
    assert_contains(refusal(taken(&text)), "values in one record");
}
END_TEST

/* Each key says what to do with its value. */
static ttops_status obey_key(void *ctx, ttops_json_stream *stream, const ttops_json_step *step,
                             ttops_json_action *action, ttops_error *err)
{
    if (!step->key || strcmp(step->key, "enter") == 0)
        *action = TTOPS_JSON_ENTER;
    else if (strcmp(step->key, "capture") == 0)
        *action = TTOPS_JSON_CAPTURE;
    else if (strcmp(step->key, "stop") == 0)
        return ttops_fail(err, TTOPS_DEVICE, "stopped");
    ttops_buf_printf(ctx, "(%zu.%zu)", step->depth, step->index);
    return TTOPS_OK;
}

static ttops_status note_end(void *ctx, ttops_json_stream *stream, size_t depth, ttops_error *err)
{
    ttops_buf_printf(ctx, "end %zu from line %" PRIu64 ";", depth, ttops_json_locate(stream, NULL).line);
    return TTOPS_OK;
}

START_TEST(a_visitor_sees_only_what_it_enters_or_captures)
{
    const char *text = quoted("{`skip`: {`capture`: 1},\n`enter`: {\n`capture`: [{`stop`: 2}]}, `capture`: 3}");
    ttops_buf log = {0};
    ttops_error err;

    assert_ok(read_as_file(text, &(ttops_json_visitor){obey_key, write_value, note_end}, &log, &err), &err);
    ck_assert_str_eq(taken(&log),
                     quoted("(0.0)(1.0)(1.1)(2.0)[{`stop`: 2}]end 1 from line 2;(1.2)3end 0 from line 1;"));
}
END_TEST

START_TEST(a_visitor_stops_the_read_with_its_own_status)
{
    const char *text = quoted("{`stop`: 1, `capture`: 2}");
    ttops_buf log = {0};
    ttops_error err;

    ck_assert_int_eq(read_as_file(text, &(ttops_json_visitor){obey_key, write_value}, &log, &err), TTOPS_DEVICE);
    ck_assert_str_eq(err.message, "stopped");
    ck_assert_str_eq(taken(&log), "(0.0)");
}
END_TEST

static ttops_status blame_inner_value(void *ctx, ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                                      ttops_error *err)
{
    const ttops_json *inner = ttops_json_item(ttops_json_get(value, "a"), 1);

    return inner ? ttops_json_fail(stream, inner, err, "blamed") : TTOPS_OK;
}

START_TEST(a_value_inside_a_capture_is_located_after_its_chunk_has_passed)
{
    const char *text = padded("[{},\n{`z`: NaN, `a`: [`é`, 5]", '\n', 2 * (size_t)CHUNK_SIZE, "}]");
    ttops_error err;

    ck_assert_int_eq(read_as_file(text, &(ttops_json_visitor){capture_items, blame_inner_value}, NULL, &err),
                     TTOPS_INPUT);
    ck_assert_str_eq(err.message, "<stdin>:2:23: [1].a[1]: blamed");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, values_read_as_in_python, values);
    add_table_test(tests, values_read_the_same_across_the_end_of_a_chunk, values);
    tcase_add_test(tests, a_string_may_span_many_chunks);
    tcase_add_test(tests, a_byte_order_mark_is_passed_over);
    tcase_add_test(tests, a_document_cut_at_any_byte_is_refused_with_a_place);
    tcase_add_test(tests, a_string_may_be_full_of_bare_words);
    add_table_test(tests, what_python_refuses_is_refused, malformed);
    tcase_add_test(tests, a_nul_byte_does_not_end_the_text);
    add_table_test(tests, errors_give_the_line_column_path_and_cause, errors);
    add_table_test(tests, errors_keep_their_place_across_the_end_of_a_chunk, late_errors);
    tcase_add_test(tests, nesting_is_limited);
    tcase_add_test(tests, digits_are_limited);
    tcase_add_test(tests, strings_are_limited);
    tcase_add_test(tests, a_captured_value_is_limited_and_a_file_is_not);
    tcase_add_test(tests, the_values_in_a_capture_are_limited);
    tcase_add_test(tests, a_visitor_sees_only_what_it_enters_or_captures);
    tcase_add_test(tests, a_visitor_stops_the_read_with_its_own_status);
    tcase_add_test(tests, a_value_inside_a_capture_is_located_after_its_chunk_has_passed);
}
