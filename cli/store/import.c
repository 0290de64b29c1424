#include "base/json/json.h"
#include "cli/database/database.h"
#include "cli/output/output.h"
#include "cli/store/load_report.h"
#include "loader/runs/runs.h"

static void report(const cli_args *args, const ttops_db *db, const ttops_load_summary *summary, bool dry_run)
{
    ttops_buf json = {0};

    if (!cli_has(args, OPT_JSON)) {
        cli_print_load(dry_run ? "Dry run, nothing stored: would import" : "Imported", args->operands, args->count,
                       summary);
        cli_print_database(db);
        return;
    }
    ttops_buf_add_char(&json, '{');
    cli_put_load(&json, summary);
    cli_put_database(&json, db);
    ttops_json_put_boolean(&json, "dry_run", dry_run);
    ttops_buf_add_char(&json, '}');
    cli_print_json(&json);
}

static ttops_status run_import(const cli_args *args, ttops_error *err)
{
    ttops_import_options options = {
        .paths = args->operands, .path_count = args->count, .names = args->values[OPT_NAMES]};
    bool dry_run = cli_has(args, OPT_DRY_RUN);
    ttops_load_summary summary = {0};
    ttops_arena arena = {0};
    ttops_db *db = NULL;
    ttops_status status = cli_require_manifest(args, NULL, &arena, &options.manifest, err);

    if (status == TTOPS_OK)
        status = cli_open_db(args, &db, err);
    if (status == TTOPS_OK)
        status = ttops_import(db, &options, &summary, err);
    if (status == TTOPS_OK && !dry_run)
        status = ttops_db_commit(db, err);
    if (status == TTOPS_OK)
        report(args, db, &summary, dry_run);
    ttops_db_close(db);
    ttops_load_summary_free(&summary);
    ttops_arena_free(&arena);
    return status;
}

const cli_command cli_import = {
    .name = "import",
    .operands = "EXPORT...",
    .summary = "Bring traces over from upstream's database, keeping their ids",
    .details =
        "Each EXPORT is a file that reconstruct-trace wrote. The manifest's registry gives its uid and config_count. --names takes the columns source_file, hf_model_identifier and model_name. All are stored or none, and importing again changes nothing.",
    .example = "ttops import --manifest manifest.yaml --names models.csv trace_*.json",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .uses_database = true,
    .options = {OPT_MANIFEST, OPT_NAMES, OPT_DRY_RUN},
    .run = run_import,
};
