/* A connection to the database, and its one transaction at a time.
 * Nothing is used that outlives a transaction, so a pooler in transaction mode is fine. */
#ifndef TTOPS_LOADER_DB_DB_H
#define TTOPS_LOADER_DB_DB_H

#include "base/formats/table.h"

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

#endif
