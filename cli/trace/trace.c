#include <signal.h>
#include <sys/stat.h>

#include "base/io/io.h"
#include "base/text.h"
#include "cli/output/output.h"
#include "cli/trace/tracing.h"
#include "tracer/capture/capture.h"

static ttops_status check_usage(cli_tracing *trace, ttops_error *err)
{
    const cli_args *args = trace->args;
    bool loads = cli_has(args, OPT_LOAD);
    const char *passed = ttops_mask_words(&trace->arena, args->passed, args->passed_count > 0 ? 1 : 0);

    if (loads && passed && passed[0] == '-')
        ttops_error_set(err, TTOPS_USAGE, "unknown option '%s', and with --load nothing runs that could take it",
                        passed);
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

/* In "trace --hf-token X demo.py" and "trace HF_TOKEN=X demo.py", a secret stands where TEST belongs. */
static bool test_may_be_secret(cli_tracing *trace)
{
    const cli_args *args = trace->args;

    for (size_t i = 0; i < args->passed_count; i++)
        if (ttops_precedes_secret(args->passed[i]))
            return true;
    return ttops_text_order(ttops_mask_words(&trace->arena, args->operands, 1), args->operands[0]) != 0;
}

static ttops_status find_checkout(cli_tracing *trace, ttops_error *err)
{
    ttops_status status = ttops_checkout_find(&trace->arena, cli_operand(trace->args, 0, NULL), &trace->checkout, err);

    if (status == TTOPS_INPUT) {
        if (test_may_be_secret(trace))
            ttops_error_set(err, status, "the first operand is no test or script, here or in %s", trace->checkout.root);
        ttops_error_hint(err, "give TEST first, and its own arguments after --");
    }
    return status;
}

static ttops_status prepare(cli_tracing *trace, ttops_error *err)
{
    trace->folder.include_failed = cli_has(trace->args, OPT_INCLUDE_FAILED);
    trace->folder.tally.filter = &trace->filter;
    if (check_usage(trace, err) != TTOPS_OK || name_master(trace, err) != TTOPS_OK ||
        find_checkout(trace, err) != TTOPS_OK)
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
    cli_warn_of_raw_files(trace);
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

/* All that can be refused without the model is refused before it runs, which may take hours. */
static ttops_status begin_run(cli_tracing *trace, ttops_error *err)
{
    const cli_args *args = trace->args;

    if (ttops_raw_run_begin(&trace->arena, trace->checkout.test, args->passed, args->passed_count, &trace->run, err) !=
            TTOPS_OK ||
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
           folder->tally.unlisted.count > 0 || (folder->files > 0 && !trace->is_merged);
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
    if (status != TTOPS_OK || end_as_the_model_did(args, trace.ending, err) != TTOPS_OK)
        return err->status;
    return trace.is_merged ? TTOPS_OK : TTOPS_UNMET;
}

const cli_command cli_trace = {
    .name = "trace",
    .operands = "(TEST [-- ARGS] | --load DIR)",
    .summary = "Run a model with ttnn's tracing on, and merge its calls into a master file",
    .details =
        "TEST is a pytest test or a script. It gets ARGS and any option that is not listed here, and its exit status is passed on; a run with no call to merge exits 1. The master is merged under a lock and replaced whole or not at all; only then are the raw files deleted.",
    .example = "ttops trace models/demos/heron/demo.py::test_demo --store -- -k batch32",
    .max_operands = 1,
    .passes_words_on = true,
    .options = {OPT_LOAD, OPT_OUTPUT_DIR, OPT_STORE, OPT_INCLUDE_FAILED, OPT_ALLOW_TEST_FAILURES, OPT_MACHINE_OF_RUN,
                OPT_SYSROOT, OPT_DEBUG},
    .run = run_trace,
};
