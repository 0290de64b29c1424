/* Turning what libpq reports into a message and a hint. */
#include "base/text.h"
#include "loader/db/db.h"

/* libpq's messages run over several indented lines. */
static void join_lines(char *message)
{
    char *end = message;

    for (const char *next = message; *next != '\0'; next++) {
        if (!ttops_is_space(*next))
            *end++ = *next;
        else if (next[1] != '\0' && !ttops_is_space(next[1]))
            *end++ = ' ';
    }
    *end = '\0';
}

static const char *field(const PGresult *result, int code)
{
    const char *text = PQresultErrorField(result, code);

    return text ? text : "";
}

/* A server says why it hangs up before it does, when libpq still takes the connection for sound. */
static bool is_lost(const PGconn *connection, const PGresult *result)
{
    const char *severity = field(result, PG_DIAG_SEVERITY_NONLOCALIZED);

    return PQstatus(connection) == CONNECTION_BAD || strcmp(severity, "FATAL") == 0 || strcmp(severity, "PANIC") == 0 ||
           ttops_starts_with(field(result, PG_DIAG_SQLSTATE), "08");
}

static const char *cause_of(const ttops_db *db, const PGresult *result)
{
    const char *const causes[] = {field(result, PG_DIAG_MESSAGE_PRIMARY), PQresultErrorMessage(result),
                                  PQerrorMessage(db->connection)};
    bool server_spoke = field(result, PG_DIAG_SQLSTATE)[0] != '\0';

    for (size_t i = 0; i < (server_spoke ? 1 : TTOPS_COUNT(causes)); i++)
        if (ttops_span_trim(ttops_span_of(causes[i])).size > 0)
            return causes[i];
    return db->is_unreachable ? "the connection was lost" : "the server gave an unexpected answer";
}

ttops_status ttops_db_fail(ttops_db *db, const PGresult *result, ttops_error *err)
{
    const char *detail = field(result, PG_DIAG_MESSAGE_DETAIL);
    const char *sqlstate = field(result, PG_DIAG_SQLSTATE);

    db->is_unreachable = is_lost(db->connection, result);
    db->sqlstate[0] = '\0';
    if (strlen(sqlstate) < sizeof db->sqlstate)
        memcpy(db->sqlstate, sqlstate, strlen(sqlstate) + 1);

    if (strcmp(sqlstate, "22021") == 0) /* files are checked as they are read, so it was typed */
        return ttops_fail(err, TTOPS_INPUT, "an operand or option is not UTF-8: %s", cause_of(db, result));
    ttops_error_set(err, TTOPS_DATABASE, "%s: %s%s%s", ttops_db_name(db), cause_of(db, result), detail[0] ? ": " : "",
                    detail);
    join_lines(err->message);
    if (db->is_unreachable)
        ttops_error_hint(err, "the connection was lost%s; running the command again is safe",
                         db->writes ? ", and nothing was stored" : "");
    else if (strcmp(sqlstate, "42501") == 0 || strcmp(sqlstate, "25006") == 0)
        ttops_error_hint(err, "connect as a role that may do this; docs/database.md lists the grants");
    return TTOPS_DATABASE;
}
