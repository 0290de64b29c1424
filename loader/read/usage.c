/* Counting what the selected configurations use. Each is parsed once, and only the counts are kept. */
#include "loader/read/subjects.h"

enum { USES = 6 }; /* that column of subjects.sql */

typedef struct {
    ttops_subjects subjects;
    const char **families; /* numbered as the operations */
    ttops_tally *tally;
    ttops_used used;
} counter;

static void name_families(counter *work)
{
    const ttops_table *rows = &work->subjects.operations.rows;
    ttops_intern operations = {0};

    for (size_t row = 0; row < ttops_table_rows(rows); row++)
        (void)ttops_intern_string(&operations, ttops_table_get(rows, row, "name"));
    work->families = ttops_family_names(&work->subjects.arena, &operations);
    ttops_intern_free(&operations);
}

static ttops_status count(void *ctx, const ttops_stored *stored, ttops_error *err)
{
    counter *work = ctx;
    const ttops_subject *subject = &work->subjects.subject;
    const char *uses = ttops_row_span(stored->row, USES).data;
    int64_t id = 0;

    if (ttops_subjects_read(&work->subjects, stored, err) != TTOPS_OK)
        return err->status;
    work->used.operation = work->families[stored->operation];
    work->used.uses.count = 0;
    for (size_t i = 0; i < subject->models.count && ttops_next_number(&uses, &id); i++) {
        ttops_model_use use = {(uint32_t)id, subject->models.items[i].name};
        if (!ttops_next_number(&uses, &use.executions))
            use.executions = INT64_MAX;
        ttops_list_push(&work->used.uses, use);
    }
    return ttops_tally_add(work->tally, &work->used, err);
}

static ttops_status count_all(counter *work, const ttops_selection *selection, ttops_error *err)
{
    ttops_subjects *subjects = &work->subjects;
    bool wants_arguments = ttops_tally_needs_arguments(work->tally);

    if (ttops_subjects_prepare(subjects, selection, err) != TTOPS_OK)
        return err->status;
    name_families(work);
    if (ttops_subjects_each(subjects, selection, wants_arguments, true, count, work, err) != TTOPS_OK)
        return err->status;
    return ttops_subjects_teach(subjects, ttops_tally_doubts(work->tally), err);
}

ttops_status ttops_count_usage(ttops_db *db, const ttops_selection *selection, ttops_tally *tally, bool *has_traces,
                               ttops_error *err)
{
    counter work = {.subjects = {.db = db}, .tally = tally, .used = {.subject = &work.subjects.subject}};
    ttops_status status = count_all(&work, selection, err);

    *has_traces = ttops_table_rows(&work.subjects.operations.rows) > 0;
    ttops_list_free(&work.used.uses);
    ttops_subjects_free(&work.subjects);
    return status;
}
