#include "base/formats/formats.h"

enum { MOST_LINES_BEFORE_HEADER = 20 };

static ttops_status read_quoted(ttops_csv *csv, ttops_buf *field, ttops_error *err)
{
    const char *text = csv->file->text.data;
    size_t opening = csv->next;

    do {
        size_t size = strcspn(text + ++csv->next, "\"");
        if (text[csv->next + size] == '\0')
            return ttops_text_file_fail(csv->file, opening, err, "this quote is never closed");
        ttops_buf_add(field, text + csv->next, size + (text[csv->next + size + 1] == '"'));
        csv->next += size + 1;
    } while (text[csv->next] == '"');
    csv->next += strspn(text + csv->next, " ");
    return TTOPS_OK;
}

static ttops_status read_field(ttops_csv *csv, ttops_buf *field, ttops_error *err)
{
    const char *text = csv->file->text.data;
    const char ends[] = {csv->separator, '\r', '\n', '\0'};

    ttops_buf_clear(field);
    csv->next += strspn(text + csv->next, " ");
    if (text[csv->next] != '"') {
        size_t size = strcspn(text + csv->next, ends);
        ttops_buf_add(field, text + csv->next, size);
        csv->next += size;
    } else if (read_quoted(csv, field, err) != TTOPS_OK) {
        return err->status;
    } else if (!strchr(ends, text[csv->next])) {
        ttops_text_file_error(csv->file, csv->next, err, "there is text after the closing quote");
        ttops_error_hint(err, "inside quotes, write a quote twice");
        return TTOPS_INPUT;
    }

    ttops_span trimmed = ttops_span_trim(ttops_span_of(ttops_buf_text(field)));
    const char *copy = ttops_arena_copy(csv->arena, trimmed.data, trimmed.size);
    return copy && !field->failed && ttops_list_push(&csv->fields, copy) ? TTOPS_OK : ttops_fail_memory(err);
}

ttops_status ttops_csv_read(ttops_csv *csv, ttops_error *err)
{
    const char *text = csv->file->text.data;
    ttops_buf field = {0};

    csv->start = csv->next;
    csv->fields.count = 0;

    ttops_status status = read_field(csv, &field, err);
    while (status == TTOPS_OK && text[csv->next] == csv->separator) {
        csv->next++;
        status = read_field(csv, &field, err);
    }
    csv->next += strspn(text + csv->next, "\r\n");
    ttops_buf_free(&field);
    return status;
}

const char *ttops_csv_field(const ttops_csv *csv, size_t column)
{
    return column < csv->fields.count ? csv->fields.items[column] : "";
}

static bool is_heading(const char *field, const char *name)
{
    for (; *field != '\0' && *name != '\0'; field++, name++)
        if ((*field == ' ' || *field == '-' ? '_' : ttops_lower(*field)) != *name)
            return false;
    return *field == *name;
}

size_t ttops_csv_column(const ttops_csv *csv, const char *name)
{
    for (size_t i = 0; i < csv->fields.count; i++)
        if (is_heading(csv->fields.items[i], name))
            return i;
    return SIZE_MAX;
}

ttops_status ttops_csv_find_header(ttops_csv *csv, const char *name, ttops_error *err)
{
    const char *text = csv->file->text.data;
    size_t start = 0;

    for (size_t line = 0; line <= MOST_LINES_BEFORE_HEADER && text[start] != '\0'; line++) {
        for (const char *separator = ",;\t|"; *separator != '\0'; separator++) {
            csv->separator = *separator;
            csv->next = start;

            ttops_status status = ttops_csv_read(csv, err);
            if (status == TTOPS_IO || (status == TTOPS_OK && ttops_csv_column(csv, name) != SIZE_MAX))
                return status;
        }
        start += strcspn(text + start, "\r\n");
        start += strspn(text + start, "\r\n");
    }
    return ttops_text_file_fail(csv->file, 0, err, "there is no header with a column '%s'", name);
}

void ttops_csv_free(ttops_csv *csv)
{
    ttops_list_free(&csv->fields);
}
