/* Which database is meant, reaching it, and saying why that failed. */
#include "loader/db/connection.h"

#include <errno.h>
#include <poll.h>
#include <sys/random.h>

#include "base/time.h"
#include "loader/cluster/cluster.h"

#define WAIT_VARIABLE "TTOPS_CONNECT_WAIT"
#define AFTER_SEVERITY ":  " /* in every message that libpq passes on from a server */

enum { LONGEST_IDENTIFIER = 63, OLDEST_SERVER = 14, DEFAULT_WAIT = 30, LONGEST_WAIT = 24 * 60 * 60 };
enum { FIRST_PAUSE_MS = 100, LONGEST_PAUSE_MS = 3200, POLL_MS = 20 };

/* Sets *url to NULL for the private cluster, and *origin to where the choice came from. */
static ttops_status choose_url(const char *option, const char **url, const char **origin, ttops_error *err)
{
    const struct {
        const char *origin, *url;
    } choices[] = {{"--db", option},
                   {"TTNN_OPS_DATABASE_URL", getenv("TTNN_OPS_DATABASE_URL")},
                   {"NEON_CONNECTION_STRING", getenv("NEON_CONNECTION_STRING")}};
    const char *empty = NULL;

    for (size_t i = 0; i < (option ? 1 : TTOPS_COUNT(choices)); i++) {
        if (choices[i].url && ttops_span_trim(ttops_span_of(choices[i].url)).size > 0) {
            *url = strcmp(choices[i].url, "private") != 0 ? choices[i].url : NULL;
            *origin = choices[i].origin;
            return TTOPS_OK;
        }
        if (choices[i].url && !empty)
            empty = choices[i].origin;
    }
    *url = NULL;
    if (!empty)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_DATABASE, "%s is set but empty", empty);
    ttops_error_hint(err,
                     "in CI, check that the secret exists; for the private cluster, unset it or pass --db private");
    return TTOPS_DATABASE;
}

static const char *setting(const PQconninfoOption *settings, const char *keyword)
{
    for (; settings->keyword; settings++)
        if (strcmp(settings->keyword, keyword) == 0 && settings->val)
            return settings->val;
    return "";
}

/* An unescaped @, / or ? in a password moves the rest of it into these, and from there into messages. */
static bool may_show_password(const PQconninfoOption *settings)
{
    const char *host = setting(settings, "host");
    const char *port = setting(settings, "port");

    return (host[0] != '\0' && host[0] != '/' && strchr(host + 1, '@')) || strchr(setting(settings, "dbname"), '@') ||
           (port[0] != '\0' && !ttops_made_of(port, TTOPS_DIGITS ","));
}

static void name_server(ttops_buf *name, const PQconninfoOption *settings)
{
    const char *user = setting(settings, "user");
    const char *host = setting(settings, "host")[0] ? setting(settings, "host") : setting(settings, "hostaddr");
    const char *port = setting(settings, "port");

    ttops_buf_printf(name, "postgresql://%s%s%s%s%s/%s", user, user[0] ? "@" : "", host[0] != '/' ? host : "",
                     port[0] ? ":" : "", port, setting(settings, "dbname"));
    if (host[0] == '/')
        ttops_buf_printf(name, "?host=%s", host);
}

static ttops_status use_server(ttops_db *db, const char *url, const char *origin, ttops_error *err)
{
    ttops_span trimmed = ttops_span_trim(ttops_span_of(url)); /* a pasted secret often ends in a newline */

    ttops_buf_add(&db->url, trimmed.data, trimmed.size);

    char *complaint = NULL; /* it quotes the string, so it is not passed on */
    PQconninfoOption *settings = PQconninfoParse(ttops_buf_text(&db->url), &complaint);
    if (!settings && (!complaint || ttops_starts_with(complaint, "out of memory")))
        ttops_out_of_memory();
    PQfreemem(complaint);

    bool usable = settings && !may_show_password(settings);
    if (usable)
        name_server(&db->name, settings);
    PQconninfoFree(settings);
    if (usable)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_DATABASE, "%s is not a valid PostgreSQL connection string", origin);
    ttops_error_hint(
        err, "write postgresql://USER:PASSWORD@HOST/DATABASE, with any @ / ? or %% in the password percent-encoded");
    return TTOPS_DATABASE;
}

static ttops_status use_private_cluster(ttops_db *db, ttops_error *err)
{
    ttops_cluster_clear_environment();
    ttops_buf_add_text(&db->name, "the private cluster in ");
    return ttops_cluster_home(&db->name, err);
}

static ttops_status check_schema_name(const char *schema, ttops_error *err)
{
    if (ttops_made_of(schema, "abcdefghijklmnopqrstuvwxyz_" TTOPS_DIGITS) && !ttops_is_digit(schema[0]) &&
        strlen(schema) <= LONGEST_IDENTIFIER && !ttops_starts_with(schema, "pg_"))
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_USAGE, "'%s' cannot be the name of a schema", schema);
    ttops_error_hint(err, "use up to %d lowercase letters, digits and underscores, not starting with a digit or pg_",
                     LONGEST_IDENTIFIER);
    return TTOPS_USAGE;
}

static ttops_status choose_wait(int *seconds, ttops_error *err)
{
    const char *text = getenv(WAIT_VARIABLE);
    int64_t value = DEFAULT_WAIT;

    if (text && text[0] && (!ttops_parse_integer(ttops_span_of(text), &value) || value < 0 || value > LONGEST_WAIT))
        return ttops_fail(err, TTOPS_USAGE, WAIT_VARIABLE " takes 0 to %d seconds, not '%s'", LONGEST_WAIT, text);
    *seconds = (int)value;
    return TTOPS_OK;
}

ttops_status ttops_db_open(const ttops_db_options *options, ttops_db **out, ttops_error *err)
{
    const char *schema = options->schema ? options->schema : TTOPS_DEFAULT_SCHEMA;
    const char *url = NULL;
    const char *origin = NULL;
    int wait_seconds = 0;

    *out = NULL;
    if (check_schema_name(schema, err) != TTOPS_OK || choose_url(options->url, &url, &origin, err) != TTOPS_OK ||
        choose_wait(&wait_seconds, err) != TTOPS_OK)
        return err->status;

    ttops_db *db = ttops_alloc(1, sizeof *db);
    *db = (ttops_db){.schema = schema, .notices = options->notices, .is_private = !url, .wait_seconds = wait_seconds};

    ttops_status status = url ? use_server(db, url, origin, err) : use_private_cluster(db, err);
    (void)ttops_buf_text(&db->name); /* for the terminator */
    if (status == TTOPS_OK)
        *out = db;
    else
        ttops_db_close(db);
    return status;
}

void ttops_db_abandon(ttops_db *db)
{
    /* Hanging up rolls back from any state, in the middle of a COPY too, and cannot block. */
    PQfinish(db->connection);
    db->connection = NULL;
}

void ttops_db_close(ttops_db *db)
{
    if (!db)
        return;
    /* A pooler discards the backend of a client that leaves within a transaction, as every reader would. */
    if (PQtransactionStatus(db->connection) == PQTRANS_INTRANS)
        PQclear(PQexec(db->connection, "ROLLBACK"));
    ttops_db_abandon(db);
    ttops_buf_free(&db->url);
    ttops_buf_free(&db->name);
    free(db);
}

bool ttops_db_is_private(const ttops_db *db)
{
    return db->is_private;
}

const char *ttops_db_schema(const ttops_db *db)
{
    return db->schema;
}

const ttops_notices *ttops_db_notices(const ttops_db *db)
{
    return db->notices;
}

bool ttops_db_refused_a_value(const ttops_db *db)
{
    return db->refused_a_value;
}

const char *ttops_db_name(const ttops_db *db)
{
    return db->name.data;
}

ttops_status ttops_db_url(ttops_db *db, const char **url, ttops_error *err)
{
    if (db->is_private && ttops_cluster_start(db->notices, &db->url, err) != TTOPS_OK)
        return err->status;
    *url = ttops_buf_text(&db->url);
    return TTOPS_OK;
}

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

/* Of libpq's own memory, not the server's. It has no code for that. */
static bool says_out_of_memory(const char *message)
{
    return !strstr(message, AFTER_SEVERITY) &&
           (strstr(message, "out of memory") || strcasestr(message, "allocate memory") ||
            strstr(message, "Memory allocation"));
}

ttops_status ttops_db_fail(ttops_db *db, const PGresult *result, ttops_error *err)
{
    const char *detail = field(result, PG_DIAG_MESSAGE_DETAIL);
    const char *sqlstate = field(result, PG_DIAG_SQLSTATE);

    if (sqlstate[0] == '\0' && says_out_of_memory(cause_of(db, result)))
        ttops_out_of_memory();
    db->is_unreachable = is_lost(db->connection, result);
    db->refused_a_value = ttops_starts_with(sqlstate, "22"); /* a data exception */
    /* Files are checked as they are read, so this was typed. */
    if (strcmp(sqlstate, "22021") == 0)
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

/* When libpq cannot allocate for a message, it drops the message or leaves it unread, and waits for another. */
PGresult *ttops_db_next_result(ttops_db *db)
{
    while (PQisBusy(db->connection)) {
        errno = 0; /* with no new input, a second try allocates only if the first has failed to */
        if (!PQisBusy(db->connection))
            break;
        if (errno == ENOMEM || says_out_of_memory(PQerrorMessage(db->connection)))
            ttops_out_of_memory();
        /* Briefly, since TLS may hold input that the socket no longer shows. */
        (void)poll(&(struct pollfd){PQsocket(db->connection), POLLIN}, 1, POLL_MS);
        if (!PQconsumeInput(db->connection))
            return ttops_allocated(PQmakeEmptyPGresult(db->connection, PGRES_FATAL_ERROR));
    }
    return PQgetResult(db->connection);
}

static void ignore_notice(void *ctx, const char *message)
{
}

static PGconn *dial(const char *url)
{
    /* The URL overrides what stands before it, and not what stands after. */
    const char *const settings[][2] = {
        {"connect_timeout", getenv("PGCONNECT_TIMEOUT") ? NULL : "15"},
        {"keepalives_idle", "30"}, /* the kernel would wait two hours for a server that has vanished */
        {"keepalives_interval", "10"},
        {"keepalives_count", "6"},
        {"fallback_application_name", "ttops"},
        {"dbname", url},
        {"client_encoding", "UTF8"},
    };
    const char *keywords[TTOPS_COUNT(settings) + 1] = {0};
    const char *values[TTOPS_COUNT(settings) + 1] = {0};

    for (size_t i = 0; i < TTOPS_COUNT(settings); i++) {
        keywords[i] = settings[i][0];
        values[i] = settings[i][1];
    }
    return PQconnectdbParams(keywords, values, 1);
}

/* libpq tells why a server refused only in prose, which may be in any language. It gives the SQLSTATE at a verbosity
 * that a blocking first try cannot have, so this may try once more. */
static bool is_login_refused(PGconn *connection)
{
    static const char invalid_authorization[] = AFTER_SEVERITY "28";

    /* By its words where possible, since a server may count failed logins. */
    if (PQconnectionNeedsPassword(connection) || strstr(PQerrorMessage(connection), "authentication failed"))
        return true;
    if (!strstr(PQerrorMessage(connection), AFTER_SEVERITY)) /* no server spoke */
        return false;
    (void)PQsetErrorVerbosity(connection, PQERRORS_SQLSTATE);
    PQreset(connection);
    return strstr(PQerrorMessage(connection), invalid_authorization) != NULL;
}

/* Poolers and proxies have words and codes of their own for a passing refusal, so only a refused login is final. */
static void fail_to_connect(ttops_db *db, ttops_error *err)
{
    (void)ttops_db_fail(db, NULL, err);
    ttops_error_prefix(err, "cannot connect");
    db->is_unreachable = !is_login_refused(db->connection);
    if (db->is_private)
        ttops_error_hint(err, "'ttops db stop' and another try may help");
    else if (db->is_unreachable)
        ttops_error_hint(err, "check the URL, and that the server is up; " WAIT_VARIABLE "=SECONDS waits longer");
    else
        ttops_error_hint(err, "check the URL: its host, database, role and password");
}

static ttops_status connect_once(ttops_db *db, ttops_error *err)
{
    const char *url = NULL;

    db->is_unreachable = false;
    if (db->connection)
        return TTOPS_OK;
    if (ttops_db_url(db, &url, err) != TTOPS_OK)
        return err->status;
    db->connection = ttops_allocated(dial(url));
    (void)PQsetNoticeProcessor(db->connection, ignore_notice, NULL);

    if (PQstatus(db->connection) != CONNECTION_OK)
        fail_to_connect(db, err);
    else if (PQserverVersion(db->connection) == 0) /* every server tells it, but libpq may have had no room for it */
        ttops_out_of_memory();
    else if (PQserverVersion(db->connection) < OLDEST_SERVER * 10000)
        ttops_error_set(err, TTOPS_DATABASE, "%s is older than PostgreSQL %d, which ttops needs", ttops_db_name(db),
                        OLDEST_SERVER);
    else
        return TTOPS_OK;
    ttops_db_abandon(db);
    return TTOPS_DATABASE;
}

/* Between half of `pause` and all of it, so that jobs which failed together part. */
static int jittered(int pause)
{
    uint16_t random = 0;

    if (getrandom(&random, sizeof random, GRND_NONBLOCK) != (ssize_t)sizeof random)
        return pause;
    return pause - random % (pause / 2);
}

/* The first statements are tried again too: a pooler accepts a client before it has a server for it, and a server that
 * went to sleep has dropped the connection of an earlier transaction. */
ttops_status ttops_db_reach(ttops_db *db, ttops_status (*greet)(ttops_db *db, void *ctx, ttops_error *err), void *ctx,
                            ttops_error *err)
{
    ttops_deadline deadline = ttops_deadline_in(db->wait_seconds * 1000);
    int pause_ms = FIRST_PAUSE_MS;

    while (connect_once(db, err) != TTOPS_OK || greet(db, ctx, err) != TTOPS_OK) {
        int left_ms = ttops_deadline_left_ms(deadline);
        int sleep_ms = jittered(pause_ms);

        if (!db->is_unreachable || left_ms == 0)
            return err->status;
        if (pause_ms == FIRST_PAUSE_MS)
            ttops_notify(db->notices, TTOPS_NOTE, "waiting up to %d s for the database: %s", db->wait_seconds,
                         err->message);
        ttops_db_abandon(db);
        ttops_clock_sleep((sleep_ms < left_ms ? sleep_ms : left_ms) / 1e3);
        if (pause_ms < LONGEST_PAUSE_MS)
            pause_ms *= 2;
    }
    return TTOPS_OK;
}
