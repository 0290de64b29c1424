#include "sweep/validate.h"

#include "base/input.h"
#include "tracer/names.h"

const char *const ttops_outcome_names[TTOPS_OUTCOME_COUNT] = {"match", "diff", "missing_sweep", "incidental"};

typedef struct {
    ttops_validation *validation;
    const char *path;
    size_t claims;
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

static ttops_status compare(sweep_reader *reader, const ttops_config *config, ttops_mesh mesh, ttops_pairing *pairing,
                            ttops_error *err)
{
    ttops_validation *validation = reader->validation;
    ttops_deviations *found = &validation->deviations;
    ttops_arena *arena = &reader->scratch;
    const ttops_json *claimed = NULL;

    ttops_arena_reset(arena);
    if (ttops_master_arguments(&validation->master, pairing->master, arena, &claimed, err) != TTOPS_OK)
        return err->status;
    pairing->first_deviation = found->list.count;
    ttops_diff_meshes(found, arena, pairing->master->mesh, mesh);
    ttops_diff_arguments(found, arena, claimed, config->arguments);
    pairing->deviation_count = found->list.count - pairing->first_deviation;

    pairing->outcome = pairing->deviation_count > 0 ? TTOPS_OUTCOME_DIFF : TTOPS_OUTCOME_MATCH;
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
    claimed->exercised = true;
    pairing.operation = claimed->operation;
    if (compare(reader, config, claim.mesh, &pairing, err) != TTOPS_OK)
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
    const size_t *outcomes = validation->outcomes;
    size_t compared_before = outcomes[TTOPS_OUTCOME_MATCH] + outcomes[TTOPS_OUTCOME_DIFF];
    sweep_reader reader = {validation, path};
    ttops_status status =
        ttops_trace_read(path, &(ttops_read_options){.notices = notices}, pair_element, &reader, NULL, NULL, err);

    ttops_arena_free(&reader.scratch);
    if (status != TTOPS_OK)
        return status;
    if (reader.claims == 0)
        ttops_notify(notices, TTOPS_WARNING, "%s: nothing in it has a sweep_source_hash; is it the trace of a sweep?",
                     ttops_input_name(path));
    else if (outcomes[TTOPS_OUTCOME_MATCH] + outcomes[TTOPS_OUTCOME_DIFF] == compared_before)
        ttops_notify(notices, TTOPS_WARNING, "%s: it ran no configuration of %s; was it made from another master?",
                     ttops_input_name(path), ttops_input_name(validation->request->master));
    return TTOPS_OK;
}

static ttops_status add_missing(ttops_validation *validation, ttops_error *err)
{
    size_t total = validation->master.configs.count;

    for (size_t i = 0; i < total; i++) {
        const ttops_master_config *config = &validation->master.configs.items[i];
        ttops_pairing missing = {
            .outcome = TTOPS_OUTCOME_MISSING_SWEEP, .operation = config->operation, .master = config};

        if (!config->exercised && add_pairing(validation, missing, err) != TTOPS_OK)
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
    if (add_missing(validation, err) != TTOPS_OK)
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
    ttops_arena_free(&validation->texts);
    ttops_table_free(&validation->operations);
    ttops_table_free(&validation->categories);
}
