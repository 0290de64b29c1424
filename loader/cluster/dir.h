/* The private cluster's directory, TTOPS_HOME/private-db. It has mode 0700, and the server runs as its owner.
 *
 *     data/          PostgreSQL's data directory; whole if it is there at all
 *     data.new/      the same while initdb is making it
 *     server.log     of the latest start; server.log.old is of the one before
 *     .s.PGSQL.5432  the socket */
#ifndef TTOPS_LOADER_CLUSTER_DIR_H
#define TTOPS_LOADER_CLUSTER_DIR_H

#include <limits.h>
#include <sys/types.h>

#include "base/buf.h"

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

#endif
