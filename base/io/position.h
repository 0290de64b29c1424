/* Places in a text file, as an editor shows them. */
#ifndef TTOPS_BASE_IO_POSITION_H
#define TTOPS_BASE_IO_POSITION_H

#include <stddef.h>
#include <stdint.h>

/* Both count from 1; a column is a character, not a byte. */
typedef struct {
    uint64_t line, column;
} ttops_position;

/* The position after `size` more bytes of UTF-8. */
ttops_position ttops_position_after(ttops_position start, const char *bytes, size_t size);

#endif
