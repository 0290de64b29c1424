#include "loader/load_results.h"

#include "loader/copy.h"
#include "loader/ids.h"
#include "ttops_sql.h"

enum { FILE_NUMBERS, FIRST_FACT, FILE_ARRAYS = FIRST_FACT + TTOPS_RUN_FIELDS };

static ttops_status copy_result(void *ctx, size_t file, const ttops_result *result, ttops_error *err)
{
    ttops_copy *copy = ctx;

    if (ttops_copy_row(copy, 2 + TTOPS_RESULT_FIELDS, err) != TTOPS_OK)
        return err->status;
    ttops_copy_int32(copy, (int32_t)file);
    ttops_copy_int64(copy, (int64_t)copy->rows);
    for (size_t i = 0; i < TTOPS_RESULT_FIELDS; i++) {
        if (result->fields[i])
            ttops_copy_text(copy, result->fields[i], strlen(result->fields[i]));
        else
            ttops_copy_null(copy);
    }
    return TTOPS_OK;
}

static ttops_status stage(ttops_db *db, ttops_result_set *results, ttops_error *err)
{
    ttops_copy copy = {.db = db, .sql = ttops_sql_copy_results};
    ttops_status status = ttops_db_script(db, ttops_sql_stage_results, err);

    if (status == TTOPS_OK)
        status = ttops_result_set_each(results, copy_result, &copy, err);
    return ttops_copy_end(&copy, status, err);
}

static ttops_status drop_repeats(ttops_db *db, const ttops_result_set *results, ttops_lookup *repeats, ttops_error *err)
{
    ttops_array run_objects = {0};
    ttops_status status = TTOPS_OK;
    size_t count = 0;

    for (size_t file = 0; file < results->files.count; file++) {
        if (results->files.items[file].is_run_object) {
            ttops_array_add_integer(&run_objects, (int64_t)file);
            count++;
        }
    }
    if (count > 0 && count < results->files.count) {
        ttops_statement statement =
            ttops_statement_of_arrays(ttops_sql_drop_repeated_results, &repeats->rows, &run_objects, 1);
        status = ttops_db_run_one(db, &statement, err);
    }
    ttops_arrays_free(&run_objects, 1);
    return status == TTOPS_OK ? ttops_lookup_index(repeats, err) : status;
}

static ttops_status list_file(size_t number, const ttops_result_file *file, ttops_run_facts run,
                              ttops_array arrays[FILE_ARRAYS], ttops_error *err)
{
    if (!run.fields[TTOPS_RUN_PIPELINE]) {
        ttops_error_set(err, TTOPS_INPUT, "%s does not say which run its results belong to", file->name);
        ttops_error_hint(err, "pass --run ID, or set GITHUB_RUN_ID");
        return TTOPS_INPUT;
    }
    if (!run.fields[TTOPS_RUN_CONTENTS])
        run.fields[TTOPS_RUN_CONTENTS] = "sweep";
    ttops_array_add_integer(&arrays[FILE_NUMBERS], (int64_t)number);
    for (size_t i = 0; i < TTOPS_RUN_FIELDS; i++)
        ttops_array_add(&arrays[FIRST_FACT + i], run.fields[i]);
    return TTOPS_OK;
}

static ttops_status merge(ttops_db *db, ttops_array arrays[FILE_ARRAYS], ttops_results_summary *summary,
                          ttops_error *err)
{
    ttops_table merged = {0};
    const ttops_statement statements[] = {
        ttops_statement_of_arrays(ttops_sql_add_sweep_runs, NULL, arrays, FILE_ARRAYS),
        ttops_statement_of_arrays(ttops_sql_merge_results, &merged, arrays, FILE_ARRAYS),
        ttops_statement_of_arrays(ttops_sql_drop_cardless_results, NULL, arrays, FILE_ARRAYS),
        ttops_statement_of_arrays(ttops_sql_loaded_sweep_runs, &summary->runs, arrays, FILE_ARRAYS),
    };
    ttops_status status = ttops_db_run(db, statements, TTOPS_COUNT(statements), err);

    summary->written = (size_t)ttops_table_get_integer(&merged, 0, "written");
    ttops_table_free(&merged);
    return status;
}

ttops_status ttops_load_results(ttops_db *db, ttops_result_set *results, const ttops_run_facts *given,
                                const ttops_run_facts *fallback, ttops_results_summary *summary, ttops_error *err)
{
    ttops_array arrays[FILE_ARRAYS] = {0};
    ttops_lookup repeats = {0};
    ttops_status status = stage(db, results, err);

    if (status == TTOPS_OK)
        status = drop_repeats(db, results, &repeats, err);
    for (size_t number = 0; status == TTOPS_OK && number < results->files.count; number++) {
        const ttops_result_file *file = &results->files.items[number];
        size_t repeated =
            (size_t)ttops_table_get_integer(&repeats.rows, ttops_lookup_find(&repeats, (int64_t)number), "repeats");

        /* A run object makes its run even with no results: that nothing ran is what a gate must see. */
        if (file->is_run_object || repeated < file->results)
            status = list_file(number, file, ttops_result_set_run(results, number, given, fallback), arrays, err);
    }
    if (status == TTOPS_OK)
        status = merge(db, arrays, summary, err);
    ttops_arrays_free(arrays, FILE_ARRAYS);
    ttops_lookup_free(&repeats);
    return status;
}
