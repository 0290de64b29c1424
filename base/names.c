#include "base/names.h"

int ttops_by_name(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void ttops_buf_add_names(ttops_buf *out, const ttops_names *names)
{
    for (size_t i = 0; i < names->count; i++)
        ttops_buf_printf(out, "%s%s", i > 0 ? ", " : "", names->items[i]);
}
