/* Finds the result files in what a user names, and holds what they say. */
#include "sweep/results/results.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>

void ttops_result_set_keep(ttops_result_set *set, ttops_attempt *attempt)
{
    const char **labels[] = {&attempt->test, &attempt->suite,  &attempt->card, &attempt->runner_card,
                             &attempt->host, &attempt->status, &attempt->sha,  &attempt->outcome};

    for (size_t i = 0; i < TTOPS_COUNT(labels); i++)
        if (*labels[i])
            *labels[i] = ttops_intern_text(&set->labels, ttops_intern_string(&set->labels, *labels[i]));
    attempt->vector = ttops_arena_text(&set->texts, attempt->vector);
}

/* In the spool each detail is ended by a NUL, and an empty one stands for NULL. */
static ttops_status add_result(void *ctx, const ttops_result *result, ttops_error *err)
{
    ttops_result_set *set = ctx;
    ttops_attempt attempt = result->attempt;

    ttops_buf_clear(&set->record);
    for (size_t i = 0; i < TTOPS_DETAILS; i++) {
        ttops_buf_add_text(&set->record, result->details[i] ? result->details[i] : "");
        ttops_buf_add_char(&set->record, '\0');
    }
    attempt.arrival = (uint32_t)set->attempts.count;
    if (ttops_spool_append(set->spool, &set->record, &attempt.details, err) != TTOPS_OK)
        return err->status;
    ttops_result_set_keep(set, &attempt);
    ttops_list_push(&set->attempts, attempt);
    return TTOPS_OK;
}

/* *is_other says whether it failed only because the file is of another kind. */
static ttops_status read_file(ttops_result_set *set, ttops_input *input, const char *name, const ttops_notices *notices,
                              bool *is_other, ttops_error *err)
{
    ttops_result_file file = {0};
    size_t first = set->attempts.count;
    ttops_status status = set->spool ? TTOPS_OK : ttops_spool_open(&set->spool, err);

    if (status == TTOPS_OK)
        status = ttops_result_file_read(input, name, add_result, set, notices, &set->texts, &file, err);
    *is_other = file.is_other;
    if (status != TTOPS_OK)
        return status;
    file.first = first;
    ttops_list_push(&set->files, file);
    return ttops_spool_flush(set->spool, err);
}

ttops_status ttops_result_set_details(ttops_result_set *set, const ttops_attempt *attempt,
                                      const char *details[TTOPS_DETAILS], ttops_error *err)
{
    if (ttops_spool_read(set->spool, attempt->details, &set->record, err) != TTOPS_OK)
        return err->status;

    const char *next = set->record.data;
    for (size_t i = 0; i < TTOPS_DETAILS; i++, next += strlen(next) + 1)
        details[i] = next[0] != '\0' ? next : NULL;
    return TTOPS_OK;
}

void ttops_result_set_free(ttops_result_set *set)
{
    ttops_list_free(&set->files);
    ttops_list_free(&set->attempts);
    ttops_spool_close(set->spool);
    ttops_buf_free(&set->record);
    ttops_intern_free(&set->labels);
    ttops_arena_free(&set->texts);
}

/* Names, before any compression's ending. One with no ending of its own may be anything. */
#define RESULTS "*.@(json|jsonl|ndjson|zip)"
#define UNMARKED "+([!.])"
#define ARCHIVE "*.@(tar|tgz|txz|tbz2|7z|rar)"

typedef struct {
    ttops_result_set *set;
    const ttops_notices *notices;
    ttops_intern folders; /* that have been searched, since links may lead back to one */
} search;

static bool is_named(const char *name, const char *pattern)
{
    return fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static bool may_hold_results(const char *name)
{
    return is_named(name, RESULTS "?(.gz|.zst)") || is_named(name, UNMARKED ".@(gz|zst)");
}

static ttops_status skip(const search *found, const char *name)
{
    ttops_notify(found->notices, TTOPS_NOTE, "skipped: %s is not a file of sweep results", name);
    found->set->skipped_files++;
    return TTOPS_OK;
}

static ttops_status skip_unless_packed(const search *found, const char *file_name, const char *path, ttops_error *err)
{
    if (!is_named(file_name, ARCHIVE "?(.*)") &&
        !is_named(file_name, "@(" RESULTS "|" UNMARKED ").@(xz|bz2|lz4|lzma|br|z)"))
        return skip(found, path);
    ttops_error_set(err, TTOPS_INPUT, "%s may hold results, but only zip, gzip and zstd are unpacked", path);
    ttops_error_hint(err, "unpack it, or move it out of the folder");
    return TTOPS_INPUT;
}

/* `opened` is the outcome of opening `input`, which this closes. */
static ttops_status read_found(const search *found, ttops_status opened, ttops_input *input, const char *name,
                               ttops_error *err)
{
    bool is_other = false;
    ttops_status status =
        opened == TTOPS_OK ? read_file(found->set, input, name, found->notices, &is_other, err) : opened;

    ttops_input_close(input);
    return is_other && !is_named(name, "?(*/)oprun_+([!/])") && !is_named(name, "*.zip") ? skip(found, name) : status;
}

static ttops_status visit_member(void *ctx, const ttops_zip_member *member, ttops_error *err)
{
    const char *slash = strrchr(member->path, '/');
    const char *file_name = slash ? slash + 1 : member->path;
    ttops_input *input = NULL;

    if (is_named(member->path, "?(*/).[!./]*"))
        return skip(ctx, member->name);
    if (!may_hold_results(file_name))
        return skip_unless_packed(ctx, file_name, member->name, err);

    ttops_status opened = ttops_zip_open_member(member, &input, err);
    return read_found(ctx, opened, input, member->name, err);
}

static ttops_status search_folder(search *found, const char *path, const struct stat *info, ttops_error *err);

static ttops_status visit_entry(search *found, const char *path, const char *name, ttops_error *err)
{
    ttops_input *input = NULL;
    struct stat info;

    if (name[0] == '.')
        return ttops_is_folder(path) ? TTOPS_OK : skip(found, path);
    if (stat(path, &info) != 0)
        return errno == ENOENT || errno == ELOOP
                   ? ttops_fail(err, TTOPS_INPUT, "%s is a link to nothing, and may have held results", path)
                   : ttops_fail_errno(err, TTOPS_IO, "cannot read '%s'", path);
    if (!S_ISREG(info.st_mode))
        return S_ISDIR(info.st_mode) ? search_folder(found, path, &info, err) : skip(found, path);
    if ((may_hold_results(name) || is_named(name, UNMARKED)) && ttops_is_zip(path))
        return ttops_zip_each(path, visit_member, found, err);
    if (!may_hold_results(name))
        return skip_unless_packed(found, name, path, err);

    ttops_status opened = ttops_input_open(path, &input, err);
    return read_found(found, opened, input, path, err);
}

/* Not fts(3), which crashes when it runs out of memory. */
static ttops_status search_folder(search *found, const char *path, const struct stat *info, ttops_error *err)
{
    const uint64_t identity[] = {info->st_dev, info->st_ino};
    size_t known = ttops_intern_count(&found->folders);
    struct dirent **entries = NULL;
    ttops_arena paths = {0};

    if (ttops_intern_bytes(&found->folders, identity, sizeof identity) < known)
        return TTOPS_OK;

    int count = scandir(path, &entries, NULL, alphasort);
    ttops_status status = count >= 0 ? TTOPS_OK : ttops_fail_errno(err, TTOPS_IO, "cannot read '%s'", path);
    for (int i = 0; i < count; i++) {
        if (status == TTOPS_OK)
            status = visit_entry(found, ttops_path_in(&paths, path, entries[i]->d_name), entries[i]->d_name, err);
        free(entries[i]);
    }
    free((void *)entries);
    ttops_arena_free(&paths);
    return status;
}

ttops_status ttops_search_results(ttops_result_set *set, const char *path, const ttops_notices *notices,
                                  ttops_error *err)
{
    search found = {set, notices};
    ttops_input *input = NULL;
    bool is_other = false;
    struct stat info;

    if (strcmp(path, "-") != 0 && stat(path, &info) == 0 && S_ISDIR(info.st_mode)) {
        ttops_status status = search_folder(&found, path, &info, err);
        ttops_intern_free(&found.folders);
        return status;
    }
    if (ttops_is_zip(path))
        return ttops_zip_each(path, visit_member, &found, err);

    ttops_status status = ttops_input_open(path, &input, err);
    if (status == TTOPS_OK)
        status = read_file(set, input, ttops_input_name(path), notices, &is_other, err);
    ttops_input_close(input);
    return status;
}
