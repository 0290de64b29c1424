#include "loader/read/read.h"

#include "sweep/manifest/manifest.h"
#include "ttops_sql.h"

/* Called when nothing among `candidates` (id, name) matches. */
typedef ttops_status miss_fn(ttops_db *db, const char *wanted, const ttops_table *candidates, ttops_error *err);

static ttops_status miss_operation(ttops_db *db, const char *wanted, const ttops_table *candidates, ttops_error *err)
{
    ttops_intern names = {0};

    for (size_t row = 0; row < ttops_table_rows(candidates); row++)
        (void)ttops_intern_string(&names, ttops_table_get(candidates, row, "name"));

    ttops_status status = ttops_fail_unknown_operation("the database", wanted, &names, err);
    ttops_intern_free(&names);
    return status;
}

/* Any part of a name selects a model, so for "a/deepseek_v3" this offers "a", "deepseek_v3" and "deepseek". */
static void offer_parts(ttops_suggestion *suggestion, const char *names, ttops_arena *arena)
{
    ttops_span name;

    for (ttops_span rest = ttops_span_of(names); ttops_span_split(&rest, '/', &name);)
        for (size_t size = name.size; size > 0; size--)
            if (size == name.size || strchr("_-.", name.data[size]))
                ttops_suggestion_offer(suggestion, ttops_arena_copy(arena, name.data, size));
}

static ttops_status miss_model(ttops_db *db, const char *wanted, const ttops_table *candidates, ttops_error *err)
{
    ttops_suggestion suggestion = {.typed = wanted};
    ttops_arena parts = {0};

    for (size_t row = 0; row < ttops_table_rows(candidates); row++)
        offer_parts(&suggestion, ttops_table_get(candidates, row, "name"), &parts);
    ttops_error_set(err, TTOPS_INPUT, "the database has no model '%s'", wanted);
    ttops_suggestion_hint(&suggestion, "'ttops query models' lists them", err);
    ttops_arena_free(&parts);
    return TTOPS_INPUT;
}

/* One that exists and was not traced is no mistake. */
static ttops_status miss_platform(ttops_db *db, const char *field, const char *wanted, const ttops_table *candidates,
                                  ttops_error *err)
{
    ttops_buf names = {0};

    if (ttops_check_value(db, field, field, wanted, err) != TTOPS_OK)
        return err->status;
    for (size_t row = 0; row < ttops_table_rows(candidates); row++)
        ttops_buf_printf(&names, "%s%s", row > 0 ? ", " : "; the database has ",
                         ttops_table_get(candidates, row, "name"));
    ttops_notify(ttops_db_notices(db), TTOPS_WARNING, "nothing was traced on '%s'%s", wanted, ttops_buf_text(&names));
    ttops_buf_free(&names);
    return TTOPS_OK;
}

static ttops_status miss_hardware(ttops_db *db, const char *wanted, const ttops_table *candidates, ttops_error *err)
{
    return miss_platform(db, "hardware", wanted, candidates, err);
}

static ttops_status miss_mesh(ttops_db *db, const char *wanted, const ttops_table *candidates, ttops_error *err)
{
    return miss_platform(db, "mesh", wanted, candidates, err);
}

/* How one kind of name is looked up. */
typedef struct {
    const char *sql; /* NULL for hashes */
    miss_fn *miss;
    char separator;
} finder;

static ttops_status add_matches(ttops_db *db, const finder *kind, const char *wanted, ttops_array *matches,
                                ttops_error *err)
{
    ttops_table rows = {0};
    ttops_status status =
        kind->sql ? ttops_db_query(db, kind->sql, &rows, err, wanted) : ttops_find_hash(db, wanted, &rows, err);

    for (size_t row = 0; status == TTOPS_OK && row < ttops_table_rows(&rows); row++)
        if (!kind->sql || ttops_table_is_true(&rows, row, "matches"))
            ttops_array_add(matches, ttops_table_get(&rows, row, kind->sql ? "id" : "config_hash"));
    if (status == TTOPS_OK && kind->sql && ttops_table_count_true(&rows, "matches") == 0)
        status = kind->miss(db, wanted, &rows, err);
    ttops_table_free(&rows);
    return status;
}

/* Leaves *array alone when `list` is NULL. */
static ttops_status find_all(ttops_db *db, const finder *kind, const char *list, ttops_arena *texts, const char **array,
                             ttops_error *err)
{
    ttops_array matches = {0};
    ttops_status status = TTOPS_OK;
    ttops_span piece;

    if (!list)
        return TTOPS_OK;
    for (ttops_span rest = ttops_span_of(list);
         status == TTOPS_OK && ttops_span_split(&rest, kind->separator, &piece);) {
        piece = ttops_span_trim(piece);
        if (piece.size == 0)
            status = ttops_fail(err, TTOPS_USAGE, "'%s' has an empty name in it", list);
        else
            status = add_matches(db, kind, ttops_arena_copy(texts, piece.data, piece.size), &matches, err);
    }
    *array = ttops_arena_text(texts, ttops_array_text(&matches));
    ttops_arrays_free(&matches, 1);
    return status;
}

static ttops_status narrow_to_models(ttops_db *db, const finder *kind, const char *list, ttops_selection *selection,
                                     ttops_error *err)
{
    const char *models = NULL;
    ttops_table rows = {0};
    ttops_status status = find_all(db, kind, list, &selection->texts, &models, err);

    if (status != TTOPS_OK || !models)
        return status;
    status = ttops_db_query(db, ttops_sql_model_sources, &rows, err, models, selection->arrays[TTOPS_BY_SOURCE]);
    ttops_selection_set(selection, TTOPS_BY_SOURCE, ttops_table_get(&rows, 0, "ids"));
    ttops_table_free(&rows);
    return status;
}

ttops_status ttops_select(ttops_db *db, const ttops_filter *filter, ttops_selection *selection, ttops_error *err)
{
    char separator = filter->has_no_lists ? '\0' : ',';
    const finder finders[] = {
        [TTOPS_BY_OPERATION] = {ttops_sql_find_operations, miss_operation, separator},
        [TTOPS_BY_HARDWARE] = {ttops_sql_find_hardware, miss_hardware, separator},
        [TTOPS_BY_MESH] = {ttops_sql_find_meshes, miss_mesh, '\0'}, /* "[2, 4]" is one mesh */
        [TTOPS_BY_HASH] = {NULL, NULL, separator},
    };
    const char *lists[] = {filter->operations, filter->hardware, filter->mesh, filter->hashes};

    for (size_t i = 0; i < TTOPS_COUNT(finders); i++)
        if (find_all(db, &finders[i], lists[i], &selection->texts, &selection->arrays[i], err) != TTOPS_OK)
            return err->status;
    if (narrow_to_models(db, &(finder){ttops_sql_find_models, miss_model, separator}, filter->models, selection, err) !=
        TTOPS_OK)
        return err->status;
    return narrow_to_models(db, &(finder){ttops_sql_find_models_by_file, miss_model, separator}, filter->model_files,
                            selection, err);
}

ttops_status ttops_check_names(ttops_db *db, const ttops_filter *filter, ttops_error *err)
{
    ttops_selection selection = {0};
    ttops_status status = ttops_select(db, filter, &selection, err);

    ttops_selection_free(&selection);
    return status;
}

void ttops_selection_set(ttops_selection *selection, ttops_selector selector, const char *array)
{
    selection->arrays[selector] = ttops_arena_text(&selection->texts, array);
}

bool ttops_selects_everything(const ttops_selection *selection)
{
    for (size_t i = 0; i < TTOPS_COUNT(selection->arrays); i++)
        if (selection->arrays[i])
            return false;
    return true;
}

void ttops_selection_free(ttops_selection *selection)
{
    ttops_arena_free(&selection->texts);
}

ttops_status ttops_find_hash(ttops_db *db, const char *hash, ttops_table *found, ttops_error *err)
{
    if (hash[0] != '\0' && ttops_db_query(db, ttops_sql_find_hash, found, err, hash) != TTOPS_OK)
        return err->status;
    if (ttops_table_rows(found) == 0) {
        ttops_error_set(err, TTOPS_INPUT, "no configuration has the hash '%s', now or previously", hash);
        ttops_error_hint(err, "load the trace that it comes from, or check --db and --schema");
        return TTOPS_INPUT;
    }

    const char *first = ttops_table_get(found, 0, "hash");
    const char *last = ttops_table_get(found, ttops_table_rows(found) - 1, "hash");
    if (strcmp(first, last) == 0)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_INPUT, "'%s' is ambiguous: it is the start of several hashes, such as %.16s and %.16s",
                    hash, first, last);
    ttops_error_hint(err, "give more digits");
    return TTOPS_INPUT;
}

static ttops_status select_targets(const ttops_manifest *manifest, const ttops_resolve_options *options,
                                   const ttops_table *sources, ttops_selection *selection, ttops_error *err)
{
    ttops_catalog catalog = {.name = "the database"};
    ttops_array ids = {0};

    for (size_t row = 0; row < ttops_table_rows(sources); row++) {
        ttops_holding holding = {.trace = ttops_table_get_integer(sources, row, "trace_run_id"),
                                 .uid = ttops_table_get(sources, row, "trace_uid"),
                                 .model = ttops_table_get(sources, row, "model_name")};
        ttops_list_push(&catalog.holdings, holding);
    }

    ttops_status status = ttops_resolve(manifest, options, &catalog, NULL, err);
    for (size_t row = 0; row < catalog.holdings.count; row++)
        if (catalog.holdings.items[row].is_chosen)
            ttops_array_add(&ids, ttops_table_get(sources, row, "id"));
    ttops_selection_set(selection, TTOPS_BY_SOURCE, ttops_array_text(&ids));
    ttops_arrays_free(&ids, 1);
    ttops_list_free(&catalog.holdings);
    return status;
}

ttops_status ttops_select_manifest(ttops_db *db, const char *manifest_path, const char *scope,
                                   const char *models_filter, ttops_selection *selection, ttops_error *err)
{
    ttops_resolve_options options = {scope, models_filter, ttops_db_notices(db)};
    ttops_manifest manifest = {0};
    ttops_table sources = {0};
    ttops_status status = ttops_manifest_read(manifest_path, options.notices, &manifest, err);

    if (status == TTOPS_OK)
        status = ttops_db_script(db, ttops_sql_run_sources, &sources, err);
    if (status == TTOPS_OK)
        status = select_targets(&manifest, &options, &sources, selection, err);
    ttops_table_free(&sources);
    ttops_manifest_free(&manifest);
    return status;
}
