/* A table's cells as people read them. */
#include "base/digest.h"
#include "base/formats/formats.h"

enum { NAMES_SHOWN = 5, ERROR_BYTES_SHOWN = 120 };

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

void ttops_add_readable_cell(ttops_buf *out, ttops_column_kind kind, const char *cell)
{
    if (!cell)
        ttops_buf_add_char(out, '-');
    else if (kind == TTOPS_COLUMN_JSON)
        add_readable_json(out, cell);
    else if (kind == TTOPS_COLUMN_HASH && ttops_made_of(cell, TTOPS_HEX_DIGITS))
        ttops_buf_add_text(out, ttops_short_hash(cell).text);
    else if (kind == TTOPS_COLUMN_ERROR)
        add_gist(out, cell);
    else
        ttops_buf_add_text(out, cell);
}
