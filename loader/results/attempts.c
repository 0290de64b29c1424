#include "loader/results/attempts.h"

#include "loader/db/db.h"
#include "loader/results/tests.h"
#include "ttops_sql.h"

/* The columns of stored_attempts.sql. */
enum {
    TEST_ID,
    NUMBER,
    IS_LAST,
    TEST,
    VECTOR,
    SUITE,
    CARD,
    RUNNER_CARD,
    HOST,
    STATUS,
    OUTCOME,
    DURATION,
    FINISHED,
    ERROR,
    HAS_HASH
};

typedef struct {
    ttops_result_set *set;
    TTOPS_LIST(ttops_attempt) attempts;
} stored_run;

static ttops_status note_stored(void *ctx, const PGresult *row, ttops_error *err)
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
        .duration = strtod(PQgetvalue(row, 0, DURATION), NULL),
        .finished = ttops_row_text(row, FINISHED) ? ttops_row_integer(row, FINISHED) : TTOPS_NO_TIME,
        .error_digest = ttops_error_digest(ttops_row_text(row, ERROR)),
        .has_hash = ttops_row_is_true(row, HAS_HASH),
        .arrival = (uint32_t)ttops_row_integer(row, NUMBER),
        .test_id = (int32_t)ttops_row_integer(row, TEST_ID),
        .stored = {(int16_t)ttops_row_integer(row, NUMBER), ttops_row_is_true(row, IS_LAST)},
    };

    if (ttops_result_set_keep(run->set, &attempt, err) != TTOPS_OK)
        return err->status;
    return ttops_list_push(&run->attempts, attempt) ? TTOPS_OK : ttops_fail_memory(err);
}

/* Only those of the same modules, so that a shard costs little more as its run grows. */
static ttops_status add_stored(ttops_db *db, const char *run_id, stored_run *run, ttops_attempts *attempts,
                               ttops_error *err)
{
    ttops_intern modules = {0};
    ttops_array names = {0};
    ttops_status status = TTOPS_OK;
    uint32_t number = 0;

    for (size_t i = 0; status == TTOPS_OK && i < attempts->count; i++)
        status = ttops_intern_add_text(&modules, attempts->items[i]->test, &number, err);
    ttops_array_add_set(&names, &modules, 0);

    ttops_statement statement = {ttops_sql_stored_attempts, NULL, 2, {run_id, ttops_array_text(&names)}};
    if (status == TTOPS_OK)
        status = ttops_db_each_row(db, &statement, note_stored, run, err);
    for (size_t i = 0; status == TTOPS_OK && i < run->attempts.count; i++)
        if (!ttops_list_push(attempts, &run->attempts.items[i]))
            status = ttops_fail_memory(err);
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
        {ttops_sql_drop_attempts, NULL, 3, {run_id, ttops_array_text(&dropped[0]), ttops_array_text(&dropped[1])}},
        {ttops_sql_renumber_attempts,
         NULL,
         5,
         {run_id, ttops_array_text(&moved[0]), ttops_array_text(&moved[1]), ttops_array_text(&moved[2]),
          ttops_array_text(&moved[3])}},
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

static ttops_status copy_attempts(ttops_db *db, const char *run_id, ttops_result_set *set,
                                  const ttops_attempts *attempts, ttops_error *err)
{
    ttops_copy copy = {.db = db, .sql = ttops_sql_copy_attempts};
    int32_t run = (int32_t)strtol(run_id, NULL, 10);
    ttops_status status = ttops_store_tests(db, attempts, err);

    for (size_t i = 0; status == TTOPS_OK && i < attempts->count; i++)
        status = copy_attempt(&copy, run, set, attempts->items[i], err);
    return ttops_copy_end(&copy, status, err);
}

ttops_status ttops_store_attempts(ttops_db *db, const char *run_id, ttops_result_set *set, ttops_attempts *attempts,
                                  size_t *written, ttops_error *err)
{
    stored_run run = {.set = set};
    ttops_status status = add_stored(db, run_id, &run, attempts, err);

    if (status == TTOPS_OK)
        status = ttops_take_turns(attempts, err);
    if (status == TTOPS_OK)
        status = make_room(db, run_id, &run, err);
    keep_new(attempts);
    ttops_list_free(&run.attempts);
    *written += attempts->count;
    return status == TTOPS_OK && attempts->count > 0 ? copy_attempts(db, run_id, set, attempts, err) : status;
}
