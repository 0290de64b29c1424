/* COPY FROM STDIN in binary format, which needs no escaping. It starts with the first row, so no rows cost nothing. */
#ifndef TTOPS_LOADER_DB_COPY_H
#define TTOPS_LOADER_DB_COPY_H

#include "loader/db/connection.h"

/* Set the first two members and zero the rest. */
typedef struct {
    ttops_db *db;
    const char *sql;
    ttops_buf pending;
    size_t rows;
} ttops_copy;

/* Begins a row; add exactly that many fields after it. */
ttops_status ttops_copy_row(ttops_copy *copy, uint16_t fields, ttops_error *err);
void ttops_copy_null(ttops_copy *copy);
void ttops_copy_boolean(ttops_copy *copy, bool value);
void ttops_copy_int16(ttops_copy *copy, int16_t value);
void ttops_copy_int32(ttops_copy *copy, int32_t value);
void ttops_copy_int64(ttops_copy *copy, int64_t value);
void ttops_copy_double(ttops_copy *copy, double value);
/* Microseconds since 1970, or TTOPS_NO_TIME. */
void ttops_copy_time(ttops_copy *copy, int64_t microseconds);
/* For text, json and enum columns. */
void ttops_copy_text(ttops_copy *copy, const char *text, size_t size);
/* These two take NULL. */
void ttops_copy_string(ttops_copy *copy, const char *text);
void ttops_copy_jsonb(ttops_copy *copy, const char *text);
void ttops_copy_int32_array(ttops_copy *copy, const int32_t *values, size_t count);

/* Ends the COPY if `status`, the outcome of adding the rows, is TTOPS_OK. Frees it either way. */
ttops_status ttops_copy_end(ttops_copy *copy, ttops_status status, ttops_error *err);

#endif
