#include "loader/read/subjects.h"

#include "ttops_sql.h"

/* The columns of subjects.sql and subject_operations.sql. */
enum { ID, HASH, OPERATION_ID, HARDWARE_ID, MESH_ID, BODY, USES };
enum { OPERATION_NAME = 1 };

static void take_names(ttops_subjects *subjects)
{
    const ttops_table *hardware = &subjects->hardware.rows;
    const ttops_table *meshes = &subjects->meshes.rows;
    const ttops_table *models = &subjects->models.rows;

    for (size_t row = 0; row < ttops_table_rows(hardware); row++)
        ttops_list_push(&subjects->hardware_values,
                        ttops_hardware_value(&subjects->arena, ttops_table_get(hardware, row, "board_type"),
                                             ttops_table_get(hardware, row, "device_series"),
                                             ttops_table_get(hardware, row, "hardware_name")));
    for (size_t row = 0; row < ttops_table_rows(meshes); row++)
        ttops_list_push(&subjects->mesh_values,
                        ttops_mesh_value(&subjects->arena, ttops_table_get(meshes, row, "mesh_name")));
    for (size_t row = 0; row < ttops_table_rows(models); row++)
        ttops_list_push(&subjects->model_names, (ttops_model){ttops_table_get(models, row, "source_file"),
                                                              ttops_table_get(models, row, "hf_model_identifier"),
                                                              ttops_table_get(models, row, "model_name")});
}

ttops_status ttops_subjects_prepare(ttops_subjects *subjects, const ttops_selection *selection, ttops_error *err)
{
    const ttops_statement statements[] = {
        TTOPS_STATEMENT(ttops_sql_subject_operations, &subjects->operations.rows,
                        selection->arrays[TTOPS_BY_OPERATION]),
        {ttops_sql_subject_hardware, &subjects->hardware.rows},
        {ttops_sql_subject_meshes, &subjects->meshes.rows},
        {ttops_sql_subject_models, &subjects->models.rows},
    };

    if (ttops_db_run(subjects->db, statements, TTOPS_COUNT(statements), err) != TTOPS_OK)
        return err->status;
    ttops_lookup_index(&subjects->operations);
    ttops_lookup_index(&subjects->hardware);
    ttops_lookup_index(&subjects->meshes);
    ttops_lookup_index(&subjects->models);
    take_names(subjects);
    return TTOPS_OK;
}

static ttops_status fail_damaged(const ttops_subjects *subjects, const ttops_stored *stored, ttops_error *err)
{
    return ttops_fail(err, TTOPS_DATABASE, "%s is damaged: the configuration %s refers to a row that is gone",
                      ttops_db_name(subjects->db), stored->hash);
}

typedef struct {
    const ttops_subjects *subjects;
    ttops_stored_fn *receive;
    void *ctx;
} row_reader;

static ttops_status read_row(void *ctx, const ttops_row *row, ttops_error *err)
{
    const row_reader *reader = ctx;
    ttops_stored stored = {ttops_row_integer(row, ID), ttops_row_text(row, HASH),
                           ttops_lookup_find(&reader->subjects->operations, ttops_row_integer(row, OPERATION_ID)), row};

    if (stored.operation == TTOPS_NONE)
        return fail_damaged(reader->subjects, &stored, err);
    return reader->receive(reader->ctx, &stored, err);
}

ttops_status ttops_subjects_each(ttops_subjects *subjects, const ttops_selection *selection, bool wants_arguments,
                                 bool wants_models, ttops_stored_fn *receive, void *ctx, ttops_error *err)
{
    ttops_statement statement = TTOPS_STATEMENT(ttops_sql_subjects, NULL, TTOPS_SELECTED(selection),
                                                ttops_boolean_text(wants_arguments), ttops_boolean_text(wants_models));

    if (wants_models && ttops_db_script(subjects->db, ttops_sql_prefer_index_scans, NULL, err) != TTOPS_OK)
        return err->status;
    return ttops_db_each_row(subjects->db, &statement, read_row, &(row_reader){subjects, receive, ctx}, err);
}

ttops_status ttops_subjects_read(ttops_subjects *subjects, const ttops_stored *stored, ttops_error *err)
{
    ttops_subject *subject = &subjects->subject;
    uint32_t hardware = ttops_lookup_find(&subjects->hardware, ttops_row_integer(stored->row, HARDWARE_ID));
    uint32_t mesh = ttops_lookup_find(&subjects->meshes, ttops_row_integer(stored->row, MESH_ID));
    const char *uses = ttops_row_span(stored->row, USES).data;
    int64_t model_id = 0;
    int64_t count = 0;

    if (ttops_subject_start(subject, ttops_table_cell(&subjects->operations.rows, stored->operation, OPERATION_NAME),
                            ttops_row_span(stored->row, BODY), err) != TTOPS_OK)
        return err->status;
    if (hardware != TTOPS_NONE)
        subject->hardware = subjects->hardware_values.items[hardware];
    if (mesh != TTOPS_NONE)
        subject->mesh = subjects->mesh_values.items[mesh];
    while (ttops_next_number(&uses, &model_id)) {
        uint32_t model = ttops_lookup_find(&subjects->models, model_id);
        if (model == TTOPS_NONE)
            return fail_damaged(subjects, stored, err);
        ttops_list_push(&subject->models, subjects->model_names.items[model]);
        if (!ttops_next_number(&uses, &count) ||
            __builtin_add_overflow(subject->executions, count, &subject->executions))
            subject->executions = INT64_MAX;
    }
    return TTOPS_OK;
}

typedef struct {
    ttops_subjects *subjects;
    ttops_condition *condition;
} lesson;

static ttops_status learn(void *ctx, const ttops_stored *stored, ttops_error *err)
{
    const lesson *self = ctx;

    if (!ttops_condition_has_doubts(self->condition))
        return TTOPS_OK;
    if (ttops_subjects_read(self->subjects, stored, err) != TTOPS_OK)
        return err->status;
    ttops_condition_learn(self->condition, &self->subjects->subject);
    return TTOPS_OK;
}

ttops_status ttops_subjects_teach(ttops_subjects *subjects, ttops_condition *condition, ttops_error *err)
{
    if (!ttops_condition_has_doubts(condition))
        return TTOPS_OK;
    return ttops_subjects_each(subjects, &(ttops_selection){0}, true, false, learn, &(lesson){subjects, condition},
                               err);
}

void ttops_subjects_free(ttops_subjects *subjects)
{
    ttops_lookup_free(&subjects->operations);
    ttops_lookup_free(&subjects->hardware);
    ttops_lookup_free(&subjects->meshes);
    ttops_lookup_free(&subjects->models);
    ttops_list_free(&subjects->hardware_values);
    ttops_list_free(&subjects->mesh_values);
    ttops_list_free(&subjects->model_names);
    ttops_subject_free(&subjects->subject);
    ttops_arena_free(&subjects->arena);
}
