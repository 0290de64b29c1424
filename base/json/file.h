/* A small JSON file as one value. */
#ifndef TTOPS_BASE_JSON_FILE_H
#define TTOPS_BASE_JSON_FILE_H

#include "base/json/read.h"

/* Checks the document while the places of its parts are known, and may put another, from `scratch`, in its place. */
typedef ttops_status ttops_json_check_fn(ttops_json_stream *stream, ttops_json *value, ttops_arena *scratch,
                                         ttops_error *err);

/* Gives what `check` left, in `arena`. */
ttops_status ttops_json_load(const char *path, ttops_json_check_fn *check, ttops_arena *arena, ttops_json *value,
                             ttops_error *err);
/* Saves compact JSON, indented, as a file in `folder`. Frees the buffer. */
ttops_status ttops_json_save(const char *folder, const char *name, ttops_buf *json, ttops_error *err);

#endif
