#include "base/io/io.h"

#include <fcntl.h>
#include <unistd.h>
#include <zip.h>

#include "base/io/layer.h"

typedef struct {
    ttops_layer layer;
    zip_file_t *file;
} member_layer;

static ttops_status fail_zip(const char *name, zip_error_t *error, ttops_error *err)
{
    int code = zip_error_code_zip(error);

    if (code == ZIP_ER_MEMORY)
        ttops_out_of_memory();
    if (code == ZIP_ER_OPEN || code == ZIP_ER_READ)
        return ttops_fail(err, TTOPS_IO, "cannot read '%s': %s", name, zip_error_strerror(error));
    ttops_error_set(err, TTOPS_INPUT, "%s: cannot unzip it: %s", name, zip_error_strerror(error));
    ttops_error_hint(err, "if it is damaged or cut short, download it again");
    return TTOPS_INPUT;
}

bool ttops_is_zip(const char *path)
{
    uint64_t size = 0;
    char head[2] = "";
    int fd = strcmp(path, "-") != 0 && ttops_input_size(path, &size) ? open(path, O_RDONLY | O_CLOEXEC) : -1;

    if (fd < 0)
        return false;

    bool is_zip = read(fd, head, sizeof head) == sizeof head && memcmp(head, "PK", sizeof head) == 0;
    (void)close(fd);
    return is_zip;
}

static ttops_status visit_members(const char *path, zip_t *archive, ttops_zip_member_fn *visit, void *ctx,
                                  ttops_error *err)
{
    ttops_zip_member member = {.archive = archive};
    ttops_status status = TTOPS_OK;
    ttops_buf name = {0};
    size_t files = 0;

    for (; status == TTOPS_OK && (zip_int64_t)member.index < zip_get_num_entries(archive, 0); member.index++) {
        member.path = zip_get_name(archive, member.index, ZIP_FL_ENC_GUESS);
        if (!member.path) {
            status = fail_zip(path, zip_get_error(archive), err);
        } else if (!ttops_ends_with(member.path, "/")) {
            ttops_buf_clear(&name);
            ttops_buf_printf(&name, "%s/%s", path, member.path);
            member.name = ttops_buf_text(&name);
            status = visit(ctx, &member, err);
            files++;
        }
    }
    ttops_buf_free(&name);
    return status == TTOPS_OK && files == 0 ? ttops_fail_empty(path, err) : status;
}

ttops_status ttops_zip_each(const char *path, ttops_zip_member_fn *visit, void *ctx, ttops_error *err)
{
    int code = 0;
    zip_t *archive = zip_open(path, ZIP_RDONLY, &code);
    ttops_status status = TTOPS_OK;

    if (archive) {
        status = visit_members(path, archive, visit, ctx, err);
        zip_discard(archive);
    } else {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        status = fail_zip(path, &error, err);
        zip_error_fini(&error);
    }
    return status;
}

static ttops_status read_member(ttops_layer *layer, char *bytes, size_t capacity, size_t *size, ttops_error *err)
{
    zip_file_t *file = ((member_layer *)layer)->file;
    zip_int64_t got = zip_fread(file, bytes, capacity);

    if (got < 0)
        return fail_zip(layer->name, zip_file_get_error(file), err);
    *size = (size_t)got;
    return TTOPS_OK;
}

static void close_member(ttops_layer *layer)
{
    (void)zip_fclose(((member_layer *)layer)->file);
}

ttops_status ttops_zip_open_member(const ttops_zip_member *member, ttops_input **out, ttops_error *err)
{
    zip_file_t *file = zip_fopen_index(member->archive, member->index, 0);

    *out = NULL;
    if (!file)
        return fail_zip(member->name, zip_get_error(member->archive), err);

    member_layer *source = ttops_alloc(1, sizeof *source);
    *source = (member_layer){{.produce = read_member, .release = close_member, .name = member->name}, file};
    return ttops_input_over(&source->layer, out, err);
}
