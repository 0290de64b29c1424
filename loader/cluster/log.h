/* The log of initdb and the server, which is where the cause of a failed start is found. */
#ifndef TTOPS_LOADER_CLUSTER_LOG_H
#define TTOPS_LOADER_CLUSTER_LOG_H

#include "loader/cluster/dir.h"

/* Begins an empty log and keeps the last one, which may tell of a crash. The caller closes *log. */
ttops_status ttops_cluster_log_begin(const ttops_cluster_dir *dir, int *log, ttops_error *err);
/* Adds the log's last lines and its path to a recorded failure. */
void ttops_cluster_log_explain(const ttops_cluster_dir *dir, int log, ttops_error *err);

#endif
