/* What the files of loader/ know of a ttops_db. */
#ifndef TTOPS_LOADER_DB_CONNECTION_H
#define TTOPS_LOADER_DB_CONNECTION_H

#include <libpq-fe.h>

#include "loader/db/db.h"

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

#endif
