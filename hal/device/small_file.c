#include "hal/device/device.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/io/io.h"

ttops_status ttops_read_small_file(const char *path, size_t most, ttops_arena *arena, ttops_bytes *contents,
                                   ttops_error *err)
{
    ttops_status status = TTOPS_OK;
    ttops_buf file = {0};
    struct stat info;

    if (stat(path, &info) != 0)
        return ttops_fail_errno(err, TTOPS_INPUT, "cannot open it");
    /* Reading a pipe could wait for ever, and so could some files of /proc, which claim to be empty. */
    if (!S_ISREG(info.st_mode))
        return ttops_fail(err, TTOPS_INPUT, "it is not a regular file");
    if (info.st_size == 0 || ttops_read_file(path, most, &file))
        *contents = (ttops_bytes){(const uint8_t *)ttops_arena_copy(arena, file.data, file.size), file.size};
    else if (errno == EFBIG)
        status = ttops_fail(err, TTOPS_INPUT, "it is too large, at over %zu bytes", most);
    else if (errno == EIO)
        status = ttops_fail_errno(err, TTOPS_IO, "cannot read it");
    else
        status = ttops_fail_errno(err, TTOPS_INPUT, "cannot open it");
    ttops_buf_free(&file);
    return status;
}
