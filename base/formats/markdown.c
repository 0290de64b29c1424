#include "base/formats/formats.h"

#include <strings.h>

#include "base/text.h"

static bool is_alphanumeric(char byte)
{
    return ttops_is_digit(byte) || (ttops_lower(byte) >= 'a' && ttops_lower(byte) <= 'z');
}

/* GitHub finds addresses, mentions and issue numbers after it has resolved escapes, so those need breaking up. */
static bool starts_reference(const char *text, const char *next)
{
    return *next == '@' || *next == '#' || ttops_starts_with(next, "://") ||
           (*next == '.' && next - text >= 3 && strncasecmp(next - 3, "www", 3) == 0);
}

void ttops_markdown_text(ttops_buf *out, const char *text)
{
    for (const char *next = text; *next != '\0';) {
        uint32_t code = 0;
        size_t length = ttops_utf8_decode(next, strnlen(next, 4), &code);
        bool inside_word = next > text && is_alphanumeric(next[-1]) && is_alphanumeric(next[1]);

        if (length == 0 || ttops_is_control(code)) {
            ttops_buf_add_char(out, ' ');
        } else if (strchr("<>&", *next)) {
            ttops_buf_printf(out, "&%s;", *next == '&' ? "amp" : (*next == '<' ? "lt" : "gt"));
        } else {
            if (strchr("\\`*[]|~$!#", *next) || (*next == '_' && !inside_word))
                ttops_buf_add_char(out, '\\');
            ttops_buf_add(out, next, length);
            if (starts_reference(text, next))
                ttops_buf_add_text(out, "&#8203;");
        }
        next += length > 0 ? length : 1;
    }
}

/* Nothing can be escaped in a code span, and renderers disagree on what a pipe in one does to a table. */
static bool fits_code_span(const char *text)
{
    for (size_t left = strlen(text), length = 0; left > 0; text += length, left -= length) {
        uint32_t code = 0;

        length = ttops_utf8_decode(text, left, &code);
        if (length == 0 || ttops_is_control(code) || code == '`' || code == '|')
            return false;
    }
    return true;
}

void ttops_markdown_code(ttops_buf *out, const char *text)
{
    if (text[0] != '\0' && fits_code_span(text))
        ttops_buf_printf(out, "`%s`", text);
    else
        ttops_markdown_text(out, text);
}

void ttops_markdown_table(ttops_buf *out, const ttops_table *table)
{
    ttops_buf cell = {0};

    for (size_t column = 0; column < table->columns.count; column++)
        ttops_buf_printf(out, "| %s ", table->columns.items[column].name);
    ttops_buf_add_text(out, "|\n");
    for (size_t column = 0; column < table->columns.count; column++)
        ttops_buf_add_text(out, table->columns.items[column].kind == TTOPS_COLUMN_NUMBER ? "| ---: " : "| --- ");
    ttops_buf_add_text(out, "|\n");
    for (size_t row = 0; row < ttops_table_rows(table); row++) {
        for (size_t column = 0; column < table->columns.count; column++) {
            ttops_column_kind kind = table->columns.items[column].kind;

            ttops_buf_clear(&cell);
            ttops_add_readable_cell(&cell, kind, ttops_table_cell(table, row, column));
            ttops_buf_add_text(out, column > 0 ? " | " : "| ");
            (kind == TTOPS_COLUMN_CODE ? ttops_markdown_code : ttops_markdown_text)(out, ttops_buf_text(&cell));
        }
        ttops_buf_add_text(out, " |\n");
    }
    ttops_buf_free(&cell);
}
