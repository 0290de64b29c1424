#include "loader/results/tests.h"

#include "base/text.h"
#include "loader/db/db.h"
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
static ttops_status number_suite(test_finder *finder, ttops_attempt *attempt, ttops_error *err)
{
    const char *labels[SUITE_LABELS] = {attempt->test, attempt->suite, attempt->card, attempt->runner_card};
    size_t known = ttops_intern_count(&finder->suites);
    uint32_t number = 0;

    ttops_buf_clear(&finder->key);
    for (size_t i = 0; i < SUITE_LABELS; i++) {
        ttops_buf_add_text(&finder->key, labels[i] ? labels[i] : "");
        ttops_buf_add_char(&finder->key, '\0');
    }
    if (ttops_intern_add_buf(&finder->suites, &finder->key, &number, err) != TTOPS_OK)
        return err->status;
    for (size_t i = 0; number == known && i < SUITE_LABELS; i++)
        ttops_array_add(&finder->labels[i], labels[i]);
    attempt->test_id = (int32_t)number;
    return TTOPS_OK;
}

static ttops_status store_suites(ttops_db *db, test_finder *finder, const ttops_attempts *attempts, int64_t *last_test,
                                 ttops_error *err)
{
    ttops_table suites = {0};
    ttops_table last = {0};

    for (size_t i = 0; i < attempts->count; i++)
        if (number_suite(finder, attempts->items[i], err) != TTOPS_OK)
            return err->status;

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
static ttops_status find_test(test_finder *finder, int64_t suite_id, const char *vector, int64_t if_new, int64_t *id,
                              ttops_error *err)
{
    uint32_t number = 0;

    ttops_buf_clear(&finder->key);
    ttops_buf_add(&finder->key, &suite_id, sizeof suite_id);
    ttops_buf_add_text(&finder->key, vector);
    if (ttops_intern_add_buf(&finder->tests, &finder->key, &number, err) != TTOPS_OK)
        return err->status;
    if (number == finder->test_ids.count && !ttops_list_push(&finder->test_ids, if_new))
        return ttops_fail_memory(err);
    *id = finder->test_ids.items[number];
    return TTOPS_OK;
}

static ttops_status note_known_test(void *ctx, const PGresult *row, ttops_error *err)
{
    int64_t id = ttops_row_integer(row, 0);

    return find_test(ctx, ttops_row_integer(row, 1), ttops_row_text(row, 2), id, &id, err);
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
        int64_t id = 0;

        if (last_test == INT32_MAX)
            return ttops_fail(err, TTOPS_DATABASE, "the database has no ids left for tests");
        if (find_test(finder, suite_id, attempt->vector, last_test + 1, &id, err) != TTOPS_OK)
            return err->status;
        attempt->test_id = (int32_t)id;
        if (id <= last_test)
            continue;
        last_test = id;
        if (ttops_copy_row(copy, 4, err) != TTOPS_OK)
            return err->status;
        ttops_copy_int32(copy, attempt->test_id);
        ttops_copy_int32(copy, (int32_t)suite_id);
        ttops_copy_boolean(copy, attempt->has_hash);
        ttops_copy_string(copy, attempt->vector);
    }
    return TTOPS_OK;
}

ttops_status ttops_store_tests(ttops_db *db, const ttops_attempts *attempts, ttops_error *err)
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
