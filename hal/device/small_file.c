#include "hal/device/device.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static ttops_status read_all(int fd, size_t most, ttops_arena *arena, ttops_bytes *contents, ttops_error *err)
{
    struct stat info;

    if (fstat(fd, &info) != 0)
        return ttops_fail_errno(err, TTOPS_IO, "cannot read it");
    if (!S_ISREG(info.st_mode))
        return ttops_fail(err, TTOPS_INPUT, "it is not a regular file");
    if ((uint64_t)info.st_size > most)
        return ttops_fail(err, TTOPS_INPUT, "it is too large, at over %zu bytes", most);

    size_t size = (size_t)info.st_size;
    uint8_t *data = ttops_arena_alloc(arena, size);
    if (!data)
        return ttops_fail_memory(err);
    for (*contents = (ttops_bytes){data, 0}; contents->size < size;) {
        ssize_t count = read(fd, data + contents->size, size - contents->size);

        if (count < 0)
            return ttops_fail_errno(err, TTOPS_IO, "cannot read it");
        if (count == 0)
            break;
        contents->size += (size_t)count;
    }
    return TTOPS_OK;
}

ttops_status ttops_read_small_file(const char *path, size_t most, ttops_arena *arena, ttops_bytes *contents,
                                   ttops_error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK); /* opening a pipe must not wait */

    if (fd < 0)
        return ttops_fail_errno(err, TTOPS_INPUT, "cannot open it");

    ttops_status status = read_all(fd, most, arena, contents, err);
    (void)close(fd);
    return status;
}
