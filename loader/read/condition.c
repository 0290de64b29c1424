/* Narrowing a selection to a condition. The client applies it, so none of its text reaches the server. */
#include "loader/read/subjects.h"

typedef struct {
    ttops_subjects subjects;
    ttops_condition *condition;
    ttops_array hashes[2]; /* of those for which it is false, and true */
    size_t counts[2];
} narrowing;

static void learn_names(const ttops_subjects *subjects, ttops_condition *condition)
{
    const ttops_table *operations = &subjects->operations.rows;
    ttops_subject named = {0};

    for (size_t row = 0; row < ttops_table_rows(operations); row++) {
        named.operation = ttops_table_get(operations, row, "name");
        ttops_condition_learn(condition, &named);
    }
    for (size_t i = 0; i < subjects->hardware_values.count; i++) {
        named.hardware = subjects->hardware_values.items[i];
        ttops_condition_learn(condition, &named);
    }
    for (size_t i = 0; i < subjects->model_names.count; i++)
        ttops_list_push(&named.models, subjects->model_names.items[i]);
    ttops_condition_learn(condition, &named);
    ttops_subject_free(&named);
}

static void narrow_operations(const narrowing *work, ttops_selection *selection)
{
    const ttops_table *operations = &work->subjects.operations.rows;
    ttops_array ids = {0};
    bool has_dropped = false;

    for (size_t row = 0; row < ttops_table_rows(operations); row++) {
        if (!ttops_condition_admits(work->condition, ttops_table_get(operations, row, "name")))
            has_dropped = true;
        else if (ttops_table_is_true(operations, row, "is_selected"))
            ttops_array_add(&ids, ttops_table_get(operations, row, "id"));
    }
    if (has_dropped)
        ttops_selection_set(selection, TTOPS_BY_OPERATION, ttops_array_text(&ids));
    ttops_arrays_free(&ids, 1);
}

static ttops_status apply(void *ctx, const ttops_stored *stored, ttops_error *err)
{
    narrowing *work = ctx;

    if (ttops_subjects_read(&work->subjects, stored, err) != TTOPS_OK)
        return err->status;
    if (ttops_condition_has_doubts(work->condition))
        ttops_condition_learn(work->condition, &work->subjects.subject);

    bool holds = ttops_condition_holds(work->condition, &work->subjects.subject);
    ttops_array_add(&work->hashes[holds], stored->hash);
    work->counts[holds]++;
    return TTOPS_OK;
}

/* The server keeps many copies of a parameter, so it gets the shorter list. */
static void narrow_hashes(narrowing *work, ttops_selection *selection)
{
    bool lists_kept = selection->arrays[TTOPS_BY_HASH] || work->counts[true] <= work->counts[false];

    if (work->counts[false] > 0)
        ttops_selection_set(selection, TTOPS_BY_HASH, ttops_array_text(&work->hashes[lists_kept]));
}

static ttops_status narrow(narrowing *work, ttops_selection *selection, ttops_error *err)
{
    const ttops_condition *condition = work->condition;
    bool wants_arguments = ttops_condition_mentions(condition, TTOPS_FIELD_ARGUMENT) ||
                           ttops_condition_mentions(condition, TTOPS_FIELD_ANY);
    bool wants_models = ttops_condition_mentions(condition, TTOPS_FIELD_MODEL) ||
                        ttops_condition_mentions(condition, TTOPS_FIELD_EXECUTIONS);

    if (ttops_subjects_prepare(&work->subjects, selection, err) != TTOPS_OK)
        return err->status;
    learn_names(&work->subjects, work->condition);
    if (ttops_condition_check_names(condition, err) != TTOPS_OK)
        return err->status;
    narrow_operations(work, selection);
    ttops_array_add(&work->hashes[false], "-"); /* see sql/parts/selection.sql */
    if (ttops_subjects_each(&work->subjects, selection, wants_arguments, wants_models, apply, work, err) != TTOPS_OK)
        return err->status;
    if (!ttops_selects_everything(selection) && ttops_subjects_teach(&work->subjects, work->condition, err) != TTOPS_OK)
        return err->status;
    narrow_hashes(work, selection);
    return ttops_condition_check(condition, err);
}

ttops_status ttops_narrow_to_condition(ttops_db *db, const char *text, ttops_selection *selection, ttops_error *err)
{
    narrowing work = {.subjects = {.db = db}};
    ttops_status status = ttops_condition_parse(text, &work.condition, err);

    if (status == TTOPS_OK)
        status = narrow(&work, selection, err);
    ttops_arrays_free(work.hashes, TTOPS_COUNT(work.hashes));
    ttops_condition_free(work.condition);
    ttops_subjects_free(&work.subjects);
    return status;
}

ttops_status ttops_check_value(ttops_db *db, const char *name, const char *field, const char *value, ttops_error *err)
{
    ttops_selection selection = {0};
    ttops_buf condition = {0};

    ttops_buf_printf(&condition, "%s = '", field);
    for (const char *next = value; *next != '\0'; next++)
        ttops_buf_add_repeated(&condition, *next, *next == '\'' ? 2 : 1);
    ttops_buf_add_char(&condition, '\'');

    ttops_status status = ttops_narrow_to_condition(db, ttops_buf_text(&condition), &selection, err);
    if (status == TTOPS_USAGE) {
        const ttops_error refusal = *err;
        ttops_error_set(err, status, "there is no %s '%s'", name, value);
        ttops_error_hint(err, "%s", refusal.hint);
    }
    ttops_buf_free(&condition);
    ttops_selection_free(&selection);
    return status;
}
