/* `show` of a finding: what it is, whom it costs, and its example. */
#include "cli/output/output.h"
#include "cli/store/show.h"

enum { MODELS_SHOWN = 10, HASHES_SHOWN = 5 };

static void print_origin(const char *label, const char *sha, const char *run)
{
    if (sha && run)
        cli_field(label, "%s, in run %s", sha, run);
    else if (run)
        cli_field(label, "in run %s", run);
}

/* Its example, which may have no hash, and then its first configurations. */
static ttops_status sign(ttops_db *db, const ttops_finding *finding, ttops_table *signed_hashes, ttops_error *err)
{
    ttops_table_add_column(signed_hashes, "hash", TTOPS_COLUMN_HASH);
    ttops_table_add(signed_hashes, finding->example.hash);
    for (size_t i = 0; i < finding->hashes.count && i < HASHES_SHOWN; i++)
        ttops_table_add(signed_hashes, finding->hashes.items[i]);
    return ttops_add_signatures(db, signed_hashes, "hash", err);
}

static void print_hashes(const ttops_finding *finding, const ttops_table *signed_hashes)
{
    for (size_t row = 1; row < ttops_table_rows(signed_hashes); row++) {
        const char *signature = ttops_table_get(signed_hashes, row, "signature");
        ttops_buf text = {0};

        ttops_add_readable_cell(&text, TTOPS_COLUMN_HASH, ttops_table_get(signed_hashes, row, "hash"));
        if (signature)
            ttops_buf_printf(&text, "  %s", signature);
        cli_field(row == 1 ? "configurations" : "", "%s", ttops_buf_text(&text));
        ttops_buf_free(&text);
    }
    if (finding->hashes.count > HASHES_SHOWN)
        cli_field("", "and %zu more", finding->hashes.count - HASHES_SHOWN);
}

static void print_facts(const cli_args *args, const ttops_table *run, const ttops_finding *finding)
{
    ttops_finding_words words = ttops_describe_finding(args->arena, finding);

    cli_line("%s %s of %s, %s as of run %s", finding->id.text, ttops_finding_kind_name(finding->kind), words.extent,
             ttops_finding_state_name(finding->state), ttops_table_get(run, 0, "pipeline_id"));
    cli_field("what", "%s", words.gist);
    if (finding->metric)
        cli_field("metric", "%s", finding->metric);
    if (words.scope)
        cli_field(finding->where ? "where" : "in", "%s", words.scope);
    if (finding->where)
        cli_field("which selects", "%zu of the %zu affected, and %zu of the %zu healthy ones of their operations",
                  finding->selects_affected, finding->affected, finding->selects_healthy, finding->healthy);
    print_origin("last good", finding->last_good_sha, finding->last_good_run);
    print_origin(ttops_is_regression(finding->kind) ? "first bad" : "first seen", finding->first_bad_sha,
                 finding->first_run);
    if (finding->reason)
        cli_field("reason", "%s", finding->reason);
    if (finding->until)
        cli_field("accepted until", "%s", finding->until);
}

static void print_costs(const ttops_finding *finding)
{
    static const ttops_column columns[] = {
        {"model"}, {"executions", TTOPS_COLUMN_NUMBER}, {"time_lost", TTOPS_COLUMN_NUMBER}};
    bool loses_time = finding->kind == TTOPS_SLOWDOWN;
    ttops_table table = {0};

    ttops_table_add_columns(&table, columns, TTOPS_COUNT(columns) - !loses_time);
    for (size_t i = 0; i < finding->models.count && i < MODELS_SHOWN; i++) {
        const ttops_model_cost *cost = &finding->models.items[i];

        ttops_table_add(&table, cost->name);
        ttops_table_add_integer(&table, cost->executions);
        if (loses_time)
            ttops_table_add(&table, ttops_duration_of(cost->time_lost_ns).text);
    }
    cli_print_section("Cost", &table);
    if (finding->models.count > MODELS_SHOWN)
        cli_line("  and %zu more; see --json", finding->models.count - MODELS_SHOWN);
    ttops_table_free(&table);
}

static void print_example(const ttops_finding *finding, const ttops_triage *triage, const char *signature)
{
    const ttops_test_name *test = &finding->example;
    const char *const facts[][2] = {
        {"suite", test->suite}, {"card", test->card}, {"hash", test->hash}, {"signature", signature}};

    if (!test->name)
        return;
    cli_heading("Example: %s", test->name);
    for (size_t i = 0; i < TTOPS_COUNT(facts); i++)
        if (facts[i][1])
            cli_field(facts[i][0], "%s", facts[i][1]);
    cli_print_attempts("History", &triage->history, finding->metric);
    cli_print_triage(triage, finding->metric ? "Nearest that is healthy" : "Nearest that passes");
}

static void print_json(const ttops_table *run, const ttops_finding *finding, const ttops_triage *triage,
                       const char *signature)
{
    ttops_json_writer json = {0};

    ttops_json_begin_object(&json, NULL);
    ttops_json_add_row(&json, "run", run, 0);
    ttops_json_add_finding(&json, "finding", finding);
    if (finding->example.name) {
        ttops_json_begin_object(&json, "example");
        ttops_json_add_string(&json, "test", finding->example.name);
        ttops_json_add_string(&json, "suite", finding->example.suite);
        ttops_json_add_string(&json, "card_type", finding->example.card);
        ttops_json_add_string(&json, "hash", finding->example.hash);
        ttops_json_add_rows(&json, "history", &triage->history);
        cli_add_triage(&json, triage);
        ttops_json_add_string(&json, "signature", signature);
    } else {
        ttops_json_add(&json, "example", NULL);
    }
    cli_print_json(&json);
}

ttops_status cli_show_finding(const cli_args *args, const char *id, ttops_db *db, ttops_error *err)
{
    const ttops_finding *finding = NULL;
    ttops_triage triage = {0};
    ttops_table signed_hashes = {0};
    ttops_correlation judged;
    ttops_status status = cli_judge(args, &cli_chosen, db, &judged, err);

    if (status == TTOPS_OK)
        status = cli_find_finding(&judged, id, &finding, err);
    if (status == TTOPS_OK)
        status = ttops_triage_finding(db, &judged.run, &judged.verdict, finding, &triage, err);
    if (status == TTOPS_OK)
        status = sign(db, finding, &signed_hashes, err);
    if (status == TTOPS_OK && args->json) {
        print_json(&judged.run, finding, &triage, ttops_table_get(&signed_hashes, 0, "signature"));
    } else if (status == TTOPS_OK) {
        print_facts(args, &judged.run, finding);
        print_hashes(finding, &signed_hashes);
        print_costs(finding);
        print_example(finding, &triage, ttops_table_get(&signed_hashes, 0, "signature"));
    }
    ttops_table_free(&signed_hashes);
    ttops_triage_free(&triage);
    ttops_correlation_free(&judged);
    return status;
}
