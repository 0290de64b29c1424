#include "base/json/json.h"

void ttops_tally_add(ttops_tally *tally, const ttops_json_stream *stream, const ttops_json *value)
{
    if (tally->count++ == 0)
        ttops_json_write_place(&tally->first_place, stream, value);
}

void ttops_tally_warn(ttops_tally *tally, const ttops_notices *notices, const char *what)
{
    const char *place = ttops_buf_text(&tally->first_place);

    if (tally->count == 1)
        ttops_notify(notices, TTOPS_WARNING, "%s: %s", place, what);
    else if (tally->count > 1)
        ttops_notify(notices, TTOPS_WARNING, "%s: %s (and %zu more like it)", place, what, tally->count - 1);
}

void ttops_tally_free(ttops_tally *tally)
{
    ttops_buf_free(&tally->first_place);
}
