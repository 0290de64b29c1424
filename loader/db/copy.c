#include "loader/db/connection.h"

#include <endian.h>

#include "base/time.h"

enum { SEND_SIZE = 128 * 1024, INT4_TYPE = 23, JSONB_VERSION = 1 };

static void add_16(ttops_copy *copy, uint16_t value)
{
    value = htobe16(value);
    ttops_buf_add(&copy->pending, &value, sizeof value);
}

static void add_32(ttops_copy *copy, uint32_t value)
{
    value = htobe32(value);
    ttops_buf_add(&copy->pending, &value, sizeof value);
}

static ttops_status start(ttops_copy *copy, ttops_error *err)
{
    static const char signature[] = "PGCOPY\n\377\r\n"; /* its terminator is part of it */

    ttops_buf_add(&copy->pending, signature, sizeof signature);
    add_32(copy, 0); /* flags */
    add_32(copy, 0); /* size of the header extension */

    PGresult *result = PQsendQuery(copy->db->connection, copy->sql) ? ttops_db_next_result(copy->db) : NULL;
    ttops_status status = PQresultStatus(result) == PGRES_COPY_IN ? TTOPS_OK : ttops_db_fail(copy->db, result, err);
    PQclear(result);
    return status;
}

static ttops_status send_pending(ttops_copy *copy, ttops_error *err)
{
    if (copy->pending.size > INT32_MAX)
        ttops_out_of_memory();
    if (PQputCopyData(copy->db->connection, copy->pending.data, (int)copy->pending.size) != 1)
        return ttops_db_fail(copy->db, NULL, err);
    ttops_buf_clear(&copy->pending);
    return TTOPS_OK;
}

ttops_status ttops_copy_row(ttops_copy *copy, uint16_t fields, ttops_error *err)
{
    if (copy->rows++ == 0 && start(copy, err) != TTOPS_OK)
        return err->status;
    add_16(copy, fields);
    return copy->pending.size < SEND_SIZE ? TTOPS_OK : send_pending(copy, err);
}

void ttops_copy_null(ttops_copy *copy)
{
    add_32(copy, UINT32_MAX);
}

void ttops_copy_boolean(ttops_copy *copy, bool value)
{
    ttops_copy_text(copy, value ? "\1" : "\0", 1);
}

void ttops_copy_int16(ttops_copy *copy, int16_t value)
{
    add_32(copy, sizeof value);
    add_16(copy, (uint16_t)value);
}

void ttops_copy_int32(ttops_copy *copy, int32_t value)
{
    add_32(copy, sizeof value);
    add_32(copy, (uint32_t)value);
}

void ttops_copy_int64(ttops_copy *copy, int64_t value)
{
    add_32(copy, sizeof value);
    add_32(copy, (uint32_t)((uint64_t)value >> 32));
    add_32(copy, (uint32_t)value);
}

void ttops_copy_double(ttops_copy *copy, double value)
{
    int64_t bits = 0;

    memcpy(&bits, &value, sizeof bits);
    ttops_copy_int64(copy, bits);
}

void ttops_copy_time(ttops_copy *copy, int64_t microseconds)
{
    const int64_t year_2000 = 946684800000000; /* from which PostgreSQL counts */

    if (microseconds == TTOPS_NO_TIME)
        ttops_copy_null(copy);
    else
        ttops_copy_int64(copy, microseconds - year_2000);
}

void ttops_copy_text(ttops_copy *copy, const char *text, size_t size)
{
    add_32(copy, (uint32_t)size);
    ttops_buf_add(&copy->pending, text, size);
}

void ttops_copy_string(ttops_copy *copy, const char *text)
{
    if (text)
        ttops_copy_text(copy, text, strlen(text));
    else
        ttops_copy_null(copy);
}

void ttops_copy_jsonb(ttops_copy *copy, const char *text)
{
    if (!text) {
        ttops_copy_null(copy);
        return;
    }
    add_32(copy, (uint32_t)(1 + strlen(text)));
    ttops_buf_add_char(&copy->pending, JSONB_VERSION);
    ttops_buf_add_text(&copy->pending, text);
}

void ttops_copy_int32_array(ttops_copy *copy, const int32_t *values, size_t count)
{
    const uint32_t header[] = {1 /* dimension */, 0 /* no nulls */, INT4_TYPE, (uint32_t)count, 1 /* lower bound */};

    add_32(copy, (uint32_t)(sizeof header + count * 2 * sizeof *values));
    for (size_t i = 0; i < TTOPS_COUNT(header); i++)
        add_32(copy, header[i]);
    for (size_t i = 0; i < count; i++)
        ttops_copy_int32(copy, values[i]);
}

static ttops_status finish(ttops_copy *copy, ttops_error *err)
{
    add_16(copy, UINT16_MAX);
    if (send_pending(copy, err) != TTOPS_OK)
        return err->status;
    if (PQputCopyEnd(copy->db->connection, NULL) != 1)
        return ttops_db_fail(copy->db, NULL, err);
    return ttops_db_take_results(copy->db, ttops_db_next_result(copy->db), NULL, err);
}

ttops_status ttops_copy_end(ttops_copy *copy, ttops_status status, ttops_error *err)
{
    if (status == TTOPS_OK && copy->rows > 0)
        status = finish(copy, err);
    ttops_buf_free(&copy->pending);
    return status;
}
