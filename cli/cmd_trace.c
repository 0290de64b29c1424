#include <signal.h>
#include <sys/stat.h>

#include "base/folder.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/print.h"
#include "cli/tracing.h"

static ttops_status check_usage(const cli_args *args, ttops_error *err)
{
    bool loads = cli_has(args, OPT_LOAD);

    if (loads && args->passed_count > 0 && args->passed[0][0] == '-')
        ttops_error_set(err, TTOPS_USAGE, "unknown option '%s', and with --load nothing runs that could take it",
                        args->passed[0]);
    else if (loads == (args->count > 0))
        ttops_error_set(err, TTOPS_USAGE, "trace takes either TEST or --load DIR");
    else if (ttops_text_order(args->values[OPT_OUTPUT_DIR], "") == 0)
        ttops_error_set(err, TTOPS_USAGE, "-o is empty");
    else
        return TTOPS_OK;
    ttops_error_hint(err, "see 'ttops trace --help'");
    return TTOPS_USAGE;
}

static bool names_a_file(const char *path)
{
    struct stat status;

    if (stat(path, &status) == 0)
        return !S_ISDIR(status.st_mode);
    return ttops_ends_with(path, ".json") || ttops_ends_with(path, ".json.gz") || ttops_ends_with(path, ".json.zst");
}

static ttops_status name_master(cli_tracing *trace, ttops_error *err)
{
    const char *given = trace->args->values[OPT_OUTPUT_DIR];

    trace->master = given ? given : CLI_MASTER;
    if (ttops_output_is_stream(trace->master))
        return TTOPS_OK;
    if (given && !names_a_file(given))
        trace->master = ttops_path_in(&trace->arena, given, strrchr(CLI_MASTER, '/') + 1);

    const char *slash = strrchr(trace->master, '/');
    trace->master_folder =
        slash ? ttops_arena_copy(&trace->arena, trace->master, (size_t)(slash - trace->master) + 1) : ".";
    return ttops_arena_status(&trace->arena, err);
}

static ttops_status prepare(cli_tracing *trace, ttops_error *err)
{
    trace->folder.include_failed = cli_has(trace->args, OPT_INCLUDE_FAILED);
    trace->folder.tally.filter = &trace->filter;
    if (check_usage(trace->args, err) != TTOPS_OK || name_master(trace, err) != TTOPS_OK ||
        ttops_checkout_find(&trace->arena, cli_operand(trace->args, 0, NULL), &trace->checkout, err) != TTOPS_OK)
        return err->status;

    const char *list = ttops_path_in(&trace->arena, trace->checkout.root, TTOPS_OPERATION_LIST);
    return trace->arena.failed ? ttops_fail_memory(err) : ttops_raw_filter_read(&trace->filter, list, err);
}

static ttops_status describe_run(cli_tracing *trace, ttops_error *err)
{
    if (ttops_raw_run_execution(&trace->arena, &trace->run, trace->checkout.root, &trace->execution, err) != TTOPS_OK)
        return err->status;
    return cli_find_host(trace, err);
}

static ttops_status make_master_folder(const cli_tracing *trace, ttops_error *err)
{
    return trace->master_folder ? ttops_make_folders(trace->master_folder, err) : TTOPS_OK;
}

static ttops_status read_raw_files(cli_tracing *trace, ttops_error *err)
{
    if (ttops_raw_folder_read(&trace->folder, err) != TTOPS_OK)
        return err->status;
    cli_warn_of_raw_files(&trace->folder);
    return TTOPS_OK;
}

static ttops_status merge(cli_tracing *trace, ttops_error *err)
{
    ttops_master_addition addition = {&trace->folder.tally, &trace->run.machine, &trace->execution};

    trace->is_merged = addition.tally->taken > 0;
    if (!trace->is_merged)
        return TTOPS_OK;
    if (make_master_folder(trace, err) != TTOPS_OK)
        return err->status;
    return ttops_master_merge(trace->master, &addition, &cli_notices, &trace->merged, err);
}

static ttops_status load(cli_tracing *trace, ttops_error *err)
{
    const ttops_raw_tally *tally = &trace->folder.tally;
    const char *path = trace->folder.path = trace->args->values[OPT_LOAD];

    if (read_raw_files(trace, err) != TTOPS_OK)
        return err->status;
    if (tally->taken + tally->filtered == 0) {
        ttops_error_set(err, TTOPS_INPUT, "'%s' has no raw files%s", path,
                        trace->folder.files > 0 ? " that can be taken" : "");
        if (trace->folder.files == 0)
            ttops_error_hint(err, "name the folder of one run, under generated/ttnn/reports/operation_parameters");
        return TTOPS_INPUT;
    }
    if (ttops_raw_run_read(&trace->arena, path, &trace->run, err) != TTOPS_OK || describe_run(trace, err) != TTOPS_OK ||
        cli_confirm_host(trace, err) != TTOPS_OK || merge(trace, err) != TTOPS_OK)
        return err->status;
    cli_report_tracing(trace);
    return TTOPS_OK;
}

static const char *join_passed_words(cli_tracing *trace)
{
    ttops_buf joined = {0};

    for (size_t i = 0; i < trace->args->passed_count; i++)
        ttops_buf_printf(&joined, "%s%s", i > 0 ? " " : "", trace->args->passed[i]);

    const char *text = joined.size > 0 ? ttops_arena_text(&trace->arena, ttops_buf_text(&joined)) : NULL;
    trace->arena.failed |= joined.failed;
    ttops_buf_free(&joined);
    return text;
}

/* All that can be refused without the model is refused before it runs, which may take hours. */
static ttops_status begin_run(cli_tracing *trace, ttops_error *err)
{
    const char *arguments = join_passed_words(trace);

    if (ttops_raw_run_begin(&trace->arena, trace->checkout.test, arguments, &trace->run, err) != TTOPS_OK ||
        describe_run(trace, err) != TTOPS_OK || make_master_folder(trace, err) != TTOPS_OK ||
        ttops_master_check(trace->master, err) != TTOPS_OK)
        return err->status;
    if (!trace->is_probed)
        trace->run.machine = trace->host;
    return cli_make_raw_folder(trace, err);
}

static ttops_status save_metadata(const cli_tracing *trace, ttops_error *err)
{
    return ttops_raw_run_write(&trace->run, trace->folder.path,
                               trace->folder.tally.taken + trace->folder.tally.filtered, err);
}

static void delete_raw_files(cli_tracing *trace)
{
    ttops_error trouble;

    if (ttops_raw_folder_delete(&trace->folder, &trouble) == TTOPS_OK)
        trace->folder.path = NULL;
    else
        ttops_notify(&cli_notices, TTOPS_WARNING, "%s", trouble.message);
}

/* If any file can still be wanted, all are kept: a count is right only when it is taken from the whole folder. */
static bool keeps_raw_files(const cli_tracing *trace)
{
    const ttops_raw_folder *folder = &trace->folder;

    return cli_has(trace->args, OPT_STORE) || folder->tally.unreadable > 0 || folder->of_failed_tests > 0 ||
           (folder->files > 0 && !trace->is_merged);
}

static ttops_status finish_run(cli_tracing *trace, ttops_error *err)
{
    const ttops_raw_folder *folder = &trace->folder;

    if (read_raw_files(trace, err) != TTOPS_OK || cli_save_test_results(trace, err) != TTOPS_OK ||
        (folder->files > 0 && cli_confirm_host(trace, err) != TTOPS_OK) || save_metadata(trace, err) != TTOPS_OK ||
        merge(trace, err) != TTOPS_OK)
        return err->status;
    if (folder->files == 0)
        ttops_notify(&cli_notices, TTOPS_WARNING, "%s wrote no raw files", trace->checkout.test);
    if (!keeps_raw_files(trace))
        delete_raw_files(trace);
    cli_report_tracing(trace);
    return TTOPS_OK;
}

/* The metadata is saved first too, so that the folder can be loaded even if this process is killed. */
static ttops_status run_and_merge(cli_tracing *trace, ttops_error *err)
{
    if (begin_run(trace, err) != TTOPS_OK)
        return err->status;
    if (save_metadata(trace, err) != TTOPS_OK || cli_run_model(trace, err) != TTOPS_OK) {
        delete_raw_files(trace); /* only if there are none */
        return err->status;
    }

    ttops_status status = trace->ending.interruption ? TTOPS_OK : finish_run(trace, err);
    if (status != TTOPS_OK || trace->ending.interruption)
        ttops_notify(&cli_notices, TTOPS_NOTE,
                     "nothing was merged, and the raw files are kept; to go on: ttops trace --load '%s' -o '%s'",
                     trace->folder.path, trace->master);
    return status;
}

/* A shell stops a loop only if its child died of the signal, so an interruption is raised again. */
static ttops_status end_as_the_model_did(const cli_args *args, ttops_ending ending, ttops_error *err)
{
    bool chose_a_status = ending.status != 0 && ending.signal == 0;

    if (!ending.interruption && (ending.status == 0 || cli_has(args, OPT_ALLOW_TEST_FAILURES)))
        return TTOPS_OK;
    if (cli_finish_printing(err) != TTOPS_OK)
        return err->status;
    if (ending.interruption && !chose_a_status)
        (void)raise(ending.interruption);
    exit(ending.status != 0 ? ending.status : TTOPS_SIGNAL_STATUS + ending.interruption);
}

static ttops_status run_trace(const cli_args *args, ttops_error *err)
{
    cli_tracing trace = {.args = args};
    ttops_status status = prepare(&trace, err);

    if (status == TTOPS_OK)
        status = cli_has(args, OPT_LOAD) ? load(&trace, err) : run_and_merge(&trace, err);
    ttops_raw_tally_free(&trace.folder.tally);
    ttops_raw_filter_free(&trace.filter);
    ttops_arena_free(&trace.arena);
    return status == TTOPS_OK ? end_as_the_model_did(args, trace.ending, err) : status;
}

const cli_command cli_trace = {
    .name = "trace",
    .operands = "(TEST [-- ARGS] | --load DIR)",
    .summary = "Run a model with ttnn's tracing on, and merge its calls into a master file",
    .details =
        "TEST is a pytest test or a script. It gets ARGS and any option that is not listed here, and its exit status is passed on. The master is merged under a lock and replaced whole or not at all; only then are the raw files deleted.",
    .example = "ttops trace models/demos/heron/demo.py::test_demo --store -- -k batch32",
    .max_operands = 1,
    .passes_words_on = true,
    .options = {OPT_LOAD, OPT_OUTPUT_DIR, OPT_STORE, OPT_INCLUDE_FAILED, OPT_ALLOW_TEST_FAILURES, OPT_MACHINE_OF_RUN,
                OPT_SYSROOT, OPT_DEBUG},
    .run = run_trace,
};
