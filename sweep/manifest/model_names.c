#include "sweep/manifest/manifest.h"

#include <inttypes.h>

#include "base/formats/formats.h"
#include "base/json/json.h"
#include "tracer/identity/identity.h"

typedef struct {
    size_t source_file, hf_identifier, name, count;
} columns;

static ttops_status read_header(ttops_csv *csv, columns *header, ttops_error *err)
{
    ttops_status status = ttops_csv_find_header(csv, "source_file", err);

    if (status == TTOPS_OK) {
        *header = (columns){ttops_csv_column(csv, "source_file"), ttops_csv_column(csv, "hf_model_identifier"),
                            ttops_csv_column(csv, "model_name"), csv->fields.count};
        if (header->name == SIZE_MAX)
            header->name = ttops_csv_column(csv, "model"); /* as 'ttops query models' calls it */
        if (header->name == SIZE_MAX)
            status = ttops_text_file_fail(csv->file, csv->start, err, "the header has no column 'model_name'");
    }
    if (status == TTOPS_INPUT)
        ttops_error_hint(err, "the columns are source_file, hf_model_identifier and model_name, in any order");
    return status;
}

/* Databases write a null in several ways. */
static const char *cell(const ttops_csv *csv, size_t column)
{
    const char *text = ttops_csv_field(csv, column);

    return text[0] == '\0' || strcmp(text, "NULL") == 0 || strcmp(text, "\\N") == 0 ? NULL : text;
}

static ttops_status add_row(ttops_model_names *names, const ttops_model_name *row, ttops_error *err)
{
    ttops_json_writer key = {0};

    ttops_json_add_strings(&key, NULL, (const char *[]){row->source_file, row->hf_identifier}, 2);

    uint32_t model = ttops_intern_buf(&names->models, &key.text);
    uint32_t name = ttops_intern_string(&names->names, row->name);
    ttops_buf_free(&key.text);
    if (model == name && model == names->rows.count)
        ttops_list_push(&names->rows, *row);
    if (model == name) /* both are new, or the row is a repeat */
        return TTOPS_OK;

    const ttops_model_name *earlier = &names->rows.items[name < model ? name : model];
    uint64_t line = ttops_text_file_locate(&names->file, earlier->place).line;
    if (name < model)
        return ttops_text_file_fail(&names->file, row->place, err,
                                    "line %" PRIu64 " gives the name '%s' to another model", line, row->name);
    return ttops_text_file_fail(&names->file, row->place, err, "line %" PRIu64 " calls this model '%s', not '%s'", line,
                                earlier->name, row->name);
}

static ttops_status read_row(ttops_csv *csv, const columns *header, ttops_model_names *names, ttops_error *err)
{
    if (ttops_csv_read(csv, err) != TTOPS_OK)
        return err->status;
    for (size_t column = header->count; column < csv->fields.count; column++) {
        if (!cell(csv, column))
            continue;
        ttops_text_file_error(csv->file, csv->start, err, "this row has more fields than the header's %zu",
                              header->count);
        ttops_error_hint(err, "put quotes around a field that has '%c' in it", csv->separator);
        return TTOPS_INPUT;
    }

    ttops_model_name row = {cell(csv, header->source_file), cell(csv, header->hf_identifier), cell(csv, header->name),
                            csv->start};
    if (!row.name) /* an empty row, a footer, or a model that the other database never named */
        return TTOPS_OK;
    if (!row.source_file)
        return ttops_text_file_fail(csv->file, csv->start, err, "'%s' has no source_file", row.name);
    if (strlen(row.name) > TTOPS_MAX_NAME)
        return ttops_text_file_fail(csv->file, csv->start, err, "past the limit of %d bytes for a model's name",
                                    TTOPS_MAX_NAME);
    return add_row(names, &row, err);
}

ttops_status ttops_model_names_read(const char *path, ttops_model_names *names, ttops_error *err)
{
    ttops_csv csv = {.file = &names->file, .arena = &names->arena};
    columns header = {0};
    ttops_status status = ttops_text_file_read(path, &names->file, err);

    if (status == TTOPS_OK)
        status = read_header(&csv, &header, err);
    while (status == TTOPS_OK && ttops_csv_has_more(&csv))
        status = read_row(&csv, &header, names, err);
    ttops_csv_free(&csv);
    return status;
}

void ttops_model_names_free(ttops_model_names *names)
{
    ttops_text_file_free(&names->file);
    ttops_list_free(&names->rows);
    ttops_intern_free(&names->models);
    ttops_intern_free(&names->names);
    ttops_arena_free(&names->arena);
}
