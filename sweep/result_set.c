#include "sweep/result_set.h"

#include <fnmatch.h>
#include <fts.h>
#include <sys/stat.h>

/* In the spool, a record is its fields, each ended by a NUL. None is an empty string, so that stands for NULL. */
static ttops_status spool_result(void *ctx, const ttops_result *result, ttops_error *err)
{
    ttops_result_set *set = ctx;
    ttops_extent where;

    ttops_buf_clear(&set->record);
    for (size_t i = 0; i < TTOPS_RESULT_FIELDS; i++) {
        ttops_buf_add_text(&set->record, result->fields[i] ? result->fields[i] : "");
        ttops_buf_add_char(&set->record, '\0');
    }
    if (ttops_spool_append(set->spool, &set->record, &where, err) != TTOPS_OK)
        return err->status;
    return ttops_list_push(&set->records, where) ? TTOPS_OK : ttops_fail_memory(err);
}

static ttops_status add_file(ttops_result_set *set, const char *path, const ttops_notices *notices,
                             ttops_result_file *file, ttops_error *err)
{
    if (ttops_result_file_read(path, spool_result, set, notices, &set->texts, file, err) != TTOPS_OK)
        return err->status;
    return ttops_list_push(&set->files, *file) ? TTOPS_OK : ttops_fail_memory(err);
}

/* A shard that was cut off before its first record can be told only by the name that upstream gives it. */
static bool is_named_as_results(const char *name)
{
    return ttops_starts_with(name, "oprun_") ||
           fnmatch("*_2[0-9][0-9][0-9][01][0-9][0-3][0-9]_[0-9]*.json*", name, 0) == 0;
}

static ttops_status add_found_file(ttops_result_set *set, const FTSENT *found, const ttops_notices *notices,
                                   ttops_error *err)
{
    ttops_result_file file = {0};
    bool is_json = found->fts_info == FTS_F && found->fts_name[0] != '.' &&
                   (fnmatch("*.json", found->fts_name, FNM_CASEFOLD) == 0 ||
                    ttops_ends_with(found->fts_name, ".json.gz") || ttops_ends_with(found->fts_name, ".json.zst"));

    if (is_json) {
        ttops_status status = add_file(set, found->fts_path, notices, &file, err);
        if (status != TTOPS_INPUT || file.is_recognised || (!file.is_other && is_named_as_results(found->fts_name)))
            return status;
        ttops_notify(notices, TTOPS_NOTE, "skipped: %s", err->message);
    } else {
        ttops_notify(notices, TTOPS_NOTE, "skipped: %s is not a .json file", found->fts_path);
    }
    set->skipped_files++;
    return TTOPS_OK;
}

static int by_name(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

static ttops_status add_directory(ttops_result_set *set, const char *path, const ttops_notices *notices,
                                  ttops_error *err)
{
    char *roots[] = {ttops_arena_text(&set->texts, path), NULL};
    FTS *tree = roots[0] ? fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name) : NULL;
    ttops_status status = tree ? TTOPS_OK : ttops_fail_errno(err, TTOPS_IO, "cannot read '%s'", path);
    FTSENT *found = NULL;

    while (status == TTOPS_OK && (found = fts_read(tree)) != NULL) {
        if (found->fts_info == FTS_DNR || found->fts_info == FTS_ERR || found->fts_info == FTS_NS)
            status = ttops_fail(err, TTOPS_IO, "cannot read '%s': %s", found->fts_path, strerror(found->fts_errno));
        else if (found->fts_info == FTS_D && found->fts_level > 0 && found->fts_name[0] == '.')
            (void)fts_set(tree, found, FTS_SKIP);
        else if (found->fts_info != FTS_D && found->fts_info != FTS_DP && found->fts_info != FTS_DC)
            status = add_found_file(set, found, notices, err);
    }
    if (tree)
        (void)fts_close(tree);
    return status;
}

ttops_status ttops_result_set_add(ttops_result_set *set, const char *path, const ttops_notices *notices,
                                  ttops_error *err)
{
    ttops_result_file file;
    struct stat info;

    if (!set->spool && ttops_spool_open(&set->spool, err) != TTOPS_OK)
        return err->status;
    if (strcmp(path, "-") != 0 && stat(path, &info) == 0 && S_ISDIR(info.st_mode))
        return add_directory(set, path, notices, err);
    return add_file(set, path, notices, &file, err);
}

static ttops_status read_back(ttops_result_set *set, size_t record, ttops_result *result, ttops_error *err)
{
    if (ttops_spool_read(set->spool, set->records.items[record], &set->record, err) != TTOPS_OK)
        return err->status;

    const char *next = set->record.data;
    for (size_t i = 0; i < TTOPS_RESULT_FIELDS; i++, next += strlen(next) + 1)
        result->fields[i] = next[0] != '\0' ? next : NULL;
    return TTOPS_OK;
}

ttops_status ttops_result_set_each(ttops_result_set *set, ttops_spooled_result_fn *receive, void *ctx, ttops_error *err)
{
    ttops_status status = set->spool ? ttops_spool_flush(set->spool, err) : TTOPS_OK;
    ttops_result result;
    size_t record = 0;

    for (size_t file = 0; file < set->files.count; file++) {
        for (size_t i = 0; status == TTOPS_OK && i < set->files.items[file].results; i++) {
            status = read_back(set, record++, &result, err);
            if (status == TTOPS_OK)
                status = receive(ctx, file, &result, err);
        }
    }
    return status;
}

static void complete(ttops_run_facts *facts, const ttops_run_facts *from)
{
    for (ttops_run_field field = TTOPS_RUN_PIPELINE; field <= TTOPS_RUN_SHA; field++)
        if (!facts->fields[field])
            facts->fields[field] = from->fields[field];
}

static bool may_be_one_run(const ttops_run_facts *left, const ttops_run_facts *right)
{
    for (ttops_run_field field = TTOPS_RUN_PIPELINE; field <= TTOPS_RUN_CONTENTS; field++)
        if (left->fields[field] && right->fields[field] && strcmp(left->fields[field], right->fields[field]) != 0)
            return false;
    return ttops_run_is_replay(left) == ttops_run_is_replay(right);
}

/* The card of the run objects of that run, if they agree on one. */
static const char *card_of_run(const ttops_result_set *set, const ttops_run_facts *run)
{
    const char *card = NULL;

    for (size_t i = 0; i < set->files.count; i++) {
        const ttops_run_facts *other = &set->files.items[i].run;
        if (!other->fields[TTOPS_RUN_CARD] || !may_be_one_run(run, other))
            continue;
        if (card && strcmp(card, other->fields[TTOPS_RUN_CARD]) != 0)
            return NULL;
        card = other->fields[TTOPS_RUN_CARD];
    }
    return card;
}

ttops_run_facts ttops_result_set_run(const ttops_result_set *set, size_t file, const ttops_run_facts *given,
                                     const ttops_run_facts *fallback)
{
    ttops_run_facts facts = set->files.items[file].run;

    complete(&facts, given);

    ttops_run_facts joined = facts;
    bool one_run = true;
    for (size_t i = 0; one_run && i < set->files.count; i++) {
        const ttops_run_facts *other = &set->files.items[i].run;
        if (!may_be_one_run(&facts, other))
            continue;
        one_run = may_be_one_run(&joined, other);
        complete(&joined, other);
    }
    if (one_run)
        facts = joined;
    complete(&facts, fallback);
    if (!set->files.items[file].is_run_object)
        facts.fields[TTOPS_RUN_CARD] = card_of_run(set, &facts);
    return facts;
}

void ttops_result_set_free(ttops_result_set *set)
{
    ttops_list_free(&set->files);
    ttops_spool_close(set->spool);
    ttops_list_free(&set->records);
    ttops_buf_free(&set->record);
    ttops_arena_free(&set->texts);
}
