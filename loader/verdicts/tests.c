/* Which stored tests are one test: those that name a configuration by different hashes, or lack some of its labels. */
#include "loader/verdicts/chronicle.h"
#include "ttops_sql.h"

enum { NAME, SUITE, CARD_TYPE, RUNNER_CARD, LABELS };

static ttops_status read_suites(ttops_chronicle *chronicle, ttops_error *err)
{
    static const char *const columns[LABELS] = {"full_test_name", "suite", "card_type", "runner_card"};
    ttops_table *rows = &chronicle->suites.rows;

    if (ttops_db_script(chronicle->db, ttops_sql_history_suites, rows, err) != TTOPS_OK)
        return err->status;
    ttops_lookup_index(&chronicle->suites);
    for (size_t row = 0; row < ttops_table_rows(rows); row++) {
        ttops_stored_suite suite;

        for (size_t i = 0; i < LABELS; i++)
            suite.labels[i] = ttops_key(ttops_table_get(rows, row, columns[i]));
        ttops_list_push(&chronicle->labels, suite);
    }
    return TTOPS_OK;
}

/* For now, its key is that of its name and hash alone. */
static ttops_status add_test(void *ctx, const ttops_row *row, ttops_error *err)
{
    enum { ID, SUITE_ID, CONFIGURATION, HAS_HASH, IS_RETIRED, HASH };
    ttops_chronicle *chronicle = ctx;
    const char *hash = ttops_arena_text(&chronicle->hashes, ttops_row_text(row, HASH));
    uint32_t suite = ttops_lookup_find(&chronicle->suites, ttops_row_integer(row, SUITE_ID));

    if (suite == TTOPS_NONE)
        return ttops_fail(err, TTOPS_DATABASE, "the sweep test %s has no suite", ttops_row_text(row, ID));
    ttops_list_push(&chronicle->tests,
                    (ttops_stored_test){ttops_key_of_both(chronicle->labels.items[suite].labels[NAME], ttops_key(hash)),
                                        ttops_row_integer(row, CONFIGURATION), hash,
                                        (uint32_t)ttops_row_integer(row, ID), suite, ttops_row_is_true(row, HAS_HASH),
                                        ttops_row_is_true(row, IS_RETIRED)});
    return TTOPS_OK;
}

/* How many labels `other` has; or 0 unless it has all that `own` has. */
static size_t labels_in_common(const ttops_stored_suite *own, const ttops_stored_suite *other)
{
    size_t count = 0;

    for (size_t i = 0; i < LABELS; i++) {
        if (own->labels[i] != 0 && own->labels[i] != other->labels[i])
            return 0;
        count += other->labels[i] != 0;
    }
    return count;
}

static uint64_t key_of_labels(const ttops_stored_suite *suite)
{
    return ttops_key_of_both(suite->labels[SUITE],
                             ttops_key_of_both(suite->labels[CARD_TYPE], suite->labels[RUNNER_CARD]));
}

/* Of the tests of one name and hash, the suite of the one that says most and agrees with `own`. */
static uint32_t fullest_suite(const ttops_chronicle *chronicle, const ttops_stored_test *kin, size_t count,
                              uint32_t own)
{
    const ttops_stored_suite *suites = chronicle->labels.items;
    uint32_t best = own;

    for (size_t i = 0; i < count; i++) {
        const ttops_stored_suite *other = &suites[kin[i].suite];
        int order = TTOPS_ORDER(labels_in_common(&suites[own], other), labels_in_common(&suites[own], &suites[best]));

        if (order > 0 || (order == 0 && key_of_labels(other) < key_of_labels(&suites[best])))
            best = kin[i].suite;
    }
    return best;
}

static int by_key(const void *left, const void *right)
{
    return TTOPS_ORDER(((const ttops_stored_test *)left)->key, ((const ttops_stored_test *)right)->key);
}

static int by_id(const void *left, const void *right)
{
    return TTOPS_ORDER(((const ttops_stored_test *)left)->id, ((const ttops_stored_test *)right)->id);
}

ttops_status ttops_read_tests(ttops_chronicle *chronicle, ttops_error *err)
{
    if (read_suites(chronicle, err) != TTOPS_OK ||
        ttops_db_each_row(chronicle->db, &(ttops_statement){ttops_sql_history_tests}, add_test, chronicle, err) !=
            TTOPS_OK)
        return err->status;

    ttops_list_sort(&chronicle->tests, by_key);
    for (size_t first = 0, count = 1; first < chronicle->tests.count; first += count) {
        ttops_stored_test *kin = &chronicle->tests.items[first];

        for (count = 1; first + count < chronicle->tests.count && kin[count].key == kin->key;)
            count++;
        for (size_t i = 0; i < count; i++) {
            kin[i].suite = fullest_suite(chronicle, kin, count, kin[i].suite);
            kin[i].key = ttops_key_of_both(kin[i].key, key_of_labels(&chronicle->labels.items[kin[i].suite]));
        }
    }
    ttops_list_sort(&chronicle->tests, by_id);
    return TTOPS_OK;
}

const ttops_stored_test *ttops_test_with_id(const ttops_chronicle *chronicle, int64_t id)
{
    const ttops_stored_test wanted = {.id = (uint32_t)id};

    return chronicle->tests.count > 0
               ? bsearch(&wanted, chronicle->tests.items, chronicle->tests.count, sizeof wanted, by_id)
               : NULL;
}

void ttops_describe_test(const ttops_chronicle *chronicle, const ttops_stored_test *test, ttops_observation *attempt)
{
    const uint64_t *labels = chronicle->labels.items[test->suite].labels;

    attempt->test = test->key;
    attempt->module = labels[NAME];
    attempt->card = ttops_key_of_both(labels[CARD_TYPE], labels[RUNNER_CARD]);
}
