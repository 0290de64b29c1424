#include "base/threads.h"
#include "cli/args/args.h"
#include "cli/operands/operands.h"
#include "cli/output/output.h"
#include "cli/replay/input.h"
#include "cli/replay/view.h"
#include "replay/results.h"
#include "sweep/results/results.h"

enum { MOST_REPEATS = 100000 };

static const int64_t DEFAULT_MAX_MACS = 100000000000;
static const int64_t DEFAULT_MAX_BYTES = 2000000000;

static const char *backend_of(const cli_args *args)
{
    return cli_has(args, OPT_BACKEND) ? args->values[OPT_BACKEND] : TTOPS_REFERENCE_BACKEND;
}

static bool is_on_device(const cli_args *args)
{
    return strcmp(backend_of(args), TTOPS_REFERENCE_BACKEND) != 0;
}

static ttops_status check_combination(const cli_args *args, ttops_error *err)
{
    const char *path = args->values[OPT_OUTPUT];
    const char *run_id = args->values[OPT_RUN_TO_WRITE];

    if (!is_on_device(args) && (cli_has(args, OPT_TEMPLATE) || cli_has(args, OPT_FIRMWARE)))
        return ttops_fail(err, TTOPS_USAGE, "--template and --firmware go with --backend coral");
    if (path && cli_has(args, OPT_PLAN))
        return ttops_fail(err, TTOPS_USAGE, "--plan runs nothing, so there are no results for --output");
    if (run_id && !path)
        return ttops_fail(err, TTOPS_USAGE, "--run names the run that --output writes, so it goes with that");
    if (run_id && !ttops_is_result_label(run_id))
        return ttops_fail(err, TTOPS_USAGE, "--run takes an id such as 1002, not '%s'", run_id);
    return cli_check_destination(args, path, CLI_FILE_RESULTS, NULL, err);
}

static ttops_status read_limits(const cli_args *args, ttops_replay *replay, ttops_error *err)
{
    if (cli_amount(args, OPT_MAX_MACS, &replay->max_macs, err) != TTOPS_OK ||
        cli_amount(args, OPT_MAX_MEMORY, &replay->max_bytes, err) != TTOPS_OK ||
        cli_integer(args, OPT_SEED, 0, INT64_MAX, &replay->seed, err) != TTOPS_OK)
        return err->status;
    return cli_integer(args, OPT_REPEAT, 1, MOST_REPEATS, &replay->repeat, err);
}

static ttops_status open_engines(const cli_args *args, ttops_replay *replay, ttops_error *err)
{
    int64_t threads = 0;
    double seconds = 0;

    if (cli_integer(args, OPT_THREADS, 1, TTOPS_MAX_THREADS, &threads, err) != TTOPS_OK ||
        cli_seconds(args, OPT_TIMEOUT, &seconds, err) != TTOPS_OK)
        return err->status;

    const ttops_engine_options options = {.threads = (unsigned)threads,
                                          .kernel = args->values[OPT_KERNEL],
                                          .template_path = args->values[OPT_TEMPLATE],
                                          .firmware_path = args->values[OPT_FIRMWARE],
                                          .limit_ms = (int)(seconds * 1e3),
                                          .notices = &cli_progress_notices};
    if (ttops_engine_open(backend_of(args), &options, &replay->engine, err) != TTOPS_OK)
        return err->status;
    return is_on_device(args) ? ttops_engine_open(TTOPS_REFERENCE_BACKEND, &options, &replay->reference, err)
                              : TTOPS_OK;
}

static bool show_progress(void *ctx, const ttops_replay_progress *progress)
{
    cli_progress("GEMM %zu of %zu, %.0f%% of the work%s", progress->job, progress->jobs, 100 * progress->share,
                 cli_is_interrupted() ? "; stopping, or at once with Ctrl-C again" : "");
    return !cli_is_interrupted();
}

/* Of several failures the first is returned, and the others are printed at once. */
static ttops_status first_failure(ttops_status first, ttops_status next, const ttops_error *next_err, ttops_error *err)
{
    if (next != TTOPS_OK && first != TTOPS_OK)
        cli_print_error(next_err);
    else if (next != TTOPS_OK)
        *err = *next_err;
    return first != TTOPS_OK ? first : next;
}

/* What was done is written and printed however the run ended. */
static ttops_status report(const cli_args *args, const ttops_replay *replay, ttops_output *output, ttops_status status,
                           ttops_error *err)
{
    const ttops_run_id own_id = ttops_replay_run_id(replay);
    const char *run_id = cli_has(args, OPT_RUN_TO_WRITE) ? args->values[OPT_RUN_TO_WRITE] : own_id.text;
    size_t wrong = ttops_workload_count(&replay->workload, TTOPS_JOB_WRONG);
    ttops_error later;

    ttops_status written = output ? ttops_replay_write(replay, run_id, output, &later) : TTOPS_OK;
    status = first_failure(status, written, &later, err);

    ttops_status printed = cli_print_replay(args, replay, output && written == TTOPS_OK ? run_id : NULL, &later);
    status = first_failure(status, printed, &later, err);

    if (wrong > 0)
        ttops_notify(&cli_notices, TTOPS_NOTE, "%s gave a wrong answer to %zu GEMM%s", replay->engine.backend, wrong,
                     ttops_plural(wrong));
    return status == TTOPS_OK && wrong > 0 ? TTOPS_UNMET : status;
}

static ttops_status run_and_report(const cli_args *args, ttops_replay *replay, ttops_error *err)
{
    const char *path = args->values[OPT_OUTPUT];
    ttops_output *output = NULL;

    if (path && ttops_output_open(path, &output, err) != TTOPS_OK) /* before the work, which would be in vain */
        return err->status;
    if (path && ttops_output_is_standard(path))
        cli_print_to_stderr();
    cli_defer_interrupts();

    ttops_status status = ttops_replay_run(replay, err);
    cli_clear_progress();
    if (replay->started != 0)
        status = report(args, replay, output, status, err);
    ttops_output_close(output);
    return status;
}

static ttops_status plan_and_report(const cli_args *args, ttops_replay *replay, ttops_error *err)
{
    return ttops_replay_plan(replay, err) == TTOPS_OK ? cli_print_replay(args, replay, NULL, err) : err->status;
}

static ttops_status run_replay(const cli_args *args, ttops_error *err)
{
    ttops_replay replay = {.max_macs = DEFAULT_MAX_MACS,
                           .max_bytes = DEFAULT_MAX_BYTES,
                           .seed = 1,
                           .repeat = 1,
                           .notices = &cli_progress_notices,
                           .progress = show_progress};
    ttops_status status = check_combination(args, err);

    if (status == TTOPS_OK)
        status = read_limits(args, &replay, err);
    if (status == TTOPS_OK)
        status = open_engines(args, &replay, err);
    if (status == TTOPS_OK)
        status = cli_read_workload(args, &replay.workload, err);
    if (status == TTOPS_OK)
        status = (cli_has(args, OPT_PLAN) ? plan_and_report : run_and_report)(args, &replay, err);
    ttops_engine_close(&replay.engine);
    ttops_engine_close(&replay.reference);
    ttops_workload_free(&replay.workload);
    if (status == TTOPS_OK || status == TTOPS_UNMET)
        cli_resume_interrupts();
    return status;
}

const cli_command cli_replay = {
    .name = "replay",
    .operands = "[FILE]",
    .summary = "Run traced matmuls as INT8 GEMMs, check the answers and time them",
    .details = "Without FILE it replays the database, or what the filters select of it. A wrong answer exits 1. "
               "-o writes sweep results for 'ttops load-results'.",
    .example = "ttops replay trace.json --backend coral --template templates/ -o results.json",
    .max_operands = 1,
    .uses_database = true,
    .options = {OPT_BACKEND, OPT_TEMPLATE, OPT_FIRMWARE, OPT_TIMEOUT, OPT_THREADS, OPT_KERNEL, OPT_PLAN, OPT_REPEAT,
                OPT_SEED, OPT_MAX_MACS, OPT_MAX_MEMORY, OPT_OUTPUT, OPT_RUN_TO_WRITE, OPT_CSV, CLI_REPLAY_FILTERS},
    .run = run_replay,
};
