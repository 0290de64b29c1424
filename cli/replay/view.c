#include "cli/replay/view.h"

#include "base/io/io.h"
#include "base/json/json.h"
#include "cli/output/output.h"
#include "cli/replay/tables.h"

static void print_json(const cli_args *args, const ttops_replay *replay, const char *run_id, const ttops_table *gemms,
                       const ttops_table *configurations)
{
    ttops_buf json = {0};

    ttops_buf_add_char(&json, '{');
    ttops_json_put_string(&json, "backend", replay->engine.backend);
    ttops_json_put_string(&json, "device", replay->engine.description);
    ttops_json_put_integer(&json, "seed", replay->seed);
    ttops_json_put_integer(&json, "repeat", replay->repeat);
    ttops_table_put_json(&json, "gemms", gemms);
    ttops_table_put_json(&json, "configurations", configurations);
    ttops_json_put_integer(&json, "other_configurations", (int64_t)replay->workload.other_configurations);
    ttops_json_put_string(&json, "path", run_id ? args->values[OPT_OUTPUT] : NULL);
    ttops_json_put_string(&json, "pipeline_id", run_id);
    ttops_buf_add_char(&json, '}');
    cli_print_json(&json);
}

static void print_heading_once(const char **heading)
{
    if (*heading)
        cli_heading("%s", *heading);
    *heading = NULL;
}

static void print_call(const ttops_traced_call *call, const char *remark)
{
    cli_line("  %.12s %s: %s", ttops_digest_hex(&call->hash).text, call->operation, remark);
}

static void print_jobs(const ttops_workload *workload, ttops_job_state state, const char **heading)
{
    for (size_t i = 0; i < workload->jobs.count; i++) {
        if (workload->jobs.items[i].state == state) {
            print_heading_once(heading);
            cli_line("  GEMM %zu: %s", i + 1, workload->jobs.items[i].reason);
        }
    }
}

static void print_reasons(const ttops_workload *workload)
{
    const ttops_traced_call *calls = workload->calls.items;
    const char *skipped = "Skipped";
    const char *not_modelled = "Not modelled";

    print_jobs(workload, TTOPS_JOB_WRONG, &(const char *){"Wrong"});
    print_jobs(workload, TTOPS_JOB_FAILED, &(const char *){"Failed"});
    print_jobs(workload, TTOPS_JOB_SKIPPED, &skipped);
    for (size_t i = 0; i < workload->calls.count; i++) {
        if (calls[i].refusal) {
            print_heading_once(&skipped);
            print_call(&calls[i], calls[i].refusal);
        }
    }
    for (size_t i = 0; i < workload->calls.count; i++) {
        if (calls[i].not_modelled) {
            print_heading_once(&not_modelled);
            print_call(&calls[i], calls[i].not_modelled);
        }
    }
}

static void print_counts(const ttops_workload *workload)
{
    ttops_buf text = {0};
    const char *separator = ": ";

    ttops_buf_printf(&text, "%zu GEMM%s from %zu configuration%s", workload->jobs.count,
                     ttops_plural(workload->jobs.count), workload->calls.count, ttops_plural(workload->calls.count));
    for (ttops_job_state state = 0; state < TTOPS_JOB_STATES; state++) {
        size_t count = ttops_workload_count(workload, state);
        if (count > 0) {
            ttops_buf_printf(&text, "%s%zu %s", separator, count,
                             state == TTOPS_JOB_NOT_RUN ? "not run" : ttops_job_state_name(state));
            separator = ", ";
        }
    }
    ttops_buf_add_char(&text, '\n');
    cli_blank_line();
    cli_print_raw(&text);
}

static void print_speed(const ttops_workload *workload)
{
    double macs = 0;
    double seconds = 0;

    for (size_t i = 0; i < workload->jobs.count; i++) {
        if (workload->jobs.items[i].state == TTOPS_JOB_PASSED) {
            macs += (double)ttops_problem_macs(&workload->jobs.items[i].problem);
            seconds += workload->jobs.items[i].seconds;
        }
    }
    if (seconds > 0)
        cli_field("together", "%.3f GMAC in %.3f s, or %.2f GMAC/s", macs / 1e9, seconds, macs / 1e9 / seconds);
}

static void print_text(const cli_args *args, const ttops_replay *replay, const char *run_id, const ttops_table *gemms)
{
    const ttops_workload *workload = &replay->workload;
    const char *path = args->values[OPT_OUTPUT];

    if (replay->engine.description)
        cli_line("Replayed as INT8 on %s: %s", replay->engine.backend, replay->engine.description);
    else
        cli_line("Planned as INT8 for %s; nothing ran", replay->engine.backend);
    if (workload->jobs.count > 0) {
        cli_blank_line();
        cli_print_table(gemms, 0);
    }
    print_reasons(workload);
    print_counts(workload);
    print_speed(workload);
    if (workload->other_configurations > 0)
        cli_field("left out", "%zu configuration%s of other operations", workload->other_configurations,
                  ttops_plural(workload->other_configurations));
    if (run_id)
        cli_field("results", "%s, as the run %s", ttops_output_is_standard(path) ? "standard output" : path, run_id);
}

static cli_gemm_columns columns_for(const cli_args *args, const ttops_replay *replay)
{
    bool is_device = replay->reference.type != NULL;

    if (cli_has(args, OPT_JSON) || cli_has(args, OPT_CSV))
        return CLI_COLUMNS_OF_DATA;
    if (cli_has(args, OPT_PLAN))
        return is_device ? CLI_COLUMNS_OF_DEVICE_PLAN : CLI_COLUMNS_OF_PLAN;
    return is_device ? CLI_COLUMNS_OF_DEVICE_RUN : CLI_COLUMNS_OF_RUN;
}

/* CSV has only the GEMMs, so what concerns a configuration alone goes to standard error. */
static void print_csv(const ttops_workload *workload, const ttops_table *gemms)
{
    cli_print_csv(gemms);
    for (size_t i = 0; i < workload->calls.count; i++) {
        const ttops_traced_call *call = &workload->calls.items[i];
        if (call->refusal || call->not_modelled)
            ttops_notify(&cli_notices, TTOPS_NOTE, "%s: %.12s %s: %s", call->refusal ? "skipped" : "not modelled",
                         ttops_digest_hex(&call->hash).text, call->operation,
                         call->refusal ? call->refusal : call->not_modelled);
    }
}

ttops_status cli_print_replay(const cli_args *args, const ttops_replay *replay, const char *run_id, ttops_error *err)
{
    ttops_table gemms = {0};
    ttops_table configurations = {0};

    cli_tabulate_gemms(replay, columns_for(args, replay), &gemms);
    if (cli_has(args, OPT_JSON))
        cli_tabulate_configurations(&replay->workload, &configurations);

    ttops_status status = ttops_table_status(&gemms, err);
    if (status == TTOPS_OK)
        status = ttops_table_status(&configurations, err);
    if (status == TTOPS_OK && cli_has(args, OPT_JSON))
        print_json(args, replay, run_id, &gemms, &configurations);
    else if (status == TTOPS_OK && cli_has(args, OPT_CSV))
        print_csv(&replay->workload, &gemms);
    else if (status == TTOPS_OK)
        print_text(args, replay, run_id, &gemms);
    ttops_table_free(&gemms);
    ttops_table_free(&configurations);
    return status;
}
