/* delete-run and prune, which differ only in how they choose. */
#include "cli/database/database.h"
#include "cli/output/output.h"
#include "loader/plans/plans.h"

static struct {
    const char *contents;
    int64_t days;
    bool yes, dry_run;
} given;

static const cli_option caution_options[] = {
    {"yes", NULL, "do not ask", CLI_FLAG(&given.yes), .letter = 'y'},
    {"dry-run", NULL, "say what would go, and delete nothing", CLI_FLAG(&given.dry_run)},
    {0},
};

static const cli_option delete_options[] = {
    {"contents", "TEXT", "which run, if the pipeline has several, such as 'lead models'", CLI_TEXT(&given.contents)},
    {.group = caution_options},
    {0},
};

static const cli_option prune_options[] = {
    {"keep", "AGE", "keep the sweep runs of this many days or weeks, such as 180d or 26w", CLI_DAYS(&given.days)},
    {.group = caution_options},
    {0},
};

typedef struct {
    ttops_table runs, plans;
} doomed;

static ttops_status weigh(ttops_db *db, const ttops_expiry *expiry, doomed *what, ttops_error *err)
{
    if (ttops_weigh_sweep_runs(db, expiry, &what->runs, err) != TTOPS_OK)
        return err->status;
    return ttops_weigh_plans(db, &what->runs, expiry->days_to_keep, &what->plans, err);
}

static void free_doomed(doomed *what)
{
    ttops_table_free(&what->runs);
    ttops_table_free(&what->plans);
}

static const char *and_plans(const cli_args *args, const doomed *what)
{
    size_t count = ttops_table_rows(&what->plans);

    return count > 0 ? ttops_arena_printf(args->arena, " and %zu plan%s", count, ttops_plural(count)) : "";
}

static int64_t total(const ttops_table *runs, const char *column)
{
    int64_t sum = 0;

    for (size_t row = 0; row < ttops_table_rows(runs); row++)
        sum += ttops_table_get_integer(runs, row, column);
    return sum;
}

/* Without the run_id, which people would take for what RUN and --run mean. */
static void print_table(const ttops_table *runs)
{
    static const char *const names[] = {"pipeline_id", "run_contents", "is_replay", "git_branch",
                                        "started_at",  "results",      "attempts",  NULL};
    ttops_table shown = ttops_table_excerpt(runs, names);

    cli_print_table(&shown, 2);
    ttops_table_free(&shown);
}

static void print_runs(const cli_args *args, const char *verb, const doomed *what, const ttops_db *db)
{
    const ttops_table *runs = &what->runs;
    size_t count = ttops_table_rows(runs);
    int64_t results = total(runs, "results");

    cli_line("%s %zu sweep run%s with %lld result%s%s", verb, count, ttops_plural(count), (long long)results,
             ttops_plural((uint64_t)results), and_plans(args, what));
    if (count > 0)
        print_table(runs);
    cli_print_database(db);
}

static void print_json(const doomed *what, const ttops_db *db, bool deleted)
{
    ttops_json_writer json = {0};

    ttops_json_begin_object(&json, NULL);
    ttops_json_add_rows(&json, "sweep_runs", &what->runs);
    ttops_json_add_integer(&json, "plans", (int64_t)ttops_table_rows(&what->plans));
    ttops_json_add_boolean(&json, "deleted", deleted);
    ttops_json_add_boolean(&json, "dry_run", given.dry_run);
    cli_add_database(&json, db);
    cli_print_json(&json);
}

/* Ends its transaction before it asks, so that nobody waits for a person. */
static ttops_status preview(const cli_args *args, ttops_db *db, const ttops_expiry *expiry, doomed *what,
                            ttops_error *err)
{
    if (ttops_db_begin(db, TTOPS_DB_READ, err) != TTOPS_OK || weigh(db, expiry, what, err) != TTOPS_OK ||
        ttops_db_commit(db, err) != TTOPS_OK)
        return err->status;

    size_t count = ttops_table_rows(&what->runs);
    if (count + ttops_table_rows(&what->plans) == 0 && !given.dry_run)
        return TTOPS_OK;
    if (!args->json)
        print_runs(args, given.dry_run ? "Dry run, nothing deleted: would delete" : "About to delete", what, db);

    ttops_status status = given.dry_run ? TTOPS_OK
                                        : cli_confirm(err, "Delete %zu sweep run%s%s?", count, ttops_plural(count),
                                                      and_plans(args, what));
    if (args->json && (status == TTOPS_UNMET || given.dry_run))
        print_json(what, db, false);
    return status;
}

static bool is_as_agreed(const doomed *agreed, const doomed *what)
{
    const ttops_table *runs = &what->runs;

    for (size_t row = 0; row < ttops_table_rows(runs); row++)
        if (ttops_table_get_integer(runs, row, "run_id") != ttops_table_get_integer(&agreed->runs, row, "run_id"))
            return false;
    return total(runs, "attempts") <= total(&agreed->runs, "attempts") &&
           ttops_table_rows(&what->plans) <= ttops_table_rows(&agreed->plans);
}

static ttops_status delete_runs(const cli_args *args, ttops_db *db, const ttops_expiry *expiry, const doomed *agreed,
                                ttops_error *err)
{
    doomed what = {0};
    ttops_status status = ttops_db_begin(db, TTOPS_DB_CHANGE, err);

    if (status == TTOPS_OK)
        status = weigh(db, expiry, &what, err);
    if (status == TTOPS_OK && !given.yes && !is_as_agreed(agreed, &what))
        status = cli_fail_more_than_agreed(err);
    if (status == TTOPS_OK && ttops_table_rows(&what.runs) > 0)
        status = ttops_delete_sweep_runs(db, &what.runs, err);
    if (status == TTOPS_OK && ttops_table_rows(&what.plans) > 0)
        status = ttops_delete_plans(db, &what.plans, err);
    if (status == TTOPS_OK)
        status = ttops_db_commit(db, err);
    if (status == TTOPS_OK && args->json)
        print_json(&what, db, true);
    else if (status == TTOPS_OK)
        print_runs(args, "Deleted", &what, db);
    free_doomed(&what);
    return status;
}

static ttops_status expire(const cli_args *args, const ttops_expiry *expiry, ttops_error *err)
{
    doomed agreed = {0};
    ttops_db *db = NULL;
    ttops_status status = cli_open_db(args, &db, err);

    if (status == TTOPS_OK && (given.dry_run || !given.yes))
        status = preview(args, db, expiry, &agreed, err);
    if (status == TTOPS_OK && !given.dry_run)
        status = delete_runs(args, db, expiry, &agreed, err);
    free_doomed(&agreed);
    ttops_db_close(db);
    return status;
}

static ttops_status run_delete_run(const cli_args *args, ttops_error *err)
{
    return expire(args, &(ttops_expiry){.name = {args->operands[0], given.contents}}, err);
}

static ttops_status run_prune(const cli_args *args, ttops_error *err)
{
    if (given.days == 0)
        return ttops_fail(err, TTOPS_USAGE, "prune needs to know what to keep, such as --keep 180d");
    return expire(args, &(ttops_expiry){.days_to_keep = given.days}, err);
}

const cli_command cli_delete_run = {
    .name = "delete-run",
    .operands = "RUN",
    .summary = "Delete a sweep run with its results and its plan",
    .details = "RUN is a pipeline id, as 'ttops query sweep-runs' lists them. It says what would go, and asks.",
    .example = "ttops delete-run 1001 --yes",
    .min_operands = 1,
    .max_operands = 1,
    .uses_database = true,
    .options = delete_options,
    .run = run_delete_run,
};

const cli_command cli_prune = {
    .name = "prune",
    .operands = "",
    .summary = "Delete the sweep runs that are older than --keep",
    .details =
        "A run's age counts from its start. Old plans that got no results go too. It says what would go, and asks. Traces are not touched.",
    .example = "ttops prune --keep 180d --yes",
    .uses_database = true,
    .options = prune_options,
    .run = run_prune,
};
