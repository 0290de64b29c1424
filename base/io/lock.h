/* Taking turns at a file. */
#ifndef TTOPS_BASE_IO_LOCK_H
#define TTOPS_BASE_IO_LOCK_H

#include <stdbool.h>

#include "base/error.h"

/* Start from {0}. */
typedef struct {
    bool is_open;
    int fd;
} ttops_lock;

/* Orders the processes that read a file, change it and replace it. The lock is on its folder, since the file itself is
 * replaced and may not exist yet; it leaves nothing behind, and ends with the process. A wait gets a note, and fails
 * after ten minutes. Release the lock whatever the outcome. */
ttops_status ttops_lock_file(const char *path, const ttops_notices *notices, ttops_lock *lock, ttops_error *err);
void ttops_lock_release(ttops_lock *lock);

#endif
