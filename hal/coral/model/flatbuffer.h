/* Reads FlatBuffers without a schema, and without trusting them. Fields go by their ids.
 *
 * An absent field reads as zero or as empty. So does one that leads outside the buffer, which also sets the flag that
 * the root was given: a caller reads freely, and asks once before it believes what it read. */
#ifndef TTOPS_HAL_CORAL_MODEL_FLATBUFFER_H
#define TTOPS_HAL_CORAL_MODEL_FLATBUFFER_H

#include "hal/device/device.h"

typedef struct {
    ttops_bytes buffer;
    uint64_t at; /* 0 if the table is absent */
    bool *damaged;
} ttops_fb_table;

/* A vector of tables or of strings. */
typedef struct {
    ttops_fb_table first;
    size_t count;
} ttops_fb_vector;

/* Whether a buffer carries that identifier of four characters. */
bool ttops_fb_is(ttops_bytes buffer, const char *identifier);
ttops_fb_table ttops_fb_root(ttops_bytes buffer, bool *damaged);

/* A scalar of `width` bytes, taken as unsigned. */
uint64_t ttops_fb_number(ttops_fb_table table, unsigned field, size_t width);
ttops_fb_table ttops_fb_child(ttops_fb_table table, unsigned field);
/* A string, or a vector of scalars of `width` bytes each. */
ttops_bytes ttops_fb_bytes(ttops_fb_table table, unsigned field, size_t width);
ttops_fb_vector ttops_fb_list(ttops_fb_table table, unsigned field);

/* An index beyond the vector counts as damage. */
ttops_fb_table ttops_fb_table_at(ttops_fb_vector vector, uint64_t index);
ttops_bytes ttops_fb_string_at(ttops_fb_vector vector, uint64_t index);

/* False unless a FlexBuffer's root is a map that has a string under `key`, all within the buffer. */
TTOPS_MUST_CHECK bool ttops_flex_find_string(ttops_bytes buffer, const char *key, ttops_bytes *string);

#endif
