/* The options that choose configurations and sweep runs, and what they select. */
#include "cli/database/database.h"
#include "loader/runs/runs.h"

cli_choice cli_chosen = {.cover = -1, .slowdown = TTOPS_DEFAULT_SLOWDOWN};

const cli_option cli_operation_option[] = {
    {"op", "NAMES", "only these operations; ttnn::add, ttnn.add and add are alike",
     CLI_LIST(&cli_chosen.filter.operations)},
    {0},
};

const cli_option cli_filter_options[] = {
    {"model", "NAMES", "only these models: a name, or else part of a source file or Hugging Face id",
     CLI_LIST(&cli_chosen.filter.models)},
    {"hardware", "NAMES", "only this hardware, such as wormhole, n300 or n300x4",
     CLI_LIST(&cli_chosen.filter.hardware)},
    {"mesh", "SHAPE", "only this mesh, such as 2x4", CLI_TEXT(&cli_chosen.filter.mesh)},
    {"hash", "HASHES", "only these configurations, by current or previous hash or a prefix",
     CLI_LIST(&cli_chosen.filter.hashes)},
    {"where", "CONDITION", "only the configurations for which this holds, such as 'arg0.shape[-1] > 4096'",
     CLI_TEXT(&cli_chosen.where)},
    {0},
};

const cli_option cli_scope_options[] = {
    {"manifest", "FILE", "only what this manifest's targets choose", CLI_TEXT(&cli_chosen.manifest), .is_input = true},
    {"scope", "NAME", "only this group of the manifest's targets, such as lead_models", CLI_TEXT(&cli_chosen.scope)},
    {0},
};

const cli_option cli_models_filter_option[] = {
    {"models-filter", "NAMES", "only these of the manifest's models, by exact name",
     CLI_LIST(&cli_chosen.models_filter)},
    {0},
};

const cli_option cli_expected_option[] = {
    {"expected", "FILE", "only the configurations of this trace", CLI_TEXT(&cli_chosen.expected), .is_input = true},
    {0},
};

const cli_option cli_run_options[] = {
    {"run", "RUN", "the sweep run's pipeline id; by default the latest", CLI_TEXT(&cli_chosen.run.pipeline)},
    {"contents", "TEXT", "what the sweep run covers, such as 'lead models'; with the pipeline id, it names the run",
     CLI_TEXT(&cli_chosen.run.contents)},
    {"branch", "NAME", "the sweep run's branch", CLI_TEXT(&cli_chosen.run.branch)},
    {0},
};

const cli_option cli_workload_options[] = {
    {.group = cli_filter_options},
    {.group = cli_scope_options},
    {.group = cli_expected_option},
    {"cover", "PERCENT", "only the fewest configurations that account for this share of each model's executions",
     CLI_PERCENT(&cli_chosen.cover, 100)},
    {0},
};

const cli_option cli_next_sweep_options[] = {
    {.group = cli_workload_options},
    {"untested", NULL, "only the configurations that were skipped or never run in the sweep run",
     CLI_FLAG(&cli_chosen.untested)},
    {"failing", NULL, "only the configurations that failed in the sweep run", CLI_FLAG(&cli_chosen.failing)},
    {.group = cli_run_options},
    {0},
};

static ttops_status select_runs(const cli_args *args, const cli_choice *choice, ttops_db *db,
                                ttops_selection *selection, ttops_error *err)
{
    const char *manifest = choice->manifest;

    if (choice->trace_id)
        return ttops_select_run(db, choice->trace_id, selection, err);
    if (!manifest && !choice->scope)
        return TTOPS_OK;
    if (cli_require_manifest(args, &manifest, err) != TTOPS_OK)
        return err->status;
    return ttops_select_manifest(db, manifest, choice->scope, choice->models_filter, selection, err);
}

ttops_status cli_select(const cli_args *args, const cli_choice *choice, ttops_db *db, ttops_selection *selection,
                        ttops_error *err)
{
    bool by_outcome = choice->untested || choice->failing;

    if (!by_outcome && (choice->run.pipeline || choice->run.contents || choice->run.branch))
        return ttops_fail(err, TTOPS_USAGE,
                          "--run, --contents and --branch go with --untested, --failing or --finding");
    if (select_runs(args, choice, db, selection, err) != TTOPS_OK ||
        ttops_select(db, &choice->filter, selection, err) != TTOPS_OK ||
        (choice->where && ttops_narrow_to_condition(db, choice->where, selection, err) != TTOPS_OK) ||
        (choice->expected && ttops_narrow_to_trace(db, choice->expected, selection, err) != TTOPS_OK) ||
        (choice->cover >= 0 && ttops_narrow_to_cover(db, choice->cover, selection, err) != TTOPS_OK))
        return err->status;
    return by_outcome ? ttops_narrow_to_outcome(db, choice->run, choice->untested, choice->failing, selection, err)
                      : TTOPS_OK;
}
