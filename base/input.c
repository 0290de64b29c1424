#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct ttops_input {
    const char *path;
    int fd;
    uint64_t position;
};

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

const char *ttops_input_name(const char *path)
{
    return is_standard_input(path) ? "<stdin>" : path;
}

bool ttops_input_size(const char *path, uint64_t *size)
{
    struct stat info;

    if ((is_standard_input(path) ? fstat(STDIN_FILENO, &info) : stat(path, &info)) != 0 || !S_ISREG(info.st_mode))
        return false;
    *size = (uint64_t)info.st_size;
    return true;
}

/* A name that leads to no file is the user's input at fault; anything else is the system. */
static ttops_status fail_to_read(const char *path, ttops_error *err)
{
    ttops_status status = errno == ENOENT || errno == ENOTDIR || errno == EISDIR ? TTOPS_INPUT : TTOPS_IO;

    return ttops_fail_errno(err, status, "cannot read '%s'", ttops_input_name(path));
}

ttops_status ttops_input_open(const char *path, ttops_input **out, ttops_error *err)
{
    int fd = is_standard_input(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);

    *out = NULL;
    if (fd < 0)
        return fail_to_read(path, err);
    *out = malloc(sizeof **out);
    if (!*out) {
        (void)close(fd);
        return ttops_fail_memory(err);
    }
    **out = (ttops_input){.path = path, .fd = fd};
    return TTOPS_OK;
}

ttops_status ttops_input_read(ttops_input *input, char *bytes, size_t capacity, size_t *size, ttops_error *err)
{
    ssize_t got = TEMP_FAILURE_RETRY(read(input->fd, bytes, capacity));

    if (got < 0)
        return fail_to_read(input->path, err);
    input->position += (uint64_t)got;
    *size = (size_t)got;
    return TTOPS_OK;
}

uint64_t ttops_input_position(const ttops_input *input)
{
    return input->position;
}

void ttops_input_close(ttops_input *input)
{
    if (!input)
        return;
    (void)close(input->fd);
    free(input);
}
