/* Which database is meant, and reaching it. */
#include "loader/db/db.h"

#include "base/text.h"
#include "loader/cluster/cluster.h"

#define WAIT_VARIABLE "TTOPS_CONNECT_WAIT"

enum { LONGEST_IDENTIFIER = 63, OLDEST_SERVER = 14, DEFAULT_WAIT = 30, LONGEST_WAIT = 24 * 60 * 60 };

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
    if (db->url.failed)
        return ttops_fail_memory(err);

    /* libpq's own complaint quotes the string, so it is not passed on. */
    PQconninfoOption *settings = PQconninfoParse(ttops_buf_text(&db->url), NULL);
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
    db->is_private = true;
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

    ttops_db *db = calloc(1, sizeof *db);
    if (!db)
        return ttops_fail_memory(err);
    db->schema = schema;
    db->notices = options->notices;
    db->wait_seconds = wait_seconds;

    ttops_status status = url ? use_server(db, url, origin, err) : use_private_cluster(db, err);
    (void)ttops_buf_text(&db->name);
    if (status == TTOPS_OK)
        status = ttops_buf_status(&db->name, err);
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

const char *ttops_db_name(const ttops_db *db)
{
    return db->name.data;
}

ttops_status ttops_db_url(ttops_db *db, const char **url, ttops_error *err)
{
    if (db->is_private) {
        ttops_buf_clear(&db->url);
        if (ttops_cluster_start(db->notices, &db->url, err) != TTOPS_OK)
            return err->status;
    }
    *url = ttops_buf_text(&db->url);
    return ttops_buf_status(&db->url, err);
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
    static const char after_severity[] = ":  ";
    static const char invalid_authorization[] = ":  28";

    /* By its words where possible, since a server may count failed logins. */
    if (PQconnectionNeedsPassword(connection) || strstr(PQerrorMessage(connection), "authentication failed"))
        return true;
    if (!strstr(PQerrorMessage(connection), after_severity)) /* no server spoke */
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

ttops_status ttops_db_connect(ttops_db *db, ttops_error *err)
{
    const char *url = NULL;

    db->is_unreachable = false;
    if (db->connection)
        return TTOPS_OK;
    if (ttops_db_url(db, &url, err) != TTOPS_OK)
        return err->status;
    db->connection = dial(url);
    if (!db->connection)
        return ttops_fail_memory(err);
    (void)PQsetNoticeProcessor(db->connection, ignore_notice, NULL);

    if (PQstatus(db->connection) != CONNECTION_OK)
        fail_to_connect(db, err);
    else if (PQserverVersion(db->connection) < OLDEST_SERVER * 10000)
        ttops_error_set(err, TTOPS_DATABASE, "%s is older than PostgreSQL %d, which ttops needs", ttops_db_name(db),
                        OLDEST_SERVER);
    else
        return TTOPS_OK;
    ttops_db_abandon(db);
    return TTOPS_DATABASE;
}
