#include "cli/database/database.h"

#include <strings.h>

#include "base/io/io.h"
#include "base/json/json.h"
#include "cli/operands/operands.h"
#include "cli/output/output.h"
#include "loader/read/read.h"
#include "loader/runs/runs.h"

static ttops_status read_recipe(const cli_args *args, ttops_recipe *recipe, ttops_error *err)
{
    const char *name = args->values[OPT_HASH_RECIPE];

    for (*recipe = TTOPS_RECIPE_CURRENT; *recipe >= TTOPS_RECIPE_G1; --*recipe)
        if (!name || strcasecmp(name, ttops_recipe_name(*recipe)) == 0)
            return TTOPS_OK;
    return ttops_fail(err, TTOPS_USAGE, "--hash-recipe takes G1 to G5, not '%s'", name);
}

static void print_summary(const cli_args *args, const char *path, const ttops_export_summary *summary)
{
    bool to_stdout = ttops_output_is_standard(path);
    ttops_buf json = {0};

    if (to_stdout)
        cli_print_to_stderr();
    if (summary->configurations == 0)
        ttops_notify(&cli_notices, TTOPS_WARNING, "the selection is empty");
    if (!cli_has(args, OPT_JSON)) {
        cli_line("Wrote %zu configuration%s of %zu operation%s, with %zu execution%s, to %s", summary->configurations,
                 ttops_plural(summary->configurations), summary->operations, ttops_plural(summary->operations),
                 summary->executions, ttops_plural(summary->executions), to_stdout ? "standard output" : path);
        return;
    }
    ttops_buf_add_char(&json, '{');
    ttops_json_put_string(&json, "path", path);
    ttops_json_put_integer(&json, "configurations", (int64_t)summary->configurations);
    ttops_json_put_integer(&json, "operations", (int64_t)summary->operations);
    ttops_json_put_integer(&json, "executions", (int64_t)summary->executions);
    ttops_buf_add_char(&json, '}');
    cli_print_json(&json);
}

static ttops_status select_runs(ttops_db *db, const cli_args *args, const cli_export_request *request,
                                ttops_selection *selection, ttops_error *err)
{
    if (request->trace_id)
        return ttops_select_run(db, request->trace_id, selection, err);
    if (request->manifest)
        return ttops_select_manifest(db, request->manifest, request->scope, args->values[OPT_MODELS_FILTER], selection,
                                     err);
    return cli_select_scope(args, db, selection, err);
}

ttops_status cli_select(const cli_args *args, const cli_export_request *request, ttops_db *db,
                        ttops_selection *selection, ttops_error *err)
{
    ttops_filter filter = {.operations = request->operations ? request->operations : args->values[OPT_OP],
                           .hardware = args->values[OPT_HARDWARE],
                           .mesh = args->values[OPT_MESH],
                           .hashes = args->values[OPT_HASH],
                           .models = args->values[OPT_MODEL],
                           .model_files = request->model_files};

    if (select_runs(db, args, request, selection, err) != TTOPS_OK ||
        ttops_select(db, &filter, selection, err) != TTOPS_OK)
        return err->status;
    return cli_select_next_sweep(args, db, selection, err);
}

static ttops_export_kind kind_of(const cli_export_request *request)
{
    if (request->trace_id)
        return TTOPS_EXPORT_TRACE;
    return request->manifest ? TTOPS_EXPORT_MANIFEST : TTOPS_EXPORT_PLAIN;
}

/* The manifest commands differ in their operands, so a scope easily lands where OUT belongs. */
static ttops_status check_destination(const cli_args *args, const cli_export_request *request,
                                      cli_file_content *earlier, ttops_error *err)
{
    const char *path = request->path;

    if (request->manifest && (strcmp(path, "lead_models") == 0 || strcmp(path, "model_traced") == 0))
        return cli_fail_destination(args, path, "a scope", err);
    return cli_check_destination(args, path, CLI_FILE_TRACE, earlier, err);
}

static void count_loss(void *ctx, const ttops_difference *difference)
{
    *(size_t *)ctx += difference->kind != TTOPS_DIFFERENCE_SPELLING;
}

/* A master may be the only record of hours on a device. It stays locked, so that `trace` adds nothing meanwhile. */
static ttops_status require_stored(ttops_db *db, const char *path, ttops_lock *lock, ttops_error *err)
{
    ttops_corpus master = {0};
    size_t losses = 0;
    ttops_status status = ttops_lock_file(path, &cli_notices, lock, err);

    if (status == TTOPS_OK)
        status = cli_read_corpus(&path, 1, &(ttops_read_options){0}, &master, err);
    if (status == TTOPS_OK)
        status = ttops_audit(db, &master, &(ttops_difference_sink){count_loss, &losses}, err);
    ttops_corpus_free(&master);
    if (status == TTOPS_INPUT)
        ttops_error_prefix(err, "cannot tell whether the file to replace is stored");
    else if (status != TTOPS_OK || losses == 0)
        return status;
    else
        ttops_error_set(err, TTOPS_USAGE, "'%s' holds a trace that is not stored, and would be replaced by an export",
                        path);
    ttops_error_hint(err, "store it with 'ttops load', or name another file to write; -o replaces it all the same");
    return err->status;
}

ttops_status cli_export(const cli_args *args, const cli_export_request *request, ttops_error *err)
{
    ttops_selection selection = {0};
    ttops_export_options options = {
        .path = request->path, .selection = &selection, .kind = kind_of(request), .trace_run_id = request->trace_id};
    ttops_export_summary summary;
    cli_file_content earlier = {0};
    ttops_lock lock = {0};
    ttops_db *db = NULL;
    ttops_status status = read_recipe(args, &options.recipe, err);

    if (status == TTOPS_OK)
        status = check_destination(args, request, &earlier, err);
    if (status == TTOPS_OK)
        status = cli_begin(args, TTOPS_DB_READ, &db, err);
    if (status == TTOPS_OK && earlier.kind == CLI_FILE_TRACE && !earlier.is_export && !cli_has(args, OPT_OUT))
        status = require_stored(db, request->path, &lock, err);
    if (status == TTOPS_OK)
        status = cli_select(args, request, db, &selection, err);
    if (status == TTOPS_OK)
        status = ttops_export(db, &options, &summary, err);
    if (status == TTOPS_OK)
        print_summary(args, request->path, &summary);
    ttops_lock_release(&lock);
    ttops_selection_free(&selection);
    ttops_db_close(db);
    return status;
}
