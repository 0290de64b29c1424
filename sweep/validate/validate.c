/* Reads the master, and judges each call of a sweep against the configuration that it claims. */
#include "sweep/validate/deviations.h"

typedef struct {
    ttops_master *master;
    const char *path;
    ttops_deviations *texts;
} master_reader;

/* A call that a sweep made, and the hash of the configuration that it was made for. */
typedef struct {
    const char *source_hash;
    const char *operation;
    ttops_digest hash;
    ttops_mesh mesh;
} sweep_claim;

static ttops_element element_of(ttops_deviations *texts, const char *path, const ttops_record *record)
{
    const ttops_json *id = ttops_json_get(record->value, "config_id");
    bool is_usable = ttops_json_is(id, TTOPS_JSON_INTEGER) || ttops_json_is(id, TTOPS_JSON_STRING);

    return (ttops_element){ttops_input_name(path), ttops_json_locate(record->stream, NULL).line,
                           is_usable ? ttops_deviations_spell(texts, id) : NULL};
}

static uint32_t number_call(ttops_master *master, const ttops_config *config)
{
    const ttops_record *record = config->record;
    ttops_json form = ttops_compared_form(record->arena, record->operation, config->arguments, NULL);

    (void)ttops_json_spell(&master->body, &form, TTOPS_JSON_COMPACT);
    ttops_buf_add_text(&master->body, record->operation);

    ttops_digest digest = ttops_sha256(master->body.data, master->body.size);
    uint32_t call = ttops_intern_bytes(&master->calls, digest.bytes, sizeof digest.bytes);
    if (call == master->last_of_call.count)
        ttops_list_push(&master->last_of_call, TTOPS_NONE);
    return call;
}

static ttops_status add_config(void *ctx, const ttops_config *config, const ttops_identity *identity, ttops_error *err)
{
    const master_reader *reader = ctx;
    ttops_master *master = reader->master;
    uint32_t operation = master->corpus.configs.items[master->configs.count].operation;
    ttops_master_config added = {.operation = ttops_intern_text(&master->corpus.operations, operation),
                                 .hash = identity->hash,
                                 .mesh = ttops_mesh_of(reader->texts, &identity->platform),
                                 .element = element_of(reader->texts, reader->path, config->record)};

    added.call = number_call(master, config);
    ttops_list_push(&master->configs, added);
    return TTOPS_OK;
}

static void chain_previous_hashes(ttops_master *master)
{
    size_t hashes = ttops_intern_count(&master->corpus.previous_hashes);
    size_t rows = master->corpus.previous.count;

    master->first_row = ttops_alloc(hashes, sizeof *master->first_row);
    master->next_row = ttops_alloc(rows, sizeof *master->next_row);
    if (rows >= TTOPS_NONE)
        ttops_out_of_memory();
    for (size_t hash = 0; hash < hashes; hash++)
        master->first_row[hash] = TTOPS_NONE;
    while (rows-- > 0) {
        uint32_t *first = &master->first_row[master->corpus.previous.items[rows].hash];
        master->next_row[rows] = *first;
        *first = (uint32_t)rows;
    }
}

static ttops_status read_master(ttops_master *master, const char *path, ttops_deviations *texts,
                                const ttops_notices *notices, ttops_error *err)
{
    master_reader reader = {master, path, texts};

    if (ttops_corpus_add_file(&master->corpus, path, &(ttops_read_options){.notices = notices},
                              &(ttops_corpus_watcher){.added = add_config, .ctx = &reader}, err) != TTOPS_OK ||
        ttops_corpus_finish(&master->corpus, err) != TTOPS_OK)
        return err->status;
    chain_previous_hashes(master);
    return TTOPS_OK;
}

static bool is_of_operation(const sweep_claim *claim, const ttops_master_config *config)
{
    return ttops_operation_matches(config->operation, claim->operation) &&
           ttops_operation_matches(claim->operation, config->operation);
}

typedef enum { OTHER_OPERATION, OTHER_MESH, POSSIBLE_MESH, SAME_MESH, SAME_IDENTITY } likeness;

static likeness likeness_of(const sweep_claim *claim, const ttops_master_config *config)
{
    if (ttops_digest_equal(&claim->hash, &config->hash))
        return SAME_IDENTITY;
    if (!is_of_operation(claim, config))
        return OTHER_OPERATION;
    if (ttops_meshes_conflict(claim->mesh, config->mesh))
        return OTHER_MESH;
    return ttops_text_order(claim->mesh.shape, config->mesh.shape) == 0 && claim->mesh.devices == config->mesh.devices
               ? SAME_MESH
               : POSSIBLE_MESH;
}

static ttops_master_config *find_previous(ttops_master *master, const sweep_claim *claim)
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

/* NULL if none has that hash. A current hash wins; of those that share a previous one, the most like the call does. */
static ttops_master_config *find_claimed(ttops_master *master, const sweep_claim *claim)
{
    ttops_digest digest;
    uint32_t current = ttops_digest_parse(claim->source_hash, &digest)
                           ? ttops_intern_find(&master->corpus.hashes, digest.bytes, sizeof digest.bytes)
                           : TTOPS_NONE;

    return current != TTOPS_NONE ? &master->configs.items[current] : find_previous(master, claim);
}

static void exercise(ttops_master *master, ttops_master_config *config)
{
    uint32_t *last = &master->last_of_call.items[config->call];

    if (config->exercised)
        return;
    config->exercised = true;
    config->earlier_twin = *last;
    *last = (uint32_t)(config - master->configs.items);
}

/* Whether the same call was traced elsewhere too, on a mesh that agrees unless any will do, and was exercised there. */
static bool twin_is_exercised(const ttops_master *master, const ttops_master_config *config, bool any_mesh)
{
    const ttops_master_config *configs = master->configs.items;
    uint32_t twin = master->last_of_call.items[config->call];

    while (twin != TTOPS_NONE && !any_mesh && ttops_meshes_conflict(config->mesh, configs[twin].mesh))
        twin = configs[twin].earlier_twin;
    return twin != TTOPS_NONE;
}

static ttops_status read_arguments(ttops_master *master, const ttops_master_config *config, ttops_arena *arena,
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

const char *const ttops_outcome_names[TTOPS_OUTCOME_COUNT] = {"match", "diff", "missing_sweep", "incidental"};

typedef struct {
    ttops_validation *validation;
    const char *path;
    size_t claims, compared, further;
    ttops_arena scratch;
} sweep_reader;

static void add_judgement(ttops_validation *validation, ttops_judgement judgement)
{
    judgement.arrival = validation->judgements.count;
    validation->outcomes[judgement.outcome]++;
    validation->failing += judgement.fails;
    ttops_list_push(&validation->judgements, judgement);
}

/* A test may call its own operation again, say to reshape its result, so only a claim's first call must have the
 * claimed arguments. Every call must be on the claimed mesh. */
static ttops_status compare(sweep_reader *reader, const ttops_config *config, const sweep_claim *claim,
                            ttops_judgement *judgement, ttops_error *err)
{
    ttops_validation *validation = reader->validation;
    ttops_deviations *found = &validation->deviations;
    ttops_arena *arena = &reader->scratch;
    const ttops_json *claimed = NULL;
    size_t earlier = ttops_intern_count(&validation->judged);

    ttops_arena_reset(arena);

    const char *key =
        ttops_arena_printf(arena, "%td %s", judgement->master - validation->master.configs.items, claim->source_hash);
    bool is_first = ttops_intern_string(&validation->judged, key) == earlier;
    if (read_arguments(&validation->master, judgement->master, arena, &claimed, err) != TTOPS_OK)
        return err->status;
    judgement->first_deviation = found->list.count;
    ttops_diff_meshes(found, arena, judgement->master->mesh, claim->mesh);

    size_t after_mesh = found->list.count;
    ttops_diff_arguments(found, arena, judgement->operation, claimed, config->arguments);

    bool is_further = !is_first && found->list.count > after_mesh;
    if (is_further)
        found->list.count = after_mesh;
    judgement->deviation_count = found->list.count - judgement->first_deviation;
    if (judgement->deviation_count > 0)
        judgement->outcome = TTOPS_OUTCOME_DIFF;
    else
        judgement->outcome = is_further ? TTOPS_OUTCOME_INCIDENTAL : TTOPS_OUTCOME_MATCH;
    reader->compared++;
    reader->further += judgement->outcome == TTOPS_OUTCOME_INCIDENTAL;
    for (size_t i = 0; i < judgement->deviation_count; i++)
        judgement->fails |=
            !validation->request->ignored[ttops_judgement_deviation(validation, judgement, i)->category];
    return TTOPS_OK;
}

static ttops_status judge_identity(sweep_reader *reader, const ttops_config *config, const char *source_hash,
                                   const ttops_identity *identity, ttops_error *err)
{
    ttops_validation *validation = reader->validation;
    sweep_claim claim = {source_hash, config->record->operation, identity->hash,
                         ttops_mesh_of(&validation->deviations, &identity->platform)};
    ttops_master_config *claimed = find_claimed(&validation->master, &claim);
    ttops_judgement judgement = {.outcome = TTOPS_OUTCOME_INCIDENTAL,
                                 .master = claimed,
                                 .source_hash = ttops_arena_text(&validation->texts, source_hash),
                                 .sweep = element_of(&validation->deviations, reader->path, config->record)};

    if (claimed && is_of_operation(&claim, claimed)) {
        exercise(&validation->master, claimed);
        judgement.operation = claimed->operation;
        if (compare(reader, config, &claim, &judgement, err) != TTOPS_OK)
            return err->status;
    } else {
        judgement.operation = ttops_arena_text(&validation->texts, claim.operation);
    }
    add_judgement(validation, judgement);
    return TTOPS_OK;
}

/* Elements are never merged: two of one identity may claim different configurations. */
static ttops_status judge_element(void *ctx, const ttops_config *config, ttops_error *err)
{
    sweep_reader *reader = ctx;
    const ttops_record *record = config->record;
    const char *source_hash = NULL;

    if (ttops_record_text(record, record->value, "sweep_source_hash", TTOPS_MAX_NAME, &source_hash, err) != TTOPS_OK)
        return err->status;
    if (!source_hash) {
        reader->validation->unclaimed++;
        return TTOPS_OK;
    }
    reader->claims++;
    for (size_t i = 0; i < config->identity_count; i++)
        if (judge_identity(reader, config, source_hash, &config->identities[i], err) != TTOPS_OK)
            return err->status;
    return TTOPS_OK;
}

static ttops_status judge_file(ttops_validation *validation, const char *path, const ttops_notices *notices,
                               ttops_error *err)
{
    sweep_reader reader = {validation, path};
    ttops_status status =
        ttops_trace_read(path, &(ttops_read_options){.notices = notices}, judge_element, &reader, NULL, NULL, err);

    ttops_arena_free(&reader.scratch);
    if (status != TTOPS_OK)
        return status;
    if (reader.claims == 0)
        ttops_notify(notices, TTOPS_WARNING, "%s: nothing in it has a sweep_source_hash; is it the trace of a sweep?",
                     ttops_input_name(path));
    else if (reader.compared == 0)
        ttops_notify(notices, TTOPS_WARNING, "%s: it ran no configuration of %s; was it made from another master?",
                     ttops_input_name(path), ttops_input_name(validation->request->master));
    if (reader.further > 0)
        ttops_notify(notices, TTOPS_WARNING,
                     "%s: %zu call%s repeated a claim with other arguments; only the first call of a claim can fail",
                     ttops_input_name(path), reader.further, ttops_plural(reader.further));
    return TTOPS_OK;
}

static void add_unexercised(ttops_validation *validation)
{
    const ttops_master *master = &validation->master;
    size_t total = master->configs.count;

    for (size_t i = 0; i < total; i++) {
        const ttops_master_config *config = &master->configs.items[i];
        if (config->exercised)
            continue;

        bool by_twin = twin_is_exercised(master, config, validation->request->ignored[TTOPS_CATEGORY_MESH]);
        ttops_judgement judgement = {.outcome = by_twin ? TTOPS_OUTCOME_MATCH : TTOPS_OUTCOME_MISSING_SWEEP,
                                     .operation = config->operation,
                                     .master = config};
        validation->by_twin += by_twin;
        add_judgement(validation, judgement);
    }
    validation->exercised = total - validation->outcomes[TTOPS_OUTCOME_MISSING_SWEEP];
    validation->coverage = total > 0 ? (double)validation->exercised / (double)total : 0;
}

static int by_operation_then_arrival(const void *left, const void *right)
{
    const ttops_judgement *first = left;
    const ttops_judgement *second = right;
    int order = strcmp(first->operation, second->operation);

    return order != 0 ? order : TTOPS_ORDER(first->arrival, second->arrival);
}

static void tabulate_operations(ttops_validation *validation)
{
    const ttops_judgement *judgements = validation->judgements.items;
    ttops_table *table = &validation->operations;

    ttops_table_add_column(table, "operation", TTOPS_COLUMN_TEXT);
    for (size_t outcome = 0; outcome < TTOPS_OUTCOME_INCIDENTAL; outcome++)
        ttops_table_add_column(table, ttops_outcome_names[outcome], TTOPS_COLUMN_NUMBER);
    ttops_table_add_column(table, "total", TTOPS_COLUMN_NUMBER);

    for (size_t first = 0, end = 0; first < validation->judgements.count; first = end) {
        int64_t counts[TTOPS_OUTCOME_COUNT] = {0};
        while (end < validation->judgements.count &&
               strcmp(judgements[end].operation, judgements[first].operation) == 0)
            counts[judgements[end++].outcome]++;

        int64_t total = (int64_t)(end - first) - counts[TTOPS_OUTCOME_INCIDENTAL];
        if (total == 0)
            continue;
        ttops_table_add(table, judgements[first].operation);
        for (size_t outcome = 0; outcome < TTOPS_OUTCOME_INCIDENTAL; outcome++)
            ttops_table_add_integer(table, counts[outcome]);
        ttops_table_add_integer(table, total);
    }
}

static size_t index_of_largest(const int64_t *counts, size_t size)
{
    size_t largest = 0;

    for (size_t i = 1; i < size; i++)
        if (counts[i] > counts[largest])
            largest = i;
    return largest;
}

static void tabulate_categories(ttops_validation *validation)
{
    ttops_table *table = &validation->categories;
    int64_t counts[TTOPS_CATEGORY_COUNT] = {0};

    ttops_table_add_column(table, "category", TTOPS_COLUMN_TEXT);
    ttops_table_add_column(table, "count", TTOPS_COLUMN_NUMBER);
    ttops_table_add_column(table, "ignored", TTOPS_COLUMN_JSON);
    ttops_table_add_column(table, "description", TTOPS_COLUMN_TEXT);

    for (size_t i = 0; i < validation->deviations.list.count; i++)
        counts[validation->deviations.list.items[i].category]++;
    for (size_t next = 0; counts[next = index_of_largest(counts, TTOPS_CATEGORY_COUNT)] > 0; counts[next] = 0) {
        ttops_table_add(table, ttops_categories[next].name);
        ttops_table_add_integer(table, counts[next]);
        ttops_table_add(table, validation->request->ignored[next] ? "true" : "false");
        ttops_table_add(table, ttops_categories[next].description);
    }
}

ttops_status ttops_validate(const ttops_validation_request *request, const ttops_notices *notices,
                            ttops_validation *validation, ttops_error *err)
{
    validation->request = request;
    if (read_master(&validation->master, request->master, &validation->deviations, notices, err) != TTOPS_OK)
        return err->status;
    for (size_t i = 0; i < request->sweeps.count; i++)
        if (judge_file(validation, request->sweeps.items[i], notices, err) != TTOPS_OK)
            return err->status;
    add_unexercised(validation);
    ttops_list_sort(&validation->judgements, by_operation_then_arrival);
    tabulate_operations(validation);
    tabulate_categories(validation);
    return TTOPS_OK;
}

void ttops_validation_free(ttops_validation *validation)
{
    ttops_master *master = &validation->master;

    ttops_list_free(&master->configs);
    ttops_corpus_free(&master->corpus);
    free(master->first_row);
    free(master->next_row);
    ttops_intern_free(&master->calls);
    ttops_list_free(&master->last_of_call);
    ttops_entry_free(&master->entry);
    ttops_buf_free(&master->body);
    ttops_list_free(&validation->judgements);
    ttops_deviations_free(&validation->deviations);
    ttops_intern_free(&validation->judged);
    ttops_arena_free(&validation->texts);
    ttops_table_free(&validation->operations);
    ttops_table_free(&validation->categories);
}
