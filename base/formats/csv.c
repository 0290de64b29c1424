#include "base/formats/formats.h"

#include <csv.h>

enum { MOST_LINES_BEFORE_HEADER = 20 };

typedef struct {
    ttops_csv *csv;
    size_t field_start;
    bool has_ended;
} record_reader;

static void on_field(void *text, size_t size, void *ctx)
{
    record_reader *reader = ctx;
    ttops_span field = ttops_span_trim((ttops_span){text, size});

    ttops_list_push(&reader->csv->fields, ttops_arena_copy(reader->csv->arena, field.data, field.size));
    reader->field_start = reader->csv->next + 1;
}

static void on_record(int terminator, void *ctx)
{
    ((record_reader *)ctx)->has_ended = true;
}

static void *resize(void *memory, size_t size)
{
    return ttops_resize(memory, size, 1);
}

/* libcsv gives no offsets, so it is fed byte by byte. */
ttops_status ttops_csv_read(ttops_csv *csv, ttops_error *err)
{
    const char *text = csv->file->text.data;
    record_reader reader = {csv, csv->start = csv->next};
    struct csv_parser parser;
    ttops_status status = TTOPS_OK;

    csv->fields.count = 0;
    (void)csv_init(&parser, 0); /* it only refuses a null pointer */
    csv_set_delim(&parser, (unsigned char)csv->separator);
    csv_set_realloc_func(&parser, resize);
    for (; status == TTOPS_OK && !reader.has_ended && ttops_csv_has_more(csv); csv->next++) {
        (void)csv_set_opts(&parser, text[csv->next] == '"' ? 0 : CSV_STRICT); /* a quote may stand in a bare field */
        if (csv_parse(&parser, text + csv->next, 1, on_field, on_record, &reader) != 1) {
            status = ttops_text_file_fail(csv->file, csv->next, err, "there is text after the closing quote");
            ttops_error_hint(err, "inside quotes, write a quote twice");
        }
    }
    (void)csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (status == TTOPS_OK && csv_fini(&parser, on_field, on_record, &reader) != 0)
        status = ttops_text_file_fail(csv->file, reader.field_start, err, "this quote is never closed");
    csv_free(&parser);
    csv->next += strspn(text + csv->next, "\r\n");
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
            if (ttops_csv_read(csv, err) == TTOPS_OK && ttops_csv_column(csv, name) != SIZE_MAX)
                return TTOPS_OK;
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
