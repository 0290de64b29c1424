#include "base/json/json.h"

void ttops_flaw_add(ttops_flaw *flaw, const ttops_json_stream *stream, const ttops_json *value)
{
    if (flaw->count++ == 0)
        ttops_json_write_place(&flaw->first_place, stream, value);
}

void ttops_flaw_warn(ttops_flaw *flaw, const ttops_notices *notices, const char *what)
{
    const char *place = ttops_buf_text(&flaw->first_place);

    if (flaw->count == 1)
        ttops_notify(notices, TTOPS_WARNING, "%s: %s", place, what);
    else if (flaw->count > 1)
        ttops_notify(notices, TTOPS_WARNING, "%s: %s (and %zu more like it)", place, what, flaw->count - 1);
}

void ttops_flaw_free(ttops_flaw *flaw)
{
    ttops_buf_free(&flaw->first_place);
}
