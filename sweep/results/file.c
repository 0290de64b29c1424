#include "sweep/results/results.h"

#include "base/json/json.h"

static const char *const fact_keys[TTOPS_RUN_FACTS] = {"github_pipeline_id", "run_contents", "initiated_by",
                                                       "git_branch_name",    "git_sha",      "run_type",
                                                       "card_type",          "host"};
static const char start_key[] = "run_start_ts", end_key[] = "run_end_ts";

typedef struct {
    ttops_result_fn *receive;
    void *ctx;
    ttops_arena *arena;
    ttops_result_file *file;
    bool has_tests, has_replayed;
    ttops_attempt first; /* its test, suite and commit */
    bool has_stranger;   /* an item that is no record came before any that is */
    ttops_error stranger;
    ttops_flaw odd_statuses;
    ttops_buf odd_warning;
} file_reader;

ttops_period ttops_period_join(ttops_period left, ttops_period right)
{
    if (left.start == TTOPS_NO_TIME || right.start == TTOPS_NO_TIME)
        return left.start == TTOPS_NO_TIME ? right : left;
    return (ttops_period){left.start < right.start ? left.start : right.start,
                          left.end > right.end ? left.end : right.end};
}

static void include_time(ttops_period *period, int64_t time)
{
    *period = ttops_period_join(*period, (ttops_period){time, time});
}

static ttops_status fail_not_results(ttops_result_file *file, ttops_error *err)
{
    file->is_other = true;
    ttops_error_set(err, TTOPS_INPUT, "%s is not a file of sweep results", file->name);
    ttops_error_hint(err,
                     "that is an array of records with \"full_test_name\", or an object that has them under \"tests\"");
    return TTOPS_INPUT;
}

/* Away from their run object, they would pass for results on Tenstorrent hardware. */
static ttops_status fail_stray_replay(const ttops_result_file *file, ttops_error *err)
{
    ttops_error_set(err, TTOPS_INPUT, "%s has records of a replay, but its \"run_type\" is not \"%s\"", file->name,
                    TTOPS_REPLAY_RUN_TYPE);
    ttops_error_hint(err, "load the file as 'ttops replay' wrote it");
    return TTOPS_INPUT;
}

static ttops_run_fact fact_named(const char *key)
{
    ttops_run_fact fact = 0;

    while (fact < TTOPS_RUN_FACTS && strcmp(fact_keys[fact], key) != 0)
        fact++;
    return fact;
}

static ttops_status on_begin(void *ctx, ttops_json_stream *stream, const ttops_json_step *step,
                             ttops_json_action *action, ttops_error *err)
{
    file_reader *reader = ctx;

    if (step->depth == 0 && step->type != TTOPS_JSON_OBJECT && step->type != TTOPS_JSON_ARRAY)
        return ttops_fail(err, TTOPS_INPUT, "%s is not a file of sweep results: it holds a single value",
                          reader->file->name);
    if (step->depth == 0) {
        *action = TTOPS_JSON_ENTER;
        reader->file->is_run_object = step->type == TTOPS_JSON_OBJECT;
        reader->has_tests = step->type == TTOPS_JSON_ARRAY;
    } else if (!step->key || fact_named(step->key) < TTOPS_RUN_FACTS || strcmp(step->key, start_key) == 0 ||
               strcmp(step->key, end_key) == 0) {
        *action = TTOPS_JSON_CAPTURE;
    } else if (strcmp(step->key, "tests") == 0 && step->type == TTOPS_JSON_ARRAY) {
        *action = TTOPS_JSON_ENTER;
        reader->has_tests = true;
    }
    return TTOPS_OK;
}

static const char *keep(const file_reader *reader, const char *text)
{
    return text ? ttops_arena_text(reader->arena, text) : NULL;
}

static ttops_status read_run_member(const file_reader *reader, const ttops_json_stream *stream, const ttops_json *value,
                                    ttops_arena *arena, ttops_error *err)
{
    ttops_run_fact fact = fact_named(value->key);
    const char *text = NULL;
    int64_t time = 0;

    if (fact == TTOPS_RUN_FACTS) {
        if (ttops_result_time(stream, value, &time, err) != TTOPS_OK)
            return err->status;
        include_time(&reader->file->stated, time);
        return TTOPS_OK;
    }
    if ((fact == TTOPS_RUN_CONTENTS ? ttops_result_text : ttops_result_label)(stream, value, arena, &text, err) !=
        TTOPS_OK)
        return err->status;
    reader->file->facts[fact] = keep(reader, text);
    return ttops_arena_status(reader->arena, err);
}

static void note_odd_status(file_reader *reader, const ttops_json_stream *stream, const ttops_json *record,
                            const char *status)
{
    if (reader->odd_statuses.count == 0)
        ttops_buf_printf(&reader->odd_warning, "the status '%s' is not a known one, so it counts as a failure",
                         status ? status : "null");
    ttops_flaw_add(&reader->odd_statuses, stream, ttops_json_get(record, "status"));
}

static ttops_status read_record(file_reader *reader, const ttops_json_stream *stream, const ttops_json *record,
                                ttops_arena *arena, ttops_error *err)
{
    ttops_result_file *file = reader->file;
    ttops_result result;
    const ttops_attempt *attempt = &result.attempt;

    if (ttops_result_read(stream, record, arena, &result, err) != TTOPS_OK)
        return err->status;
    if (file->count++ == 0)
        reader->first = (ttops_attempt){.test = keep(reader, attempt->test),
                                        .suite = keep(reader, attempt->suite),
                                        .sha = keep(reader, attempt->sha)};
    include_time(&file->period, attempt->started);
    include_time(&file->period, attempt->finished);
    reader->has_replayed |= result.is_replayed;
    if (result.has_odd_status)
        note_odd_status(reader, stream, record, attempt->status);
    return ttops_arena_status(reader->arena, err) == TTOPS_OK ? reader->receive(reader->ctx, &result, err)
                                                              : err->status;
}

static ttops_status on_value(void *ctx, ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                             ttops_error *err)
{
    file_reader *reader = ctx;

    if (value->key)
        return read_run_member(reader, stream, value, arena, err);
    if (reader->file->count == 0 && !ttops_json_get(value, "full_test_name") && !ttops_json_get(value, "input_hash")) {
        /* Only the rest of the file can tell whether this is damage, or the file is of another kind. */
        if (!reader->has_stranger)
            ttops_json_error_at(stream, NULL, &reader->stranger, "expected a test record, with \"full_test_name\"");
        reader->has_stranger = true;
        return TTOPS_OK;
    }
    if (!reader->has_stranger)
        return read_record(reader, stream, value, arena, err);
    *err = reader->stranger;
    return TTOPS_INPUT;
}

static bool is_list_of_words(const char *text)
{
    ttops_span rest = ttops_span_of(text);
    ttops_span item;

    while (ttops_span_split(&rest, ',', &item)) {
        item = ttops_span_trim(item);
        if (memchr(item.data, ' ', item.size))
            return false;
    }
    return strchr(text, ',') != NULL;
}

/* Upstream's runner writes its --module-name and --suite-name as the contents, and those differ from shard to shard.
 * "nightly" is a suite, but also what upstream renames a whole run to. */
static bool describes_a_batch(const char *contents, const ttops_attempt *first)
{
    if (is_list_of_words(contents) || strcmp(contents, "all_sweeps") == 0 || strlen(contents) > TTOPS_LONGEST_LABEL)
        return true;
    if (strchr(contents, ' '))
        return false;
    if (!first->test)
        return strpbrk(contents, "._") != NULL;

    bool is_module = ttops_starts_with(first->test, contents) && strchr(".", first->test[strlen(contents)]);
    return is_module || (ttops_text_order(contents, first->suite) == 0 && strcmp(contents, "nightly") != 0);
}

static ttops_status conclude(const file_reader *reader, ttops_error *err)
{
    ttops_result_file *file = reader->file;
    const char **facts = file->facts;
    bool names_a_run = facts[TTOPS_RUN_PIPELINE] || facts[TTOPS_RUN_CONTENTS] || facts[TTOPS_RUN_TYPE];

    if (reader->has_stranger && names_a_run) {
        *err = reader->stranger;
        return TTOPS_INPUT;
    }
    if (file->count == 0 && (reader->has_stranger || !reader->has_tests || (file->is_run_object && !names_a_run)))
        return fail_not_results(file, err);
    if (reader->has_replayed && !ttops_is_replay_file(file))
        return fail_stray_replay(file, err);

    if (facts[TTOPS_RUN_CONTENTS] && describes_a_batch(facts[TTOPS_RUN_CONTENTS], &reader->first))
        facts[TTOPS_RUN_CONTENTS] = NULL;
    if (ttops_text_order(facts[TTOPS_RUN_BRANCH], "HEAD") == 0)
        facts[TTOPS_RUN_BRANCH] = NULL;
    if (!facts[TTOPS_RUN_SHA])
        facts[TTOPS_RUN_SHA] = reader->first.sha;
    file->period = ttops_period_join(file->period, file->stated);
    return TTOPS_OK;
}

ttops_status ttops_result_file_read(ttops_input *input, const char *name, ttops_result_fn *receive, void *ctx,
                                    const ttops_notices *notices, ttops_arena *arena, ttops_result_file *file,
                                    ttops_error *err)
{
    static const ttops_json_visitor visitor = {.begin = on_begin, .value = on_value, .replaces_bad_escapes = true};
    file_reader reader = {.receive = receive, .ctx = ctx, .arena = arena, .file = file};

    *file = (ttops_result_file){.name = keep(&reader, name), .stated = TTOPS_NO_PERIOD, .period = TTOPS_NO_PERIOD};
    if (!file->name)
        return ttops_fail_memory(err);

    ttops_status status = ttops_json_read(input, name, &visitor, &reader, err);
    if (status == TTOPS_OK)
        ttops_flaw_warn(&reader.odd_statuses, notices, ttops_buf_text(&reader.odd_warning));
    ttops_flaw_free(&reader.odd_statuses);
    ttops_buf_free(&reader.odd_warning);
    return status == TTOPS_OK ? conclude(&reader, err) : status;
}
