#include "loader/profile/profile.h"

#include "ttops_sql.h"

enum { MOST_CORES = 1000000 };

typedef enum { NOW, BASELINE, MOMENTS } moment;

typedef struct {
    int64_t id;
    uint32_t configuration; /* its number in the reader */
    const char *chip;
} test;

typedef struct {
    ttops_timing at[MOMENTS];
} timings;

typedef struct {
    ttops_db *db;
    ttops_profile *profile;
    ttops_intern test_ids, configuration_ids; /* they number the next two lists */
    TTOPS_LIST(test) tests;
    TTOPS_LIST(timings) configurations;
    ttops_intern names;
    ttops_names kept_names;
    ttops_arena scratch;
} reader;

/* One copy of each name, which lasts as long as the profile. */
static const char *keep(reader *self, const char *name)
{
    if (!name)
        return NULL;

    uint32_t number = ttops_intern_string(&self->names, name);
    if (number >= self->kept_names.count)
        ttops_list_push(&self->kept_names, ttops_arena_text(&self->profile->arena, name));
    return self->kept_names.items[number];
}

static uint32_t number_of(const ttops_intern *ids, int64_t id)
{
    return ttops_intern_find(ids, &id, sizeof id);
}

static ttops_status take_test(void *ctx, const ttops_row *row, ttops_error *err)
{
    enum { ID, CONFIGURATION_ID, CHIP };
    reader *self = ctx;
    int64_t id = ttops_row_integer(row, ID);
    int64_t configuration_id = ttops_row_integer(row, CONFIGURATION_ID);
    uint32_t configuration = ttops_intern_bytes(&self->configuration_ids, &configuration_id, sizeof configuration_id);

    if (configuration == self->configurations.count)
        ttops_list_push(&self->configurations, (timings){0});
    if (ttops_intern_bytes(&self->test_ids, &id, sizeof id) == self->tests.count)
        ttops_list_push(&self->tests, (test){id, configuration, keep(self, ttops_row_text(row, CHIP))});
    return TTOPS_OK;
}

/* A search through some of the runs of a history, from the last of them backwards. */
typedef struct {
    reader *reader;
    moment when;
    const ttops_table *history;
    size_t end; /* the row after them */
} search;

static ttops_timing *timing_of(const search *self, const test *tested)
{
    return &self->reader->configurations.items[tested->configuration].at[self->when];
}

static double number_in(const ttops_row *row, int column)
{
    return strtod(ttops_row_span(row, column).data, NULL);
}

static ttops_status take_timing(void *ctx, const ttops_row *row, ttops_error *err)
{
    enum { TEST_ID, PLACE, DURATION, CORES };
    const search *self = ctx;
    const test *tested =
        &self->reader->tests.items[number_of(&self->reader->test_ids, ttops_row_integer(row, TEST_ID))];
    ttops_timing *timing = timing_of(self, tested);

    if (timing->ns > 0 || !ttops_row_text(row, DURATION))
        return TTOPS_OK;

    double cores = number_in(row, CORES);
    const char *run = ttops_table_get(self->history, self->end - (size_t)ttops_row_integer(row, PLACE), "pipeline_id");
    *timing = (ttops_timing){number_in(row, DURATION), cores >= 1 && cores <= MOST_CORES ? (int64_t)cores : 0,
                             tested->chip, keep(self->reader, run)};
    return TTOPS_OK;
}

/* Looks in that many runs for what still has no timing, and leaves those before them to be searched. */
static ttops_status search_runs(search *self, size_t count, ttops_error *err)
{
    enum { RUNS, TESTS, ARRAYS };
    ttops_array arrays[ARRAYS] = {0};
    size_t untimed = 0;
    ttops_status status = TTOPS_OK;

    for (size_t i = 1; i <= count; i++)
        ttops_array_add(&arrays[RUNS], ttops_table_get(self->history, self->end - i, "run_id"));
    for (size_t i = 0; i < self->reader->tests.count; i++) {
        const test *tested = &self->reader->tests.items[i];

        if (timing_of(self, tested)->ns <= 0) {
            ttops_array_add_integer(&arrays[TESTS], tested->id);
            untimed++;
        }
    }
    if (untimed > 0) {
        ttops_statement statement = ttops_statement_of_arrays(ttops_sql_profile_timings, NULL, arrays, ARRAYS);
        status = ttops_db_each_row(self->reader->db, &statement, take_timing, self, err);
    }
    self->end -= count;
    ttops_arrays_free(arrays, ARRAYS);
    return status;
}

/* Most timings are in the last runs, so the search begins with one, and goes back twice as far each time. */
static ttops_status find_timings(reader *self, const ttops_table *run, moment when, ttops_error *err)
{
    ttops_table history = {0};

    if (ttops_table_rows(run) == 0)
        return TTOPS_OK;

    ttops_status status =
        ttops_db_query(self->db, ttops_sql_history_runs, &history, err, ttops_table_get(run, 0, "run_id"), NULL);
    search back = {self, when, &history, ttops_table_rows(&history)};
    for (size_t count = 1; status == TTOPS_OK && back.end > 0; count *= 2)
        status = search_runs(&back, count < back.end ? count : back.end, err);
    ttops_table_free(&history);
    return status;
}

static ttops_status add_roofline(reader *self, ttops_span text, ttops_profile_entry *entry, ttops_error *err)
{
    ttops_json body;

    ttops_arena_reset(&self->scratch);
    if (ttops_json_parse(&self->scratch, entry->hash, text, &body, err) != TTOPS_OK)
        return err->status;

    ttops_roofline roofline =
        ttops_roofline_of(entry->operation, ttops_json_get(&body, "arguments"), &entry->timing, &self->scratch);
    if (roofline.bound)
        entry->roofline = memcpy(ttops_arena_alloc(&self->profile->arena, sizeof roofline), &roofline, sizeof roofline);
    return TTOPS_OK;
}

static ttops_status take_entry(void *ctx, const ttops_row *row, ttops_error *err)
{
    enum { ID, MODEL, HARDWARE, OPERATION, HASH, EXECUTIONS, BODY };
    reader *self = ctx;
    uint32_t number = number_of(&self->configuration_ids, ttops_row_integer(row, ID));
    timings timed = number == TTOPS_NONE ? (timings){0} : self->configurations.items[number];
    ttops_profile_entry entry = {.model = keep(self, ttops_row_text(row, MODEL)),
                                 .hardware = keep(self, ttops_row_text(row, HARDWARE)),
                                 .operation = keep(self, ttops_row_text(row, OPERATION)),
                                 .hash = ttops_arena_text(&self->profile->arena, ttops_row_text(row, HASH)),
                                 .executions = ttops_row_integer(row, EXECUTIONS),
                                 .timing = timed.at[NOW],
                                 .baseline_ns = timed.at[BASELINE].ns};

    if (entry.timing.ns > 0 && ttops_row_text(row, BODY) &&
        add_roofline(self, ttops_row_span(row, BODY), &entry, err) != TTOPS_OK)
        return err->status;
    ttops_list_push(&self->profile->entries, entry);
    return TTOPS_OK;
}

static ttops_status find_baseline(ttops_db *db, const ttops_table *run, const char *name, ttops_table *baseline,
                                  ttops_error *err)
{
    const char *run_id = ttops_table_get(run, 0, "run_id");

    if (ttops_db_query(db, ttops_sql_find_baseline, baseline, err, name, run_id) != TTOPS_OK ||
        (ttops_table_rows(baseline) == 0 &&
         ttops_find_sweep_run(db, (ttops_run_name){name}, baseline, err) != TTOPS_OK))
        return err->status;
    if (ttops_text_order(ttops_table_get(baseline, 0, "run_id"), run_id) != 0)
        return ttops_refuse_replay(baseline, "a profile", err);
    ttops_error_set(err, TTOPS_USAGE, "the sweep run %s cannot be its own baseline", name);
    ttops_error_hint(err, "name a later one with --run");
    return TTOPS_USAGE;
}

static ttops_status find_runs(ttops_db *db, ttops_run_name run, const char *baseline, ttops_profile *profile,
                              ttops_error *err)
{
    if (ttops_find_sweep_run(db, run, &profile->run, err) != TTOPS_OK ||
        ttops_refuse_replay(&profile->run, "a profile", err) != TTOPS_OK)
        return err->status;
    return baseline ? find_baseline(db, &profile->run, baseline, &profile->baseline, err) : TTOPS_OK;
}

static ttops_status read_entries(reader *self, const ttops_selection *selection, ttops_error *err)
{
    ttops_statement tests = TTOPS_STATEMENT(ttops_sql_profile_tests, NULL, TTOPS_SELECTED(selection));
    ttops_statement entries = TTOPS_STATEMENT(ttops_sql_profile_entries, NULL, TTOPS_SELECTED(selection));

    if (ttops_db_script(self->db, ttops_sql_prefer_hash_joins, NULL, err) != TTOPS_OK ||
        ttops_db_each_row(self->db, &tests, take_test, self, err) != TTOPS_OK ||
        find_timings(self, &self->profile->run, NOW, err) != TTOPS_OK ||
        find_timings(self, &self->profile->baseline, BASELINE, err) != TTOPS_OK)
        return err->status;
    return ttops_db_each_row(self->db, &entries, take_entry, self, err);
}

ttops_status ttops_read_profile(ttops_db *db, const ttops_selection *selection, ttops_run_name run,
                                const char *baseline, ttops_profile *profile, ttops_error *err)
{
    reader self = {db, profile};
    ttops_status status = find_runs(db, run, baseline, profile, err);

    if (status == TTOPS_OK)
        status = read_entries(&self, selection, err);
    if (status == TTOPS_OK)
        ttops_profile_sum_up(profile);
    ttops_intern_free(&self.test_ids);
    ttops_intern_free(&self.configuration_ids);
    ttops_intern_free(&self.names);
    ttops_list_free(&self.tests);
    ttops_list_free(&self.configurations);
    ttops_list_free(&self.kept_names);
    ttops_arena_free(&self.scratch);
    return status;
}
