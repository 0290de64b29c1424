#include "cli/store/show.h"
#include "cli/output/output.h"

/* They say which run's finding is meant. */
static const cli_option options[] = {
    {.group = cli_run_options},
    {.group = cli_judging_options},
    {.group = cli_scope_options},
    {.group = cli_expected_option},
    {0},
};

static void print_portrait(const ttops_portrait *portrait, const char *signature)
{
    const ttops_table *facts = &portrait->configuration;
    const char *hardware = ttops_table_get(facts, 0, "hardware");
    const char *mesh = ttops_table_get(facts, 0, "mesh");
    const char *previous = ttops_table_get(facts, 0, "previous_hashes");
    const char *last_passing = ttops_table_get(&portrait->bisection, 0, "last_passing_sha");
    const char *first_failing = ttops_table_get(&portrait->bisection, 0, "first_failing_sha");
    ttops_buf hashes = {0};

    cli_line("%s %s", ttops_table_get(facts, 0, "operation"), ttops_table_get(facts, 0, "config_hash"));
    cli_field("signature", "%s", signature);
    if (hardware)
        cli_field("hardware", "%s %s", ttops_table_get(facts, 0, "board_type"), hardware);
    else
        cli_field("hardware", "unknown");
    cli_field("mesh", "%s", mesh ? mesh : "unknown");
    if (strcmp(previous, "[]") != 0) {
        ttops_add_readable_cell(&hashes, TTOPS_COLUMN_JSON, previous);
        cli_field("previous hashes", "%s", ttops_buf_text(&hashes));
    }
    if (last_passing)
        cli_field("last passing", "%s", last_passing);
    if (first_failing)
        cli_field("first failing", "%s", first_failing);
    cli_print_section("Arguments", &portrait->arguments);
    cli_print_section("Models", &portrait->models);
    cli_print_section("Trace runs", &portrait->runs);
    cli_print_attempts("Latest results", &portrait->results, NULL);
    ttops_buf_free(&hashes);
}

static void write_portrait(ttops_json_writer *json, const ttops_portrait *portrait, const ttops_triage *triage,
                           const char *signature)
{
    ttops_json_begin_object(json, NULL);
    ttops_json_add_cells(json, &portrait->configuration, 0);
    ttops_json_add_rows(json, "models", &portrait->models);
    ttops_json_add_rows(json, "trace_runs", &portrait->runs);
    ttops_json_add_cells(json, &portrait->bisection, 0);
    ttops_json_add_rows(json, "results", &portrait->results);
    cli_add_triage(json, triage);
    ttops_json_add_string(json, "signature", signature);
    ttops_json_end(json);
}

static ttops_status show_all(const cli_args *args, ttops_db *db, ttops_table *found, ttops_error *err)
{
    size_t count = ttops_table_rows(found);
    ttops_status status = ttops_add_signatures(db, found, "config_hash", err);
    ttops_json_writer json = {0};

    if (count > 1)
        ttops_notify(&cli_notices, TTOPS_NOTE,
                     "%zu configurations have this previous hash, since older recipes tell less apart", count);
    ttops_json_begin_object(&json, NULL);
    ttops_json_begin_array(&json, "configurations");
    for (size_t row = 0; status == TTOPS_OK && row < count; row++) {
        const char *hash = ttops_table_get(found, row, "config_hash");
        const char *signature = ttops_table_get(found, row, "signature");
        ttops_portrait portrait = {0};
        ttops_triage triage = {0};

        status = ttops_portray(db, ttops_table_get(found, row, "id"), hash, &portrait, err);
        if (status == TTOPS_OK)
            status = ttops_triage_configuration(db, hash, &triage, err);
        if (status == TTOPS_OK && args->json) {
            write_portrait(&json, &portrait, &triage, signature);
        } else if (status == TTOPS_OK) {
            if (row > 0)
                cli_blank_line();
            print_portrait(&portrait, signature);
            cli_print_triage(&triage, "Nearest that passes");
        }
        ttops_triage_free(&triage);
        ttops_portrait_free(&portrait);
    }
    if (status == TTOPS_OK && args->json)
        cli_print_json(&json);
    ttops_buf_free(&json.text);
    return status;
}

/* A previous hash may be any text, so one that looks like a finding's id is still found. */
static ttops_status show(const cli_args *args, const char *name, ttops_db *db, ttops_error *err)
{
    ttops_table found = {0};

    if (cli_any_given(args, options))
        return cli_show_finding(args, name, db, err);

    ttops_status status = ttops_find_hash(db, name, &found, err);
    if (status == TTOPS_OK)
        status = show_all(args, db, &found, err);
    else if (status == TTOPS_INPUT && ttops_is_finding_id(name))
        status = cli_show_finding(args, name, db, err);
    ttops_table_free(&found);
    return status;
}

static ttops_status run_show(const cli_args *args, ttops_error *err)
{
    const char *name = args->operands[0];
    const cli_option *given = cli_any_given(args, options);
    ttops_db *db = NULL;

    if (given && !ttops_is_finding_id(name))
        return ttops_fail(err, TTOPS_USAGE, "--%s goes with a finding's id, which '%s' is not", given->name, name);

    ttops_status status = cli_begin(args, TTOPS_DB_READ, &db, err);
    if (status == TTOPS_OK)
        status = show(args, name, db, err);
    ttops_db_close(db);
    return status;
}

const cli_command cli_show = {
    .name = "show",
    .operands = "HASH|ID",
    .summary = "Describe a configuration or a finding, and how to run it again",
    .details =
        "HASH is a current hash, a previous one, or an unambiguous prefix of either. ID is that of a finding which "
        "'ttops correlate' gives with the same options.",
    .example = "ttops show 84a891f3",
    .min_operands = 1,
    .max_operands = 1,
    .uses_database = true,
    .options = options,
    .run = run_show,
};
