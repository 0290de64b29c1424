#include "sweep/validate/validate.h"

#include "base/json/json.h"

static void put_element(ttops_buf *out, const ttops_element *element)
{
    ttops_json_put_string(out, "file", element->file);
    ttops_json_put_integer(out, "line", (int64_t)element->line);
    ttops_json_put_raw(out, "config_id", element->config_id ? element->config_id : "null");
}

static void put_deviation(ttops_buf *out, const ttops_validation *validation, const ttops_deviation *deviation)
{
    ttops_json_put_raw(out, NULL, "{");
    ttops_json_put_string(out, "path", deviation->path);
    ttops_json_put_string(out, "category", ttops_categories[deviation->category].name);
    ttops_json_put_boolean(out, "ignored", validation->request->ignored[deviation->category]);
    if (deviation->master)
        ttops_json_put_raw(out, "master", deviation->master);
    if (deviation->sweep)
        ttops_json_put_raw(out, "sweep", deviation->sweep);
    ttops_buf_add_char(out, '}');
}

static void put_pairing(ttops_buf *out, const ttops_validation *validation, const ttops_pairing *pairing)
{
    ttops_json_put_raw(out, NULL, "{");
    ttops_json_put_string(out, "outcome", ttops_outcome_names[pairing->outcome]);
    ttops_json_put_string(out, "operation", pairing->operation);
    ttops_json_put_raw(out, "master", pairing->master ? "{" : "null");
    if (pairing->master) {
        put_element(out, &pairing->master->element);
        ttops_json_put_string(out, "config_hash", ttops_digest_hex(&pairing->master->hash).text);
        ttops_buf_add_char(out, '}');
    }
    ttops_json_put_raw(out, "sweep", pairing->source_hash ? "{" : "null");
    if (pairing->source_hash) {
        put_element(out, &pairing->sweep);
        ttops_json_put_string(out, "sweep_source_hash", pairing->source_hash);
        ttops_buf_add_char(out, '}');
    }
    ttops_json_put_raw(out, "differences", "[");
    for (size_t i = 0; i < pairing->deviation_count; i++)
        put_deviation(out, validation, ttops_pairing_deviation(validation, pairing, i));
    ttops_buf_add_text(out, "]}");
}

static void put_share(ttops_buf *out, const char *key, double share)
{
    ttops_arena arena = {0};
    ttops_json number = ttops_json_make_double(&arena, share);

    ttops_json_put(out, key, &number);
    out->failed |= arena.failed;
    ttops_arena_free(&arena);
}

void ttops_validation_json(ttops_buf *out, const ttops_validation *validation)
{
    ttops_buf_add_char(out, '{');
    ttops_json_put_boolean(out, "passed", ttops_validation_passed(validation));
    ttops_json_put_integer(out, "configurations", (int64_t)validation->master.configs.count);
    ttops_json_put_integer(out, "exercised", (int64_t)validation->exercised);
    ttops_json_put_integer(out, "by_twin", (int64_t)validation->by_twin);
    put_share(out, "coverage", validation->coverage);
    put_share(out, "pass_threshold", validation->request->threshold);
    ttops_json_put_integer(out, "failing", (int64_t)validation->failing);
    ttops_json_put_integer(out, "unclaimed", (int64_t)validation->unclaimed);
    ttops_json_put_raw(out, "outcomes", "{");
    for (size_t outcome = 0; outcome < TTOPS_OUTCOME_COUNT; outcome++)
        ttops_json_put_integer(out, ttops_outcome_names[outcome], (int64_t)validation->outcomes[outcome]);
    ttops_buf_add_char(out, '}');
    ttops_table_put_json(out, "operations", &validation->operations);
    ttops_table_put_json(out, "categories", &validation->categories);
    ttops_json_put_raw(out, "results", "[");
    for (size_t i = 0; i < validation->pairings.count; i++)
        put_pairing(out, validation, &validation->pairings.items[i]);
    ttops_buf_add_text(out, "]}");
}
