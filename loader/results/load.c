#include "loader/results/results.h"

#include "loader/db/db.h"
#include "loader/results/attempts.h"
#include "ttops_sql.h"

typedef struct {
    ttops_db *db;
    ttops_result_set *set;
    const ttops_notices *notices;
    ttops_results_summary *summary;
    ttops_array run_ids;
    size_t files; /* that were taken */
} results_load;

/* What a group's shards say together, leftovers apart. */
typedef struct {
    size_t files, records;
    const char *type;
    bool has_run_object;
    ttops_array cards;
    const char *sole_card;
    bool has_several_cards;
} shard_totals;

static const char *contents_of(const ttops_run_facts *facts)
{
    return facts->name ? facts->name : facts->workflow ? facts->workflow : TTOPS_NAMELESS_RUN;
}

static const char *boolean(bool value)
{
    return value ? "true" : "false";
}

/* The first row of *matches is the run, if it is stored. */
static ttops_status match_run(ttops_db *db, const ttops_shard_group *group, ttops_table *matches, ttops_error *err)
{
    const ttops_run_facts *facts = &group->facts;
    ttops_statement statement = {
        ttops_sql_match_sweep_run,
        matches,
        5,
        {facts->pipeline, boolean(group->is_replay), facts->name, facts->workflow, contents_of(facts)}};

    if (ttops_db_run_one(db, &statement, err) != TTOPS_OK)
        return err->status;
    if (ttops_table_is_true(matches, 0, "is_other_workflow") && !group->given.pipeline && !group->given.name) {
        ttops_error_set(err, TTOPS_INPUT, "%s is of the workflow '%s', but the stored run %s (%s) is of '%s'",
                        group->shards.items[0].file->name, facts->workflow, facts->pipeline, contents_of(facts),
                        ttops_table_get(matches, 0, "workflow"));
        ttops_error_hint(err, "two workflows can share a run number: pass --run with this one's own id");
        return TTOPS_INPUT;
    }
    if (ttops_table_rows(matches) > 1 && !ttops_table_is_true(matches, 0, "is_exact")) {
        ttops_error_set(err, TTOPS_INPUT, "%s could be of '%s' or of '%s', which are both runs of the pipeline %s",
                        group->shards.items[0].file->name, ttops_table_get(matches, 0, "run_contents"),
                        ttops_table_get(matches, 1, "run_contents"), facts->pipeline);
        ttops_error_hint(err, "say which with --contents");
        return TTOPS_INPUT;
    }
    return TTOPS_OK;
}

static ttops_run_anchor stored_anchor(const ttops_table *matches)
{
    static const char *const times[] = {"started", "ended"};
    ttops_run_anchor anchor = {TTOPS_NO_PERIOD, ttops_table_get(matches, 0, "git_sha")};

    for (size_t i = 0; i < TTOPS_COUNT(times); i++) {
        int64_t time = ttops_table_get_integer(matches, 0, times[i]);

        if (ttops_table_get(matches, 0, times[i]))
            anchor.period = ttops_period_join(anchor.period, (ttops_period){time, time});
    }
    return anchor;
}

/* A shard that died before its first result loads only what it found, and nothing can tell until another arrives. Only
 * on a job's first attempt is it sure that they are not the run's own. */
static ttops_status drop_stored_leftovers(results_load *load, const ttops_shard_group *group, ttops_table *matches,
                                          ttops_error *err)
{
    ttops_run_anchor stored = stored_anchor(matches);
    ttops_array run = {0};

    stored.sha = NULL; /* it may be the job's, and not the files' */
    if (!group->job.is_first_attempt || ttops_table_is_true(matches, 0, "has_run_object") ||
        !ttops_is_later_run(ttops_group_anchor(group, true), stored))
        return TTOPS_OK;
    ttops_notify(load->notices, TTOPS_WARNING,
                 "removed the results that the run %s had so far: they name no run, and are from long before this one",
                 group->facts.pipeline);
    ttops_array_add(&run, ttops_table_get(matches, 0, "run_id"));
    ttops_table_free(matches);

    ttops_statement statement = ttops_statement_of_arrays(ttops_sql_delete_sweep_runs, NULL, &run, 1);
    ttops_status status = ttops_db_run_one(load->db, &statement, err);
    ttops_arrays_free(&run, 1);
    return status;
}

static ttops_status leave_out_leftovers(const results_load *load, ttops_shard_group *group, ttops_run_anchor stored,
                                        ttops_error *err)
{
    if (!stored.sha)
        stored.sha = group->job.sha;
    if (group->given.sha)
        stored.sha = NULL;
    ttops_group_find_leftovers(group, stored);
    for (size_t i = 0; i < group->shards.count; i++) {
        const ttops_shard *shard = &group->shards.items[i];

        if (shard->is_leftover && shard->file->is_run_object && group->given.pipeline) {
            ttops_error_set(err, TTOPS_INPUT, "--run names one run, but %s is of another day or commit than the run %s",
                            shard->file->name, group->facts.pipeline);
            ttops_error_hint(err, "load each run's files by themselves, under an id of its own");
            return TTOPS_INPUT;
        }
        if (shard->is_leftover)
            ttops_notify(load->notices, TTOPS_WARNING, "left out %s, which is of another day or commit than the run %s",
                         shard->file->name, group->facts.pipeline);
    }
    return TTOPS_OK;
}

static void add_card(shard_totals *totals, const char *card)
{
    if (!card || ttops_text_order(card, totals->sole_card) == 0)
        return;
    ttops_array_add(&totals->cards, card);
    totals->has_several_cards |= totals->sole_card != NULL;
    totals->sole_card = card;
}

static shard_totals add_up(const ttops_shard_group *group, const char *stored_card)
{
    shard_totals totals = {0};

    add_card(&totals, stored_card);
    for (size_t i = 0; i < group->shards.count; i++) {
        const ttops_result_file *file = group->shards.items[i].file;

        if (group->shards.items[i].is_leftover)
            continue;
        totals.files++;
        totals.records += file->count;
        totals.has_run_object |= file->is_run_object;
        totals.type = totals.type ? totals.type : file->facts[TTOPS_RUN_TYPE];
        add_card(&totals, file->facts[TTOPS_RUN_CARD]);
    }
    return totals;
}

static ttops_status describe_run(ttops_db *db, const char *run_id, const ttops_shard_group *group, shard_totals *totals,
                                 ttops_error *err)
{
    const ttops_run_facts *facts = &group->facts;
    ttops_run_anchor anchor = ttops_group_anchor(group, false);
    char start[24];

    (void)snprintf(start, sizeof start, "%lld", (long long)anchor.period.start);

    ttops_statement statement = {
        ttops_sql_describe_sweep_run,
        NULL,
        12,
        {run_id, facts->name, facts->workflow, totals->type, facts->branch, facts->sha ? facts->sha : anchor.sha,
         anchor.period.start == TTOPS_NO_TIME ? NULL : start, ttops_array_text(&totals->cards),
         boolean(totals->has_run_object), group->given.branch, group->given.sha, group->job.pull_request}};
    return ttops_db_run_one(db, &statement, err);
}

/* A run object makes its run even with no results: that nothing ran is what a gate must see. */
static ttops_status store_group(results_load *load, const ttops_shard_group *group, ttops_table *run,
                                shard_totals *totals, ttops_error *err)
{
    ttops_statement add_run = {
        ttops_sql_add_sweep_run, run, 3, {group->facts.pipeline, contents_of(&group->facts), totals->type}};
    ttops_attempts attempts = {0};

    if (ttops_table_rows(run) == 0) {
        ttops_table_free(run);
        if (ttops_db_run_one(load->db, &add_run, err) != TTOPS_OK)
            return err->status;
    }

    const char *run_id = ttops_table_get(run, 0, "run_id");
    ttops_status status =
        ttops_group_attempts(group, totals->has_several_cards ? NULL : totals->sole_card, load->set, &attempts, err);

    for (size_t i = 0; i < attempts.count; i++)
        add_card(totals, attempts.items[i]->runner_card);
    if (status == TTOPS_OK)
        status = describe_run(load->db, run_id, group, totals, err);
    if (status == TTOPS_OK)
        status = ttops_store_attempts(load->db, run_id, load->set, &attempts, &load->summary->written, err);
    ttops_array_add(&load->run_ids, run_id);
    load->files += totals->files;
    load->summary->records += totals->records;
    ttops_list_free(&attempts);
    return status;
}

static ttops_status load_group(results_load *load, ttops_shard_group *group, ttops_error *err)
{
    ttops_table run = {0};
    ttops_status status = match_run(load->db, group, &run, err);

    if (status == TTOPS_OK)
        status = drop_stored_leftovers(load, group, &run, err);
    if (status == TTOPS_OK)
        status = leave_out_leftovers(load, group, stored_anchor(&run), err);

    shard_totals totals = add_up(group, ttops_table_get(&run, 0, "sole_card"));
    if (status == TTOPS_OK && totals.files > 0)
        status = store_group(load, group, &run, &totals, err);
    ttops_arrays_free(&totals.cards, 1);
    ttops_table_free(&run);
    return status;
}

ttops_status ttops_load_results(ttops_db *db, ttops_result_set *set, ttops_shard_groups *groups,
                                const ttops_notices *notices, ttops_results_summary *summary, ttops_error *err)
{
    results_load load = {db, set, notices, summary};
    ttops_status status = TTOPS_OK;

    for (size_t i = 0; status == TTOPS_OK && i < groups->count; i++)
        status = load_group(&load, &groups->items[i], err);
    if (status == TTOPS_OK && load.files == 0) {
        status = ttops_fail(err, TTOPS_INPUT, "all of the results are left over from earlier runs");
        ttops_error_hint(err, "if the job tested another commit than GITHUB_SHA, name it with --sha");
    }
    for (size_t i = 0; i < set->files.count; i++)
        summary->left_out_files += set->files.items[i].is_run_object || set->files.items[i].count > 0;
    summary->left_out_files -= load.files;

    const ttops_statement describe[] = {
        {ttops_sql_prefer_hash_joins},
        ttops_statement_of_arrays(ttops_sql_loaded_sweep_runs, &summary->runs, &load.run_ids, 1),
    };
    if (status == TTOPS_OK)
        status = ttops_db_run(db, describe, TTOPS_COUNT(describe), err);
    ttops_arrays_free(&load.run_ids, 1);
    return status;
}
