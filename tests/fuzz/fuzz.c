#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz((ttops_span){(const char *)data, size});
    ttops_arena_free(fuzz_arena());
    return 0;
}

void fuzz_fail(const char *file, int line, const char *what)
{
    (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    abort();
}

bool fuzz_accepted(ttops_status status, const ttops_error *err)
{
    require(status == TTOPS_OK || (status == TTOPS_INPUT && err->status == status && err->message[0] != '\0'));
    return status == TTOPS_OK;
}

const char *fuzz_file(ttops_span contents)
{
    static int fd = -1;
    static char path[32];

    if (fd < 0) {
        fd = memfd_create("input", MFD_CLOEXEC);
        require(fd >= 0 && snprintf(path, sizeof path, "/proc/self/fd/%d", fd) > 0);
    }
    require(pwrite(fd, contents.data, contents.size, 0) == (ssize_t)contents.size);
    require(ftruncate(fd, (off_t)contents.size) == 0);
    return path;
}

ttops_arena *fuzz_arena(void)
{
    static ttops_arena arena;

    return &arena;
}

const char *fuzz_text(ttops_span input)
{
    const char *text = ttops_arena_copy(fuzz_arena(), input.data, input.size);

    require(text);
    return text;
}

ttops_span fuzz_take(ttops_buf *buf)
{
    ttops_span contents = {fuzz_text((ttops_span){ttops_buf_text(buf), buf->size}), buf->size};

    ttops_buf_free(buf);
    return contents;
}

bool fuzz_same(ttops_span left, ttops_span right)
{
    return left.size == right.size && memcmp(left.data, right.data, left.size) == 0;
}

static void drop_notice(void *ctx, ttops_severity severity, const char *message)
{
    require(message[0] != '\0');
}

const ttops_notices fuzz_notices = {drop_notice};
