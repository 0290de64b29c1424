#include "tracer/capture/calls.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define STATUS_FILE "_status.json"

enum { TEST_NAME_DIGITS = 16 };

typedef enum { OTHER, OTHER_FOLDER, RAW_FILE, DESCRIPTION, TEST_FOLDER } entry_kind;

typedef struct {
    entry_kind kind;
    int folder;
    const char *name, *path;
    bool is_in_test;
} entry;

typedef ttops_status entry_fn(void *ctx, const entry *found, ttops_error *err);

/* pytest's plugin names the folder by a digest when the test begins, and writes the status when it ends. */
static bool is_test_folder(const entry *found)
{
    int fd = openat(found->folder, found->name, O_PATH | O_DIRECTORY | O_CLOEXEC);
    bool has_status = fd >= 0 && faccessat(fd, STATUS_FILE, F_OK, 0) == 0;

    if (fd >= 0)
        (void)close(fd);
    return has_status || (strlen(found->name) == TEST_NAME_DIGITS && ttops_made_of(found->name, TTOPS_HEX_DIGITS));
}

static entry_kind kind_of(const entry *found, unsigned char type)
{
    struct stat status;

    if (found->name[0] == '.')
        return OTHER;
    if (type == DT_LNK || type == DT_UNKNOWN) /* a broken link is a file that cannot be read */
        type = fstatat(found->folder, found->name, &status, 0) == 0 ? (unsigned char)IFTODT(status.st_mode) : DT_REG;
    if (type == DT_DIR)
        return !found->is_in_test && is_test_folder(found) ? TEST_FOLDER : OTHER_FOLDER;
    if (type != DT_REG || !ttops_ends_with(found->name, ".json"))
        return OTHER;
    return found->name[0] == '_' ? DESCRIPTION : RAW_FILE;
}

static ttops_status walk(const char *path, bool is_test, entry_fn *visit, void *ctx, ttops_error *err)
{
    DIR *folder = opendir(path);
    ttops_status status = TTOPS_OK;
    ttops_buf full = {0};

    if (!folder)
        return errno == ENOENT || errno == ENOTDIR ? ttops_fail_errno(err, TTOPS_INPUT, "cannot read '%s'", path)
                                                   : ttops_fail_errno(err, TTOPS_IO, "cannot read '%s'", path);
    ttops_buf_printf(&full, "%s%s", path, ttops_ends_with(path, "/") ? "" : "/");
    for (size_t prefix = full.size; status == TTOPS_OK; full.size = prefix) {
        errno = 0;
        const struct dirent *next = readdir(folder);
        if (!next) {
            status = errno == 0 ? TTOPS_OK : ttops_fail_errno(err, TTOPS_IO, "cannot read '%s'", path);
            break;
        }
        ttops_buf_add_text(&full, next->d_name);
        entry found = {OTHER, dirfd(folder), next->d_name, ttops_buf_text(&full), is_test};
        found.kind = kind_of(&found, next->d_type);
        status = visit(ctx, &found, err);
    }
    ttops_buf_free(&full);
    (void)closedir(folder);
    return status;
}

static ttops_status count_entry(void *ctx, const entry *found, ttops_error *err)
{
    *(size_t *)ctx += found->kind == RAW_FILE;
    return found->kind == TEST_FOLDER ? walk(found->path, true, count_entry, ctx, err) : TTOPS_OK;
}

static ttops_status take_status(void *ctx, ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                                ttops_error *err)
{
    const ttops_json *status = ttops_json_get(value, "status");

    if (ttops_json_is_string(status, "passed"))
        *(ttops_test_status *)ctx = TTOPS_TEST_PASSED;
    if (ttops_json_is_string(status, "skipped"))
        *(ttops_test_status *)ctx = TTOPS_TEST_SKIPPED;
    return TTOPS_OK;
}

static ttops_test_status status_of(const char *test)
{
    static const ttops_json_visitor visitor = {.value = take_status, .replaces_bad_escapes = true};
    ttops_test_status status = TTOPS_TEST_FAILED;
    ttops_buf path = {0};
    ttops_error ignored;

    ttops_buf_printf(&path, "%s/" STATUS_FILE, test);
    if (ttops_json_read_file(ttops_buf_text(&path), &visitor, &status, &ignored) != TTOPS_OK)
        status = TTOPS_TEST_FAILED;
    ttops_buf_free(&path);
    return status;
}

static bool has_tests(const ttops_raw_folder *folder)
{
    return folder->tests[TTOPS_TEST_PASSED] + folder->tests[TTOPS_TEST_FAILED] + folder->tests[TTOPS_TEST_SKIPPED] > 0;
}

static entry_fn read_entry;

static ttops_status read_test(ttops_raw_folder *folder, const char *path, ttops_error *err)
{
    ttops_test_status status = status_of(path);
    size_t files = 0;

    if (!has_tests(folder)) { /* so the files at the top were read in vain */
        folder->of_no_test = folder->files;
        ttops_raw_counter_free(&folder->counter);
    }
    folder->tests[status]++;
    if (status == TTOPS_TEST_PASSED || (status == TTOPS_TEST_FAILED && folder->include_failed))
        return walk(path, true, read_entry, folder, err);
    if (walk(path, true, count_entry, &files, err) != TTOPS_OK)
        return err->status;
    folder->files += files;
    folder->of_failed_tests += status == TTOPS_TEST_FAILED ? files : 0;
    folder->of_skipped_tests += status == TTOPS_TEST_SKIPPED ? files : 0;
    return TTOPS_OK;
}

static ttops_status read_entry(void *ctx, const entry *found, ttops_error *err)
{
    ttops_raw_folder *folder = ctx;

    if (found->kind == OTHER_FOLDER) /* only for a note, so it need not be readable */
        (void)walk(found->path, true, count_entry, &folder->in_other_folders, &(ttops_error){0});
    if (found->kind != RAW_FILE)
        return found->kind == TEST_FOLDER ? read_test(folder, found->path, err) : TTOPS_OK;
    folder->files++;
    if (found->is_in_test || !has_tests(folder))
        ttops_raw_counter_add(&folder->counter, found->path);
    else
        folder->of_no_test++;
    return TTOPS_OK;
}

ttops_status ttops_raw_folder_read(ttops_raw_folder *folder, ttops_error *err)
{
    if (walk(folder->path, false, read_entry, folder, err) != TTOPS_OK)
        return err->status;
    ttops_raw_counter_finish(&folder->counter);
    return TTOPS_OK;
}

/* What a link leads to was not made by this run. */
static ttops_status delete_entry(void *ctx, const entry *found, ttops_error *err)
{
    struct stat itself;
    bool is_folder = found->kind == TEST_FOLDER &&
                     fstatat(found->folder, found->name, &itself, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(itself.st_mode);

    if (found->kind == OTHER || found->kind == OTHER_FOLDER)
        return TTOPS_OK;
    if (is_folder && walk(found->path, true, delete_entry, ctx, err) != TTOPS_OK)
        return err->status;
    if (unlinkat(found->folder, found->name, is_folder ? AT_REMOVEDIR : 0) != 0 && errno != ENOTEMPTY)
        return ttops_fail_errno(err, TTOPS_IO, "cannot delete '%s'", found->path);
    return TTOPS_OK;
}

ttops_status ttops_raw_folder_delete(const ttops_raw_folder *folder, ttops_error *err)
{
    size_t files = 0;

    if (walk(folder->path, false, count_entry, &files, err) != TTOPS_OK)
        return err->status;
    if (files != folder->files)
        return ttops_fail(err, TTOPS_IO, "'%s' is kept, since some process is still writing raw files to it",
                          folder->path);
    if (walk(folder->path, false, delete_entry, NULL, err) != TTOPS_OK)
        return err->status;
    return rmdir(folder->path) == 0 ? TTOPS_OK : ttops_fail_errno(err, TTOPS_IO, "cannot delete '%s'", folder->path);
}
