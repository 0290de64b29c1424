#include "cli/replay/tables.h"

#include <inttypes.h>

enum {
    DATA = CLI_COLUMNS_OF_DATA,
    DEVICE_RUN = CLI_COLUMNS_OF_DEVICE_RUN | DATA,
    DEVICE_PLAN = CLI_COLUMNS_OF_DEVICE_PLAN | DATA,
    RUN = CLI_COLUMNS_OF_RUN | DEVICE_RUN,
    PLAN = CLI_COLUMNS_OF_PLAN | DEVICE_PLAN,
    ALL = RUN | PLAN,
};

/* Each cell is given with its column, so the code that adds a row adds the heading too. */
typedef struct {
    ttops_table *table;
    cli_gemm_columns wanted;
    bool is_heading;
    bool is_known; /* if not, cells are null */
} row;

TTOPS_PRINTF(5, 6)
static void add(const row *out, unsigned views, const char *name, ttops_column_kind kind, const char *format, ...)
{
    ttops_buf text = {0};
    va_list arguments;

    if (!(views & out->wanted))
        return;
    if (out->is_heading) {
        ttops_table_add_column(out->table, name, kind);
    } else if (!out->is_known) {
        ttops_table_add(out->table, NULL);
    } else {
        va_start(arguments, format);
        ttops_buf_vprintf(&text, format, arguments);
        va_end(arguments);
        ttops_table_add_buf(out->table, &text);
    }
}

static void add_integer(const row *out, unsigned views, const char *name, int64_t value)
{
    add(out, views, name, TTOPS_COLUMN_NUMBER, "%" PRId64, value);
}

/* People get so many decimals, and programs six digits. */
static void add_real(const row *out, unsigned views, const char *name, int decimals, double value)
{
    if (out->wanted == CLI_COLUMNS_OF_DATA)
        add(out, views, name, TTOPS_COLUMN_NUMBER, "%.6g", value);
    else
        add(out, views, name, TTOPS_COLUMN_NUMBER, "%.*f", decimals, value);
}

static void add_text(row out, unsigned views, const char *name, const char *text)
{
    out.is_known &= text != NULL;
    add(&out, views, name, TTOPS_COLUMN_TEXT, "%s", text ? text : "");
}

static void add_problem(const row *out, const ttops_problem *problem)
{
    add_integer(out, ALL, "batch", problem->batch);
    add_integer(out, ALL, "m", problem->m);
    add_integer(out, ALL, "k", problem->k);
    add_integer(out, ALL, "n", problem->n);
    add(out, ALL, "bias", TTOPS_COLUMN_JSON, "%s", problem->has_bias ? "true" : "false");
}

static void add_outcome(row out, const ttops_replay *replay, const ttops_job *job)
{
    add_text(out, ALL, "status", ttops_job_state_name(job->state));
    add_text(out, DATA, "reason", job->reason);

    out.is_known = ttops_job_was_checked(job) || job->state == TTOPS_JOB_FAILED;
    add_text(out, RUN, "backend", replay->engine.backend);

    out.is_known = job->state == TTOPS_JOB_PASSED;
    add_real(&out, RUN, "seconds", 6, job->seconds);
    add_real(&out, RUN, "gmac_per_second", 2, out.is_known ? ttops_job_gmac_per_second(job) : 0);

    out.is_known = ttops_job_was_checked(job);
    add_integer(&out, RUN, "max_error", job->accuracy.max_error);
    add_integer(&out, DEVICE_RUN, "saturated", job->accuracy.saturated);
}

/* The plan is for one product, and the totals are for the batch. As doubles, they cannot overflow. */
static void add_plan(row out, const ttops_job *job)
{
    const ttops_gemm_plan *plan = &job->plan;
    const double batch = (double)job->problem.batch;
    const double padded = batch * (double)plan->padded_macs;

    out.is_known = plan->method && !plan->is_unscaled;
    add_integer(&out, DEVICE_RUN | DEVICE_PLAN, "tolerance", plan->tolerance);

    out.is_known = plan->method != NULL;
    add_text(out, PLAN, "method", plan->method);
    add(&out, PLAN, "tile", TTOPS_COLUMN_TEXT, "%zux%zux%zu", plan->tile.m, plan->tile.k, plan->tile.n);
    add(&out, PLAN, "tiles", TTOPS_COLUMN_NUMBER, "%.0f", batch * (double)plan->tiles);
    add_real(&out, PLAN, "padding_percent", 1,
             padded > 0 ? 100 * (1 - (double)ttops_problem_macs(&job->problem) / padded) : 0);
    add(&out, DEVICE_PLAN, "transfers", TTOPS_COLUMN_NUMBER, "%.0f", batch * (double)plan->transfers);
    add(&out, DEVICE_PLAN, "bytes_sent", TTOPS_COLUMN_NUMBER, "%.0f", batch * (double)plan->bytes_sent);
    add(&out, DEVICE_PLAN, "bytes_received", TTOPS_COLUMN_NUMBER, "%.0f", batch * (double)plan->bytes_received);
}

static void add_gemm(row out, const ttops_replay *replay, const ttops_job *job, size_t number)
{
    add_integer(&out, ALL, "gemm", (int64_t)number);
    add_problem(&out, &job->problem);
    add_integer(&out, DATA, "macs", ttops_problem_macs(&job->problem));
    add_integer(&out, ALL, "configurations", (int64_t)job->call_count);
    add_outcome(out, replay, job);
    add_plan(out, job);
}

void cli_tabulate_gemms(const ttops_replay *replay, cli_gemm_columns wanted, ttops_table *table)
{
    add_gemm((row){table, wanted, .is_heading = true}, replay, &(ttops_job){0}, 0);
    for (size_t i = 0; i < replay->workload.jobs.count; i++)
        add_gemm((row){table, wanted, .is_known = true}, replay, &replay->workload.jobs.items[i], i + 1);
}

static void add_configuration(row out, const ttops_workload *workload, const ttops_traced_call *call)
{
    add_text(out, ALL, "config_hash", ttops_digest_hex(&call->hash).text);
    add_text(out, ALL, "operation", call->operation);
    add_text(out, ALL, "status", ttops_job_state_name(ttops_call_state(call)));
    add_text(out, ALL, "reason", ttops_call_reason(call));
    add_text(out, ALL, "not_modelled", call->not_modelled);
    out.is_known = call->job != NULL;
    add_integer(&out, ALL, "gemm", call->job ? call->job - workload->jobs.items + 1 : 0);
}

void cli_tabulate_configurations(const ttops_workload *workload, ttops_table *table)
{
    add_configuration((row){table, CLI_COLUMNS_OF_DATA, .is_heading = true}, workload, &(ttops_traced_call){0});
    for (size_t i = 0; i < workload->calls.count; i++)
        add_configuration((row){table, CLI_COLUMNS_OF_DATA, .is_known = true}, workload, &workload->calls.items[i]);
}
