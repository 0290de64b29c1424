#include "base/io/io.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io/sniff.h"

enum { FURTHEST_LOOK_FOR_DAMAGE = 256 << 20 }; /* bytes of text; a refusal must not wait for an endless stream */

typedef struct {
    ttops_layer layer;
    int fd;
} file_layer;

struct ttops_input {
    ttops_layer *top;
    const ttops_layer *source;
    ttops_layer *decompressor; /* or NULL */
    bool had_mark;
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
static ttops_status fail_to_read(const char *name, ttops_error *err)
{
    ttops_status status = errno == ENOENT || errno == ENOTDIR || errno == EISDIR ? TTOPS_INPUT : TTOPS_IO;

    return ttops_fail_errno(err, status, "cannot read '%s'", name);
}

static ttops_status read_file(ttops_layer *layer, char *bytes, size_t capacity, size_t *size, ttops_error *err)
{
    file_layer *file = (file_layer *)layer;
    ssize_t got = TEMP_FAILURE_RETRY(read(file->fd, bytes, capacity));

    if (got < 0)
        return fail_to_read(layer->name, err);
    *size = (size_t)got;
    return TTOPS_OK;
}

static void close_file(ttops_layer *layer)
{
    (void)close(((file_layer *)layer)->fd);
}

/* `layer` is NULL if there was no memory for it. */
static ttops_status push(ttops_input *input, ttops_layer *layer, ttops_error *err)
{
    if (!layer)
        return ttops_fail_memory(err);
    input->top = layer;
    return ttops_layer_peek(layer, err);
}

static ttops_status open_file(const char *path, ttops_layer **out, ttops_error *err)
{
    const char *name = ttops_input_name(path);
    int fd = is_standard_input(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return fail_to_read(name, err);

    file_layer *file = malloc(sizeof *file);
    if (!file) {
        (void)close(fd);
        return ttops_fail_memory(err);
    }
    *file = (file_layer){.layer = {.produce = read_file, .release = close_file, .name = name}, .fd = fd};
    *out = &file->layer;
    return TTOPS_OK;
}

static ttops_status undo_compression(ttops_input *input, ttops_error *err)
{
    ttops_compression compression = ttops_sniff_compression(ttops_layer_head(input->top));

    if (compression != TTOPS_UNCOMPRESSED) {
        input->decompressor = ttops_decompressing_layer(input->top, compression);
        if (push(input, input->decompressor, err) != TTOPS_OK)
            return err->status;
    }
    return ttops_refuse_foreign_bytes(input->top->name, ttops_layer_head(input->top), err);
}

static ttops_status undo_encoding(ttops_input *input, ttops_error *err)
{
    ttops_encoding encoding = ttops_sniff_encoding(ttops_layer_head(input->top));

    if (encoding != TTOPS_UTF8 && push(input, ttops_utf16_layer(input->top, encoding), err) != TTOPS_OK)
        return err->status;
    input->had_mark = ttops_layer_skip(input->top, TTOPS_BYTE_ORDER_MARK);
    return TTOPS_OK;
}

static ttops_status open_any_text(ttops_layer *source, ttops_input **out, ttops_error *err)
{
    ttops_input *input = *out = calloc(1, sizeof *input);

    if (!input) {
        ttops_layer_free(source);
        return ttops_fail_memory(err);
    }
    input->source = source;

    ttops_status status = push(input, source, err);
    if (status == TTOPS_OK)
        status = undo_compression(input, err);
    if (status == TTOPS_OK)
        status = undo_encoding(input, err);
    if (status != TTOPS_OK)
        ttops_input_close(input);
    *out = status == TTOPS_OK ? input : NULL;
    return status;
}

ttops_status ttops_input_over(ttops_layer *source, ttops_input **out, ttops_error *err)
{
    ttops_status status = open_any_text(source, out, err);

    if (status == TTOPS_OK)
        status = ttops_refuse_foreign_text((*out)->top->name, ttops_layer_head((*out)->top), err);
    if (status != TTOPS_OK) {
        ttops_input_close(*out);
        *out = NULL;
    }
    return status;
}

ttops_status ttops_input_open_any_text(const char *path, ttops_input **out, ttops_error *err)
{
    ttops_layer *file = NULL;

    *out = NULL;
    return open_file(path, &file, err) == TTOPS_OK ? open_any_text(file, out, err) : err->status;
}

ttops_status ttops_input_open(const char *path, ttops_input **out, ttops_error *err)
{
    ttops_layer *file = NULL;

    *out = NULL;
    return open_file(path, &file, err) == TTOPS_OK ? ttops_input_over(file, out, err) : err->status;
}

ttops_status ttops_input_read(ttops_input *input, char *bytes, size_t capacity, size_t *size, ttops_error *err)
{
    return ttops_layer_read(input->top, bytes, capacity, size, err);
}

uint64_t ttops_input_position(const ttops_input *input)
{
    return input->source->produced;
}

bool ttops_input_had_mark(const ttops_input *input)
{
    return input->had_mark;
}

void ttops_input_explain(ttops_input *input, ttops_error *err)
{
    char discarded[32 * 1024];
    ttops_error damage;
    ttops_status status = TTOPS_OK;

    if (!input->decompressor)
        return;
    for (size_t seen = 0, size = 1; status == TTOPS_OK && size > 0 && seen < FURTHEST_LOOK_FOR_DAMAGE; seen += size)
        status = ttops_layer_read(input->decompressor, discarded, sizeof discarded, &size, &damage);
    if (status == TTOPS_INPUT)
        *err = damage;
}

void ttops_input_close(ttops_input *input)
{
    if (!input)
        return;
    ttops_layer_free(input->top);
    free(input);
}

ttops_status ttops_fail_empty(const char *name, ttops_error *err)
{
    ttops_error_set(err, TTOPS_INPUT, "%s: the file is empty", name);
    ttops_error_hint(err, "the step that was to write it may have failed; %s",
                     strcmp(name, ttops_input_name("-")) == 0 ? "also, - can be read only once" : "produce it again");
    return TTOPS_INPUT;
}

/* The marks between the two sides are left out: ======= can underline a title, and ||||||| is an empty row of CSV. */
ttops_status ttops_refuse_conflict_mark(const char *name, ttops_position place, const char *text, ttops_error *err)
{
    if (place.column != 1 || !(ttops_starts_with(text, "<<<<<<<") || ttops_starts_with(text, ">>>>>>>")))
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_INPUT, "%s:%" PRIu64 ":1: this line is the mark of a merge conflict", name, place.line);
    ttops_error_hint(err,
                     "resolve the conflict and remove its marks; for a trace, 'ttops merge' can join the two sides");
    return TTOPS_INPUT;
}
