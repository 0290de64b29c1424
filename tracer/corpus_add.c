/* Adds one file to a corpus.
 *
 * An execution's key and run depend on the file's trace_uid, which may come last. So while the file is read, rows hold
 * the number of their spelling as written, in `spelling` or `run`, and close_file() puts in the real numbers. */
#include <inttypes.h>

#include "base/input.h"
#include "base/json_write.h"
#include "tracer/corpus.h"

/* What one written spelling stands for. */
typedef struct {
    uint32_t key, spelling;
    uint32_t run; /* TTOPS_NONE for the file's anonymous run */
} meaning;

typedef struct {
    ttops_corpus *corpus;
    const ttops_corpus_watcher *watcher;
    const char *path;
    ttops_trace_header header;
    size_t first_execution, first_previous;
    ttops_intern written;
    ttops_buf text;
    size_t lost_machines; /* executions that were added to one with another machine_info */
    uint32_t first_lost;  /* the line of the first such configuration */
} addition;

static uint32_t clamp(uint64_t number)
{
    return number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

static ttops_status number_identity(addition *file, ttops_intern *set, const ttops_identity *identity,
                                    const char *claim, uint32_t *number, ttops_error *err)
{
    ttops_buf_clear(&file->text);
    ttops_buf_add(&file->text, identity->hash.bytes, TTOPS_DIGEST_SIZE);
    ttops_buf_add_text(&file->text, claim ? claim : "");
    return ttops_intern_add_buf(set, &file->text, number, err);
}

static ttops_status number_config(addition *file, const ttops_config *config, const ttops_identity *identity,
                                  uint32_t *number, ttops_error *err)
{
    ttops_corpus *corpus = file->corpus;
    ttops_claim_policy policy = corpus->claim_policy;
    const char *claim = policy == TTOPS_CLAIMS_FIRST ? NULL : ttops_json_get_string(&config->body, "sweep_source_hash");
    const char *apart = policy == TTOPS_CLAIMS_APART ? claim : NULL;

    if (number_identity(file, &corpus->hashes, identity, apart, number, err) != TTOPS_OK)
        return err->status;
    if (!claim || apart)
        return TTOPS_OK;

    size_t known = ttops_intern_count(&corpus->claims);
    uint32_t claim_number = 0;
    if (number_identity(file, &corpus->claims, identity, claim, &claim_number, err) != TTOPS_OK)
        return err->status;
    corpus->lost_claims += claim_number == known && *number < corpus->configs.count;
    return TTOPS_OK;
}

static ttops_status add_identity(addition *file, const ttops_config *config, const ttops_identity *identity,
                                 ttops_origin origin, uint32_t *number, ttops_error *err)
{
    ttops_corpus *corpus = file->corpus;
    ttops_corpus_config added = {.origin = origin};

    if (number_config(file, config, identity, number, err) != TTOPS_OK)
        return err->status;
    if (*number < corpus->configs.count)
        return TTOPS_OK;

    (void)ttops_json_spell(&file->text, &config->body, TTOPS_JSON_COMPACT);
    if (ttops_spool_append(corpus->bodies, &file->text, &added.body, err) != TTOPS_OK ||
        ttops_intern_add_text(&corpus->operations, config->record->operation, &added.operation, err) != TTOPS_OK)
        return err->status;
    if (!ttops_list_push(&corpus->configs, added))
        return ttops_fail_memory(err);
    return file->watcher && file->watcher->added ? file->watcher->added(file->watcher->ctx, config, identity, err)
                                                 : TTOPS_OK;
}

static ttops_status add_previous(ttops_corpus *corpus, const ttops_config *config, const char *hash,
                                 ttops_corpus_previous row, ttops_error *err)
{
    if (!hash || hash[0] == '\0' || ttops_config_has_hash(config, hash))
        return TTOPS_OK;
    if (ttops_intern_add_text(&corpus->previous_hashes, hash, &row.hash, err) != TTOPS_OK)
        return err->status;
    return ttops_list_push(&corpus->previous, row) ? TTOPS_OK : ttops_fail_memory(err);
}

static ttops_status add_execution(addition *file, const ttops_config *config, ttops_corpus_execution row,
                                  ttops_error *err)
{
    ttops_corpus *corpus = file->corpus;
    bool unknown = config->recorded_recipe == TTOPS_RECIPE_UNKNOWN;

    (void)ttops_json_spell(&file->text, &config->executions[row.origin.execution].spelling, TTOPS_JSON_COMPACT);
    if (ttops_intern_add_buf(&file->written, &file->text, &row.spelling, err) != TTOPS_OK)
        return err->status;
    if (!ttops_list_push(&corpus->executions, row))
        return ttops_fail_memory(err);

    ttops_corpus_previous previous = {.config = row.config, .run = row.spelling};
    for (size_t i = 0; i < ttops_json_count(config->previous_hashes); i++)
        if (add_previous(corpus, config, config->previous_hashes->items[i].text, previous, err) != TTOPS_OK)
            return err->status;
    previous.unexplained = unknown;
    previous.reproduced = !unknown;
    return add_previous(corpus, config, config->recorded_hash, previous, err);
}

static ttops_status add_config(void *ctx, const ttops_config *config, ttops_error *err)
{
    addition *file = ctx;
    const ttops_record *record = config->record;
    ttops_origin origin = {record->stream ? clamp(ttops_json_locate(record->stream, NULL).line) : 0,
                           clamp(record->index), 0};
    uint32_t *numbers = ttops_arena_alloc(record->arena, config->identity_count * sizeof *numbers);

    if (!numbers)
        return ttops_fail_memory(err);
    file->corpus->recorded[config->recorded_recipe]++;
    for (size_t i = 0; i < config->identity_count; i++)
        if (add_identity(file, config, &config->identities[i], origin, &numbers[i], err) != TTOPS_OK)
            return err->status;
    for (; origin.execution < config->execution_count; origin.execution++) {
        const ttops_execution *execution = &config->executions[origin.execution];
        ttops_corpus_execution row = {.config = numbers[execution->identity],
                                      .count = execution->count,
                                      .file = file->corpus->files,
                                      .origin = origin};
        if (add_execution(file, config, row, err) != TTOPS_OK)
            return err->status;
    }
    if (file->watcher && file->watcher->progress)
        return file->watcher->progress(file->watcher->ctx, ttops_json_progress(record->stream), err);
    return TTOPS_OK;
}

static ttops_status add_run(addition *file, const char *name, bool anonymous, uint32_t *number, ttops_error *err)
{
    ttops_corpus *corpus = file->corpus;

    if (ttops_intern_add_text(&corpus->run_names, name, number, err) != TTOPS_OK)
        return err->status;
    if (*number == corpus->runs.count && !ttops_list_push(&corpus->runs, (ttops_corpus_run){file->header, anonymous}))
        return ttops_fail_memory(err);
    if (!corpus->runs.items[*number].header.sha)
        corpus->runs.items[*number].header.sha = file->header.sha;
    return TTOPS_OK;
}

/* The text of a key is its source as JSON, a newline, and its scope. */
static ttops_status add_key(addition *file, const char *source, const char *uid, const ttops_json *machine,
                            uint32_t *number, ttops_error *err)
{
    ttops_corpus *corpus = file->corpus;
    ttops_buf *text = &file->text;

    ttops_buf_clear(text);
    ttops_json_write_string(text, source, TTOPS_JSON_COMPACT);
    ttops_buf_add_char(text, '\n');
    size_t scope = text->size;
    if (uid || ttops_json_is_unset(machine))
        ttops_buf_add_text(text, uid ? uid : "{}");
    else
        ttops_json_write(text, machine, TTOPS_JSON_PYTHON);

    if (ttops_intern_add_buf(&corpus->key_texts, text, number, err) != TTOPS_OK)
        return err->status;
    if (*number < corpus->keys.count)
        return TTOPS_OK;

    ttops_execution_key key = {source ? ttops_arena_text(&corpus->texts, source) : NULL,
                               ttops_intern_text(&corpus->key_texts, *number) + scope};
    return ttops_list_push(&corpus->keys, key) ? ttops_arena_status(&corpus->texts, err) : ttops_fail_memory(err);
}

static ttops_status interpret(addition *file, const char *written, ttops_arena *arena, meaning *meant, ttops_error *err)
{
    ttops_json spelling;

    if (ttops_json_parse(arena, file->path, ttops_span_of(written), &spelling, err) != TTOPS_OK)
        return err->status;

    const char *uid = ttops_json_get_string(&spelling, "trace_uid");
    if (!uid || uid[0] == '\0') {
        uid = file->header.trace_uid;
        if (uid)
            spelling = ttops_json_with(arena, &spelling, "trace_uid", ttops_json_make_string(uid));
    }
    (void)ttops_json_spell(&file->text, &spelling, TTOPS_JSON_COMPACT);
    meant->run = TTOPS_NONE;
    if (ttops_arena_status(arena, err) != TTOPS_OK ||
        ttops_intern_add_buf(&file->corpus->spellings, &file->text, &meant->spelling, err) != TTOPS_OK ||
        (uid && add_run(file, uid, false, &meant->run, err) != TTOPS_OK))
        return err->status;
    return add_key(file, ttops_json_get_string(&spelling, "source"), uid, ttops_json_get(&spelling, "machine_info"),
                   &meant->key, err);
}

static ttops_status give_meanings(addition *file, ttops_error *err)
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
    }
    for (size_t i = file->first_previous; status == TTOPS_OK && i < corpus->previous.count; i++)
        corpus->previous.items[i].run = meanings[corpus->previous.items[i].run].run;
    ttops_arena_free(&arena);
    free(meanings);
    return status;
}

static int by_key_then_place(const void *left, const void *right)
{
    const ttops_corpus_execution *first = left;
    const ttops_corpus_execution *second = right;

    if (first->config != second->config)
        return TTOPS_ORDER(first->config, second->config);
    if (first->key != second->key)
        return TTOPS_ORDER(first->key, second->key);
    if (first->origin.configuration != second->origin.configuration)
        return TTOPS_ORDER(first->origin.configuration, second->origin.configuration);
    return TTOPS_ORDER(first->origin.execution, second->origin.execution);
}

static ttops_status parse_spelling(const addition *file, const ttops_corpus_execution *row, ttops_arena *arena,
                                   ttops_json *spelling, ttops_error *err)
{
    const char *text = ttops_intern_text(&file->corpus->spellings, row->spelling);

    return ttops_json_parse(arena, file->path, ttops_span_of(text), spelling, err);
}

static ttops_status note_lost_machine(addition *file, const ttops_corpus_execution *kept,
                                      const ttops_corpus_execution *dropped, ttops_error *err)
{
    ttops_arena arena = {0};
    ttops_json first;
    ttops_json second;
    ttops_status status = parse_spelling(file, kept, &arena, &first, err);

    if (status == TTOPS_OK)
        status = parse_spelling(file, dropped, &arena, &second, err);
    if (status == TTOPS_OK) {
        const ttops_json *lost = ttops_json_get(&second, "machine_info");
        if (ttops_json_count(lost) > 0 && !ttops_json_equal(ttops_json_get(&first, "machine_info"), lost) &&
            (file->lost_machines++ == 0 || dropped->origin.line < file->first_lost))
            file->first_lost = dropped->origin.line;
    }
    ttops_arena_free(&arena);
    return status;
}

static ttops_status add_up_counts(addition *file, ttops_error *err)
{
    ttops_corpus *corpus = file->corpus;
    size_t count = corpus->executions.count - file->first_execution;
    size_t kept = 0;

    if (count == 0)
        return TTOPS_OK;

    ttops_corpus_execution *rows = corpus->executions.items + file->first_execution;
    qsort(rows, count, sizeof *rows, by_key_then_place);
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || rows[kept - 1].config != rows[i].config || rows[kept - 1].key != rows[i].key) {
            rows[kept++] = rows[i];
            continue;
        }
        if (rows[i].spelling != rows[kept - 1].spelling &&
            note_lost_machine(file, &rows[kept - 1], &rows[i], err) != TTOPS_OK)
            return err->status;
        rows[kept - 1].count += rows[i].count;
        if (rows[kept - 1].count > TTOPS_MAX_COUNT)
            return ttops_fail(err, TTOPS_INPUT,
                              "%s:%" PRIu32 ": the counts of one execution add up to more than %" PRId64, file->path,
                              rows[i].origin.line, TTOPS_MAX_COUNT);
    }
    corpus->executions.count = file->first_execution + kept;
    return TTOPS_OK;
}

static int digest_order(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(ttops_digest));
}

static ttops_status digest_execution(addition *file, const ttops_corpus_execution *row, ttops_digest *digest,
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
static ttops_status add_anonymous_run(addition *file, uint32_t *run, ttops_error *err)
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
        ttops_buf_printf(&file->text, TTOPS_ANONYMOUS_RUN "%.32s", ttops_digest_hex(&digest).text);
        status =
            file->text.failed ? ttops_fail_memory(err) : add_run(file, ttops_buf_text(&file->text), true, run, err);
    }
    ttops_list_free(&digests);
    return status;
}

static ttops_status close_file(addition *file, ttops_error *err)
{
    ttops_corpus *corpus = file->corpus;
    uint32_t anonymous = TTOPS_NONE;

    if (give_meanings(file, err) != TTOPS_OK || add_up_counts(file, err) != TTOPS_OK ||
        add_anonymous_run(file, &anonymous, err) != TTOPS_OK)
        return err->status;
    for (size_t i = file->first_execution; i < corpus->executions.count; i++)
        if (corpus->executions.items[i].run == TTOPS_NONE)
            corpus->executions.items[i].run = anonymous;
    for (size_t i = file->first_previous; i < corpus->previous.count; i++)
        if (corpus->previous.items[i].run == TTOPS_NONE)
            corpus->previous.items[i].run = anonymous;
    corpus->files++;
    return TTOPS_OK;
}

/* Free it with end_addition() whatever the outcome. */
static ttops_status begin_addition(addition *file, ttops_corpus *corpus, const char *name, ttops_error *err)
{
    *file = (addition){.corpus = corpus,
                       .path = name,
                       .first_execution = corpus->executions.count,
                       .first_previous = corpus->previous.count};
    return corpus->bodies ? TTOPS_OK : ttops_spool_open(&corpus->bodies, err);
}

static void end_addition(addition *file)
{
    ttops_intern_free(&file->written);
    ttops_buf_free(&file->text);
}

ttops_status ttops_corpus_add_file(ttops_corpus *corpus, const char *path, const ttops_read_options *options,
                                   const ttops_corpus_watcher *watcher, ttops_error *err)
{
    addition file;
    ttops_status status = begin_addition(&file, corpus, ttops_input_name(path), err);

    file.watcher = watcher;
    if (status == TTOPS_OK)
        status = ttops_trace_read(path, options, add_config, &file, &corpus->texts, &file.header, err);
    corpus->header = file.header;
    if (status == TTOPS_OK)
        status = close_file(&file, err);
    if (status == TTOPS_OK && corpus->executions.count == file.first_execution)
        ttops_notify(options->notices, TTOPS_WARNING, "%s has no configurations", file.path);
    if (status == TTOPS_OK && file.lost_machines > 0)
        ttops_notify(
            options->notices, TTOPS_WARNING,
            "%s:%" PRIu32
            ": executions with one source and trace_uid differ in machine_info; their counts add up, and only the first machine_info is kept (%zu dropped in this file)",
            file.path, file.first_lost, file.lost_machines);
    end_addition(&file);
    return status;
}

ttops_status ttops_corpus_add_made(ttops_corpus *corpus, size_t count, ttops_record_maker *make, const void *ctx,
                                   ttops_error *err)
{
    addition file;
    ttops_hasher hasher = {0};
    ttops_arena arena = {0};
    ttops_config config;
    ttops_status status = begin_addition(&file, corpus, "the new configurations", err);

    for (size_t i = 0; status == TTOPS_OK && i < count; i++) {
        ttops_record record = {.index = i, .arena = &arena};
        if (make(ctx, i, &record, err) != TTOPS_OK ||
            ttops_config_read(&record, NULL, &hasher, &config, err) != TTOPS_OK ||
            add_config(&file, &config, err) != TTOPS_OK)
            status = err->status;
        ttops_arena_reset(&arena);
    }
    if (status == TTOPS_OK)
        status = close_file(&file, err);
    ttops_arena_free(&arena);
    ttops_hasher_free(&hasher);
    end_addition(&file);
    return status;
}
