/* A list of strings that it does not own. Start from {0}. */
#ifndef TTOPS_BASE_NAMES_H
#define TTOPS_BASE_NAMES_H

#include "base/buf.h"
#include "base/list.h"

typedef TTOPS_LIST(const char *) ttops_names;

/* Byte order, for sorting any array of strings. */
int ttops_by_name(const void *left, const void *right);
/* Appends them with commas between. */
void ttops_buf_add_names(ttops_buf *out, const ttops_names *names);

#endif
