/* The private PostgreSQL cluster under TTOPS_HOME, which is used when no server is named. */
#ifndef TTOPS_LOADER_CLUSTER_CLUSTER_H
#define TTOPS_LOADER_CLUSTER_CLUSTER_H

#include "base/buf.h"

typedef enum { TTOPS_CLUSTER_ABSENT, TTOPS_CLUSTER_STOPPED, TTOPS_CLUSTER_RUNNING } ttops_cluster_state;

/* Appends the directory that holds the cluster, or would. */
ttops_status ttops_cluster_home(ttops_buf *path, ttops_error *err);
/* Creates and starts nothing. */
ttops_status ttops_cluster_inspect(ttops_cluster_state *state, ttops_error *err);
/* Drops every PG* variable from this process, since libpq obeys some (PGSERVICE, PGTZ) whatever a URL says.
 * ttops_cluster_start does so too, which is safe beside other threads only if this ran before they began. */
void ttops_cluster_clear_environment(void);
/* Creates and starts the cluster as far as needed, waits until it takes connections, and sets `url`, which no PG*
 * variable can redirect. */
ttops_status ttops_cluster_start(const ttops_notices *notices, ttops_buf *url, ttops_error *err);
/* Returns when the server has gone. *before is the state in which it was found. */
ttops_status ttops_cluster_stop(ttops_cluster_state *before, ttops_error *err);

#endif
