#include "base/json/json.h"

#include "base/io/io.h"

typedef struct {
    ttops_json_check_fn *check;
    ttops_buf text; /* since the reader's values end with the callback */
} loading;

static ttops_status keep_text(void *ctx, ttops_json_stream *stream, const ttops_json *value, ttops_arena *scratch,
                              ttops_error *err)
{
    loading *file = ctx;
    ttops_json checked = *value;

    if (file->check(stream, &checked, scratch, err) != TTOPS_OK)
        return err->status;
    ttops_json_write(&file->text, &checked, TTOPS_JSON_COMPACT);
    return scratch->failed ? ttops_fail_memory(err) : ttops_buf_status(&file->text, err);
}

ttops_status ttops_json_load(const char *path, ttops_json_check_fn *check, ttops_arena *arena, ttops_json *value,
                             ttops_error *err)
{
    static const ttops_json_visitor visitor = {.value = keep_text};
    loading file = {check};
    ttops_status status = ttops_json_read_file(path, &visitor, &file, err);

    if (status == TTOPS_OK)
        status = ttops_json_parse(arena, path, ttops_buf_span(&file.text), value, err);
    ttops_buf_free(&file.text);
    return status;
}

ttops_status ttops_json_save(const char *folder, const char *name, ttops_buf *json, ttops_error *err)
{
    ttops_arena arena = {0};
    const char *path = ttops_path_in(&arena, folder, name);
    ttops_buf text = {.failed = json->failed || arena.failed};

    ttops_json_indent(&text, ttops_buf_span(json), 0);
    ttops_buf_add_char(&text, '\n');

    ttops_status status = text.failed ? ttops_fail_memory(err) : ttops_output_save(path, &text, err);
    ttops_buf_free(&text);
    ttops_buf_free(json);
    ttops_arena_free(&arena);
    return status;
}
