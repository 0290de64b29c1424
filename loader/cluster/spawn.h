/* Runs PostgreSQL's programs: as the cluster's owner, in a session of their own, with no shell, and with none of the
 * caller's environment, signal settings or open files. */
#ifndef TTOPS_LOADER_CLUSTER_SPAWN_H
#define TTOPS_LOADER_CLUSTER_SPAWN_H

#include "loader/cluster/dir.h"

/* The cluster's directory, as those programs name it. They are handed its descriptor, and so reach it even where
 * their account may not search the directories above, as under /root. No awkward character gets to them either. */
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

#endif
