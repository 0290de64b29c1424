#include "loader/read/read.h"

#include "ttops_queries.h"
#include "ttops_sql.h"

static const char comment[] = "-- ";

static const ttops_embedded findings = {"findings", "-- The findings of a sweep run, in flat rows\n"
                                                    "-- run=: a pipeline id; by default the latest run\n"
                                                    "-- contents=: what the run covers, such as 'lead models'\n"
                                                    "-- branch=: its branch\n"};

size_t ttops_query_count(void)
{
    return TTOPS_QUERIES_COUNT + 1;
}

static const ttops_embedded *file_at(size_t index)
{
    return index < TTOPS_QUERIES_COUNT ? &ttops_queries_files[index] : &findings;
}

/* Splits "name=default: help" in place. */
static bool read_parameter(char *line, ttops_query_parameter *parameter)
{
    char *help = strstr(line, ": ");

    if (!help)
        return false;
    *help = '\0';

    char *equals = strchr(line, '=');
    if (equals)
        *equals = '\0';
    *parameter = (ttops_query_parameter){line, help + strlen(": "), equals ? equals + 1 : NULL};
    return true;
}

ttops_status ttops_query_at(size_t index, ttops_arena *arena, ttops_query *query, ttops_error *err)
{
    ttops_span rest = ttops_span_of(file_at(index)->text);
    ttops_span found = rest;

    *query = (ttops_query){.name = file_at(index)->name};
    while (ttops_span_split(&rest, '\n', &found) && ttops_starts_with(found.data, comment)) {
        char *line = ttops_arena_copy(arena, found.data + strlen(comment), found.size - strlen(comment));

        if (ttops_starts_with(found.data, TTOPS_COLUMNS_MARK))
            continue;
        if (!query->summary)
            query->summary = line;
        else if (query->parameter_count == TTOPS_MAX_QUERY_PARAMETERS ||
                 !read_parameter(line, &query->parameters[query->parameter_count++]))
            return ttops_fail(err, TTOPS_INPUT, "queries/%s.sql: cannot take '%s' as a parameter", query->name, line);
    }
    query->header = ttops_arena_copy(arena, file_at(index)->text, (size_t)(found.data - file_at(index)->text));
    query->sql = found.data[0] != '\0' ? found.data : NULL;
    return query->summary ? TTOPS_OK : ttops_fail(err, TTOPS_INPUT, "queries/%s.sql has no summary", query->name);
}

ttops_status ttops_query_find(const char *name, ttops_arena *arena, ttops_query *query, ttops_error *err)
{
    ttops_suggestion suggestion = {.typed = name};

    for (size_t i = 0; i < ttops_query_count(); i++) {
        if (strcmp(file_at(i)->name, name) == 0)
            return ttops_query_at(i, arena, query, err);
        ttops_suggestion_offer(&suggestion, file_at(i)->name);
    }
    ttops_error_set(err, TTOPS_INPUT, "there is no query '%s'", name);
    ttops_suggestion_hint(&suggestion, "'ttops query' lists them", err);
    return TTOPS_INPUT;
}

/* The parameter's index, or their count. */
static size_t find_parameter(const ttops_query *query, ttops_span name)
{
    size_t index = 0;

    while (index < query->parameter_count && !ttops_span_is(name, query->parameters[index].name))
        index++;
    return index;
}

static ttops_status fail_usage(const ttops_query *query, const char *problem, const char *subject, ttops_error *err)
{
    ttops_buf usage = {0};

    for (size_t i = 0; i < query->parameter_count; i++)
        ttops_buf_printf(&usage, query->parameters[i].value ? " [%s=...]" : " %s=...", query->parameters[i].name);
    ttops_error_set(err, TTOPS_USAGE, "the query %s %s '%s'", query->name, problem, subject);
    ttops_error_hint(err, "usage: ttops query %s%s", query->name, ttops_buf_text(&usage));
    ttops_buf_free(&usage);
    return TTOPS_USAGE;
}

/* What the option that is named like a parameter gave, if there is one. */
static const char *filter_value(const ttops_filter *filter, const char *name)
{
    const char *const options[][2] = {
        {"op", filter->operations}, {"model", filter->models}, {"hardware", filter->hardware}, {"mesh", filter->mesh}};

    for (size_t i = 0; i < TTOPS_COUNT(options); i++)
        if (strcmp(options[i][0], name) == 0)
            return options[i][1];
    return NULL;
}

ttops_status ttops_query_bind(ttops_query *query, const char *const *assignments, size_t count,
                              const ttops_filter *filter, ttops_error *err)
{
    const ttops_query declared = *query;

    for (size_t i = 0; i < count; i++) {
        ttops_span name = {assignments[i], strcspn(assignments[i], "=")};
        size_t index = find_parameter(query, name);
        if (index == query->parameter_count || name.data[name.size] != '=')
            return fail_usage(&declared, "does not take", assignments[i], err);
        query->parameters[index].value = name.data + name.size + 1;
    }
    for (size_t i = 0; i < query->parameter_count; i++) {
        ttops_query_parameter *parameter = &query->parameters[i];
        if (declared.parameters[i].value || ttops_query_value(query, parameter->name))
            continue;
        if (!filter_value(filter, parameter->name))
            return fail_usage(&declared, "needs", parameter->name, err);
        parameter->value = "";
    }
    return TTOPS_OK;
}

const char *ttops_query_value(const ttops_query *query, const char *name)
{
    size_t index = find_parameter(query, ttops_span_of(name));
    const char *value = index < query->parameter_count ? query->parameters[index].value : NULL;

    return value && value[0] != '\0' ? value : NULL;
}

/* They come after the statement's `earlier` ones. */
static void number_parameters(const ttops_query *query, size_t earlier, ttops_buf *sql)
{
    const char *next = query->sql;

    for (const char *mark = NULL; (mark = strstr(next, ":'")) != NULL;) {
        ttops_span name = {mark + 2, strcspn(mark + 2, "'")};
        size_t index = find_parameter(query, name);
        bool is_parameter = index < query->parameter_count && name.data[name.size] == '\'';

        ttops_buf_add(sql, next, (size_t)((is_parameter ? mark : name.data) - next));
        if (is_parameter)
            ttops_buf_printf(sql, "$%zu::text", earlier + index + 1);
        next = is_parameter ? name.data + name.size + 1 : name.data;
    }
    ttops_buf_add_text(sql, next);
}

static ttops_status run_sql(ttops_db *db, const ttops_query *query, const ttops_selection *selection, ttops_table *rows,
                            ttops_error *err)
{
    ttops_statement statement = {.rows = rows};
    ttops_buf sql = {0};

    ttops_buf_add_text(&sql, query->header);
    if (!ttops_selects_everything(selection)) {
        statement = TTOPS_STATEMENT(NULL, rows, TTOPS_SELECTED(selection));
        ttops_buf_add_text(&sql, ttops_sql_query_selection);
    }
    number_parameters(query, (size_t)statement.count, &sql);
    statement.sql = ttops_buf_text(&sql);
    for (size_t i = 0; i < query->parameter_count; i++)
        statement.parameters[statement.count++] = query->parameters[i].value;

    ttops_status status = ttops_db_run(db, &statement, 1, err);
    if (status == TTOPS_DATABASE && ttops_db_refused_a_value(db)) {
        ttops_error_prefix(err, "a value does not suit the query %s", query->name);
        status = err->status = TTOPS_USAGE;
    }
    ttops_buf_free(&sql);
    return status;
}

/* An empty answer reads as "nobody uses this", so a mistake must not give one. */
static ttops_status check_values(ttops_db *db, const ttops_query *query, ttops_error *err)
{
    static const char *const fields[][2] = {
        {"dtype", "any.dtype"}, {"memory_layout", "any.memory_layout"}, {"placement", "any.placement"}};

    for (size_t i = 0; i < TTOPS_COUNT(fields); i++) {
        const char *value = ttops_query_value(query, fields[i][0]);

        if (value && ttops_check_value(db, fields[i][0], fields[i][1], value, err) != TTOPS_OK)
            return err->status;
    }
    return ttops_check_names(db,
                             &(ttops_filter){.operations = ttops_query_value(query, "op"),
                                             .models = ttops_query_value(query, "model"),
                                             .hardware = ttops_query_value(query, "hardware"),
                                             .mesh = ttops_query_value(query, "mesh"),
                                             .has_no_lists = true},
                             err);
}

ttops_status ttops_query_run(ttops_db *db, const ttops_query *query, const ttops_selection *selection,
                             ttops_table *rows, ttops_error *err)
{
    if (run_sql(db, query, selection, rows, err) != TTOPS_OK ||
        (ttops_table_rows(rows) == 0 && check_values(db, query, err) != TTOPS_OK))
        return err->status;
    for (size_t i = 0; i < rows->columns.count; i++)
        if (strcmp(rows->columns.items[i].name, "config_hash") == 0)
            return ttops_add_signatures(db, rows, "config_hash", err);
    return TTOPS_OK;
}
