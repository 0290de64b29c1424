#include "base/io/io.h"

#include <errno.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/time.h"

enum { LONGEST_WAIT_MS = 10 * 60 * 1000 };

ttops_status ttops_lock_file(const char *path, const ttops_notices *notices, ttops_lock *lock, ttops_error *err)
{
    ttops_deadline deadline = ttops_deadline_in(LONGEST_WAIT_MS);

    lock->fd = ttops_open_folder_of(path);
    lock->is_open = lock->fd >= 0;
    if (!lock->is_open)
        return ttops_fail_errno(err, TTOPS_IO, "cannot write '%s'", path);

    for (bool waiting = false; flock(lock->fd, LOCK_EX | LOCK_NB) != 0; waiting = true) {
        if (errno != EWOULDBLOCK)
            return ttops_fail_errno(err, TTOPS_IO, "cannot lock the folder of '%s'", path);
        if (ttops_deadline_passed(deadline)) {
            ttops_error_set(err, TTOPS_IO, "another process has held the folder of '%s' for ten minutes", path);
            ttops_error_hint(err, "'lslocks' shows which");
            return TTOPS_IO;
        }
        if (!waiting)
            ttops_notify(notices, TTOPS_NOTE, "waiting for another process that writes in the folder of %s", path);
        ttops_clock_sleep(0.02);
    }
    return TTOPS_OK;
}

void ttops_lock_release(ttops_lock *lock)
{
    if (lock->is_open)
        (void)close(lock->fd);
    lock->is_open = false;
}
