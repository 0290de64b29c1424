#include "base/json/json.h"

/* Which side's next item comes first: negative for the left, positive for the right, 0 when they pair up. */
static int item_order(const ttops_json *left, const ttops_json *right)
{
    if (!left || !right)
        return left ? -1 : 1;
    return ttops_text_order(left->key, right->key);
}

static size_t diff_items(ttops_buf *path, const ttops_json *left, const ttops_json *right,
                         ttops_json_difference_fn *report, void *ctx)
{
    size_t path_size = path->size;
    size_t found = 0;

    for (size_t i = 0, j = 0; i < left->size || j < right->size;) {
        const ttops_json *left_item = i < left->size ? &left->items[i] : NULL;
        const ttops_json *right_item = j < right->size ? &right->items[j] : NULL;
        int order = item_order(left_item, right_item);

        ttops_json_path_step(path, order <= 0 ? left_item : right_item, i);
        found += ttops_json_diff(path, order <= 0 ? left_item : NULL, order >= 0 ? right_item : NULL, report, ctx);
        path->size = path_size;
        i += order <= 0;
        j += order >= 0;
    }
    return found;
}

size_t ttops_json_diff(ttops_buf *path, const ttops_json *left, const ttops_json *right,
                       ttops_json_difference_fn *report, void *ctx)
{
    if (ttops_json_is(left, TTOPS_JSON_OBJECT) && ttops_json_is(right, TTOPS_JSON_OBJECT))
        return diff_items(path, left, right, report, ctx);
    if (ttops_json_is(left, TTOPS_JSON_ARRAY) && ttops_json_is(right, TTOPS_JSON_ARRAY) && left->size == right->size)
        return diff_items(path, left, right, report, ctx);
    if (ttops_json_equal(left, right))
        return 0;
    report(ctx, ttops_buf_text(path), left, right);
    return 1;
}
