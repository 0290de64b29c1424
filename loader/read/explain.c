/* Explaining sets of stored configurations. Each is parsed once, however many sets it bears on, and only its facts are
 * kept. */
#include "loader/read/subjects.h"
#include "ttops_sql.h"

typedef struct {
    const ttops_explanation *given;
    ttops_ids affected; /* in order */
    bool *families;     /* those that have one */
} labelling;

typedef struct {
    int64_t id;
    uint32_t family;
} kept_row;

typedef struct {
    ttops_subjects subjects;
    ttops_intern operations; /* numbered as in `subjects` */
    ttops_facts *facts;
    TTOPS_LIST(kept_row) rows; /* numbered as in `facts` */
    labelling *labellings;
    size_t count;
} explainer;

static int by_id(const void *left, const void *right)
{
    return TTOPS_ORDER(*(const int64_t *)left, *(const int64_t *)right);
}

/* False if the row says nothing. */
static bool label(const labelling *labels, const kept_row *row, bool *is_affected)
{
    if (!labels->families[row->family])
        return false;
    *is_affected = bsearch(&row->id, labels->affected.items, labels->affected.count, sizeof row->id, by_id) != NULL;
    return *is_affected || labels->given->is_healthy(labels->given->ctx, row->id);
}

static ttops_status note_family(void *ctx, const ttops_row *row, ttops_error *err)
{
    enum { EXPLANATION, OPERATION_ID };
    explainer *work = ctx;
    uint32_t operation = ttops_lookup_find(&work->subjects.operations, ttops_row_integer(row, OPERATION_ID));
    size_t which = (size_t)ttops_row_integer(row, EXPLANATION);

    if (operation == TTOPS_NONE || which >= work->count)
        return ttops_fail(err, TTOPS_DATABASE, "%s is damaged: a configuration refers to an operation that is gone",
                          ttops_db_name(work->subjects.db));
    work->labellings[which].families[ttops_facts_family(work->facts, operation)] = true;
    return TTOPS_OK;
}

static ttops_status find_families(explainer *work, const ttops_explanation *each, ttops_error *err)
{
    ttops_array pairs[2] = {0};

    for (size_t i = 0; i < work->count; i++) {
        labelling *labels = &work->labellings[i];
        labels->given = &each[i];
        labels->families = ttops_alloc(ttops_intern_count(&work->operations), sizeof *labels->families);
        for (size_t j = 0; j < each[i].affected_count; j++) {
            ttops_list_push(&labels->affected, each[i].affected[j]);
            ttops_array_add_integer(&pairs[0], (int64_t)i);
            ttops_array_add_integer(&pairs[1], each[i].affected[j]);
        }
        ttops_list_sort(&labels->affected, by_id);
    }

    ttops_statement statement = ttops_statement_of_arrays(ttops_sql_affected_operations, NULL, pairs, 2);
    ttops_status status = ttops_db_each_row(work->subjects.db, &statement, note_family, work, err);
    ttops_arrays_free(pairs, 2);
    return status;
}

static ttops_status keep_if_labelled(void *ctx, const ttops_stored *stored, ttops_error *err)
{
    explainer *work = ctx;
    kept_row row = {stored->id, ttops_facts_family(work->facts, stored->operation)};
    bool is_affected = false;
    size_t which = 0;

    while (which < work->count && !label(&work->labellings[which], &row, &is_affected))
        which++;
    if (which == work->count)
        return TTOPS_OK;
    if (ttops_subjects_read(&work->subjects, stored, err) != TTOPS_OK)
        return err->status;
    ttops_facts_add(work->facts, &work->subjects.subject);
    ttops_list_push(&work->rows, row);
    return TTOPS_OK;
}

static ttops_status gather_facts(explainer *work, ttops_error *err)
{
    ttops_selection selection = {0};
    ttops_array ids = {0};

    for (uint32_t operation = 0; operation < ttops_intern_count(&work->operations); operation++) {
        bool is_wanted = false;
        for (size_t i = 0; i < work->count; i++)
            is_wanted |= work->labellings[i].families[ttops_facts_family(work->facts, operation)];
        if (is_wanted)
            ttops_array_add(&ids, ttops_table_get(&work->subjects.operations.rows, operation, "id"));
    }
    selection.arrays[TTOPS_BY_OPERATION] = ttops_array_text(&ids);

    ttops_status status = ttops_subjects_each(&work->subjects, &selection, true, false, keep_if_labelled, work, err);
    ttops_arrays_free(&ids, 1);
    return status;
}

static void explain_one(explainer *work, const labelling *labels, ttops_explanation *explanation, ttops_arena *arena)
{
    TTOPS_LIST(ttops_example) examples = {0};

    for (ttops_example example = {0}; example.row < work->rows.count; example.row++)
        if (label(labels, &work->rows.items[example.row], &example.is_affected))
            ttops_list_push(&examples, example);

    ttops_separation found = ttops_separate(work->facts, examples.items, examples.count, arena);
    explanation->condition = found.condition;
    explanation->affected_selected = found.affected_selected;
    explanation->healthy_selected = found.healthy_selected;
    explanation->healthy = found.healthy;
    ttops_list_free(&examples);
}

ttops_status ttops_explain(ttops_db *db, ttops_explanation *each, size_t count, ttops_arena *arena, ttops_error *err)
{
    if (count == 0)
        return TTOPS_OK;

    explainer work = {.subjects = {.db = db}, .labellings = ttops_alloc(count, sizeof(labelling)), .count = count};
    const ttops_table *operations = &work.subjects.operations.rows;
    ttops_status status = ttops_subjects_prepare(&work.subjects, &(ttops_selection){0}, err);

    for (size_t row = 0; row < ttops_table_rows(operations); row++)
        (void)ttops_intern_string(&work.operations, ttops_table_get(operations, row, "name"));
    work.facts = ttops_facts_new(&work.operations);
    if (status == TTOPS_OK)
        status = find_families(&work, each, err);
    if (status == TTOPS_OK)
        status = gather_facts(&work, err);
    for (size_t i = 0; i < count; i++) {
        if (status == TTOPS_OK)
            explain_one(&work, &work.labellings[i], &each[i], arena);
        ttops_list_free(&work.labellings[i].affected);
        free(work.labellings[i].families);
    }
    free(work.labellings);
    ttops_list_free(&work.rows);
    ttops_facts_free(work.facts);
    ttops_intern_free(&work.operations);
    ttops_subjects_free(&work.subjects);
    return status;
}
