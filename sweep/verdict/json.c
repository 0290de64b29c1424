#include "sweep/verdict/verdict.h"

static void add_number(ttops_json_writer *out, const char *key, bool applies, double number)
{
    if (applies)
        ttops_json_add_raw(out, key, "%.6g", number);
    else
        ttops_json_add(out, key, NULL);
}

static void add_condition(ttops_json_writer *out, const ttops_finding *finding)
{
    ttops_json_add_string(out, "where", finding->where);
    if (!finding->where) {
        ttops_json_add(out, "where_selects", NULL);
        return;
    }
    ttops_json_begin_object(out, "where_selects");
    ttops_json_add_integer(out, "affected", (int64_t)finding->selects_affected);
    ttops_json_add_integer(out, "of_affected", (int64_t)finding->affected);
    ttops_json_add_integer(out, "healthy", (int64_t)finding->selects_healthy);
    ttops_json_add_integer(out, "of_healthy", (int64_t)finding->healthy);
    ttops_json_end(out);
}

static void add_costs(ttops_json_writer *out, const ttops_finding *finding)
{
    ttops_json_add_integer(out, "executions", finding->executions);
    add_number(out, "time_lost_ns", finding->kind == TTOPS_SLOWDOWN, finding->time_lost_ns);
    ttops_json_begin_array(out, "models");
    for (size_t i = 0; i < finding->models.count; i++)
        ttops_json_add_string(out, NULL, finding->models.items[i].name);
    ttops_json_end(out);
    ttops_json_begin_array(out, "model_costs");
    for (size_t i = 0; i < finding->models.count; i++) {
        const ttops_model_cost *cost = &finding->models.items[i];

        ttops_json_begin_object(out, NULL);
        ttops_json_add_string(out, "model", cost->name);
        ttops_json_add_integer(out, "executions", cost->executions);
        add_number(out, "time_lost_ns", finding->kind == TTOPS_SLOWDOWN, cost->time_lost_ns);
        ttops_json_end(out);
    }
    ttops_json_end(out);
}

void ttops_json_add_finding(ttops_json_writer *out, const char *key, const ttops_finding *finding)
{
    ttops_buf gist = {0};

    ttops_finding_gist(&gist, finding);
    ttops_json_begin_object(out, key);
    ttops_json_add_string(out, "id", finding->id.text);
    ttops_json_add_string(out, "kind", ttops_finding_kind_name(finding->kind));
    ttops_json_add_string(out, "state", ttops_finding_state_name(finding->state));
    ttops_json_add_boolean(out, "counts", ttops_finding_counts(finding));
    ttops_json_add_string(out, "summary", ttops_buf_text(&gist));
    add_condition(out, finding);
    ttops_json_add_string(out, "last_good_sha", finding->last_good_sha);
    ttops_json_add_string(out, "first_bad_sha", finding->first_bad_sha);
    ttops_json_add_string(out, "last_good_run", finding->last_good_run);
    ttops_json_add_string(out, "first_run", finding->first_run);
    ttops_json_add_string(out, "error", finding->error);
    ttops_json_add_string(out, "runner", finding->runner);
    ttops_json_add_string(out, "shard", finding->shard);
    ttops_json_add_string(out, "metric", finding->metric);
    add_number(out, "before", finding->metric, finding->before);
    add_number(out, "now", finding->metric, finding->now);
    ttops_json_add_boolean(out, "is_drift", finding->is_drift);
    add_costs(out, finding);
    ttops_json_add_string(out, "reason", finding->reason);
    ttops_json_add_string(out, "until", finding->until);
    ttops_json_add_integer(out, "tests", (int64_t)finding->tests);
    ttops_json_add_string(out, "example_test", finding->example.name);
    ttops_json_add_string(out, "example_hash", finding->example.hash);
    ttops_json_add_strings(out, "operations", finding->operations.items, finding->operations.count);
    ttops_json_add_strings(out, "hashes", finding->hashes.items, finding->hashes.count);
    ttops_json_end(out);
    ttops_buf_free(&gist);
}

void ttops_json_add_verdict(ttops_json_writer *out, const ttops_verdict *verdict)
{
    ttops_buf headline = {0};

    ttops_verdict_headline(&headline, verdict);
    ttops_json_add_string(out, "verdict", ttops_verdict_name(verdict->kind));
    ttops_json_add_string(out, "headline", ttops_buf_text(&headline));
    ttops_json_add_integer(out, "inherited", (int64_t)verdict->inherited);
    ttops_json_add_integer(out, "unconfirmed", (int64_t)verdict->unconfirmed);
    ttops_json_begin_array(out, "findings");
    for (size_t i = 0; i < verdict->findings.count; i++)
        ttops_json_add_finding(out, NULL, &verdict->findings.items[i]);
    ttops_json_end(out);
    ttops_buf_free(&headline);
}
