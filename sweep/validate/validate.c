#include "sweep/validate/validate.h"

#include "base/io/io.h"
#include "tracer/identity/identity.h"

const char *const ttops_outcome_names[TTOPS_OUTCOME_COUNT] = {"match", "diff", "missing_sweep", "incidental"};

typedef struct {
    ttops_validation *validation;
    const char *path;
    size_t claims, compared, further;
    ttops_arena scratch;
} sweep_reader;

static ttops_status add_pairing(ttops_validation *validation, ttops_pairing pairing, ttops_error *err)
{
    pairing.arrival = validation->pairings.count;
    validation->outcomes[pairing.outcome]++;
    validation->failing += pairing.fails;
    if (!ttops_list_push(&validation->pairings, pairing) || validation->texts.failed)
        return ttops_fail_memory(err);
    return ttops_deviations_status(&validation->deviations, err);
}

static ttops_status note_claim(ttops_validation *validation, const ttops_claim *claim,
                               const ttops_master_config *config, bool *is_first, ttops_error *err)
{
    size_t earlier = ttops_intern_count(&validation->judged);
    uint32_t number = 0;
    ttops_buf key = {0};

    ttops_buf_printf(&key, "%td %s", config - validation->master.configs.items, claim->source_hash);

    ttops_status status = ttops_intern_add_buf(&validation->judged, &key, &number, err);
    ttops_buf_free(&key);
    *is_first = number == earlier;
    return status;
}

/* A test may call its own operation again, say to reshape its result, so only a claim's first call must have the
 * claimed arguments. Every call must be on the claimed mesh. */
static ttops_status compare(sweep_reader *reader, const ttops_config *config, const ttops_claim *claim,
                            ttops_pairing *pairing, ttops_error *err)
{
    ttops_validation *validation = reader->validation;
    ttops_deviations *found = &validation->deviations;
    ttops_arena *arena = &reader->scratch;
    const ttops_json *claimed = NULL;
    bool is_first = false;

    ttops_arena_reset(arena);
    if (note_claim(validation, claim, pairing->master, &is_first, err) != TTOPS_OK ||
        ttops_master_arguments(&validation->master, pairing->master, arena, &claimed, err) != TTOPS_OK)
        return err->status;
    pairing->first_deviation = found->list.count;
    ttops_diff_meshes(found, arena, pairing->master->mesh, claim->mesh);

    size_t after_mesh = found->list.count;
    ttops_diff_arguments(found, arena, pairing->operation, claimed, config->arguments);

    bool is_further = !is_first && found->list.count > after_mesh;
    if (is_further)
        found->list.count = after_mesh;
    pairing->deviation_count = found->list.count - pairing->first_deviation;
    if (pairing->deviation_count > 0)
        pairing->outcome = TTOPS_OUTCOME_DIFF;
    else
        pairing->outcome = is_further ? TTOPS_OUTCOME_INCIDENTAL : TTOPS_OUTCOME_MATCH;
    reader->compared++;
    reader->further += pairing->outcome == TTOPS_OUTCOME_INCIDENTAL;
    for (size_t i = 0; i < pairing->deviation_count; i++)
        pairing->fails |= !validation->request->ignored[ttops_pairing_deviation(validation, pairing, i)->category];
    return TTOPS_OK;
}

static ttops_status pair_identity(sweep_reader *reader, const ttops_config *config, const char *source_hash,
                                  const ttops_identity *identity, ttops_error *err)
{
    ttops_validation *validation = reader->validation;
    ttops_claim claim = {source_hash, config->record->operation, identity->hash,
                         ttops_mesh_of(&validation->deviations, &identity->platform)};
    ttops_master_config *claimed = ttops_master_find(&validation->master, &claim);
    ttops_pairing pairing = {.outcome = TTOPS_OUTCOME_INCIDENTAL,
                             .master = claimed,
                             .source_hash = ttops_arena_text(&validation->texts, source_hash),
                             .sweep = ttops_element_of(&validation->deviations, reader->path, config->record)};

    if (!claimed || !ttops_claim_is_of_operation(&claim, claimed)) {
        pairing.operation = ttops_arena_text(&validation->texts, claim.operation);
        return add_pairing(validation, pairing, err);
    }
    ttops_master_exercise(&validation->master, claimed);
    pairing.operation = claimed->operation;
    if (compare(reader, config, &claim, &pairing, err) != TTOPS_OK)
        return err->status;
    return add_pairing(validation, pairing, err);
}

/* Elements are never merged: two of one identity may claim different configurations. */
static ttops_status pair_element(void *ctx, const ttops_config *config, ttops_error *err)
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
        if (pair_identity(reader, config, source_hash, &config->identities[i], err) != TTOPS_OK)
            return err->status;
    return TTOPS_OK;
}

static ttops_status pair_file(ttops_validation *validation, const char *path, const ttops_notices *notices,
                              ttops_error *err)
{
    sweep_reader reader = {validation, path};
    ttops_status status =
        ttops_trace_read(path, &(ttops_read_options){.notices = notices}, pair_element, &reader, NULL, NULL, err);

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

static ttops_status add_unexercised(ttops_validation *validation, ttops_error *err)
{
    const ttops_master *master = &validation->master;
    size_t total = master->configs.count;

    for (size_t i = 0; i < total; i++) {
        const ttops_master_config *config = &master->configs.items[i];
        if (config->exercised)
            continue;

        bool by_twin =
            ttops_master_twin_is_exercised(master, config, validation->request->ignored[TTOPS_CATEGORY_MESH]);
        ttops_pairing pairing = {.outcome = by_twin ? TTOPS_OUTCOME_MATCH : TTOPS_OUTCOME_MISSING_SWEEP,
                                 .operation = config->operation,
                                 .master = config};
        validation->by_twin += by_twin;
        if (add_pairing(validation, pairing, err) != TTOPS_OK)
            return err->status;
    }
    validation->exercised = total - validation->outcomes[TTOPS_OUTCOME_MISSING_SWEEP];
    validation->coverage = total > 0 ? (double)validation->exercised / (double)total : 0;
    return TTOPS_OK;
}

static int by_operation_then_arrival(const void *left, const void *right)
{
    const ttops_pairing *first = left;
    const ttops_pairing *second = right;
    int order = strcmp(first->operation, second->operation);

    return order != 0 ? order : TTOPS_ORDER(first->arrival, second->arrival);
}

static void tabulate_operations(ttops_validation *validation)
{
    const ttops_pairing *pairings = validation->pairings.items;
    ttops_table *table = &validation->operations;

    ttops_table_add_column(table, "operation", TTOPS_COLUMN_TEXT);
    for (size_t outcome = 0; outcome < TTOPS_OUTCOME_INCIDENTAL; outcome++)
        ttops_table_add_column(table, ttops_outcome_names[outcome], TTOPS_COLUMN_NUMBER);
    ttops_table_add_column(table, "total", TTOPS_COLUMN_NUMBER);

    for (size_t first = 0, end = 0; first < validation->pairings.count; first = end) {
        int64_t counts[TTOPS_OUTCOME_COUNT] = {0};
        while (end < validation->pairings.count && strcmp(pairings[end].operation, pairings[first].operation) == 0)
            counts[pairings[end++].outcome]++;

        int64_t total = (int64_t)(end - first) - counts[TTOPS_OUTCOME_INCIDENTAL];
        if (total == 0)
            continue;
        ttops_table_add(table, pairings[first].operation);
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
    if (ttops_master_read(&validation->master, request->master, &validation->deviations, notices, err) != TTOPS_OK)
        return err->status;
    for (size_t i = 0; i < request->sweeps.count; i++)
        if (pair_file(validation, request->sweeps.items[i], notices, err) != TTOPS_OK)
            return err->status;
    if (add_unexercised(validation, err) != TTOPS_OK)
        return err->status;

    ttops_list_sort(&validation->pairings, by_operation_then_arrival);
    tabulate_operations(validation);
    tabulate_categories(validation);
    if (ttops_table_status(&validation->operations, err) != TTOPS_OK)
        return err->status;
    return ttops_table_status(&validation->categories, err);
}

void ttops_validation_free(ttops_validation *validation)
{
    ttops_master_free(&validation->master);
    ttops_list_free(&validation->pairings);
    ttops_deviations_free(&validation->deviations);
    ttops_intern_free(&validation->judged);
    ttops_arena_free(&validation->texts);
    ttops_table_free(&validation->operations);
    ttops_table_free(&validation->categories);
}
