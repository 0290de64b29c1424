#include "tracer/compare/comparer.h"

#include "base/json/json.h"

void ttops_comparer_go_to(ttops_comparer *comparer, const ttops_entry *entry, ttops_origin origin)
{
    ttops_buf *path = &comparer->path;

    comparer->difference.in_other = entry != comparer->original;
    comparer->difference.line = origin.line;
    ttops_buf_clear(path);
    ttops_json_path_key(path, "operations");
    ttops_json_path_key(path, entry->operation);
    ttops_json_path_key(path, "configurations");
    ttops_json_path_index(path, origin.configuration);
}

void ttops_comparer_report(ttops_comparer *comparer, ttops_difference_kind kind, const char *what,
                           const ttops_json *original, const ttops_json *other)
{
    ttops_difference difference = comparer->difference;

    difference.kind = kind;
    difference.what = what;
    difference.path = ttops_buf_text(&comparer->path);
    difference.original = original;
    difference.other = other;
    comparer->sink->receive(comparer->sink->ctx, &difference);
}

void ttops_comparer_note_spelling(void *ctx, const char *path, const ttops_json *original, const ttops_json *other)
{
    ttops_comparer_report(ctx, TTOPS_DIFFERENCE_SPELLING, "spelled differently", original, other);
}
