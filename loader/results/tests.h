/* Finds or stores the test that each attempt is at. */
#ifndef TTOPS_LOADER_RESULTS_TESTS_H
#define TTOPS_LOADER_RESULTS_TESTS_H

#include "loader/db/db.h"
#include "sweep/results/results.h"

/* Sets each test_id. Call inside a writing transaction. */
ttops_status ttops_store_tests(ttops_db *db, const ttops_attempts *attempts, ttops_error *err);

#endif
