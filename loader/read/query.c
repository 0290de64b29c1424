#include "loader/read/read.h"

#include "ttops_queries.h"

static const char comment[] = "-- ";

size_t ttops_query_count(void)
{
    return TTOPS_QUERIES_COUNT;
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
    ttops_span rest = ttops_span_of(ttops_queries_files[index].text);
    ttops_span found;

    *query = (ttops_query){.name = ttops_queries_files[index].name, .sql = rest.data};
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
    return query->summary ? TTOPS_OK : ttops_fail(err, TTOPS_INPUT, "queries/%s.sql has no summary", query->name);
}

ttops_status ttops_query_find(const char *name, ttops_arena *arena, ttops_query *query, ttops_error *err)
{
    ttops_suggestion suggestion = {.typed = name};

    for (size_t i = 0; i < TTOPS_QUERIES_COUNT; i++) {
        if (strcmp(ttops_queries_files[i].name, name) == 0)
            return ttops_query_at(i, arena, query, err);
        ttops_suggestion_offer(&suggestion, ttops_queries_files[i].name);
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

ttops_status ttops_query_bind(ttops_query *query, const char *const *assignments, size_t count, ttops_error *err)
{
    const ttops_query declared = *query;

    for (size_t i = 0; i < count; i++) {
        ttops_span name = {assignments[i], strcspn(assignments[i], "=")};
        size_t index = find_parameter(query, name);
        if (index == query->parameter_count || name.data[name.size] != '=')
            return fail_usage(&declared, "does not take", assignments[i], err);
        query->parameters[index].value = name.data + name.size + 1;
    }
    for (size_t i = 0; i < query->parameter_count; i++)
        if (!declared.parameters[i].value && (!query->parameters[i].value || query->parameters[i].value[0] == '\0'))
            return fail_usage(&declared, "needs", query->parameters[i].name, err);
    return TTOPS_OK;
}

static void number_parameters(const ttops_query *query, ttops_buf *sql)
{
    const char *next = query->sql;

    for (const char *mark = NULL; (mark = strstr(next, ":'")) != NULL;) {
        ttops_span name = {mark + 2, strcspn(mark + 2, "'")};
        size_t index = find_parameter(query, name);
        bool is_parameter = index < query->parameter_count && name.data[name.size] == '\'';

        ttops_buf_add(sql, next, (size_t)((is_parameter ? mark : name.data) - next));
        if (is_parameter)
            ttops_buf_printf(sql, "$%zu::text", index + 1);
        next = is_parameter ? name.data + name.size + 1 : name.data;
    }
    ttops_buf_add_text(sql, next);
}

static const char *value_of(const ttops_query *query, const char *name)
{
    size_t index = find_parameter(query, ttops_span_of(name));

    return index < query->parameter_count && query->parameters[index].value[0] != '\0' ? query->parameters[index].value
                                                                                       : NULL;
}

ttops_status ttops_query_run(ttops_db *db, const ttops_query *query, ttops_table *rows, ttops_error *err)
{
    ttops_statement statement = {.rows = rows, .count = (int)query->parameter_count};
    ttops_buf sql = {0};

    number_parameters(query, &sql);
    statement.sql = ttops_buf_text(&sql);
    for (size_t i = 0; i < query->parameter_count; i++)
        statement.parameters[i] = query->parameters[i].value;

    ttops_status status = ttops_db_run(db, &statement, 1, err);
    if (status == TTOPS_DATABASE && ttops_db_refused_a_value(db)) {
        ttops_error_prefix(err, "a value does not suit the query %s", query->name);
        status = err->status = TTOPS_USAGE;
    }
    ttops_buf_free(&sql);
    if (status != TTOPS_OK || ttops_table_rows(rows) > 0)
        return status;

    ttops_filter filter = {.operations = value_of(query, "op"),
                           .models = value_of(query, "model"),
                           .hardware = value_of(query, "hardware"),
                           .mesh = value_of(query, "mesh"),
                           .has_no_lists = true};
    return ttops_check_names(db, &filter, err);
}
