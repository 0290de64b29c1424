#include "cli/output/output.h"

#include "base/formats/formats.h"
#include "base/json/json.h"

enum { HASH_DIGITS_SHOWN = 12, NAMES_SHOWN = 5, ERROR_BYTES_SHOWN = 120, GAP = 2 };

static void add_names(ttops_buf *out, const ttops_json *names)
{
    size_t shown = names->size > NAMES_SHOWN + 1 ? NAMES_SHOWN : names->size;

    for (size_t i = 0; i < shown; i++)
        ttops_buf_printf(out, "%s%s", i > 0 ? ", " : "",
                         ttops_json_string(&names->items[i]) ? names->items[i].text : "-");
    if (shown < names->size)
        ttops_buf_printf(out, " and %zu more", names->size - shown);
}

/* ["a","b"] as a, b and [1,2] as [1, 2]. */
static void add_readable_json(ttops_buf *out, const char *json)
{
    ttops_arena arena = {0};
    ttops_error ignored;
    ttops_json value;

    if (ttops_json_parse(&arena, "a cell", ttops_span_of(json), &value, &ignored) != TTOPS_OK)
        ttops_buf_add_text(out, json);
    else if (value.type == TTOPS_JSON_BOOLEAN)
        ttops_buf_add_text(out, strcmp(value.text, "true") == 0 ? "yes" : "no");
    else if (ttops_json_string(ttops_json_item(&value, 0)))
        add_names(out, &value);
    else
        ttops_json_write(out, &value, TTOPS_JSON_PYTHON);
    ttops_arena_free(&arena);
}

/* An error can run to pages. Shows its start on one line, cut between characters. */
static void add_gist(ttops_buf *out, const char *error)
{
    size_t start = out->size;

    for (; *error != '\0' && (out->size - start < ERROR_BYTES_SHOWN || ttops_utf8_continues(*error)); error++)
        if (!ttops_is_space(*error) || !ttops_is_space(error[1]))
            ttops_buf_add(out, ttops_is_space(*error) ? " " : error, 1);
    if (*error != '\0')
        ttops_buf_add_text(out, "...");
}

void cli_add_readable_cell(ttops_buf *out, const ttops_column *column, const char *cell)
{
    bool is_hash = ttops_ends_with(column->name, "hash") || ttops_ends_with(column->name, "sha");

    if (!cell)
        ttops_buf_add_char(out, '-');
    else if (column->kind == TTOPS_COLUMN_JSON)
        add_readable_json(out, cell);
    else if (is_hash && ttops_made_of(cell, TTOPS_HEX_DIGITS))
        ttops_buf_add(out, cell, strnlen(cell, HASH_DIGITS_SHOWN));
    else if (strcmp(column->name, "error") == 0)
        add_gist(out, cell);
    else
        ttops_buf_add_text(out, cell);
}

/* Appends the cell of line `line`, where the heading is line 0, and returns its width. */
static size_t add_cell(ttops_buf *out, const ttops_table *table, size_t line, size_t column)
{
    const ttops_column *heading = &table->columns.items[column];
    ttops_buf readable = {0};

    if (line == 0)
        return cli_add_visible(out, heading->name);
    cli_add_readable_cell(&readable, heading, ttops_table_cell(table, line - 1, column));

    size_t width = cli_add_visible(out, ttops_buf_text(&readable));
    out->failed |= readable.failed;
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
    text.failed |= cell->failed;
    cli_print_raw(&text);
}

void cli_print_table(const ttops_table *table, size_t indent)
{
    size_t *widths = calloc(table->columns.count + 1, sizeof *widths);
    size_t lines = ttops_table_rows(table) + 1;
    ttops_buf cell = {.failed = !widths};

    for (size_t line = 0; widths && line < lines; line++) {
        for (size_t column = 0; column < table->columns.count; column++) {
            ttops_buf_clear(&cell);
            size_t width = add_cell(&cell, table, line, column);
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    for (size_t line = 0; widths && !cell.failed && line < lines; line++)
        print_aligned(table, line, widths, indent, &cell);
    ttops_buf_clear(&cell);
    cli_print_raw(&cell); /* nothing, but a failure is noted */
    free(widths);
}

void cli_print_markdown_table(const ttops_table *table)
{
    ttops_buf text = {0};
    ttops_buf cell = {0};

    for (size_t column = 0; column < table->columns.count; column++)
        ttops_buf_printf(&text, "| %s ", table->columns.items[column].name);
    ttops_buf_add_text(&text, "|\n");
    for (size_t column = 0; column < table->columns.count; column++)
        ttops_buf_add_text(&text, table->columns.items[column].kind == TTOPS_COLUMN_NUMBER ? "| ---: " : "| --- ");
    ttops_buf_add_text(&text, "|\n");
    for (size_t row = 0; row < ttops_table_rows(table); row++) {
        for (size_t column = 0; column < table->columns.count; column++) {
            ttops_buf_clear(&cell);
            cli_add_readable_cell(&cell, &table->columns.items[column], ttops_table_cell(table, row, column));
            ttops_buf_add_text(&text, column > 0 ? " | " : "| ");
            ttops_markdown_text(&text, ttops_buf_text(&cell));
        }
        ttops_buf_add_text(&text, " |\n");
    }
    text.failed |= cell.failed;
    ttops_buf_free(&cell);
    cli_print_raw(&text);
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
            cli_line("%s", ttops_buf_text(&text));
            ttops_buf_clear(&text);
        } else {
            ttops_buf_add_char(&text, '\n');
        }
        cli_print_raw(&text);
    }
}
