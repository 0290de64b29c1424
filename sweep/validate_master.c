#include "sweep/validate_master.h"

#include "base/input.h"
#include "tracer/names.h"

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

static ttops_status add_config(void *ctx, const ttops_config *config, const ttops_identity *identity, ttops_error *err)
{
    const master_reader *reader = ctx;
    ttops_master *master = reader->master;
    uint32_t operation = master->corpus.configs.items[master->configs.count].operation;
    ttops_master_config added = {.operation = ttops_intern_text(&master->corpus.operations, operation),
                                 .hash = identity->hash,
                                 .mesh = ttops_mesh_of(reader->texts, &identity->platform),
                                 .element = ttops_element_of(reader->texts, reader->path, config->record)};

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
    ttops_entry_free(&master->entry);
    ttops_buf_free(&master->body);
}
