#include <unistd.h>

#include "base/input.h"
#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/print.h"
#include "loader/load.h"

static bool is_sha(const char *text)
{
    return strlen(text) >= 7 && strlen(text) <= 40 && ttops_made_of(text, TTOPS_HEX_DIGITS);
}

static ttops_status read_operands(const cli_args *args, ttops_load_options *options, ttops_error *err)
{
    static const char *const master[] = {CLI_MASTER};
    const char *last = args->count > 0 ? args->operands[args->count - 1] : "";

    options->paths = args->operands;
    options->path_count = args->count;
    options->sha = args->values[OPT_SHA];
    if (options->sha && !is_sha(options->sha))
        return ttops_fail(err, TTOPS_USAGE, "--sha takes 7 to 40 hex digits, not '%s'", options->sha);
    if (is_sha(last) && access(last, F_OK) != 0) {
        if (options->sha && strcmp(options->sha, last) != 0)
            return ttops_fail(err, TTOPS_USAGE, "two different SHAs are given");
        options->sha = last;
        options->path_count--;
    }
    if (options->path_count == 0) {
        options->paths = master;
        options->path_count = 1;
    }
    return TTOPS_OK;
}

static size_t older_hashes(const ttops_load_summary *summary)
{
    size_t count = 0;

    for (ttops_recipe recipe = TTOPS_RECIPE_G1; recipe < TTOPS_RECIPE_CURRENT; recipe++)
        count += summary->recorded[recipe];
    return count;
}

static void put_counts(ttops_buf *json, const char *key, size_t total, size_t added)
{
    ttops_json_put_raw(json, key, "{");
    ttops_json_put_integer(json, "total", (int64_t)total);
    ttops_json_put_integer(json, "new", (int64_t)added);
    ttops_json_put_integer(json, "known", (int64_t)(total - added));
    ttops_buf_add_char(json, '}');
}

static void print_json(const ttops_db *db, const ttops_load_summary *summary, bool dry_run)
{
    ttops_buf json = {0};

    ttops_buf_add_char(&json, '{');
    put_counts(&json, "configurations", summary->configurations, summary->new_configurations);
    put_counts(&json, "executions", summary->executions, summary->new_executions);
    ttops_json_put_integer(&json, "counts_raised", (int64_t)summary->raised_executions);
    put_counts(&json, "models", summary->models, summary->new_models);
    ttops_table_put_json(&json, "trace_runs", &summary->runs);
    ttops_json_put_raw(&json, "recorded_hashes", "{");
    ttops_json_put_integer(&json, "current", (int64_t)summary->recorded[TTOPS_RECIPE_CURRENT]);
    ttops_json_put_integer(&json, "older", (int64_t)older_hashes(summary));
    ttops_json_put_integer(&json, "unknown", (int64_t)summary->recorded[TTOPS_RECIPE_UNKNOWN]);
    ttops_json_put_integer(&json, "none", (int64_t)summary->recorded[TTOPS_RECIPE_NONE]);
    ttops_buf_add_char(&json, '}');
    cli_put_database(&json, db);
    ttops_json_put_boolean(&json, "dry_run", dry_run);
    ttops_buf_add_char(&json, '}');
    cli_print_json(&json);
}

static void print_summary(const ttops_db *db, const ttops_load_options *options, const ttops_load_summary *summary,
                          bool dry_run)
{
    const char *verb = dry_run ? "Dry run, nothing stored: would load" : "Loaded";
    size_t new_runs = ttops_table_count_true(&summary->runs, "is_new");
    size_t unknown = summary->recorded[TTOPS_RECIPE_UNKNOWN];

    if (options->path_count == 1)
        cli_line("%s %s", verb, ttops_input_name(options->paths[0]));
    else
        cli_line("%s %zu files", verb, options->path_count);
    cli_field("configurations", "%zu new, %zu known", summary->new_configurations,
              summary->configurations - summary->new_configurations);
    cli_field("executions", "%zu new, %zu with a larger count, %zu unchanged", summary->new_executions,
              summary->raised_executions, summary->executions - summary->new_executions - summary->raised_executions);
    cli_field("models", "%zu new, %zu known", summary->new_models, summary->models - summary->new_models);
    cli_field("trace runs", "%zu new, %zu known", new_runs, ttops_table_rows(&summary->runs) - new_runs);
    cli_field("recorded hashes", "%zu current, %zu of an older recipe, %zu of no known recipe%s",
              summary->recorded[TTOPS_RECIPE_CURRENT], older_hashes(summary), unknown,
              older_hashes(summary) + unknown > 0 ? " (all stay valid)" : "");
    cli_print_database(db);
}

static ttops_status run_load(const cli_args *args, ttops_error *err)
{
    ttops_load_options options = {.reading.notices = &cli_notices};
    ttops_load_summary summary = {0};
    bool dry_run = cli_has(args, OPT_DRY_RUN);
    ttops_arena arena = {0};
    ttops_json machine;
    ttops_db *db = NULL;
    ttops_status status = read_operands(args, &options, err);

    if (status == TTOPS_OK && cli_has(args, OPT_MACHINE_INFO)) {
        status = ttops_machine_read(args->values[OPT_MACHINE_INFO], &arena, &machine, err);
        options.reading.default_machine = &machine;
    }
    if (status == TTOPS_OK)
        status = cli_open_db(args, &db, err);
    if (status == TTOPS_OK)
        status = ttops_load(db, &options, &summary, err);
    if (status == TTOPS_OK && !dry_run)
        status = ttops_db_commit(db, err);

    if (status == TTOPS_OK && cli_has(args, OPT_JSON))
        print_json(db, &summary, dry_run);
    else if (status == TTOPS_OK)
        print_summary(db, &options, &summary, dry_run);
    ttops_db_close(db);
    ttops_load_summary_free(&summary);
    ttops_arena_free(&arena);
    return status;
}

const cli_command cli_load = {
    .name = "load",
    .operands = "[FILE...] [SHA]",
    .summary = "Store traces, all or none; loading one again changes nothing",
    .details =
        "FILE defaults to " CLI_MASTER
        ", and - is standard input. A last operand of 7 to 40 hex digits that is no file is the tt-metal commit.",
    .example = "ttops load llama.json whisper.json --sha 1a2b3c4",
    .max_operands = SIZE_MAX,
    .uses_database = true,
    .options = {OPT_SHA, OPT_DRY_RUN, OPT_MACHINE_INFO},
    .run = run_load,
};
