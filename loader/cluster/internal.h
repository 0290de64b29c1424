/* What the files of this folder share. */
#ifndef TTOPS_LOADER_CLUSTER_INTERNAL_H
#define TTOPS_LOADER_CLUSTER_INTERNAL_H

#include <limits.h>
#include <sys/types.h>

#include "loader/cluster/cluster.h"

/* The private cluster's directory, TTOPS_HOME/private-db. It has mode 0700, and the server runs as its owner.
 *
 *     data/          PostgreSQL's data directory; whole if it is there at all
 *     data.new/      the same while initdb is making it
 *     server.log     of the latest start; server.log.old is of the one before
 *     .s.PGSQL.5432  the socket */
#define TTOPS_CLUSTER_DATA "data"
#define TTOPS_CLUSTER_DRAFT "data.new"
#define TTOPS_CLUSTER_LOG "server.log"
#define TTOPS_CLUSTER_PORT "5432" /* no more than a part of the socket's name */
#define TTOPS_CLUSTER_SOCKET ".s.PGSQL." TTOPS_CLUSTER_PORT
#define TTOPS_CLUSTER_ROLE "ttops"

typedef struct {
    char path[PATH_MAX]; /* absolute */
    int fd;              /* -1 when there is no such directory */
    uid_t owner;
    gid_t group;
} ttops_cluster_dir;

/* A directory that is not there is no failure. After either call, failed or not, `dir` can be closed. */
ttops_status ttops_cluster_dir_open(ttops_cluster_dir *dir, ttops_error *err);
/* Makes the directory if need be. Root gives it to an unprivileged account, as PostgreSQL will not run as root. */
ttops_status ttops_cluster_dir_make(ttops_cluster_dir *dir, ttops_error *err);
void ttops_cluster_dir_close(ttops_cluster_dir *dir);

bool ttops_cluster_dir_has(const ttops_cluster_dir *dir, const char *name);
/* Reads the start of a file as a C string, which is empty if the file cannot be read. */
void ttops_cluster_dir_read(const ttops_cluster_dir *dir, const char *name, char *text, size_t capacity);
/* Removes a file or a whole tree, if it is there. */
ttops_status ttops_cluster_dir_remove(const ttops_cluster_dir *dir, const char *name, ttops_error *err);

/* Appends the URL of its socket, and makes a link to the directory if that needs one. */
ttops_status ttops_cluster_url(const ttops_cluster_dir *dir, ttops_buf *url, ttops_error *err);
/* Removes the link, if there is one. */
void ttops_cluster_url_retire(const ttops_cluster_dir *dir);

/* The cluster's directory, as PostgreSQL's programs name it. They are handed its descriptor, and so reach it even
 * where their account may not search the directories above, as under /root. No awkward character gets to them. */
#define TTOPS_CLUSTER_HANDLE "/proc/self/fd/3"

typedef struct {
    const char *directory, *program;
    const char *arguments[8]; /* up to the first NULL */
    int output, errors;       /* descriptors; -1 discards */
} ttops_cluster_command;

/* Returns once the program has begun. */
ttops_status ttops_cluster_spawn(const ttops_cluster_dir *dir, const ttops_cluster_command *command, pid_t *pid,
                                 ttops_error *err);
/* Returns once it has ended, and fails unless its status was 0. */
ttops_status ttops_cluster_run(const ttops_cluster_dir *dir, const ttops_cluster_command *command, ttops_error *err);

typedef struct {
    char directory[PATH_MAX]; /* holds both initdb and postgres */
    long major;
} ttops_cluster_programs;

/* Looks in /usr/lib/postgresql/N/bin (newest first), on PATH, and where pg_config points. Only the major version that
 * made a data directory can run it; where there is none yet, any supported version will do. */
ttops_status ttops_cluster_find_programs(const ttops_cluster_dir *dir, ttops_cluster_programs *found, ttops_error *err);

#endif
