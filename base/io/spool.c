#include "base/io/io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { FLUSH_SIZE = 256 * 1024 };

struct ttops_spool {
    int fd;
    uint64_t size;
    ttops_buf pending;
};

static const char *scratch_directory(void)
{
    const char *directory = getenv("TMPDIR");

    return directory && directory[0] ? directory : "/tmp";
}

static ttops_status fail_to(const char *verb, ttops_error *err)
{
    ttops_error_set_errno(err, TTOPS_IO, "cannot %s a temporary file in '%s'", verb, scratch_directory());
    ttops_error_hint(err, "set TMPDIR to a writable directory with free space");
    return TTOPS_IO;
}

ttops_status ttops_spool_open(ttops_spool **out, ttops_error *err)
{
    ttops_buf path = {0};

    ttops_buf_printf(&path, "%s/ttops-XXXXXX", scratch_directory());
    *out = ttops_alloc(1, sizeof **out);
    (*out)->fd = mkostemp(path.data, O_CLOEXEC);

    ttops_status status = (*out)->fd >= 0 && unlink(path.data) == 0 ? TTOPS_OK : fail_to("create", err);
    ttops_buf_free(&path);
    if (status != TTOPS_OK) {
        ttops_spool_close(*out);
        *out = NULL;
    }
    return status;
}

ttops_status ttops_spool_append(ttops_spool *spool, const ttops_buf *bytes, ttops_extent *where, ttops_error *err)
{
    ttops_buf_add(&spool->pending, bytes->data, bytes->size);
    *where = (ttops_extent){spool->size, bytes->size};
    spool->size += bytes->size;
    return spool->pending.size < FLUSH_SIZE ? TTOPS_OK : ttops_spool_flush(spool, err);
}

ttops_status ttops_spool_flush(ttops_spool *spool, ttops_error *err)
{
    if (!ttops_write_all(spool->fd, spool->pending.data, spool->pending.size))
        return fail_to("write", err);
    ttops_buf_clear(&spool->pending);
    return TTOPS_OK;
}

ttops_status ttops_spool_read(const ttops_spool *spool, ttops_extent where, ttops_buf *into, ttops_error *err)
{
    ttops_buf_clear(into);
    (void)ttops_buf_reserve(into, where.size);
    while (into->size < where.size) {
        ssize_t got = TEMP_FAILURE_RETRY(
            pread(spool->fd, into->data + into->size, where.size - into->size, (off_t)(where.offset + into->size)));
        if (got == 0)
            errno = EIO;
        if (got <= 0)
            return fail_to("read", err);
        into->size += (size_t)got;
    }
    return TTOPS_OK;
}

void ttops_spool_close(ttops_spool *spool)
{
    if (!spool)
        return;
    if (spool->fd >= 0)
        (void)close(spool->fd);
    ttops_buf_free(&spool->pending);
    free(spool);
}
