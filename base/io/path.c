#include "base/io/io.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

const char *ttops_path_in(ttops_arena *arena, const char *folder, const char *name)
{
    return ttops_arena_printf(arena, "%s%s%s", folder, ttops_ends_with(folder, "/") ? "" : "/", name);
}

const char *ttops_path_from(const char *folder, const char *path)
{
    size_t size = strlen(folder);

    return ttops_starts_with(path, folder) && path[size] == '/' && path[size + 1] != '\0' ? path + size + 1 : path;
}

bool ttops_is_same_file(const char *path, const char *other)
{
    char real[PATH_MAX];
    char real_other[PATH_MAX];

    return realpath(path, real) && realpath(other, real_other) && strcmp(real, real_other) == 0;
}

bool ttops_is_folder(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool ttops_read_file(const char *path, size_t limit, ttops_buf *into)
{
    enum { PIECE = 16 * 1024 };
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = fd < 0 ? -1 : 1;

    for (ttops_buf_clear(into); got > 0 && into->size <= limit; into->size += got > 0 ? (size_t)got : 0)
        got = TEMP_FAILURE_RETRY(read(fd, ttops_buf_reserve(into, PIECE), PIECE));

    int cause = got < 0 ? errno : EFBIG;
    if (fd >= 0)
        (void)close(fd);
    errno = cause;
    return got == 0;
}

ttops_status ttops_make_folders(const char *path, ttops_error *err)
{
    ttops_status status = TTOPS_OK;

    for (const char *end = path; status == TTOPS_OK && *end != '\0';) {
        end = strchrnul(end + 1, '/');

        char *part = ttops_allocated(strndup(path, (size_t)(end - path)));
        if (mkdir(part, 0777) != 0 && errno != EEXIST)
            status = ttops_fail_errno(err, TTOPS_IO, "cannot create '%s'", part);
        free(part);
    }
    return status;
}
