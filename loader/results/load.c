/* Stores sweep results: the tests, the attempts at them, and the runs that those belong to. */
#include "loader/results/results.h"

#include "ttops_sql.h"

enum { SUITE_LABELS = 4 };

typedef struct {
    ttops_intern suites;
    ttops_array labels[SUITE_LABELS];
    ttops_ids suite_ids;
    ttops_intern tests; /* a suite's id and a vector */
    ttops_ids test_ids;
    ttops_buf key;
} test_finder;

/* Until the tests are known, test_id holds the number of the attempt's suite. */
static void number_suite(test_finder *finder, ttops_attempt *attempt)
{
    const char *labels[SUITE_LABELS] = {attempt->test, attempt->suite, attempt->card, attempt->runner_card};
    size_t known = ttops_intern_count(&finder->suites);

    ttops_buf_clear(&finder->key);
    for (size_t i = 0; i < SUITE_LABELS; i++) {
        ttops_buf_add_text(&finder->key, labels[i] ? labels[i] : "");
        ttops_buf_add_char(&finder->key, '\0');
    }
    attempt->test_id = (int32_t)ttops_intern_buf(&finder->suites, &finder->key);
    for (size_t i = 0; ttops_intern_count(&finder->suites) > known && i < SUITE_LABELS; i++)
        ttops_array_add(&finder->labels[i], labels[i]);
}

static ttops_status store_suites(ttops_db *db, test_finder *finder, const ttops_attempts *attempts, int64_t *last_test,
                                 ttops_error *err)
{
    ttops_table suites = {0};
    ttops_table last = {0};

    for (size_t i = 0; i < attempts->count; i++)
        number_suite(finder, attempts->items[i]);

    const ttops_statement statements[] = {
        ttops_statement_of_arrays(ttops_sql_add_suites, &suites, finder->labels, SUITE_LABELS),
        {ttops_sql_last_test, &last},
    };
    ttops_status status = ttops_db_run(db, statements, TTOPS_COUNT(statements), err);

    if (status == TTOPS_OK)
        status = ttops_ids_take(&finder->suite_ids, &suites, ttops_intern_count(&finder->suites), err);
    *last_test = ttops_table_get_integer(&last, 0, "test_id");
    ttops_table_free(&suites);
    ttops_table_free(&last);
    return status;
}

/* A test that is new to the finder gets the id `if_new`. */
static int64_t find_test(test_finder *finder, int64_t suite_id, const char *vector, int64_t if_new)
{
    ttops_buf_clear(&finder->key);
    ttops_buf_add(&finder->key, &suite_id, sizeof suite_id);
    ttops_buf_add_text(&finder->key, vector);

    uint32_t number = ttops_intern_buf(&finder->tests, &finder->key);
    if (number == finder->test_ids.count)
        ttops_list_push(&finder->test_ids, if_new);
    return finder->test_ids.items[number];
}

static ttops_status note_known_test(void *ctx, const ttops_row *row, ttops_error *err)
{
    (void)find_test(ctx, ttops_row_integer(row, 1), ttops_row_text(row, 2), ttops_row_integer(row, 0));
    return TTOPS_OK;
}

static ttops_status read_known_tests(ttops_db *db, test_finder *finder, ttops_error *err)
{
    ttops_array suite_ids = {0};

    for (size_t i = 0; i < finder->suite_ids.count; i++)
        ttops_array_add_integer(&suite_ids, finder->suite_ids.items[i]);

    ttops_statement statement = ttops_statement_of_arrays(ttops_sql_known_tests, NULL, &suite_ids, 1);
    ttops_status status = ttops_db_each_row(db, &statement, note_known_test, finder, err);
    ttops_arrays_free(&suite_ids, 1);
    return status;
}

static ttops_status copy_new_tests(ttops_copy *copy, test_finder *finder, const ttops_attempts *attempts,
                                   int64_t last_test, ttops_error *err)
{
    for (size_t i = 0; i < attempts->count; i++) {
        ttops_attempt *attempt = attempts->items[i];
        int64_t suite_id = finder->suite_ids.items[attempt->test_id];

        if (last_test == INT32_MAX)
            return ttops_fail(err, TTOPS_DATABASE, "the database has no ids left for tests");
        attempt->test_id = (int32_t)find_test(finder, suite_id, attempt->vector, last_test + 1);
        if (attempt->test_id <= last_test)
            continue;
        last_test = attempt->test_id;
        if (ttops_copy_row(copy, 4, err) != TTOPS_OK)
            return err->status;
        ttops_copy_int32(copy, attempt->test_id);
        ttops_copy_int32(copy, (int32_t)suite_id);
        ttops_copy_boolean(copy, attempt->has_hash);
        ttops_copy_string(copy, attempt->vector);
    }
    return TTOPS_OK;
}

/* Finds or stores the test that each attempt is at, and sets its test_id. */
static ttops_status store_tests(ttops_db *db, const ttops_attempts *attempts, ttops_error *err)
{
    test_finder finder = {0};
    ttops_copy copy = {.db = db, .sql = ttops_sql_copy_tests};
    int64_t last_test = 0;
    ttops_status status = store_suites(db, &finder, attempts, &last_test, err);

    if (status == TTOPS_OK)
        status = read_known_tests(db, &finder, err);
    if (status == TTOPS_OK)
        status = copy_new_tests(&copy, &finder, attempts, last_test, err);
    ttops_intern_free(&finder.suites);
    ttops_arrays_free(finder.labels, SUITE_LABELS);
    ttops_list_free(&finder.suite_ids);
    ttops_intern_free(&finder.tests);
    ttops_list_free(&finder.test_ids);
    ttops_buf_free(&finder.key);
    return ttops_copy_end(&copy, status, err);
}

/* The columns of stored_attempts.sql. */
enum { TEST_ID, NUMBER, IS_LAST, TEST, VECTOR, SUITE, CARD, RUNNER_CARD };
enum { HOST = RUNNER_CARD + 1, STATUS, OUTCOME, DURATION, FINISHED, ERROR, HAS_HASH };

typedef struct {
    ttops_result_set *set;
    TTOPS_LIST(ttops_attempt) attempts;
} stored_run;

static ttops_status note_stored(void *ctx, const ttops_row *row, ttops_error *err)
{
    stored_run *run = ctx;
    ttops_attempt attempt = {
        .test = ttops_row_text(row, TEST),
        .vector = ttops_row_text(row, VECTOR),
        .suite = ttops_row_text(row, SUITE),
        .card = ttops_row_text(row, CARD),
        .runner_card = ttops_row_text(row, RUNNER_CARD),
        .host = ttops_row_text(row, HOST),
        .status = ttops_row_text(row, STATUS),
        .outcome = ttops_row_text(row, OUTCOME),
        .duration = strtod(ttops_row_span(row, DURATION).data, NULL),
        .finished = ttops_row_text(row, FINISHED) ? ttops_row_integer(row, FINISHED) : TTOPS_NO_TIME,
        .error_digest = ttops_error_digest(ttops_row_text(row, ERROR)),
        .has_hash = ttops_row_is_true(row, HAS_HASH),
        .arrival = (uint32_t)ttops_row_integer(row, NUMBER),
        .test_id = (int32_t)ttops_row_integer(row, TEST_ID),
        .stored = {(int16_t)ttops_row_integer(row, NUMBER), ttops_row_is_true(row, IS_LAST)},
    };

    ttops_result_set_keep(run->set, &attempt);
    ttops_list_push(&run->attempts, attempt);
    return TTOPS_OK;
}

/* Only those of the same modules, so that a shard costs little more as its run grows. */
static ttops_status add_stored(ttops_db *db, const char *run_id, stored_run *run, ttops_attempts *attempts,
                               ttops_error *err)
{
    ttops_intern modules = {0};
    ttops_array names = {0};

    for (size_t i = 0; i < attempts->count; i++)
        (void)ttops_intern_string(&modules, attempts->items[i]->test);
    ttops_array_add_set(&names, &modules, 0);

    ttops_statement statement = TTOPS_STATEMENT(ttops_sql_stored_attempts, NULL, run_id, ttops_array_text(&names));
    ttops_status status = ttops_db_each_row(db, &statement, note_stored, run, err);
    for (size_t i = 0; i < run->attempts.count; i++)
        ttops_list_push(attempts, &run->attempts.items[i]);
    ttops_intern_free(&modules);
    ttops_arrays_free(&names, 1);
    return status;
}

static ttops_status make_room(ttops_db *db, const char *run_id, const stored_run *run, ttops_error *err)
{
    ttops_array dropped[2] = {0};
    ttops_array moved[4] = {0};
    size_t changes = 0;

    for (size_t i = 0; i < run->attempts.count; i++) {
        const ttops_attempt *attempt = &run->attempts.items[i];
        ttops_array *arrays = attempt->turn.number == 0 ? dropped : moved;

        if (attempt->turn.number == attempt->stored.number && attempt->turn.is_last == attempt->stored.is_last)
            continue;
        changes++;
        ttops_array_add_integer(&arrays[0], attempt->test_id);
        ttops_array_add_integer(&arrays[1], attempt->stored.number);
        if (arrays == moved) {
            ttops_array_add_integer(&moved[2], attempt->turn.number);
            ttops_array_add_integer(&moved[3], attempt->turn.is_last);
        }
    }

    const ttops_statement statements[] = {
        TTOPS_STATEMENT(ttops_sql_drop_attempts, NULL, run_id, ttops_array_text(&dropped[0]),
                        ttops_array_text(&dropped[1])),
        TTOPS_STATEMENT(ttops_sql_renumber_attempts, NULL, run_id, ttops_array_text(&moved[0]),
                        ttops_array_text(&moved[1]), ttops_array_text(&moved[2]), ttops_array_text(&moved[3])),
    };
    ttops_status status = changes > 0 ? ttops_db_run(db, statements, TTOPS_COUNT(statements), err) : TTOPS_OK;
    ttops_arrays_free(dropped, TTOPS_COUNT(dropped));
    ttops_arrays_free(moved, TTOPS_COUNT(moved));
    return status;
}

static int by_arrival(const void *left, const void *right)
{
    return TTOPS_ORDER((*(ttops_attempt *const *)left)->arrival, (*(ttops_attempt *const *)right)->arrival);
}

/* In the order of the files, which is that of the spool, and night after night about that of the tests' ids. */
static void keep_new(ttops_attempts *attempts)
{
    size_t kept = 0;

    for (size_t i = 0; i < attempts->count; i++)
        if (attempts->items[i]->turn.number > 0 && attempts->items[i]->stored.number == 0)
            attempts->items[kept++] = attempts->items[i];
    attempts->count = kept;
    ttops_list_sort(attempts, by_arrival);
}

static ttops_status copy_attempt(ttops_copy *copy, int32_t run_id, ttops_result_set *set, const ttops_attempt *attempt,
                                 ttops_error *err)
{
    const char *details[TTOPS_DETAILS];

    if (ttops_result_set_details(set, attempt, details, err) != TTOPS_OK || ttops_copy_row(copy, 16, err) != TTOPS_OK)
        return err->status;
    ttops_copy_int32(copy, run_id);
    ttops_copy_int32(copy, attempt->test_id);
    ttops_copy_int16(copy, attempt->turn.number);
    ttops_copy_boolean(copy, attempt->turn.is_last);
    ttops_copy_string(copy, attempt->outcome);
    ttops_copy_time(copy, attempt->started);
    ttops_copy_time(copy, attempt->finished);
    if (attempt->duration_metric)
        ttops_copy_double(copy, attempt->duration);
    else
        ttops_copy_null(copy);
    ttops_copy_string(copy, attempt->duration_metric);
    ttops_copy_string(copy, attempt->status);
    ttops_copy_string(copy, attempt->host);
    ttops_copy_string(copy, attempt->sha);
    ttops_copy_string(copy, details[TTOPS_DETAIL_ERROR]);
    ttops_copy_string(copy, details[TTOPS_DETAIL_ERROR_HASH]);
    ttops_copy_string(copy, details[TTOPS_DETAIL_MESSAGE]);
    ttops_copy_jsonb(copy, details[TTOPS_DETAIL_METRICS]);
    return TTOPS_OK;
}

/* Stores those of the set's `attempts` that the run lacks, and adds their number to *written. The list is used up. */
static ttops_status store_attempts(ttops_db *db, const char *run_id, ttops_result_set *set, ttops_attempts *attempts,
                                   size_t *written, ttops_error *err)
{
    stored_run run = {.set = set};
    ttops_copy copy = {.db = db, .sql = ttops_sql_copy_attempts};
    int32_t run_number = (int32_t)strtol(run_id, NULL, 10);
    ttops_status status = add_stored(db, run_id, &run, attempts, err);

    if (status == TTOPS_OK)
        status = ttops_take_turns(attempts, err);
    if (status == TTOPS_OK)
        status = make_room(db, run_id, &run, err);
    keep_new(attempts);
    ttops_list_free(&run.attempts);
    *written += attempts->count;
    if (status == TTOPS_OK && attempts->count > 0)
        status = store_tests(db, attempts, err);
    if (status == TTOPS_OK && attempts->count > 0)
        status = ttops_db_query(db, ttops_sql_revise_sweep_run, NULL, err, run_id);
    for (size_t i = 0; status == TTOPS_OK && i < attempts->count; i++)
        status = copy_attempt(&copy, run_number, set, attempts->items[i], err);
    return ttops_copy_end(&copy, status, err);
}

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

/* The first row of *matches is the run, if it is stored. */
static ttops_status match_run(ttops_db *db, const ttops_shard_group *group, ttops_table *matches, ttops_error *err)
{
    const ttops_run_facts *facts = &group->facts;

    if (ttops_db_query(db, ttops_sql_match_sweep_run, matches, err, facts->pipeline,
                       ttops_boolean_text(group->is_replay), facts->name, facts->workflow,
                       contents_of(facts)) != TTOPS_OK)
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
    return ttops_db_send_arrays(load->db, ttops_sql_delete_sweep_runs, NULL, &run, 1, err);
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
    ttops_digits start = ttops_digits_of(anchor.period.start);

    return ttops_db_query(db, ttops_sql_describe_sweep_run, NULL, err, run_id, facts->name, facts->workflow,
                          totals->type, facts->branch, facts->sha ? facts->sha : anchor.sha,
                          anchor.period.start == TTOPS_NO_TIME ? NULL : start.text, ttops_array_text(&totals->cards),
                          ttops_boolean_text(totals->has_run_object), group->given.branch, group->given.sha,
                          group->job.pull_request);
}

/* A run object makes its run even with no results: that nothing ran is what a gate must see. */
static ttops_status store_group(results_load *load, const ttops_shard_group *group, ttops_table *run,
                                shard_totals *totals, ttops_error *err)
{
    if (ttops_table_rows(run) == 0) {
        ttops_table_free(run);
        if (ttops_db_query(load->db, ttops_sql_add_sweep_run, run, err, group->facts.pipeline,
                           contents_of(&group->facts), totals->type) != TTOPS_OK)
            return err->status;
    }

    const char *run_id = ttops_table_get(run, 0, "run_id");
    ttops_attempts attempts =
        ttops_group_attempts(group, totals->has_several_cards ? NULL : totals->sole_card, load->set);
    for (size_t i = 0; i < attempts.count; i++)
        add_card(totals, attempts.items[i]->runner_card);

    ttops_status status = describe_run(load->db, run_id, group, totals, err);
    if (status == TTOPS_OK)
        status = store_attempts(load->db, run_id, load->set, &attempts, &load->summary->written, err);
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
    return status == TTOPS_OK ? ttops_keep_checkpoints(db, err) : status;
}
