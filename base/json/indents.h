/* The spaces that begin each line of a text, taken out of it and remembered so that columns stay right.
 * They are half of a trace's bytes, and yajl takes longer over a space than over a letter:
 * without this, `ttops hash` takes a fifth longer. Start from {0}. */
#ifndef TTOPS_BASE_JSON_INDENTS_H
#define TTOPS_BASE_JSON_INDENTS_H

#include "base/buf.h"
#include "base/io/io.h"

typedef struct {
    ttops_buf widths;   /* a byte for each newline */
    uint64_t forgotten; /* how many newlines came before those */
} ttops_indents;

/* Takes the next piece of the text, and returns the size that is left of it. Some spaces may stay. */
size_t ttops_indents_strip(ttops_indents *indents, char *bytes, size_t size);
/* From a position in the stripped text to the same one in the original. */
ttops_position ttops_indents_restore(const ttops_indents *indents, ttops_position position);
/* No earlier line will be asked for. */
void ttops_indents_forget_before(ttops_indents *indents, uint64_t line);

#endif
