/* What a file of Check tests includes. Each test runs in a process of its own, at the top of the repository. */
#ifndef TTOPS_TESTS_SUPPORT_UNIT_H
#define TTOPS_TESTS_SUPPORT_UNIT_H

#include <check.h>

#include "base/error.h"

/* Defined by each file: calls tcase_add_test, or tcase_add_loop_test, for its tests. */
void add_tests(TCase *tests);

/* Fails with the recorded message unless `call`, which was given `err`, returns TTOPS_OK. */
#define assert_ok(call, err) ck_assert_msg((call) == TTOPS_OK, "%s: %s", #call, (err)->message)

#endif
