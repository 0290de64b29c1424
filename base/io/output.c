#include "base/io/io.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io/compression.h"
#include "base/text.h"

enum { DRAIN_SIZE = 256 * 1024, WRITEBACK_SIZE = 4 * 1024 * 1024, MOST_LINKS = 40 };

struct ttops_output {
    const char *path;
    int stream; /* the descriptor that the path stands for, or -1 */
    ttops_buf pending;
    int fd;
    size_t unsynced;
    ttops_compressor *compressor; /* or NULL */
    ttops_buf compressed;

    /* The rest is for a file that is replaced. It starts out nameless where the file system allows, so that not even
     * SIGKILL leaves anything behind. */
    int directory;
    ttops_buf target; /* the path, with links followed */
    const char *name; /* the last part of the target */
    char temporary[32];
    bool has_temporary_name;
    ttops_last_act removal;
};

bool ttops_write_all(int fd, const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, bytes, size));
        if (written < 0)
            return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

static size_t directory_size(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* Puts what a symbolic link points to in its place. False if `path` is no link. */
static bool follow_link(ttops_buf *path)
{
    char link[PATH_MAX];
    ssize_t size = readlink(ttops_buf_text(path), link, sizeof link);

    if (size <= 0)
        return false;
    path->size = link[0] == '/' ? 0 : directory_size(ttops_buf_text(path));
    ttops_buf_add(path, link, (size_t)size);
    return true;
}

/* The N of /proc/self/fd/N, by whichever name that folder is reached; else -1. */
static int descriptor_at(const char *path)
{
    size_t size = directory_size(path);
    char folder[PATH_MAX];
    int64_t number = 0;

    if (size >= sizeof folder || !ttops_parse_integer(ttops_span_of(path + size), &number) || number < 0 ||
        number > INT_MAX)
        return -1;
    *(char *)mempcpy(folder, path, size) = '\0';
    return ttops_is_same_file(folder, "/proc/self/fd") ? (int)number : -1;
}

/* The descriptor that a name such as /dev/stderr or /dev/fd/3 stands for; else -1. */
static int descriptor_of(const char *path)
{
    ttops_buf step = {0};
    int fd = strcmp(path, "-") == 0 ? STDOUT_FILENO : descriptor_at(path);

    ttops_buf_add_text(&step, path);
    for (int i = 0; fd < 0 && i < MOST_LINKS && follow_link(&step); i++)
        fd = descriptor_at(ttops_buf_text(&step));
    ttops_buf_free(&step);
    return fd;
}

bool ttops_output_is_stream(const char *path)
{
    return descriptor_of(path) >= 0;
}

bool ttops_output_is_standard(const char *path)
{
    return descriptor_of(path) == STDOUT_FILENO;
}

static ttops_status fail_to_write(const ttops_output *output, ttops_error *err)
{
    if (output->stream == STDOUT_FILENO)
        return ttops_fail_errno(err, TTOPS_IO, "cannot write to standard output");
    return ttops_fail_errno(err, TTOPS_IO, "cannot write '%s'", output->path);
}

/* Leaves `path`, with links followed, in `target`. realpath() would not do: the last link may point to a file that is
 * yet to be made. */
static int open_folder(const char *path, ttops_buf *target)
{
    ttops_buf_add_text(target, path);
    for (int links = 0; links < MOST_LINKS && follow_link(target);)
        links++;

    size_t size = directory_size(ttops_buf_text(target));
    char *directory = ttops_allocated(strndup(ttops_buf_text(target), size));
    int fd = open(size > 0 ? directory : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    free(directory);
    return fd;
}

int ttops_open_folder_of(const char *path)
{
    ttops_buf target = {0};
    int fd = open_folder(path, &target);

    ttops_buf_free(&target);
    return fd;
}

static bool open_directory(ttops_output *output)
{
    output->directory = open_folder(output->path, &output->target);

    const char *target = ttops_buf_text(&output->target);
    output->name = target + directory_size(target);
    return output->directory >= 0;
}

static bool open_replacement(ttops_output *output)
{
    unsigned long long random = 0;

    if (!open_directory(output) || getrandom(&random, sizeof random, 0) != (ssize_t)sizeof random)
        return false;
    (void)snprintf(output->temporary, sizeof output->temporary, ".ttops-%016llx.tmp", random);

    if (access("/proc/self/fd", X_OK) == 0)
        output->fd = openat(output->directory, ".", O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    if (output->fd < 0) {
        output->fd = openat(output->directory, output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        output->has_temporary_name = output->fd >= 0;
    }
    return output->fd >= 0;
}

/* Only root may keep the owner, and only a member the group. It matters where a container writes a user's file. */
static bool inherit(int fd, const struct stat *earlier)
{
    if (fchown(fd, earlier->st_uid, earlier->st_gid) != 0)
        (void)!fchown(fd, (uid_t)-1, earlier->st_gid);
    return fchmod(fd, earlier->st_mode & 0777) == 0;
}

/* A copy shares the descriptor's place in its file, so a log is continued. Only one that the process was started with
 * will do: those that it opens itself, such as the database's socket, all close on exec. */
static bool open_stream(ttops_output *output)
{
    if (fcntl(output->stream, F_GETFD) != 0 || (fcntl(output->stream, F_GETFL) & O_ACCMODE) == O_RDONLY) {
        errno = EBADF;
        return false;
    }
    output->fd = fcntl(output->stream, F_DUPFD_CLOEXEC, 0);
    return output->fd >= 0;
}

static bool open_destination(ttops_output *output)
{
    struct stat earlier;

    if (output->stream >= 0)
        return open_stream(output);
    if (stat(output->path, &earlier) != 0)
        return errno == ENOENT && output->path[0] != '\0' && open_replacement(output);
    if (S_ISREG(earlier.st_mode))
        return access(output->path, W_OK) == 0 && open_replacement(output) && inherit(output->fd, &earlier);
    output->fd = open(output->path, O_WRONLY | O_CLOEXEC);
    return output->fd >= 0;
}

static void remove_temporary(void *ctx)
{
    const ttops_output *output = ctx;

    if (output->has_temporary_name)
        (void)unlinkat(output->directory, output->temporary, 0);
}

ttops_status ttops_output_open(const char *path, ttops_output **out, ttops_error *err)
{
    ttops_compression compression = ttops_compression_of_name(path);

    *out = NULL;
    if (ttops_is_name_of_other_compression(path)) {
        ttops_error_set(err, TTOPS_USAGE, "cannot write '%s' in the format that its name promises", path);
        ttops_error_hint(err, "end the name in .gz or .zst to have it compressed");
        return TTOPS_USAGE;
    }

    ttops_output *output = ttops_alloc(1, sizeof *output);
    *output =
        (ttops_output){path, descriptor_of(path), .fd = -1, .directory = -1, .removal = {remove_temporary, output}};
    output->compressor = compression != TTOPS_UNCOMPRESSED ? ttops_compressor_new(compression) : NULL;
    ttops_promise(&output->removal);
    if (!open_destination(output)) {
        ttops_status status = fail_to_write(output, err);
        ttops_output_close(output);
        return status;
    }
    *out = output;
    return TTOPS_OK;
}

ttops_buf *ttops_output_buffer(ttops_output *output)
{
    return &output->pending;
}

static ttops_status write_bytes(ttops_output *output, const ttops_buf *contents, ttops_error *err)
{
    if (!ttops_write_all(output->fd, contents->data, contents->size))
        return fail_to_write(output, err);

    output->unsynced += contents->size;
    if (output->directory >= 0 && output->unsynced >= WRITEBACK_SIZE) {
        /* Only a head start for the final fsync, which reports any failure. */
        (void)sync_file_range(output->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
        output->unsynced = 0;
    }
    return TTOPS_OK;
}

static ttops_status write_contents(ttops_output *output, const ttops_buf *contents, bool is_last, ttops_error *err)
{
    if (!output->compressor)
        return write_bytes(output, contents, err);
    ttops_buf_clear(&output->compressed);
    ttops_compress(output->compressor, ttops_buf_span(contents), is_last, &output->compressed);
    return write_bytes(output, &output->compressed, err);
}

static ttops_status write_pending(ttops_output *output, bool is_last, ttops_error *err)
{
    ttops_status status = write_contents(output, &output->pending, is_last, err);

    ttops_buf_clear(&output->pending);
    return status;
}

ttops_status ttops_output_drain(ttops_output *output, ttops_error *err)
{
    return output->pending.size < DRAIN_SIZE ? TTOPS_OK : write_pending(output, false, err);
}

static bool put_in_place(ttops_output *output)
{
    char self[32];

    if (fsync(output->fd) != 0)
        return false;
    if (!output->has_temporary_name) {
        (void)snprintf(self, sizeof self, "/proc/self/fd/%d", output->fd);
        if (linkat(AT_FDCWD, self, output->directory, output->temporary, AT_SYMLINK_FOLLOW) != 0)
            return false;
        output->has_temporary_name = true;
    }
    if (renameat(output->directory, output->temporary, output->directory, output->name) != 0)
        return false;
    output->has_temporary_name = false;
    return fsync(output->directory) == 0 || errno == EINVAL; /* some file systems cannot sync a directory */
}

ttops_status ttops_output_commit(ttops_output *output, ttops_error *err)
{
    if (write_pending(output, true, err) != TTOPS_OK)
        return err->status;
    return output->directory < 0 || put_in_place(output) ? TTOPS_OK : fail_to_write(output, err);
}

void ttops_output_close(ttops_output *output)
{
    if (!output)
        return;
    ttops_withdraw(&output->removal);
    remove_temporary(output);
    if (output->fd >= 0)
        (void)close(output->fd);
    if (output->directory >= 0)
        (void)close(output->directory);
    ttops_buf_free(&output->pending);
    ttops_compressor_free(output->compressor);
    ttops_buf_free(&output->compressed);
    ttops_buf_free(&output->target);
    free(output);
}

ttops_status ttops_output_save(const char *path, const ttops_buf *contents, ttops_error *err)
{
    ttops_output *output = NULL;
    ttops_status status = ttops_output_open(path, &output, err);

    if (status == TTOPS_OK)
        status = write_contents(output, contents, false, err);
    if (status == TTOPS_OK)
        status = ttops_output_commit(output, err);
    ttops_output_close(output);
    return status;
}
