#include "sweep/validate/validate.h"

#include "base/io/io.h"
#include "base/json/json.h"
#include "sweep/validate/form.h"
#include "tracer/identity/identity.h"

typedef struct {
    ttops_master *master;
    const char *path;
    ttops_deviations *texts;
} master_reader;

ttops_element ttops_element_of(ttops_deviations *texts, const char *path, const ttops_record *record)
{
    const ttops_json *id = ttops_json_get(record->value, "config_id");
    bool is_usable = ttops_json_is(id, TTOPS_JSON_INTEGER) || ttops_json_is(id, TTOPS_JSON_STRING);

    return (ttops_element){ttops_input_name(path), ttops_json_locate(record->stream, NULL).line,
                           is_usable ? ttops_deviations_spell(texts, id) : NULL};
}

static ttops_status number_call(ttops_master *master, const ttops_config *config, uint32_t *call, ttops_error *err)
{
    const ttops_record *record = config->record;
    ttops_json form = ttops_compared_form(record->arena, record->operation, config->arguments);
    ttops_buf *text = &master->body;
    ttops_digest digest;

    (void)ttops_json_spell(text, &form, TTOPS_JSON_COMPACT);
    ttops_buf_add_text(text, record->operation);
    if (record->arena->failed || text->failed)
        return ttops_fail_memory(err);
    if (ttops_digest_of(text->data, text->size, &digest, err) != TTOPS_OK ||
        ttops_intern_add(&master->calls, digest.bytes, sizeof digest.bytes, call, err) != TTOPS_OK)
        return err->status;
    return *call < master->last_of_call.count || ttops_list_push(&master->last_of_call, TTOPS_NONE)
               ? TTOPS_OK
               : ttops_fail_memory(err);
}

static ttops_status add_config(void *ctx, const ttops_config *config, const ttops_identity *identity, ttops_error *err)
{
    const master_reader *reader = ctx;
    ttops_master *master = reader->master;
    uint32_t operation = master->corpus.configs.items[master->configs.count].operation;
    ttops_master_config added = {.operation = ttops_intern_text(&master->corpus.operations, operation),
                                 .hash = identity->hash,
                                 .mesh = ttops_mesh_of(reader->texts, &identity->platform),
                                 .element = ttops_element_of(reader->texts, reader->path, config->record)};

    if (number_call(master, config, &added.call, err) != TTOPS_OK)
        return err->status;
    return ttops_list_push(&master->configs, added) ? ttops_deviations_status(reader->texts, err)
                                                    : ttops_fail_memory(err);
}

static ttops_status chain_previous_hashes(ttops_master *master, ttops_error *err)
{
    size_t hashes = ttops_intern_count(&master->corpus.previous_hashes);
    size_t rows = master->corpus.previous.count;

    master->first_row = calloc(hashes + 1, sizeof *master->first_row);
    master->next_row = calloc(rows + 1, sizeof *master->next_row);
    if (!master->first_row || !master->next_row || rows >= TTOPS_NONE)
        return ttops_fail_memory(err);
    for (size_t hash = 0; hash < hashes; hash++)
        master->first_row[hash] = TTOPS_NONE;
    while (rows-- > 0) {
        uint32_t *first = &master->first_row[master->corpus.previous.items[rows].hash];
        master->next_row[rows] = *first;
        *first = (uint32_t)rows;
    }
    return TTOPS_OK;
}

ttops_status ttops_master_read(ttops_master *master, const char *path, ttops_deviations *texts,
                               const ttops_notices *notices, ttops_error *err)
{
    master_reader reader = {master, path, texts};

    if (ttops_corpus_add_file(&master->corpus, path, &(ttops_read_options){.notices = notices},
                              &(ttops_corpus_watcher){.added = add_config, .ctx = &reader}, err) != TTOPS_OK ||
        ttops_corpus_finish(&master->corpus, err) != TTOPS_OK)
        return err->status;
    return chain_previous_hashes(master, err);
}

bool ttops_claim_is_of_operation(const ttops_claim *claim, const ttops_master_config *config)
{
    return ttops_operation_matches(config->operation, claim->operation) &&
           ttops_operation_matches(claim->operation, config->operation);
}

typedef enum { OTHER_OPERATION, OTHER_MESH, POSSIBLE_MESH, SAME_MESH, SAME_IDENTITY } likeness;

static likeness likeness_of(const ttops_claim *claim, const ttops_master_config *config)
{
    if (ttops_digest_equal(&claim->hash, &config->hash))
        return SAME_IDENTITY;
    if (!ttops_claim_is_of_operation(claim, config))
        return OTHER_OPERATION;
    if (ttops_meshes_conflict(claim->mesh, config->mesh))
        return OTHER_MESH;
    return ttops_text_order(claim->mesh.shape, config->mesh.shape) == 0 && claim->mesh.devices == config->mesh.devices
               ? SAME_MESH
               : POSSIBLE_MESH;
}

static ttops_master_config *find_previous(ttops_master *master, const ttops_claim *claim)
{
    uint32_t hash = ttops_intern_find(&master->corpus.previous_hashes, claim->source_hash, strlen(claim->source_hash));
    ttops_master_config *best = NULL;

    if (hash == TTOPS_NONE)
        return NULL;
    for (uint32_t row = master->first_row[hash]; row != TTOPS_NONE; row = master->next_row[row]) {
        ttops_master_config *config = &master->configs.items[master->corpus.previous.items[row].config];
        if (!best || likeness_of(claim, config) > likeness_of(claim, best))
            best = config;
    }
    return best;
}

ttops_master_config *ttops_master_find(ttops_master *master, const ttops_claim *claim)
{
    ttops_digest digest;
    uint32_t current = ttops_digest_parse(claim->source_hash, &digest)
                           ? ttops_intern_find(&master->corpus.hashes, digest.bytes, sizeof digest.bytes)
                           : TTOPS_NONE;

    return current != TTOPS_NONE ? &master->configs.items[current] : find_previous(master, claim);
}

void ttops_master_exercise(ttops_master *master, ttops_master_config *config)
{
    uint32_t *last = &master->last_of_call.items[config->call];

    if (config->exercised)
        return;
    config->exercised = true;
    config->earlier_twin = *last;
    *last = (uint32_t)(config - master->configs.items);
}

bool ttops_master_twin_is_exercised(const ttops_master *master, const ttops_master_config *config, bool any_mesh)
{
    const ttops_master_config *configs = master->configs.items;
    uint32_t twin = master->last_of_call.items[config->call];

    while (twin != TTOPS_NONE && !any_mesh && ttops_meshes_conflict(config->mesh, configs[twin].mesh))
        twin = configs[twin].earlier_twin;
    return twin != TTOPS_NONE;
}

ttops_status ttops_master_arguments(ttops_master *master, const ttops_master_config *config, ttops_arena *arena,
                                    const ttops_json **arguments, ttops_error *err)
{
    uint32_t number = (uint32_t)(config - master->configs.items);
    ttops_json body;

    if (ttops_corpus_entry(&master->corpus, number, &master->entry, &master->body, err) != TTOPS_OK ||
        ttops_entry_parse_body(&master->entry, arena, &body, err) != TTOPS_OK)
        return err->status;
    *arguments = ttops_json_get(&body, "arguments");
    return TTOPS_OK;
}

void ttops_master_free(ttops_master *master)
{
    ttops_list_free(&master->configs);
    ttops_corpus_free(&master->corpus);
    free(master->first_row);
    free(master->next_row);
    ttops_intern_free(&master->calls);
    ttops_list_free(&master->last_of_call);
    ttops_entry_free(&master->entry);
    ttops_buf_free(&master->body);
}
