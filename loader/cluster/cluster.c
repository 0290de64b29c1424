/* Starts and stops the private cluster.
 *
 * One flock on the cluster's directory orders everything. A command that finds no server takes it and hands it on to
 * initdb and the server, whose processes all inherit it. It is therefore free exactly when nothing is creating,
 * starting or running the cluster. A pid file cannot tell that: its number may by now be another process or a zombie,
 * and backends outlive a postmaster that was killed. */
#include "loader/cluster/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <libpq-fe.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/time.h"

#define PID_FILE TTOPS_CLUSTER_DATA "/postmaster.pid"
#define SERVER_DATA TTOPS_CLUSTER_HANDLE "/" TTOPS_CLUSTER_DATA

enum { PATIENCE_SECONDS = 120, TAIL_SIZE = 1200 /* of the log; fits in an error's message */ };
static const double POLL_SECONDS = 0.01;

/* The pause in a polling loop that began at `since`. Fails when the loop has gone on too long. */
static ttops_status keep_waiting(const ttops_cluster_dir *dir, double since, const char *goal, ttops_error *err)
{
    if (ttops_clock_now() - since > PATIENCE_SECONDS) {
        ttops_error_set(err, TTOPS_DATABASE, "the private database did not %s in %d seconds", goal, PATIENCE_SECONDS);
        ttops_error_hint(err, "it may be recovering or ending a query: see '%s/%s', and try again", dir->path,
                         TTOPS_CLUSTER_LOG);
        return err->status;
    }
    ttops_clock_sleep(POLL_SECONDS);
    return TTOPS_OK;
}

/* The lock is only ever given up by closing the directory: LOCK_UN would take it from the server too. */
static ttops_status try_lock(const ttops_cluster_dir *dir, bool *locked, ttops_error *err)
{
    *locked = flock(dir->fd, LOCK_EX | LOCK_NB) == 0;
    if (!*locked && errno != EWOULDBLOCK)
        return ttops_fail_errno(err, TTOPS_DATABASE, "cannot lock '%s'", dir->path);
    return TTOPS_OK;
}

/* Whether there is a postmaster, ready or not. */
static bool is_listening(const ttops_cluster_dir *dir)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

    if (fd < 0)
        return false;
    bool listening =
        snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", dir->fd, TTOPS_CLUSTER_SOCKET) > 0 &&
        (connect(fd, (const struct sockaddr *)&address, sizeof address) == 0 || errno == EAGAIN);
    close(fd);
    return listening;
}

static bool takes_connections(const char *url)
{
    const char *const keywords[] = {"dbname", "connect_timeout", NULL};
    const char *const values[] = {url, "10", NULL};
    PGPing answer = PQpingParams(keywords, values, true);

    if (answer == PQPING_NO_ATTEMPT) /* the URL is our own, so nothing else can keep libpq from trying */
        ttops_out_of_memory();
    return answer == PQPING_OK;
}

static ttops_cluster_state state_of(const ttops_cluster_dir *dir)
{
    if (!ttops_cluster_dir_has(dir, TTOPS_CLUSTER_DATA))
        return TTOPS_CLUSTER_ABSENT;
    return is_listening(dir) ? TTOPS_CLUSTER_RUNNING : TTOPS_CLUSTER_STOPPED;
}

ttops_status ttops_cluster_inspect(ttops_cluster_state *state, ttops_error *err)
{
    ttops_cluster_dir dir;
    ttops_status status = ttops_cluster_dir_open(&dir, err);

    *state = state_of(&dir);
    ttops_cluster_dir_close(&dir);
    return status;
}

/* The data directory gets its name only when it is whole, so an interrupted initdb leaves just a draft to discard. */
static ttops_status create_data(const ttops_cluster_dir *dir, const ttops_cluster_programs *programs, int log,
                                ttops_error *err)
{
    const ttops_cluster_command initdb = {
        .directory = programs->directory,
        .program = "initdb",
        .arguments = {("--pgdata=" TTOPS_CLUSTER_HANDLE "/" TTOPS_CLUSTER_DRAFT), ("--username=" TTOPS_CLUSTER_ROLE),
                      "--encoding=UTF8", "--locale=C", "--auth-local=trust", "--auth-host=reject"},
        .output = -1,
        .errors = log,
    };

    if (ttops_cluster_dir_remove(dir, TTOPS_CLUSTER_DRAFT, err) != TTOPS_OK ||
        ttops_cluster_run(dir, &initdb, err) != TTOPS_OK)
        return err->status;
    if (renameat(dir->fd, TTOPS_CLUSTER_DRAFT, dir->fd, TTOPS_CLUSTER_DATA) != 0 || fsync(dir->fd) != 0)
        return ttops_fail_errno(err, TTOPS_DATABASE, "cannot put the new data directory in place");
    return TTOPS_OK;
}

/* PostgreSQL will not start while any process has the number in its lock files. Holding the lock proves them stale,
 * unless their server was started by hand and so never held it; PostgreSQL is left to judge that case. */
static ttops_status remove_stale_files(const ttops_cluster_dir *dir, ttops_error *err)
{
    char text[PATH_MAX]; /* the pid, then the data directory, a line each */

    ttops_cluster_dir_read(dir, PID_FILE, text, sizeof text);
    if (strstr(text, "\n/") && !strstr(text, "\n" SERVER_DATA "\n"))
        return TTOPS_OK;
    if (ttops_cluster_dir_remove(dir, PID_FILE, err) != TTOPS_OK)
        return err->status;
    return ttops_cluster_dir_remove(dir, TTOPS_CLUSTER_SOCKET ".lock", err);
}

static ttops_status run_server(const ttops_cluster_dir *dir, const ttops_cluster_programs *programs, int log,
                               const char *url, ttops_error *err)
{
    /* The socket's directory is relative to the data, so the length of its path is no concern of the server's.
     * ttnn_ops comes last on the search path so that a user's own tables do not land in it. */
    const ttops_cluster_command postgres = {
        .directory = programs->directory,
        .program = "postgres",
        .arguments = {("-D" SERVER_DATA), "--cluster_name=ttops", "--listen_addresses=", "--unix_socket_directories=..",
                      ("--port=" TTOPS_CLUSTER_PORT), "--search_path=public,ttnn_ops"},
        .output = log,
        .errors = log,
    };
    double since = ttops_clock_now();
    pid_t server = -1;

    if (remove_stale_files(dir, err) != TTOPS_OK || ttops_cluster_spawn(dir, &postgres, &server, err) != TTOPS_OK)
        return err->status;
    while (!takes_connections(url)) {
        if (waitpid(server, NULL, WNOHANG) != 0)
            return ttops_fail(err, TTOPS_DATABASE, "the server exited");
        if (keep_waiting(dir, since, "start", err) != TTOPS_OK)
            return err->status;
    }
    return TTOPS_OK;
}

/* Keeps the last log, which may tell of a crash. The caller closes *log. */
static ttops_status begin_log(const ttops_cluster_dir *dir, int *log, ttops_error *err)
{
    *log = -1;
    if (renameat(dir->fd, TTOPS_CLUSTER_LOG, dir->fd, TTOPS_CLUSTER_LOG ".old") == 0 || errno == ENOENT)
        *log = openat(dir->fd, TTOPS_CLUSTER_LOG, O_RDWR | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (*log >= 0 && (geteuid() != 0 || fchown(*log, dir->owner, dir->group) == 0))
        return TTOPS_OK;

    ttops_error_set_errno(err, TTOPS_DATABASE, "cannot create '%s/%s'", dir->path, TTOPS_CLUSTER_LOG);
    if (*log >= 0)
        close(*log);
    return err->status;
}

/* Returns the whole lines among the last bytes. */
static char *read_tail(int log, char tail[TAIL_SIZE + 1])
{
    off_t start = lseek(log, 0, SEEK_END) - TAIL_SIZE;
    ssize_t size = pread(log, tail, TAIL_SIZE, start > 0 ? start : 0);

    tail[size > 0 ? size : 0] = '\0';
    return start > 0 ? strchrnul(tail, '\n') : tail;
}

static void add_with_real_paths(ttops_buf *message, const char *line, const ttops_cluster_dir *dir)
{
    for (const char *handle; (handle = strstr(line, TTOPS_CLUSTER_HANDLE));) {
        ttops_buf_add(message, line, (size_t)(handle - line));
        ttops_buf_add_text(message, dir->path);
        line = handle + strlen(TTOPS_CLUSTER_HANDLE);
    }
    ttops_buf_add_text(message, line);
}

/* Adds the log's last lines and its path to a recorded failure. */
static void explain_from_log(const ttops_cluster_dir *dir, int log, ttops_error *err)
{
    char tail[TAIL_SIZE + 1];
    ttops_buf message = {0};

    ttops_buf_add_text(&message, err->message);
    for (char *rest = read_tail(log, tail); rest;) {
        const char *line = strsep(&rest, "\n");

        /* The second kind is the server's answer to our asking whether it is up. */
        if (*line && !strstr(line, "FATAL:  the database system is")) {
            ttops_buf_add_text(&message, "\n  ");
            add_with_real_paths(&message, line, dir);
        }
    }
    ttops_error_set(err, TTOPS_DATABASE, "%s", ttops_buf_text(&message));
    ttops_error_hint(err, "see '%s/%s', or name another server with --db URL", dir->path, TTOPS_CLUSTER_LOG);
    ttops_buf_free(&message);
}

/* The caller holds the lock. */
static ttops_status launch(const ttops_cluster_dir *dir, const char *url, const ttops_notices *notices,
                           ttops_error *err)
{
    ttops_cluster_programs programs;
    ttops_status status = TTOPS_OK;
    int log = -1;

    if (ttops_cluster_find_programs(dir, &programs, err) != TTOPS_OK || begin_log(dir, &log, err) != TTOPS_OK)
        return err->status;
    if (!ttops_cluster_dir_has(dir, TTOPS_CLUSTER_DATA)) {
        ttops_notify(notices, TTOPS_NOTE,
                     "creating a private database (PostgreSQL %ld) in %s; it runs until 'ttops db stop'",
                     programs.major, dir->path);
        status = create_data(dir, &programs, log, err);
    }
    if (status == TTOPS_OK)
        status = run_server(dir, &programs, log, url, err);
    if (status != TTOPS_OK) {
        ttops_error_prefix(err, "cannot start the private database");
        explain_from_log(dir, log, err);
    }
    close(log);
    return status;
}

static ttops_status ensure_running(const ttops_cluster_dir *dir, const char *url, const ttops_notices *notices,
                                   ttops_error *err)
{
    double since = ttops_clock_now();
    bool locked = false;

    for (bool is_first = true; !takes_connections(url); is_first = false) {
        if (try_lock(dir, &locked, err) != TTOPS_OK)
            return err->status;
        if (locked)
            return launch(dir, url, notices, err);
        if (is_first)
            ttops_notify(notices, TTOPS_NOTE, "waiting for the private database in %s, which is starting or stopping",
                         dir->path);
        if (keep_waiting(dir, since, "start", err) != TTOPS_OK)
            return err->status;
    }
    return TTOPS_OK;
}

void ttops_cluster_clear_environment(void)
{
    char name[64]; /* longer than any that libpq reads */

    /* Backwards, because removing an entry moves those after it. */
    char **entry = environ;
    while (*entry)
        entry++;
    while (entry > environ) {
        const char *text = *--entry;

        if (text && strncmp(text, "PG", 2) == 0 &&
            snprintf(name, sizeof name, "%.*s", (int)strcspn(text, "="), text) < (int)sizeof name)
            unsetenv(name);
    }
}

ttops_status ttops_cluster_start(const ttops_notices *notices, ttops_buf *url, ttops_error *err)
{
    ttops_cluster_dir dir;
    ttops_status status = ttops_cluster_dir_make(&dir, err);

    ttops_cluster_clear_environment();
    ttops_buf_clear(url);
    if (status == TTOPS_OK)
        status = ttops_cluster_url(&dir, url, err);
    if (status == TTOPS_OK)
        status = ensure_running(&dir, ttops_buf_text(url), notices, err);
    ttops_cluster_dir_close(&dir);
    return status;
}

/* 0 when there is none. The pid file is believed only while the socket answers. */
static pid_t postmaster_of(const ttops_cluster_dir *dir)
{
    char text[16];

    if (!is_listening(dir))
        return 0;
    ttops_cluster_dir_read(dir, PID_FILE, text, sizeof text);
    long pid = strtol(text, NULL, 10);
    return pid > 1 && pid <= INT_MAX ? (pid_t)pid : 0;
}

/* Also waits out a command that is creating or starting the cluster, and stops the server that it leaves. */
static ttops_status shut_down(const ttops_cluster_dir *dir, ttops_error *err)
{
    double since = ttops_clock_now();
    pid_t signalled = 0;
    bool locked = false;

    while (try_lock(dir, &locked, err) == TTOPS_OK) {
        pid_t server = postmaster_of(dir);

        if (locked && server == 0) {
            ttops_cluster_url_retire(dir);
            return TTOPS_OK;
        }
        if (server != 0 && signalled == 0) {
            /* A fast shutdown: open transactions roll back, and a checkpoint is written. */
            if (kill(server, SIGINT) != 0 && errno != ESRCH)
                return ttops_fail_errno(err, TTOPS_DATABASE, "cannot stop the private database (process %d)", server);
            signalled = server;
        } else if (server != 0 && server != signalled) {
            return TTOPS_OK; /* it has gone, and another command has started a new one */
        }
        if (keep_waiting(dir, since, "stop", err) != TTOPS_OK)
            break;
    }
    return err->status;
}

ttops_status ttops_cluster_stop(ttops_cluster_state *before, ttops_error *err)
{
    ttops_cluster_dir dir;
    ttops_status status = ttops_cluster_dir_open(&dir, err);

    *before = state_of(&dir);
    if (status == TTOPS_OK && dir.fd >= 0)
        status = shut_down(&dir, err);
    ttops_cluster_dir_close(&dir);
    return status;
}
