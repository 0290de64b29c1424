/* Finds PostgreSQL's server programs, which distributions keep off PATH. */
#ifndef TTOPS_LOADER_CLUSTER_PROGRAMS_H
#define TTOPS_LOADER_CLUSTER_PROGRAMS_H

#include "loader/cluster/dir.h"

typedef struct {
    char directory[PATH_MAX]; /* holds both initdb and postgres */
    long major;
} ttops_cluster_programs;

/* Looks in /usr/lib/postgresql/N/bin (newest first), on PATH, and where pg_config points. Only the major version that
 * made a data directory can run it; where there is none yet, any supported version will do. */
ttops_status ttops_cluster_find_programs(const ttops_cluster_dir *dir, ttops_cluster_programs *found, ttops_error *err);

#endif
