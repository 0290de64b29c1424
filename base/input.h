/* The text of a user's file, read in pieces. */
#ifndef TTOPS_BASE_INPUT_H
#define TTOPS_BASE_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buf.h"

typedef struct ttops_input ttops_input;

/* "-" is standard input. `path` must outlive the input. On failure *out is NULL. */
ttops_status ttops_input_open(const char *path, ttops_input **out, ttops_error *err);
/* Gives at least one byte, or none at the end of the file. */
ttops_status ttops_input_read(ttops_input *input, char *bytes, size_t capacity, size_t *size, ttops_error *err);
/* How many bytes of the file itself have been taken so far. */
uint64_t ttops_input_position(const ttops_input *input);
void ttops_input_close(ttops_input *input); /* accepts NULL */

/* What messages call the file at `path`. */
const char *ttops_input_name(const char *path);
/* False for anything but a regular file, such as a pipe, on which a read may wait for any length of time. */
bool ttops_input_size(const char *path, uint64_t *size);

#endif
