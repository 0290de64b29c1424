#include "replay/results.h"

#include <stdio.h>
#include <time.h>

#include "base/json/json.h"
#include "sweep/results/results.h"

enum { MICROSECONDS = 1000000 };

typedef struct {
    struct tm calendar;
    int microseconds;
} moment;

static moment moment_of(int64_t microseconds)
{
    const time_t seconds = (time_t)(microseconds / MICROSECONDS);
    moment when = {.microseconds = (int)(microseconds % MICROSECONDS)};

    (void)gmtime_r(&seconds, &when.calendar);
    return when;
}

ttops_run_id ttops_replay_run_id(const ttops_replay *replay)
{
    const moment when = moment_of(replay->started);
    ttops_run_id id = {0};
    size_t size = strftime(id.text, sizeof id.text, "replay-%Y%m%d-%H%M%S", &when.calendar);

    (void)snprintf(id.text + size, sizeof id.text - size, "-%06d", when.microseconds);
    return id;
}

static void put_time(ttops_buf *json, const char *key, int64_t microseconds)
{
    const moment when = moment_of(microseconds);
    char text[32] = "";

    (void)strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &when.calendar);
    ttops_json_put_key(json, key);
    ttops_buf_printf(json, "\"%s.%06dZ\"", text, when.microseconds);
}

static void put_metric(ttops_buf *json, const char *name, double value)
{
    ttops_json_put_raw(json, NULL, "{");
    ttops_json_put_string(json, "metric_name", name);
    ttops_json_put_key(json, "metric_value");
    ttops_buf_printf(json, "%.10g}", value);
}

static void put_metrics(ttops_buf *json, const ttops_job *job)
{
    ttops_json_put_raw(json, "metrics", "[");
    if (job && job->state == TTOPS_JOB_PASSED) {
        put_metric(json, "e2e_perf_ms", job->seconds * 1e3);
        put_metric(json, "gmac_per_second", ttops_job_gmac_per_second(job));
    }
    if (job && ttops_job_was_checked(job)) {
        put_metric(json, "max_error", (double)job->accuracy.max_error);
        put_metric(json, "saturated", (double)job->accuracy.saturated);
        put_metric(json, "tolerance", (double)job->plan.tolerance);
    }
    ttops_buf_add_char(json, ']');
}

static void put_record(ttops_buf *json, const ttops_replay *replay, const ttops_traced_call *call)
{
    /* In upstream's words. */
    static const char *const statuses[TTOPS_JOB_STATES] = {[TTOPS_JOB_PASSED] = "pass",
                                                           [TTOPS_JOB_WRONG] = "fail_assert_exception",
                                                           [TTOPS_JOB_FAILED] = "fail_crash_hang"};
    const ttops_job_state state = ttops_call_state(call);

    ttops_json_put_raw(json, NULL, "{");
    ttops_json_put_string(json, "full_test_name", "replay.gemm");
    ttops_json_put_string(json, "op_name", call->operation);
    ttops_json_put_string(json, "input_hash", ttops_digest_hex(&call->hash).text);
    ttops_json_put_string(json, "status", statuses[state] ? statuses[state] : "skipped");
    ttops_json_put_boolean(json, "success", state == TTOPS_JOB_PASSED);
    ttops_json_put_boolean(json, "skipped", !statuses[state]);
    ttops_json_put_string(json, "error_message", ttops_call_reason(call));
    ttops_json_put_string(json, "not_modelled", call->not_modelled);
    ttops_json_put_string(json, "card_type", replay->engine.backend);
    ttops_json_put_string(json, "backend", replay->engine.description);
    ttops_json_put_string(json, "data_source", TTOPS_REPLAY_SOURCE);
    put_metrics(json, call->job);
    ttops_buf_add_char(json, '}');
}

static const char *run_status(const ttops_workload *workload)
{
    if (ttops_workload_count(workload, TTOPS_JOB_FAILED) > 0)
        return "exception";
    if (ttops_workload_count(workload, TTOPS_JOB_NOT_RUN) > 0)
        return "did_not_finish";
    return ttops_workload_count(workload, TTOPS_JOB_WRONG) > 0 ? "fail" : "passed";
}

static void put_run(ttops_buf *json, const ttops_replay *replay, const char *run_id)
{
    ttops_buf_add_char(json, '{');
    ttops_json_put_string(json, "run_type", TTOPS_REPLAY_RUN_TYPE);
    ttops_json_put_string(json, "github_pipeline_id", run_id);
    ttops_json_put_key(json, "run_contents");
    ttops_buf_printf(json, "\"replay on %s\"", replay->engine.backend);
    ttops_json_put_string(json, "card_type", replay->engine.backend);
    put_time(json, "run_start_ts", replay->started);
    put_time(json, "run_end_ts", replay->finished);
    ttops_json_put_string(json, "status", run_status(&replay->workload));
    ttops_json_put_integer(json, "seed", replay->seed);
    ttops_json_put_raw(json, "tests", "[");
    for (size_t i = 0; i < replay->workload.calls.count; i++)
        put_record(json, replay, &replay->workload.calls.items[i]);
    ttops_buf_add_text(json, "]}");
}

ttops_status ttops_replay_write(const ttops_replay *replay, const char *run_id, ttops_output *output, ttops_error *err)
{
    ttops_buf json = {0};

    put_run(&json, replay, run_id);

    ttops_status status = ttops_buf_status(&json, err);
    if (status == TTOPS_OK) {
        ttops_json_indent(ttops_output_buffer(output), ttops_span_of(ttops_buf_text(&json)), 0);
        ttops_buf_add_char(ttops_output_buffer(output), '\n');
        status = ttops_output_commit(output, err);
    }
    ttops_buf_free(&json);
    return status;
}
