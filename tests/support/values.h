/* JSON values for Check tests, to and from text. What these return lasts as long as the test's process. */
#ifndef TTOPS_TESTS_SUPPORT_VALUES_H
#define TTOPS_TESTS_SUPPORT_VALUES_H

#include "base/json/json.h"
#include "tests/support/unit.h"

static inline ttops_arena *test_arena(void)
{
    static ttops_arena arena;

    return &arena;
}

/* The text of a buffer, which is freed. */
static inline char *taken(ttops_buf *buf)
{
    char *text = ttops_arena_text(test_arena(), ttops_buf_text(buf));

    ttops_buf_free(buf);
    return text;
}

/* Turns each ` into ", so that tables of JSON need no backslashes. */
static inline const char *quoted(const char *text)
{
    char *copy = ttops_arena_text(test_arena(), text);

    for (char *mark = copy; (mark = strchr(mark, '`')) != NULL;)
        *mark = '"';
    return copy;
}

/* Takes text for quoted(). NULL gives NULL. */
static inline const ttops_json *parsed(const char *text)
{
    ttops_error err;

    if (!text)
        return NULL;
    ttops_json *value = ttops_arena_alloc(test_arena(), sizeof *value);
    assert_ok(ttops_json_parse(test_arena(), "text", ttops_span_of(quoted(text)), value, &err), &err);
    return value;
}

/* As json.dumps(value, sort_keys=True). */
static inline const char *spelled(const ttops_json *value)
{
    ttops_buf text = {0};

    ttops_json_write(&text, value, TTOPS_JSON_PYTHON);
    return taken(&text);
}

#define assert_json(value, expected) ck_assert_str_eq(spelled(value), quoted(expected))
#define assert_contains(text, part) ck_assert_msg(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)
/* Runs a test for each row of a table; the row's index is _i. */
#define add_table_test(tests, test, table) tcase_add_loop_test(tests, test, 0, TTOPS_COUNT(table))

#endif
