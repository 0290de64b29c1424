/* Something that may occur a million times in a file, and deserves one warning. Start from {0}. */
#ifndef TTOPS_BASE_JSON_TALLY_H
#define TTOPS_BASE_JSON_TALLY_H

#include "base/json/read.h"

typedef struct {
    size_t count;
    ttops_buf first_place;
} ttops_tally;

void ttops_tally_add(ttops_tally *tally, const ttops_json_stream *stream, const ttops_json *value);
/* Says "PLACE: what (and N more)", if it occurred at all. */
void ttops_tally_warn(ttops_tally *tally, const ttops_notices *notices, const char *what);
void ttops_tally_free(ttops_tally *tally);

#endif
