#include "cli/output/output.h"

enum { GAP = 2 };

/* Appends the cell of line `line`, where the heading is line 0, and returns its width. */
static size_t add_cell(ttops_buf *out, const ttops_table *table, size_t line, size_t column)
{
    const ttops_column *heading = &table->columns.items[column];
    ttops_buf readable = {0};

    if (line == 0)
        return cli_add_visible(out, heading->name);
    ttops_add_readable_cell(&readable, heading->kind, ttops_table_cell(table, line - 1, column));

    size_t width = cli_add_visible(out, ttops_buf_text(&readable));
    ttops_buf_free(&readable);
    return width;
}

static void print_aligned(const ttops_table *table, size_t line, const size_t *widths, size_t indent, ttops_buf *cell)
{
    ttops_buf text = {0};
    size_t spaces = indent;

    for (size_t column = 0; column < table->columns.count; column++) {
        bool to_the_right = table->columns.items[column].kind == TTOPS_COLUMN_NUMBER;
        ttops_buf_clear(cell);

        size_t padding = widths[column] - add_cell(cell, table, line, column);
        ttops_buf_add_repeated(&text, ' ', spaces + (to_the_right ? padding : 0));
        ttops_buf_add(&text, cell->data, cell->size);
        spaces = GAP + (to_the_right ? 0 : padding);
    }
    ttops_buf_add_char(&text, '\n');
    cli_print_raw(&text);
}

void cli_print_table(const ttops_table *table, size_t indent)
{
    size_t *widths = ttops_alloc(table->columns.count, sizeof *widths);
    size_t lines = ttops_table_rows(table) + 1;
    ttops_buf cell = {0};

    for (size_t line = 0; line < lines; line++) {
        for (size_t column = 0; column < table->columns.count; column++) {
            ttops_buf_clear(&cell);
            size_t width = add_cell(&cell, table, line, column);
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    for (size_t line = 0; line < lines; line++)
        print_aligned(table, line, widths, indent, &cell);
    ttops_buf_free(&cell);
    free(widths);
}

static void add_csv_field(ttops_buf *out, const char *text, bool is_number)
{
    bool is_formula =
        !is_number && text[0] != '\0' &&
        (strchr("\t\r\n", text[0]) || (text[strspn(text, " ")] != '\0' && strchr("=+-@", text[strspn(text, " ")])));

    if (!is_formula && !strpbrk(text, ",;\t\"\r\n")) {
        ttops_buf_add_text(out, text);
        return;
    }
    ttops_buf_add_text(out, is_formula ? "\"'" : "\"");
    for (; *text != '\0'; text++)
        ttops_buf_add_repeated(out, *text, *text == '"' ? 2 : 1);
    ttops_buf_add_char(out, '"');
}

void cli_print_csv(const ttops_table *table)
{
    bool to_terminal = cli_prints_to_terminal();

    for (size_t line = 0; line <= ttops_table_rows(table); line++) {
        ttops_buf text = {0};
        for (size_t column = 0; column < table->columns.count; column++) {
            const ttops_column *heading = &table->columns.items[column];
            const char *cell = line == 0 ? heading->name : ttops_table_cell(table, line - 1, column);
            ttops_buf_add_repeated(&text, ',', column > 0);
            if (cell)
                add_csv_field(&text, cell, heading->kind == TTOPS_COLUMN_NUMBER);
        }
        if (to_terminal) {
            cli_print_line(&text);
        } else {
            ttops_buf_add_char(&text, '\n');
            cli_print_raw(&text);
        }
    }
}
