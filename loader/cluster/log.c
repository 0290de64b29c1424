#include "loader/cluster/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "loader/cluster/spawn.h"

enum { TAIL_SIZE = 1200 }; /* fits in an error's message */

ttops_status ttops_cluster_log_begin(const ttops_cluster_dir *dir, int *log, ttops_error *err)
{
    *log = -1;
    if (renameat(dir->fd, TTOPS_CLUSTER_LOG, dir->fd, TTOPS_CLUSTER_LOG ".old") == 0 || errno == ENOENT)
        *log = openat(dir->fd, TTOPS_CLUSTER_LOG, O_RDWR | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (*log >= 0 && (geteuid() != 0 || fchown(*log, dir->owner, dir->group) == 0))
        return TTOPS_OK;

    ttops_error_set_errno(err, TTOPS_DATABASE, "cannot create '%s/%s'", dir->path, TTOPS_CLUSTER_LOG);
    if (*log >= 0)
        close(*log);
    *log = -1;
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

void ttops_cluster_log_explain(const ttops_cluster_dir *dir, int log, ttops_error *err)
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
    if (!message.failed)
        ttops_error_set(err, TTOPS_DATABASE, "%s", ttops_buf_text(&message));
    ttops_error_hint(err, "see '%s/%s', or name another server with --db URL", dir->path, TTOPS_CLUSTER_LOG);
    ttops_buf_free(&message);
}
