#include "base/json/json.h"

#include "base/io/io.h"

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
