#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io/layer.h"

typedef struct {
    ttops_layer layer;
    int fd;
} file_layer;

struct ttops_input {
    ttops_layer *top;
    const ttops_layer *source;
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

/* A layer is not asked again after its end, where a terminal would wait for more, nor after a failure. */
static ttops_status produce(ttops_layer *layer, char *bytes, size_t capacity, size_t *size, ttops_error *err)
{
    *size = 0;
    if (layer->ended)
        return TTOPS_OK;

    ttops_status status = layer->produce(layer, bytes, capacity, size, err);
    layer->produced += *size;
    layer->ended = status != TTOPS_OK || *size == 0;
    return status;
}

size_t ttops_take_bytes(ttops_span *rest, char *bytes, size_t capacity)
{
    size_t size = rest->size < capacity ? rest->size : capacity;

    memcpy(bytes, rest->data, size);
    *rest = (ttops_span){rest->data + size, rest->size - size};
    return size;
}

ttops_status ttops_layer_read(ttops_layer *layer, char *bytes, size_t capacity, size_t *size, ttops_error *err)
{
    if (layer->head.size == 0)
        return produce(layer, bytes, capacity, size, err);
    *size = ttops_take_bytes(&layer->head, bytes, capacity);
    return TTOPS_OK;
}

/* Puts a layer on top, and fills its head. */
static ttops_status push(ttops_input *input, ttops_layer *layer, ttops_error *err)
{
    input->top = layer;
    layer->head.data = layer->first_bytes;
    for (size_t size = 0; !layer->ended && layer->head.size < sizeof layer->first_bytes; layer->head.size += size)
        if (produce(layer, layer->first_bytes + layer->head.size, sizeof layer->first_bytes - layer->head.size, &size,
                    err) != TTOPS_OK)
            return err->status;
    return TTOPS_OK;
}

static ttops_status stack_layers(ttops_input *input, ttops_layer *source, bool takes_any_text, ttops_error *err)
{
    const size_t mark_size = strlen(TTOPS_BYTE_ORDER_MARK);

    if (push(input, source, err) != TTOPS_OK)
        return err->status;

    ttops_compression compression = ttops_sniff_compression(source->head);
    if ((compression != TTOPS_UNCOMPRESSED &&
         push(input, ttops_decompressing_layer(source, compression), err) != TTOPS_OK) ||
        ttops_refuse_foreign_bytes(source->name, input->top->head, err) != TTOPS_OK ||
        (ttops_has_utf16_mark(input->top->head) && push(input, ttops_utf16_layer(input->top), err) != TTOPS_OK))
        return err->status;

    ttops_span *head = &input->top->head;
    input->had_mark = head->size >= mark_size && ttops_starts_with(head->data, TTOPS_BYTE_ORDER_MARK);
    if (input->had_mark)
        *head = (ttops_span){head->data + mark_size, head->size - mark_size};
    return takes_any_text ? TTOPS_OK : ttops_refuse_foreign_text(source->name, *head, err);
}

static ttops_status open_over(ttops_layer *source, bool takes_any_text, ttops_input **out, ttops_error *err)
{
    ttops_input *input = ttops_alloc(1, sizeof *input);
    ttops_status status = stack_layers(input, source, takes_any_text, err);

    input->source = source;
    *out = status == TTOPS_OK ? input : NULL;
    if (status != TTOPS_OK)
        ttops_input_close(input);
    return status;
}

static ttops_status open_file(const char *path, bool takes_any_text, ttops_input **out, ttops_error *err)
{
    const char *name = ttops_input_name(path);
    int fd = is_standard_input(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);

    *out = NULL;
    if (fd < 0)
        return fail_to_read(name, err);

    file_layer *file = ttops_alloc(1, sizeof *file);
    *file = (file_layer){{.produce = read_file, .release = close_file, .name = name}, fd};
    return open_over(&file->layer, takes_any_text, out, err);
}

ttops_status ttops_input_over(ttops_layer *source, ttops_input **out, ttops_error *err)
{
    return open_over(source, false, out, err);
}

ttops_status ttops_input_open_any_text(const char *path, ttops_input **out, ttops_error *err)
{
    return open_file(path, true, out, err);
}

ttops_status ttops_input_open(const char *path, ttops_input **out, ttops_error *err)
{
    return open_file(path, false, out, err);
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

void ttops_input_close(ttops_input *input)
{
    while (input && input->top) {
        ttops_layer *layer = input->top;

        input->top = layer->below;
        layer->release(layer);
        free(layer);
    }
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
