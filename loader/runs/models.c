#include "loader/runs/runs.h"

#include "ttops_sql.h"

/* The parameters of name_models.sql. */
enum { FILES, HF_IDENTIFIERS, NAMES, NAME_ARRAYS };

static void list_name(ttops_array arrays[NAME_ARRAYS], const ttops_model_name *row)
{
    ttops_array_add(&arrays[FILES], row->source_file);
    ttops_array_add(&arrays[HF_IDENTIFIERS], row->hf_identifier);
    ttops_array_add(&arrays[NAMES], row->name);
}

/* `found` has the models that match, and then any other that has the name. */
static ttops_status check_choice(const ttops_table *found, const char *name, ttops_error *err)
{
    size_t matches = ttops_table_count_true(found, "matches");
    ttops_buf choices = {0};

    if (matches == 0) {
        ttops_error_set(err, TTOPS_INPUT, "the database has no such model");
        ttops_error_hint(err, "'ttops query models' lists their ids, source files and Hugging Face ids");
    } else if (matches > 1) {
        for (size_t row = 0; row < matches; row++)
            ttops_buf_printf(&choices, "%s%s (%s)", row > 0 ? ", " : "", ttops_table_get(found, row, "model_id"),
                             ttops_table_get(found, row, "previous_name"));
        ttops_error_set(err, TTOPS_INPUT, "%zu models match, and only one can have the name '%s'", matches, name);
        ttops_error_hint(err, "choose with --model-id: %s", ttops_buf_text(&choices));
        ttops_buf_free(&choices);
    } else if (ttops_table_rows(found) > 1) {
        ttops_error_set(err, TTOPS_INPUT, "the name '%s' is taken by the model of %s", name,
                        ttops_table_get(found, 1, "source_file"));
        ttops_error_hint(err, "rename that one first, with --model-id %s", ttops_table_get(found, 1, "model_id"));
    } else {
        return TTOPS_OK;
    }
    return TTOPS_INPUT;
}

ttops_status ttops_rename_model(ttops_db *db, const ttops_model_selector *selector, const char *name,
                                ttops_table *model, ttops_error *err)
{
    ttops_array arrays[NAME_ARRAYS] = {0};

    if (ttops_db_query(db, ttops_sql_find_model_to_name, model, err, selector->id, selector->source_file,
                       selector->hf_identifier, name) != TTOPS_OK ||
        check_choice(model, name, err) != TTOPS_OK)
        return err->status;
    list_name(arrays, &(ttops_model_name){ttops_table_get(model, 0, "source_file"),
                                          ttops_table_get(model, 0, "hf_model_identifier"), name});
    return ttops_db_send_arrays(db, ttops_sql_name_models, NULL, arrays, NAME_ARRAYS, err);
}

static ttops_status check_unlisted(const ttops_db *db, const ttops_model_names *names, const ttops_table *unlisted,
                                   ttops_error *err)
{
    for (size_t row = 0; row < ttops_table_rows(unlisted); row++) {
        const char *name = ttops_table_get(unlisted, row, "model_name");
        const char *file = ttops_table_get(unlisted, row, "source_file");
        size_t wanted_by = (size_t)ttops_table_get_integer(unlisted, row, "wanted_by");

        if (wanted_by > 0 && wanted_by <= names->rows.count) {
            ttops_text_file_error(&names->file, names->rows.items[wanted_by - 1].place, err,
                                  "the name '%s' is taken by the model of %s, which has no row here", name, file);
            ttops_error_hint(err, "nothing was stored; add a row that gives that model another name");
            return TTOPS_INPUT;
        }
        if (ttops_table_is_true(unlisted, row, "is_imported"))
            ttops_notify(ttops_db_notices(db), TTOPS_WARNING, "%s does not name the model of %s, which is called '%s'",
                         names->file.name, file, name);
    }
    return TTOPS_OK;
}

ttops_status ttops_name_models(ttops_db *db, const ttops_model_names *names, const char *runs, ttops_error *err)
{
    ttops_array arrays[NAME_ARRAYS] = {0};
    ttops_table unlisted = {0};

    for (size_t i = 0; i < names->rows.count; i++)
        list_name(arrays, &names->rows.items[i]);

    ttops_statement find = ttops_statement_of_arrays(ttops_sql_unlisted_models, &unlisted, arrays, NAME_ARRAYS);
    find.parameters[find.count++] = runs;

    ttops_status status = ttops_db_run(db, &find, 1, err);
    if (status == TTOPS_OK)
        status = check_unlisted(db, names, &unlisted, err);
    if (status == TTOPS_OK)
        status = ttops_db_send_arrays(db, ttops_sql_name_models, NULL, arrays, NAME_ARRAYS, err);
    ttops_table_free(&unlisted);
    ttops_arrays_free(arrays, NAME_ARRAYS);
    return status;
}

ttops_status ttops_mark_lead_models(ttops_db *db, const ttops_manifest *manifest, ttops_error *err)
{
    enum { LEAD_NAMES, LEAD_RUNS, LEAD_ARRAYS };
    ttops_array arrays[LEAD_ARRAYS] = {0};

    if (!ttops_yaml_get(manifest->scopes, TTOPS_LEAD_SCOPE))
        return TTOPS_OK;
    for (size_t i = 0; i < manifest->targets.count; i++) {
        const ttops_target *target = &manifest->targets.items[i];
        if (strcmp(target->scope, TTOPS_LEAD_SCOPE) != 0)
            continue;
        for (size_t j = 0; j < target->models.count; j++)
            ttops_array_add(&arrays[LEAD_NAMES], target->models.items[j].text);
        for (size_t j = 0; target->models.count == 0 && j < target->traces.count; j++)
            ttops_array_add_integer(&arrays[LEAD_RUNS], target->traces.items[j].id);
    }
    return ttops_db_send_arrays(db, ttops_sql_mark_lead_models, NULL, arrays, LEAD_ARRAYS, err);
}
