/* How a client reaches the private cluster.
 *
 * libpq cannot use a socket whose path is too long or holds a comma. The URL then goes through a symbolic link in
 * ttops-UID, a 0700 directory in XDG_RUNTIME_DIR, TMPDIR or /tmp. The server knows nothing of the link, so one that
 * was cleaned away is simply made again. */
#ifndef TTOPS_LOADER_CLUSTER_URL_H
#define TTOPS_LOADER_CLUSTER_URL_H

#include "loader/cluster/dir.h"

/* Appends the URL, and makes the link if it needs one. */
ttops_status ttops_cluster_url(const ttops_cluster_dir *dir, ttops_buf *url, ttops_error *err);
/* Removes the link, if there is one. */
void ttops_cluster_url_retire(const ttops_cluster_dir *dir);

#endif
