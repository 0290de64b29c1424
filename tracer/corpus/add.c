/* Takes the configurations of one file into a corpus. */
#include "base/io/io.h"
#include "base/json/json.h"
#include "tracer/corpus/file.h"

static uint32_t clamp(uint64_t number)
{
    return number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

static ttops_status number_identity(ttops_corpus_file *file, ttops_intern *set, const ttops_identity *identity,
                                    const char *claim, uint32_t *number, ttops_error *err)
{
    ttops_buf_clear(&file->text);
    ttops_buf_add(&file->text, identity->hash.bytes, TTOPS_DIGEST_SIZE);
    ttops_buf_add_text(&file->text, claim ? claim : "");
    return ttops_intern_add_buf(set, &file->text, number, err);
}

static ttops_status number_config(ttops_corpus_file *file, const ttops_config *config, const ttops_identity *identity,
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

static ttops_status add_identity(ttops_corpus_file *file, const ttops_config *config, const ttops_identity *identity,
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

static ttops_status add_recorded_hashes(ttops_corpus *corpus, const ttops_config *config, uint32_t number,
                                        ttops_error *err)
{
    ttops_corpus_previous row = {.config = number};

    for (size_t i = 0; i < ttops_json_count(config->previous_hashes); i++)
        if (add_previous(corpus, config, config->previous_hashes->items[i].text, row, err) != TTOPS_OK)
            return err->status;
    row.unexplained = config->recorded_recipe == TTOPS_RECIPE_UNKNOWN;
    row.reproduced = !row.unexplained;
    return add_previous(corpus, config, config->recorded_hash, row, err);
}

static ttops_status add_execution(ttops_corpus_file *file, const ttops_execution *execution, ttops_corpus_execution row,
                                  ttops_error *err)
{
    for (size_t i = 0; i == 0 || i < execution->runs; i++) {
        ttops_run_count share =
            execution->runs > 0 ? execution->run_counts[i] : (ttops_run_count){"", execution->count};

        row.count = share.count;
        ttops_buf_clear(&file->text);
        ttops_buf_add_text(&file->text, share.run);
        ttops_json_write(&file->text, &execution->spelling, TTOPS_JSON_COMPACT);
        if (ttops_intern_add_buf(&file->written, &file->text, &row.spelling, err) != TTOPS_OK)
            return err->status;
        if (!ttops_list_push(&file->corpus->executions, row))
            return ttops_fail_memory(err);
    }
    return TTOPS_OK;
}

static ttops_status add_config(void *ctx, const ttops_config *config, ttops_error *err)
{
    ttops_corpus_file *file = ctx;
    const ttops_record *record = config->record;
    ttops_origin origin = {record->stream ? clamp(ttops_json_locate(record->stream, NULL).line) : 0,
                           clamp(record->index), 0};
    uint32_t *numbers = ttops_arena_alloc(record->arena, config->identity_count * sizeof *numbers);

    if (!numbers)
        return ttops_fail_memory(err);
    file->corpus->recorded[config->recorded_recipe]++;
    for (size_t i = 0; i < config->identity_count; i++)
        if (add_identity(file, config, &config->identities[i], origin, &numbers[i], err) != TTOPS_OK ||
            add_recorded_hashes(file->corpus, config, numbers[i], err) != TTOPS_OK)
            return err->status;
    for (; origin.execution < config->execution_count; origin.execution++) {
        const ttops_execution *execution = &config->executions[origin.execution];
        ttops_corpus_execution row = {
            .config = numbers[execution->identity], .file = file->corpus->files, .origin = origin};
        if (add_execution(file, execution, row, err) != TTOPS_OK)
            return err->status;
    }
    if (file->watcher && file->watcher->progress)
        return file->watcher->progress(file->watcher->ctx, ttops_json_progress(record->stream), err);
    return TTOPS_OK;
}

/* Free it with end_file() whatever the outcome. */
static ttops_status begin_file(ttops_corpus_file *file, ttops_corpus *corpus, const char *name, ttops_error *err)
{
    *file = (ttops_corpus_file){.corpus = corpus, .path = name, .first_execution = corpus->executions.count};
    return corpus->bodies ? TTOPS_OK : ttops_spool_open(&corpus->bodies, err);
}

static void end_file(ttops_corpus_file *file)
{
    ttops_intern_free(&file->written);
    ttops_intern_free(&file->machines);
    ttops_buf_free(&file->text);
}

ttops_status ttops_corpus_add_file(ttops_corpus *corpus, const char *path, const ttops_read_options *options,
                                   const ttops_corpus_watcher *watcher, ttops_error *err)
{
    ttops_corpus_file file;
    ttops_status status = begin_file(&file, corpus, ttops_input_name(path), err);

    file.watcher = watcher;
    if (status == TTOPS_OK)
        status = ttops_trace_read(path, options, add_config, &file, &corpus->texts, &file.header, err);
    corpus->header = file.header;
    if (status == TTOPS_OK)
        status = ttops_corpus_close_file(&file, err);
    if (status == TTOPS_OK && corpus->executions.count == file.first_execution)
        ttops_notify(options->notices, TTOPS_WARNING, "%s has no configurations", file.path);
    end_file(&file);
    return status;
}

ttops_status ttops_corpus_add_made(ttops_corpus *corpus, size_t count, ttops_record_maker *make, const void *ctx,
                                   ttops_error *err)
{
    ttops_corpus_file file;
    ttops_hasher hasher = {0};
    ttops_arena arena = {0};
    ttops_config config;
    ttops_status status = begin_file(&file, corpus, "the new configurations", err);

    for (size_t i = 0; status == TTOPS_OK && i < count; i++) {
        ttops_record record = {.index = i, .arena = &arena};
        if (make(ctx, i, &record, err) != TTOPS_OK ||
            ttops_config_read(&record, NULL, &hasher, &config, err) != TTOPS_OK ||
            add_config(&file, &config, err) != TTOPS_OK)
            status = err->status;
        ttops_arena_reset(&arena);
    }
    if (status == TTOPS_OK)
        status = ttops_corpus_close_file(&file, err);
    ttops_arena_free(&arena);
    ttops_hasher_free(&hasher);
    end_file(&file);
    return status;
}
