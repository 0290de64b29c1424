#include "cli/store/load_report.h"

#include "base/io/io.h"
#include "base/json/json.h"
#include "cli/output/output.h"

static size_t older_hashes(const ttops_load_summary *summary)
{
    size_t count = 0;

    for (ttops_recipe recipe = TTOPS_RECIPE_G1; recipe < TTOPS_RECIPE_CURRENT; recipe++)
        count += summary->recorded[recipe];
    return count;
}

static void put_counts(ttops_buf *json, const char *key, size_t total, size_t added)
{
    ttops_json_put_raw(json, key, "{");
    ttops_json_put_integer(json, "total", (int64_t)total);
    ttops_json_put_integer(json, "new", (int64_t)added);
    ttops_json_put_integer(json, "known", (int64_t)(total - added));
    ttops_buf_add_char(json, '}');
}

void cli_put_load(ttops_buf *json, const ttops_load_summary *summary)
{
    put_counts(json, "configurations", summary->configurations, summary->new_configurations);
    put_counts(json, "executions", summary->executions, summary->new_executions);
    ttops_json_put_integer(json, "counts_raised", (int64_t)summary->raised_executions);
    put_counts(json, "models", summary->models, summary->new_models);
    ttops_table_put_json(json, "trace_runs", &summary->runs);
    ttops_json_put_raw(json, "recorded_hashes", "{");
    ttops_json_put_integer(json, "current", (int64_t)summary->recorded[TTOPS_RECIPE_CURRENT]);
    ttops_json_put_integer(json, "older", (int64_t)older_hashes(summary));
    ttops_json_put_integer(json, "unknown", (int64_t)summary->recorded[TTOPS_RECIPE_UNKNOWN]);
    ttops_json_put_integer(json, "none", (int64_t)summary->recorded[TTOPS_RECIPE_NONE]);
    ttops_buf_add_char(json, '}');
}

void cli_print_load(const char *verb, const char *const *paths, size_t path_count, const ttops_load_summary *summary)
{
    size_t new_runs = ttops_table_count_true(&summary->runs, "is_new");
    size_t unknown = summary->recorded[TTOPS_RECIPE_UNKNOWN];

    if (path_count == 1)
        cli_line("%s %s", verb, ttops_input_name(paths[0]));
    else
        cli_line("%s %zu files", verb, path_count);
    cli_field("configurations", "%zu new, %zu known", summary->new_configurations,
              summary->configurations - summary->new_configurations);
    cli_field("executions", "%zu new, %zu with a larger count, %zu unchanged", summary->new_executions,
              summary->raised_executions, summary->executions - summary->new_executions - summary->raised_executions);
    cli_field("models", "%zu new, %zu known", summary->new_models, summary->models - summary->new_models);
    cli_field("trace runs", "%zu new, %zu known", new_runs, ttops_table_rows(&summary->runs) - new_runs);
    cli_field("recorded hashes", "%zu current, %zu of an older recipe, %zu of no known recipe%s",
              summary->recorded[TTOPS_RECIPE_CURRENT], older_hashes(summary), unknown,
              older_hashes(summary) + unknown > 0 ? " (all stay valid)" : "");
}
