#include <inttypes.h>

#include "cli/database/database.h"
#include "cli/output/output.h"
#include "loader/runs/runs.h"

static struct {
    const char *manifest;
    bool yes, dry_run;
} given;

static const cli_option options[] = {
    {"yes", NULL, "do not ask", CLI_FLAG(&given.yes), .letter = 'y'},
    {"dry-run", NULL, "say what would go, and delete nothing", CLI_FLAG(&given.dry_run)},
    {"manifest", "FILE", "the manifest to look for mentions of the run in", CLI_TEXT(&given.manifest)},
    {0},
};

static ttops_status warn_of_mentions(int64_t id, ttops_error *err)
{
    ttops_manifest manifest = {0};
    ttops_status status = cli_consult_manifest(given.manifest, &manifest, err);
    const ttops_registry_entry *entry = ttops_manifest_entry(&manifest, id);

    for (size_t i = 0; status == TTOPS_OK && i < manifest.targets.count; i++) {
        const ttops_target *target = &manifest.targets.items[i];
        for (size_t j = 0; j < target->traces.count; j++)
            if (target->traces.items[j].id == id)
                ttops_text_file_warn(&manifest.file, target->traces.items[j].place, &cli_notices,
                                     "%s pins trace %" PRId64 ", and will not resolve without it", target->scope, id);
    }
    if (status == TTOPS_OK && entry)
        ttops_text_file_warn(&manifest.file, entry->place, &cli_notices,
                             "the registry lists trace %" PRId64 "; remove the entry when the trace is gone", id);
    ttops_manifest_free(&manifest);
    return status;
}

static void print_weight(const char *verb, const ttops_table *weight, const ttops_db *db)
{
    ttops_buf models = {0};
    const char *names = ttops_table_get(weight, 0, "exclusive_models");

    ttops_add_readable_cell(&models, TTOPS_COLUMN_JSON, strcmp(names, "[]") != 0 ? names : NULL);
    cli_line("%s trace %s (%s)", verb, ttops_table_get(weight, 0, "trace_run_id"),
             ttops_table_get(weight, 0, "trace_uid"));
    cli_field("configurations", "%s exclusive to it go, %s shared with other runs stay",
              ttops_table_get(weight, 0, "exclusive_configurations"),
              ttops_table_get(weight, 0, "shared_configurations"));
    cli_field("records", "%s", ttops_table_get(weight, 0, "executions"));
    cli_field("exclusive models", "%s", ttops_buf_text(&models));
    cli_field("sweep results", "%s unlinked from the configurations that go",
              ttops_table_get(weight, 0, "unlinked_results"));
    cli_print_database(db);
    ttops_buf_free(&models);
}

static void print_json(const ttops_table *weight, const ttops_db *db, bool deleted)
{
    ttops_json_writer json = {0};

    ttops_json_begin_object(&json, NULL);
    ttops_json_add_cells(&json, weight, 0);
    ttops_json_add_boolean(&json, "deleted", deleted);
    ttops_json_add_boolean(&json, "dry_run", given.dry_run);
    cli_add_database(&json, db);
    cli_print_json(&json);
}

static ttops_status ask(const ttops_table *weight, ttops_error *err)
{
    int64_t count = ttops_table_get_integer(weight, 0, "exclusive_configurations");

    return cli_confirm(err, "Delete trace %s and the %" PRId64 " configuration%s that only it has?",
                       ttops_table_get(weight, 0, "trace_run_id"), count, ttops_plural((uint64_t)count));
}

/* Ends its transaction before it asks, so that nobody waits for a person. */
static ttops_status preview(const cli_args *args, ttops_db *db, ttops_table *weight, ttops_error *err)
{
    if (ttops_db_begin(db, TTOPS_DB_READ, err) != TTOPS_OK ||
        ttops_weigh_run(db, args->operands[0], weight, err) != TTOPS_OK || ttops_db_commit(db, err) != TTOPS_OK ||
        warn_of_mentions(ttops_table_get_integer(weight, 0, "trace_run_id"), err) != TTOPS_OK)
        return err->status;
    if (given.yes && !given.dry_run)
        return TTOPS_OK;
    if (!args->json)
        print_weight(given.dry_run ? "Dry run, nothing deleted: would delete" : "About to delete", weight, db);

    ttops_status status = given.dry_run ? TTOPS_OK : ask(weight, err);
    if (args->json && (status == TTOPS_UNMET || given.dry_run))
        print_json(weight, db, false);
    return status;
}

static bool has_grown(const ttops_table *agreed, const ttops_table *deleted, const char *column)
{
    return ttops_table_get_integer(deleted, 0, column) > ttops_table_get_integer(agreed, 0, column);
}

static ttops_status check_unchanged(const ttops_table *agreed, const ttops_table *deleted, ttops_error *err)
{
    if (ttops_text_order(ttops_table_get(agreed, 0, "trace_uid"), ttops_table_get(deleted, 0, "trace_uid")) == 0 &&
        !has_grown(agreed, deleted, "exclusive_configurations") && !has_grown(agreed, deleted, "unlinked_results"))
        return TTOPS_OK;
    return cli_fail_more_than_agreed(err);
}

static ttops_status delete_trace(const cli_args *args, ttops_db *db, const ttops_table *agreed, ttops_error *err)
{
    ttops_table deleted = {0};
    ttops_status status = ttops_db_begin(db, TTOPS_DB_CHANGE, err);

    if (status == TTOPS_OK)
        status = ttops_delete_run(db, args->operands[0], &deleted, err);
    if (status == TTOPS_OK && !given.yes)
        status = check_unchanged(agreed, &deleted, err);
    if (status == TTOPS_OK)
        status = ttops_db_commit(db, err);
    if (status == TTOPS_OK && args->json)
        print_json(&deleted, db, true);
    else if (status == TTOPS_OK)
        print_weight("Deleted", &deleted, db);
    ttops_table_free(&deleted);
    return status;
}

static ttops_status run_delete_trace(const cli_args *args, ttops_error *err)
{
    ttops_table weight = {0};
    ttops_db *db = NULL;
    ttops_status status = cli_check_id("ID", args->operands[0], err);

    if (status == TTOPS_OK)
        status = cli_open_db(args, &db, err);
    if (status == TTOPS_OK)
        status = preview(args, db, &weight, err);
    if (status == TTOPS_OK && !given.dry_run)
        status = delete_trace(args, db, &weight, err);
    ttops_table_free(&weight);
    ttops_db_close(db);
    return status;
}

const cli_command cli_delete_trace = {
    .name = "delete-trace",
    .operands = "ID",
    .summary = "Delete a trace run, and what only it brought",
    .details = "It says what would go, warns if the manifest mentions the run, and asks. The manifest is not changed.",
    .example = "ttops delete-trace 13 --yes",
    .min_operands = 1,
    .max_operands = 1,
    .uses_database = true,
    .options = options,
    .run = run_delete_trace,
};
