#include "loader/read/read.h"

#include "loader/db/db.h"
#include "sweep/manifest/manifest.h"
#include "ttops_sql.h"

/* A holding for each row, in the same order. */
static ttops_status catalog_sources(const ttops_table *sources, ttops_catalog *catalog, ttops_error *err)
{
    catalog->name = "the database";
    for (size_t row = 0; row < ttops_table_rows(sources); row++) {
        ttops_holding holding = {.trace = ttops_table_get_integer(sources, row, "trace_run_id"),
                                 .uid = ttops_table_get(sources, row, "trace_uid"),
                                 .model = ttops_table_get(sources, row, "model_name")};
        if (!ttops_list_push(&catalog->holdings, holding))
            return ttops_fail_memory(err);
    }
    return TTOPS_OK;
}

static ttops_status select_chosen(const ttops_table *sources, const ttops_catalog *catalog, ttops_selection *selection,
                                  ttops_error *err)
{
    ttops_array ids = {0};

    for (size_t row = 0; row < catalog->holdings.count; row++)
        if (catalog->holdings.items[row].is_chosen)
            ttops_array_add(&ids, ttops_table_get(sources, row, "id"));
    selection->arrays[TTOPS_BY_SOURCE] = ttops_arena_text(&selection->texts, ttops_array_text(&ids));
    ttops_arrays_free(&ids, 1);
    return ttops_arena_status(&selection->texts, err);
}

ttops_status ttops_select_manifest(ttops_db *db, const char *manifest_path, const char *scope,
                                   const char *models_filter, ttops_selection *selection, ttops_error *err)
{
    ttops_manifest manifest = {0};
    ttops_table sources = {0};
    ttops_catalog catalog = {0};
    ttops_status status = ttops_manifest_read(manifest_path, db->notices, &manifest, err);

    if (status == TTOPS_OK)
        status = ttops_db_run_one(db, &(ttops_statement){.sql = ttops_sql_run_sources, .rows = &sources}, err);
    if (status == TTOPS_OK)
        status = catalog_sources(&sources, &catalog, err);
    if (status == TTOPS_OK)
        status =
            ttops_resolve(&manifest, &(ttops_resolve_options){scope, models_filter, db->notices}, &catalog, NULL, err);
    if (status == TTOPS_OK)
        status = select_chosen(&sources, &catalog, selection, err);
    ttops_list_free(&catalog.holdings);
    ttops_table_free(&sources);
    ttops_manifest_free(&manifest);
    return status;
}
