#include "sweep/results/results.h"

#include <stdlib.h>
#include <strings.h>

#include "base/digest.h"
#include "base/json/json.h"
#include "tracer/identity/identity.h"

static bool says_nothing(const char *text)
{
    return text[0] == '\0' || strcmp(text, "None") == 0 || strcasecmp(text, "n/a") == 0 ||
           strcasecmp(text, "unknown") == 0;
}

bool ttops_is_result_label(const char *text)
{
    return !says_nothing(text) && strlen(text) <= TTOPS_LONGEST_LABEL;
}

static ttops_status fail_type(const ttops_json_stream *stream, const ttops_json *value, const char *expected,
                              ttops_error *err)
{
    return ttops_json_fail(stream, value, err, "expected %s, found %s", expected, ttops_json_type_name(value->type));
}

/* A tool that knows only floats writes 41.0 for 41. */
static const char *scalar_text(const ttops_json *value, ttops_arena *arena)
{
    bool is_whole = value->type == TTOPS_JSON_FLOAT && ttops_ends_with(value->text, ".0");

    return is_whole ? ttops_arena_copy(arena, value->text, value->size - strlen(".0")) : value->text;
}

ttops_status ttops_result_text(const ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                               const char **text, ttops_error *err)
{
    *text = NULL;
    if (ttops_json_is_unset(value))
        return TTOPS_OK;

    const char *written = ttops_json_is_container(value) ? "" : scalar_text(value, arena);
    if (!written)
        return ttops_fail_memory(err);
    if (value->type != TTOPS_JSON_STRING && !ttops_made_of(written, "-" TTOPS_DIGITS))
        return fail_type(stream, value, "a string", err);
    *text = says_nothing(written) ? NULL : written;
    return TTOPS_OK;
}

ttops_status ttops_result_label(const ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                                const char **label, ttops_error *err)
{
    if (ttops_result_text(stream, value, arena, label, err) != TTOPS_OK)
        return err->status;
    if (*label && value->size > TTOPS_LONGEST_LABEL)
        return ttops_json_fail(stream, value, err, "past the limit of %d bytes for this string", TTOPS_LONGEST_LABEL);
    return TTOPS_OK;
}

ttops_status ttops_result_time(const ttops_json_stream *stream, const ttops_json *value, int64_t *microseconds,
                               ttops_error *err)
{
    *microseconds = TTOPS_NO_TIME;
    if (ttops_json_is_unset(value) || (ttops_json_string(value) && says_nothing(value->text)))
        return TTOPS_OK;
    if (value->type != TTOPS_JSON_STRING || !ttops_parse_timestamp(value->text, microseconds))
        return ttops_json_fail(stream, value, err, "expected a time such as \"2026-04-01T02:00:00Z\"");
    return TTOPS_OK;
}

static bool is_true(const ttops_json *record, const char *key)
{
    const ttops_json *flag = ttops_json_get(record, key);

    return flag && !ttops_json_is_container(flag) &&
           (strcasecmp(flag->text, "true") == 0 || strcmp(flag->text, "1") == 0 || strcmp(flag->text, "1.0") == 0);
}

/* NULL if nothing tells. docs/sweeps.md has this table too. */
static const char *outcome_of(const ttops_json *record, const char *status)
{
    static const struct {
        const char *status, *outcome;
    } known[] = {{"pass", "passed"},          {"passed", "passed"},        {"success", "passed"},
                 {"xpass", "passed"},         {"skipped", "skipped"},      {"xfail", "skipped"},
                 {"not_run", "skipped"},      {"error", "failed"},         {"run_failed", "failed"},
                 {"golden_failed", "failed"}, {"compile_failed", "failed"}};

    for (size_t i = 0; status && i < TTOPS_COUNT(known); i++)
        if (strcasecmp(status, known[i].status) == 0)
            return known[i].outcome;
    if (status && strncasecmp(status, "fail", strlen("fail")) == 0)
        return "failed";
    if (is_true(record, "skipped"))
        return "skipped";
    if (ttops_json_is_unset(ttops_json_get(record, "success")))
        return NULL;
    return is_true(record, "success") ? "passed" : "failed";
}

static void read_outcome(const ttops_json *record, ttops_arena *arena, ttops_result *result)
{
    const char **status = &result->attempt.status;

    if (*status) {
        ttops_span trimmed = ttops_span_trim(ttops_span_of(*status));
        *status = trimmed.size > 0 ? ttops_arena_copy(arena, trimmed.data, trimmed.size) : NULL;
    }
    const char *outcome = outcome_of(record, *status);
    result->has_odd_status = !outcome;
    result->attempt.outcome = outcome ? outcome : "failed";
}

static const char *keep_json(ttops_arena *arena, const ttops_json *value)
{
    ttops_buf text = {0};
    const char *kept = ttops_arena_text(arena, ttops_json_spell(&text, value, TTOPS_JSON_COMPACT));

    arena->failed |= text.failed;
    ttops_buf_free(&text);
    return kept;
}

static const char *message_in(ttops_arena *arena, const ttops_json *value)
{
    if (ttops_json_is_container(value))
        return keep_json(arena, value);
    return ttops_json_is_unset(value) || says_nothing(value->text) ? NULL : value->text;
}

/* Without an error, upstream still writes "None" and the hash of that word. */
static ttops_status read_messages(const ttops_json_stream *stream, const ttops_json *record, ttops_arena *arena,
                                  const char **details, ttops_error *err)
{
    details[TTOPS_DETAIL_MESSAGE] = message_in(arena, ttops_json_get(record, "message"));
    details[TTOPS_DETAIL_ERROR] = message_in(arena, ttops_json_get(record, "error_message"));
    if (details[TTOPS_DETAIL_ERROR])
        return ttops_result_label(stream, ttops_json_get(record, "error_hash"), arena,
                                  &details[TTOPS_DETAIL_ERROR_HASH], err);
    details[TTOPS_DETAIL_ERROR] = message_in(arena, ttops_json_get(record, "exception"));
    return TTOPS_OK;
}

/* [{"metric_name": N, "metric_value": V}, ...] becomes {N: V, ...}. */
static ttops_status metrics_by_name(const ttops_json_stream *stream, const ttops_json *list, ttops_arena *arena,
                                    ttops_json *metrics, ttops_error *err)
{
    ttops_json *members = NULL;

    *metrics = ttops_json_make_container(arena, TTOPS_JSON_OBJECT, list->size, &members);
    if (!members)
        return ttops_fail_memory(err);
    for (size_t i = 0; i < list->size; i++) {
        const char *name = ttops_json_get_string(&list->items[i], "metric_name");
        const ttops_json *value = ttops_json_get(&list->items[i], "metric_value");
        if (!name)
            return ttops_json_fail(stream, &list->items[i], err,
                                   "expected {\"metric_name\": ..., \"metric_value\": ...}");
        members[i] = ttops_json_named(name, value ? *value : ttops_json_make_null());
    }
    metrics->size = (uint32_t)ttops_json_sort_members(members, list->size);
    return TTOPS_OK;
}

static void choose_duration(const ttops_json *metrics, ttops_attempt *attempt)
{
    /* The device's own clock first, since the host's is noisy. The schema's duration_metric has them too. */
    static const char *const names[] = {"device_DEVICE FW DURATION [ns]",
                                        "device_DEVICE FW DURATION [ns]_cached",
                                        "device_DEVICE KERNEL DURATION [ns]",
                                        "device_DEVICE KERNEL DURATION [ns]_cached",
                                        "e2e_perf_ms",
                                        "e2e_perf_cached_ms"};
    const double shortest = 1e-30; /* so that no ratio of two overflows */

    for (size_t i = 0; i < TTOPS_COUNT(names); i++) {
        const ttops_json *value = ttops_json_get(metrics, names[i]);
        if (!value || ttops_json_is_container(value))
            continue;

        char *end = NULL;
        double duration = strtod(value->text, &end);
        if (duration > shortest && duration < 1 / shortest && *end == '\0') {
            attempt->duration_metric = names[i];
            attempt->duration = duration;
            return;
        }
    }
}

static ttops_status read_metrics(const ttops_json_stream *stream, const ttops_json *written, ttops_arena *arena,
                                 ttops_result *result, ttops_error *err)
{
    if (ttops_json_is_unset(written))
        return TTOPS_OK;
    if (!ttops_json_is_container(written))
        return fail_type(stream, written, "an array of metrics", err);

    ttops_json metrics = *written;
    if (written->type == TTOPS_JSON_ARRAY && metrics_by_name(stream, written, arena, &metrics, err) != TTOPS_OK)
        return err->status;
    metrics = ttops_quote_non_finite(arena, &metrics);
    result->details[TTOPS_DETAIL_METRICS] = keep_json(arena, &metrics);
    choose_duration(&metrics, &result->attempt);
    return TTOPS_OK;
}

/* Databases hold these, so the formula is fixed. */
static ttops_status digest_parameters(const ttops_json *record, ttops_arena *arena, const char **digest,
                                      ttops_error *err)
{
    ttops_buf text = {0};
    ttops_digest parameters;

    ttops_json_put(&text, "test_case_name", ttops_json_get(record, "test_case_name"));
    ttops_json_put(&text, "op_params_set", ttops_json_get(record, "op_params_set"));

    ttops_status status =
        text.failed ? ttops_fail_memory(err) : ttops_digest_of(text.data, text.size, &parameters, err);
    if (status == TTOPS_OK)
        *digest = ttops_arena_text(arena, ttops_digest_hex(&parameters).text);
    ttops_buf_free(&text);
    return status;
}

/* A digest is the same in either case. Anything else that stands for a hash is a name, and stays as it is. */
static const char *fold_digest(const char *hash, ttops_arena *arena)
{
    enum { SHORTEST_DIGEST = 32 };

    if (!strpbrk(hash, "ABCDEF") || strlen(hash) < SHORTEST_DIGEST || !ttops_made_of(hash, TTOPS_HEX_DIGITS))
        return hash;

    char *folded = ttops_arena_text(arena, hash);
    for (char *digit = folded; digit && *digit; digit++)
        *digit = ttops_lower(*digit);
    return folded;
}

static ttops_status read_labels(const ttops_json_stream *stream, const ttops_json *record, ttops_arena *arena,
                                ttops_attempt *attempt, ttops_error *err)
{
    const struct {
        const char *key, **label;
    } labels[] = {{"full_test_name", &attempt->test},  {"input_hash", &attempt->vector},
                  {"test_case_name", &attempt->suite}, {"card_type", &attempt->card},
                  {"status", &attempt->status},        {"git_sha", &attempt->sha}};

    for (size_t i = 0; i < TTOPS_COUNT(labels); i++)
        if (ttops_result_label(stream, ttops_json_get(record, labels[i].key), arena, labels[i].label, err) != TTOPS_OK)
            return err->status;
    if (!attempt->test)
        attempt->test = ttops_json_get_string(record, "full_test_name");
    if (!attempt->test || attempt->test[0] == '\0')
        return ttops_json_fail(stream, NULL, err, "\"full_test_name\" is missing");
    attempt->has_hash = attempt->vector != NULL;
    if (!attempt->has_hash)
        return digest_parameters(record, arena, &attempt->vector, err);
    attempt->vector = fold_digest(attempt->vector, arena);
    return TTOPS_OK;
}

ttops_status ttops_result_read(const ttops_json_stream *stream, const ttops_json *record, ttops_arena *arena,
                               ttops_result *result, ttops_error *err)
{
    ttops_attempt *attempt = &result->attempt;

    *result = (ttops_result){0};
    if (record->type != TTOPS_JSON_OBJECT)
        return fail_type(stream, record, "a test record", err);
    if (read_labels(stream, record, arena, attempt, err) != TTOPS_OK)
        return err->status;
    if (!ttops_json_get(record, "status") && !ttops_json_get(record, "success") && !ttops_json_get(record, "skipped"))
        return ttops_json_fail(stream, NULL, err, "\"status\" is missing");
    read_outcome(record, arena, result);
    result->is_replayed = ttops_json_is_string(ttops_json_get(record, "data_source"), TTOPS_REPLAY_SOURCE);

    if (ttops_result_time(stream, ttops_json_get(record, "test_start_ts"), &attempt->started, err) != TTOPS_OK ||
        ttops_result_time(stream, ttops_json_get(record, "test_end_ts"), &attempt->finished, err) != TTOPS_OK ||
        read_messages(stream, record, arena, result->details, err) != TTOPS_OK ||
        read_metrics(stream, ttops_json_get(record, "metrics"), arena, result, err) != TTOPS_OK)
        return err->status;
    if (attempt->finished == TTOPS_NO_TIME)
        attempt->finished = attempt->started;
    attempt->error_digest = ttops_error_digest(result->details[TTOPS_DETAIL_ERROR]);
    return ttops_arena_status(arena, err);
}
