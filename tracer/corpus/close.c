/* Once a file has been read: gives its executions their keys and runs, and adds up the counts of each key. */
#include <inttypes.h>

#include "base/json/json.h"
#include "tracer/corpus/file.h"

/* What one written spelling stands for. */
typedef struct {
    uint32_t key, spelling, machine;
    uint32_t run; /* TTOPS_NONE for the file's anonymous run */
} meaning;

/* What the file says of a run: its entry in trace_runs, or else what it says of itself. */
static ttops_status header_of(ttops_corpus_file *file, const char *run, ttops_trace_header *header, ttops_error *err)
{
    const ttops_json *listed = ttops_json_get(&file->listed_runs, run);
    const char *sha = ttops_json_get_string(listed, "tt_metal_sha");
    ttops_buf text = {0};

    *header = file->header;
    if (!listed)
        return TTOPS_OK;
    header->metadata = ttops_arena_text(&file->corpus->texts, ttops_json_spell(&text, listed, TTOPS_JSON_COMPACT));
    header->sha = sha && sha[0] != '\0' ? sha : NULL;

    ttops_status status = text.failed ? ttops_fail_memory(err) : ttops_arena_status(&file->corpus->texts, err);
    ttops_buf_free(&text);
    return status;
}

static ttops_status add_run(ttops_corpus_file *file, const char *name, bool anonymous, uint32_t *number,
                            ttops_error *err)
{
    ttops_corpus *corpus = file->corpus;
    ttops_corpus_run run = {.anonymous = anonymous};

    if (ttops_intern_add_text(&corpus->run_names, name, number, err) != TTOPS_OK ||
        header_of(file, name, &run.header, err) != TTOPS_OK)
        return err->status;
    if (*number == corpus->runs.count && !ttops_list_push(&corpus->runs, run))
        return ttops_fail_memory(err);
    if (corpus->runs.items[*number].anonymous != anonymous)
        return ttops_fail(err, TTOPS_INPUT, "%s: '%s' is both a trace_uid and the name of a run without one",
                          file->path, name);
    if (!corpus->runs.items[*number].header.sha)
        corpus->runs.items[*number].header.sha = run.header.sha;
    return TTOPS_OK;
}

/* The text of a key is its source as JSON, a newline, and its scope. */
static ttops_status add_key(ttops_corpus_file *file, const char *source, const char *scope, uint32_t *number,
                            ttops_error *err)
{
    ttops_corpus *corpus = file->corpus;
    ttops_buf *text = &file->text;

    ttops_buf_clear(text);
    ttops_json_write_string(text, source, TTOPS_JSON_COMPACT);
    ttops_buf_add_char(text, '\n');
    size_t scope_start = text->size;
    ttops_buf_add_text(text, scope);

    if (ttops_intern_add_buf(&corpus->key_texts, text, number, err) != TTOPS_OK)
        return err->status;
    if (*number < corpus->keys.count)
        return TTOPS_OK;

    ttops_execution_key key = {source ? ttops_arena_text(&corpus->texts, source) : NULL,
                               ttops_intern_text(&corpus->key_texts, *number) + scope_start};
    return ttops_list_push(&corpus->keys, key) ? ttops_arena_status(&corpus->texts, err) : ttops_fail_memory(err);
}

static ttops_status add_machine(ttops_corpus_file *file, const ttops_json *machine, uint32_t *number, ttops_error *err)
{
    ttops_buf_clear(&file->text);
    ttops_machine_write_key(&file->text, machine);
    return ttops_intern_add_buf(&file->machines, &file->text, number, err);
}

static ttops_status interpret(ttops_corpus_file *file, const char *written, ttops_arena *arena, meaning *meant,
                              ttops_error *err)
{
    size_t name_size = strcspn(written, "{");
    const char *named = name_size > 0 ? ttops_arena_copy(arena, written, name_size) : NULL;
    ttops_json spelling;

    if (ttops_json_parse(arena, file->path, ttops_span_of(written + name_size), &spelling, err) != TTOPS_OK)
        return err->status;

    const char *uid = ttops_json_get_string(&spelling, "trace_uid");
    if (!uid || uid[0] == '\0') {
        uid = named ? NULL : file->header.trace_uid;
        if (uid)
            spelling = ttops_json_with(arena, &spelling, "trace_uid", ttops_json_make_string(uid));
    }
    (void)ttops_json_spell(&file->text, &spelling, TTOPS_JSON_COMPACT);
    meant->run = TTOPS_NONE;
    if (ttops_arena_status(arena, err) != TTOPS_OK ||
        ttops_intern_add_buf(&file->corpus->spellings, &file->text, &meant->spelling, err) != TTOPS_OK ||
        add_machine(file, ttops_json_get(&spelling, "machine_info"), &meant->machine, err) != TTOPS_OK ||
        ((uid || named) && add_run(file, uid ? uid : named, !uid, &meant->run, err) != TTOPS_OK))
        return err->status;
    return add_key(file, ttops_json_get_string(&spelling, "source"),
                   uid ? uid : ttops_intern_text(&file->machines, meant->machine), &meant->key, err);
}

static ttops_status give_meanings(ttops_corpus_file *file, ttops_error *err)
{
    ttops_corpus *corpus = file->corpus;
    size_t count = ttops_intern_count(&file->written);
    meaning *meanings = calloc(count + 1, sizeof *meanings);
    ttops_status status = meanings ? TTOPS_OK : ttops_fail_memory(err);
    ttops_arena arena = {0};

    for (size_t i = 0; status == TTOPS_OK && i < count; i++) {
        status = interpret(file, ttops_intern_text(&file->written, i), &arena, &meanings[i], err);
        ttops_arena_reset(&arena);
    }
    for (size_t i = file->first_execution; status == TTOPS_OK && i < corpus->executions.count; i++) {
        ttops_corpus_execution *row = &corpus->executions.items[i];
        const meaning *meant = &meanings[row->spelling];
        row->key = meant->key;
        row->run = meant->run;
        row->spelling = meant->spelling;
        row->machine = meant->machine;
    }
    ttops_arena_free(&arena);
    free(meanings);
    return status;
}

static int by_key_then_place(const void *left, const void *right, void *machines)
{
    const ttops_corpus_execution *first = left;
    const ttops_corpus_execution *second = right;
    int order = ttops_corpus_key_order(first, second);

    if (order != 0)
        return order;
    if (first->machine != second->machine)
        return strcmp(ttops_intern_text(machines, first->machine), ttops_intern_text(machines, second->machine));
    if (first->origin.configuration != second->origin.configuration)
        return TTOPS_ORDER(first->origin.configuration, second->origin.configuration);
    return TTOPS_ORDER(first->origin.execution, second->origin.execution);
}

/* Leaves a row for each machine of a key, numbered within that key. */
static ttops_status add_up_counts(ttops_corpus_file *file, ttops_error *err)
{
    ttops_corpus *corpus = file->corpus;
    size_t count = corpus->executions.count - file->first_execution;
    size_t kept = 0;
    uint32_t machine = TTOPS_NONE;
    int64_t total = 0;

    if (count == 0)
        return TTOPS_OK;

    ttops_corpus_execution *rows = corpus->executions.items + file->first_execution;
    qsort_r(rows, count, sizeof *rows, by_key_then_place, &file->machines);
    for (size_t i = 0; i < count; i++) {
        ttops_corpus_execution row = rows[i];
        bool same_key = kept > 0 && ttops_corpus_key_order(&rows[kept - 1], &row) == 0;

        total = same_key ? total + row.count : row.count;
        if (total > TTOPS_MAX_COUNT)
            return ttops_fail(err, TTOPS_INPUT,
                              "%s:%" PRIu32 ": the counts of one execution add up to more than %" PRId64, file->path,
                              row.origin.line, TTOPS_MAX_COUNT);
        if (same_key && row.machine == machine) {
            rows[kept - 1].count += row.count;
            continue;
        }
        machine = row.machine;
        row.machine = same_key ? rows[kept - 1].machine + 1 : 0;
        rows[kept++] = row;
    }
    corpus->executions.count = file->first_execution + kept;
    return TTOPS_OK;
}

static int digest_order(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(ttops_digest));
}

static ttops_status digest_execution(ttops_corpus_file *file, const ttops_corpus_execution *row, ttops_digest *digest,
                                     ttops_error *err)
{
    ttops_buf *text = &file->text;

    ttops_buf_clear(text);
    ttops_buf_add(text, ttops_intern_text(&file->corpus->hashes, row->config), TTOPS_DIGEST_SIZE);
    ttops_buf_add_text(text, ttops_intern_text(&file->corpus->key_texts, row->key));
    ttops_buf_add_char(text, '\n');
    ttops_buf_add_integer(text, row->count);
    return text->failed ? ttops_fail_memory(err) : ttops_digest_of(text->data, text->size, digest, err);
}

/* Databases hold these names, so the formula is fixed: the digest of the sorted digests of each key with its count.
 * *run stays TTOPS_NONE when every execution has a uid. */
static ttops_status add_anonymous_run(ttops_corpus_file *file, uint32_t *run, ttops_error *err)
{
    const ttops_corpus *corpus = file->corpus;
    TTOPS_LIST(ttops_digest) digests = {0};
    ttops_status status = TTOPS_OK;
    ttops_digest digest;

    for (size_t i = file->first_execution; status == TTOPS_OK && i < corpus->executions.count; i++) {
        if (corpus->executions.items[i].run != TTOPS_NONE)
            continue;
        status = digest_execution(file, &corpus->executions.items[i], &digest, err);
        if (status == TTOPS_OK && !ttops_list_push(&digests, digest))
            status = ttops_fail_memory(err);
    }
    ttops_list_sort(&digests, digest_order);
    if (status == TTOPS_OK && digests.count > 0)
        status = ttops_digest_of(digests.items, digests.count * sizeof digest, &digest, err);
    if (status == TTOPS_OK && digests.count > 0) {
        ttops_buf_clear(&file->text);
        ttops_buf_printf(&file->text, TTOPS_ANONYMOUS_RUN "%.*s", TTOPS_ANONYMOUS_DIGITS,
                         ttops_digest_hex(&digest).text);
        status =
            file->text.failed ? ttops_fail_memory(err) : add_run(file, ttops_buf_text(&file->text), true, run, err);
    }
    ttops_list_free(&digests);
    return status;
}

ttops_status ttops_corpus_close_file(ttops_corpus_file *file, ttops_error *err)
{
    ttops_corpus *corpus = file->corpus;
    uint32_t anonymous = TTOPS_NONE;

    if (file->header.runs && ttops_json_parse(&corpus->texts, file->path, ttops_span_of(file->header.runs),
                                              &file->listed_runs, err) != TTOPS_OK)
        return err->status;
    if (give_meanings(file, err) != TTOPS_OK || add_up_counts(file, err) != TTOPS_OK ||
        add_anonymous_run(file, &anonymous, err) != TTOPS_OK)
        return err->status;
    for (size_t i = file->first_execution; i < corpus->executions.count; i++)
        if (corpus->executions.items[i].run == TTOPS_NONE)
            corpus->executions.items[i].run = anonymous;
    corpus->files++;
    return TTOPS_OK;
}
