#include "sweep/result_file.h"

#include "base/input.h"
#include "base/tally.h"

static const char *const run_keys[TTOPS_RUN_FIELDS] = {
    "github_pipeline_id", "run_contents", "git_branch_name", "git_sha",
    "run_type",           "card_type",    "run_start_ts",    "run_end_ts"};

typedef struct {
    ttops_result_fn *receive;
    void *ctx;
    ttops_arena *arena;
    ttops_result_file *file;
    bool has_tests, has_replayed;
    ttops_tally odd_statuses;
    ttops_buf odd_warning;
} file_reader;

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

static ttops_run_field run_field(const char *key)
{
    ttops_run_field field = 0;

    while (field < TTOPS_RUN_FIELDS && strcmp(run_keys[field], key) != 0)
        field++;
    return field;
}

static ttops_status on_begin(void *ctx, ttops_json_stream *stream, const ttops_json_step *step,
                             ttops_json_action *action, ttops_error *err)
{
    file_reader *reader = ctx;

    if (step->depth == 0) {
        *action = TTOPS_JSON_ENTER;
        reader->file->is_run_object = step->type == TTOPS_JSON_OBJECT;
        reader->has_tests = step->type == TTOPS_JSON_ARRAY;
    } else if (!step->key || run_field(step->key) < TTOPS_RUN_FIELDS) {
        *action = TTOPS_JSON_CAPTURE;
    } else if (strcmp(step->key, "tests") == 0 && step->type == TTOPS_JSON_ARRAY) {
        *action = TTOPS_JSON_ENTER;
        reader->has_tests = true;
    }
    return TTOPS_OK;
}

static ttops_status read_run_fact(const file_reader *reader, const ttops_json_stream *stream, const ttops_json *value,
                                  ttops_error *err)
{
    ttops_run_field field = run_field(value->key);
    const char **fact = &reader->file->run.fields[field];

    if (field == TTOPS_RUN_STARTED || field == TTOPS_RUN_FINISHED)
        return ttops_result_time(stream, value, reader->arena, fact, err);
    if (ttops_result_label(stream, value, fact, err) != TTOPS_OK)
        return err->status;
    if (*fact)
        *fact = ttops_arena_text(reader->arena, *fact);
    return ttops_arena_status(reader->arena, err);
}

static void note_odd_status(file_reader *reader, const ttops_json_stream *stream, const ttops_json *record,
                            const char *status)
{
    if (reader->odd_statuses.count == 0)
        ttops_buf_printf(&reader->odd_warning, "the status '%s' is not a known one, so it counts as a failure",
                         status ? status : "null");
    ttops_tally_add(&reader->odd_statuses, stream, ttops_json_get(record, "status"));
}

static ttops_status on_value(void *ctx, ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                             ttops_error *err)
{
    file_reader *reader = ctx;
    ttops_result_file *file = reader->file;
    ttops_result result;

    if (value->key)
        return read_run_fact(reader, stream, value, err);
    if (!file->is_recognised && !ttops_json_get(value, "full_test_name") && !ttops_json_get(value, "input_hash"))
        return fail_not_results(file, err);
    file->is_recognised = true;
    file->results++;
    if (ttops_result_read(stream, value, arena, &result, err) != TTOPS_OK)
        return err->status;
    reader->has_replayed |= result.is_replayed;
    if (result.has_odd_status)
        note_odd_status(reader, stream, value, result.fields[TTOPS_RESULT_STATUS]);
    return reader->receive(reader->ctx, &result, err);
}

ttops_status ttops_result_file_read(const char *path, ttops_result_fn *receive, void *ctx, const ttops_notices *notices,
                                    ttops_arena *arena, ttops_result_file *file, ttops_error *err)
{
    static const ttops_json_visitor visitor = {.begin = on_begin, .value = on_value, .replaces_bad_escapes = true};
    file_reader reader = {.receive = receive, .ctx = ctx, .arena = arena, .file = file};
    const char *const *facts = file->run.fields;

    *file = (ttops_result_file){.name = ttops_arena_text(arena, ttops_input_name(path))};
    if (!file->name)
        return ttops_fail_memory(err);

    ttops_status status = ttops_json_read_file(path, &visitor, &reader, err);
    if (status == TTOPS_OK)
        ttops_tally_warn(&reader.odd_statuses, notices, ttops_buf_text(&reader.odd_warning));
    ttops_tally_free(&reader.odd_statuses);
    ttops_buf_free(&reader.odd_warning);

    bool names_a_run = facts[TTOPS_RUN_PIPELINE] || facts[TTOPS_RUN_CONTENTS] || facts[TTOPS_RUN_TYPE];
    if (status != TTOPS_OK) {
        file->is_recognised |= names_a_run;
        return status;
    }
    if (reader.has_replayed && !ttops_run_is_replay(&file->run))
        return fail_stray_replay(file, err);
    file->is_recognised |= reader.has_tests && (names_a_run || !file->is_run_object);
    return file->is_recognised ? TTOPS_OK : fail_not_results(file, err);
}
