#include "base/json/indents.h"

#include "tests/support/unit.h"

/* Where the '#' stands, once the text has been stripped in pieces of that size and the position restored. */
static ttops_position position_of_mark(const char *text, size_t piece)
{
    ttops_indents indents = {0};
    ttops_buf stripped = {0};

    for (size_t left = strlen(text), size = 0; left > 0; left -= size, text += size) {
        size_t start = stripped.size;
        size = left < piece ? left : piece;
        ttops_buf_add(&stripped, text, size);
        stripped.size = start + ttops_indents_strip(&indents, stripped.data + start, size);
    }

    ttops_position position =
        ttops_position_after((ttops_position){1, 1}, stripped.data, strcspn(ttops_buf_text(&stripped), "#"));
    ttops_indents_forget_before(&indents, position.line);
    position = ttops_indents_restore(&indents, position);
    ttops_buf_free(&stripped);
    ttops_buf_free(&indents.widths);
    return position;
}

START_TEST(only_the_spaces_after_a_newline_go)
{
    char text[] = "  a b\n           c \n\t d\n  ";
    ttops_indents indents = {0};

    text[ttops_indents_strip(&indents, text, strlen(text))] = '\0';
    ck_assert_str_eq(text, "  a b\nc \n\t d\n");
    ttops_buf_free(&indents.widths);
}
END_TEST

START_TEST(columns_stay_right_wherever_the_pieces_end)
{
    static const size_t widths[] = {0, 1, 8, 13, 255, 256, 700};
    ttops_buf text = {0};

    ttops_buf_add_text(&text, "{\n  a\n\n      b\n");
    ttops_buf_add_repeated(&text, ' ', widths[_i]);
    ttops_buf_add_text(&text, "cd#\n    e");
    for (size_t piece = 1; piece <= text.size; piece++) {
        ttops_position position = position_of_mark(ttops_buf_text(&text), piece);
        ck_assert_uint_eq(position.line, 5);
        ck_assert_uint_eq(position.column, widths[_i] + 3);
    }
    ck_assert_uint_eq(position_of_mark("   #\n  a", 99).column, 4);
    ttops_buf_free(&text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, only_the_spaces_after_a_newline_go);
    tcase_add_loop_test(tests, columns_stay_right_wherever_the_pieces_end, 0, 7);
}
