/* Descriptors are counted, and their owners not compared with us, since process ids may be another namespace's. */
#include "hal/tenstorrent/chip/users.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "hal/tenstorrent/chip/chip.h"
#include "hal/tenstorrent/host/host.h"

typedef struct {
    const char *sysroot;
    struct stat node;
    ttops_tt_path descriptors; /* of the process that is being searched */
    size_t count;
    bool is_partial;
} search;

static bool is_gone(int error)
{
    return error == ENOENT || error == ESRCH;
}

static bool is_same_device(const struct stat *a, const struct stat *b)
{
    if (S_ISCHR(a->st_mode) && S_ISCHR(b->st_mode))
        return a->st_rdev == b->st_rdev; /* a container has nodes of its own */
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool search_descriptor(void *ctx, const char *name)
{
    search *self = ctx;
    struct stat status;

    if (stat(ttops_tt_path_of(self->descriptors.text, "/%s", name).text, &status) == 0)
        self->count += is_same_device(&status, &self->node);
    else if (!is_gone(errno))
        self->is_partial = true;
    return true;
}

static bool search_process(void *ctx, const char *name)
{
    search *self = ctx;

    if (!ttops_is_digit(name[0]))
        return true;
    self->descriptors = ttops_tt_path_of(self->sysroot, "/proc/%s/fd", name);

    int error = ttops_tt_each_name(&self->descriptors, search_descriptor, self);
    self->is_partial |= error != 0 && !is_gone(error);
    return !self->is_partial;
}

/* Only the first PID namespace shows every process. The kernel gives it a fixed number, and tells that to root alone.
 */
static bool shows_every_process(const char *sysroot)
{
    char namespace[32] = "";

    return readlink(ttops_tt_path_of(sysroot, "/proc/1/ns/pid").text, namespace, sizeof namespace - 1) > 0 &&
           strcmp(namespace, "pid:[4026531836]") == 0;
}

/* For drivers that keep no list, which includes all that know Grayskull. */
static bool count_in_processes(const char *sysroot, int file, size_t *count)
{
    ttops_tt_path processes = ttops_tt_path_of(sysroot, "/proc/");
    search self = {sysroot};

    if (!shows_every_process(sysroot) || fstat(file, &self.node) != 0 ||
        ttops_tt_each_name(&processes, search_process, &self) != 0)
        return false;
    *count = self.count;
    return !self.is_partial;
}

/* The list has a line for each descriptor. Two are as bad as more. */
static size_t count_in_list(int list)
{
    char text[64] = "";
    ssize_t size = read(list, text, sizeof text - 1);
    size_t digits = strspn(text, "0123456789");

    if (digits == 0 || text[digits] != '\n')
        return 0;
    return size > (ssize_t)digits + 1 ? 2 : 1;
}

static ttops_status fail_unknown(const char *why, ttops_error *err)
{
    return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "cannot tell whether another process has the device open: %s", why);
}

ttops_status ttops_tt_check_alone(const char *sysroot, int node, int file, ttops_error *err)
{
    ttops_tt_path path = ttops_tt_path_of(sysroot, "/proc/driver/tenstorrent/%d/pids", node);
    int list = open(path.text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    size_t count = 0;

    if (list >= 0) {
        count = count_in_list(list);
        (void)close(list);
    } else if (!count_in_processes(sysroot, file, &count)) {
        return fail_unknown("that takes driver 2.5.0, or root outside a container", err);
    }
    if (count == 0)
        return fail_unknown("not even this one is listed", err);
    return count == 1 ? TTOPS_OK : ttops_fail(err, TTOPS_TT_UNAVAILABLE, "another process has the device open");
}
