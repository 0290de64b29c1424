/* Talking to PostgreSQL. */
#ifndef TTOPS_LOADER_DB_DB_H
#define TTOPS_LOADER_DB_DB_H

#include <libpq-fe.h>

#include "base/formats/formats.h"
#include "base/intern.h"

/*
 * A connection to the database, and its one transaction at a time.
 * Nothing is used that outlives a transaction, so a pooler in transaction mode is fine.
 */

#define TTOPS_DEFAULT_SCHEMA "ttnn_ops"

typedef struct ttops_db ttops_db;

typedef struct {
    const char *url;    /* as given with --db; NULL leaves it to the environment */
    const char *schema; /* NULL for the default */
    const ttops_notices *notices;
} ttops_db_options;

/* Decides which database is meant, and checks the options. It connects only when a transaction begins. */
ttops_status ttops_db_open(const ttops_db_options *options, ttops_db **out, ttops_error *err);
void ttops_db_close(ttops_db *db); /* accepts NULL; rolls back */

bool ttops_db_is_private(const ttops_db *db);
const char *ttops_db_schema(const ttops_db *db);
/* For messages; it has no password. */
const char *ttops_db_name(const ttops_db *db);
/* For another client, with any password. Starts the private cluster. */
ttops_status ttops_db_url(ttops_db *db, const char **url, ttops_error *err);

typedef enum {
    TTOPS_DB_READ,   /* sees one snapshot; the schema must exist */
    TTOPS_DB_CHANGE, /* excludes other writers; the schema must exist */
    TTOPS_DB_CREATE, /* the same, but creates it if need be */
} ttops_db_access;

/* An older schema is migrated, even for reading; a newer one, or another tool's, is refused. */
ttops_status ttops_db_begin(ttops_db *db, ttops_db_access access, ttops_error *err);
ttops_status ttops_db_commit(ttops_db *db, ttops_error *err);
/* Gives up the transaction, whatever state it is in. */
void ttops_db_abandon(ttops_db *db);

/* In a transaction of its own: one row of versions and totals, or none if there is no schema yet. */
ttops_status ttops_db_totals(ttops_db *db, ttops_table *totals, ttops_error *err);

/*
 * What the files of loader/ know of a ttops_db.
 */

struct ttops_db {
    const char *schema;
    const ttops_notices *notices;
    bool is_private;
    int wait_seconds; /* for a server that is slow to wake */
    ttops_buf url, name;
    PGconn *connection; /* NULL until needed, and after a transaction is abandoned */
    bool writes;        /* whether the transaction may */

    /* Of the last failure. */
    char sqlstate[6];    /* empty if the server gave none */
    bool is_unreachable; /* the connection was lost, or refused for a reason that may pass */
};

/* Tries once, unless it is connected. */
ttops_status ttops_db_connect(ttops_db *db, ttops_error *err);
/* Records the failure that `result`, or for NULL the connection, tells of, and returns its status. */
ttops_status ttops_db_fail(ttops_db *db, const PGresult *result, ttops_error *err);

/*
 * COPY FROM STDIN in binary format, which needs no escaping. It starts with the first row, so no rows cost nothing.
 */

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

/*
 * Running SQL. Values always travel as parameters, in text form.
 */

enum { TTOPS_MAX_PARAMETERS = 16 };

typedef struct {
    const char *sql;
    ttops_table *rows; /* an empty table that receives the result, or NULL */
    int count;
    const char *parameters[TTOPS_MAX_PARAMETERS]; /* NULL is null */
} ttops_statement;

/* Runs statements in order, in one round trip. After a failure the transaction can only be abandoned. */
ttops_status ttops_db_run(ttops_db *db, const ttops_statement *statements, size_t count, ttops_error *err);
ttops_status ttops_db_run_one(ttops_db *db, const ttops_statement *statement, ttops_error *err);
/* Runs SQL that has no parameters and may hold several statements. */
ttops_status ttops_db_script(ttops_db *db, const char *sql, ttops_error *err);

/* The result holds one row. */
typedef ttops_status ttops_row_fn(void *ctx, const PGresult *row, ttops_error *err);
/* Streams a result of any size; `rows` is not used. */
ttops_status ttops_db_each_row(ttops_db *db, const ttops_statement *statement, ttops_row_fn *receive, void *ctx,
                               ttops_error *err);
const char *ttops_row_text(const PGresult *row, int column); /* NULL for null */
int64_t ttops_row_integer(const PGresult *row, int column);  /* 0 for null */
bool ttops_row_is_true(const PGresult *row, int column);

/* An array parameter. Start from {0}. */
typedef struct {
    ttops_buf text;
} ttops_array;

void ttops_array_add(ttops_array *array, const char *text); /* NULL is null */
void ttops_array_add_integer(ttops_array *array, int64_t integer);
/* The literal, valid until the next change. If memory ran out it is malformed, so that the statement fails. */
const char *ttops_array_text(ttops_array *array);
void ttops_arrays_free(ttops_array *arrays, size_t count);

/* A statement whose parameters are these arrays. */
ttops_statement ttops_statement_of_arrays(const char *sql, ttops_table *rows, ttops_array *arrays, int count);

/*
 * The database's ids for things that the client has numbered from 0.
 */

typedef TTOPS_LIST(int64_t) ttops_ids; /* 0 is null */

/* Appends the first column of a result, which must have `expected` rows. */
ttops_status ttops_ids_take(ttops_ids *ids, const ttops_table *rows, size_t expected, ttops_error *err);
/* Adds the texts of a set, from number `first` on. */
void ttops_array_add_set(ttops_array *array, const ttops_intern *set, size_t first);

/* A result whose rows are found by their column "id". Start from {0}; run a statement into `rows`, then index it. */
typedef struct {
    ttops_table rows;
    ttops_intern ids;
} ttops_lookup;

ttops_status ttops_lookup_index(ttops_lookup *lookup, ttops_error *err);
/* The number of the row, or TTOPS_NONE. */
uint32_t ttops_lookup_find(const ttops_lookup *lookup, int64_t id);
void ttops_lookup_free(ttops_lookup *lookup);

#endif
