#include "base/memory.h"

#include <unistd.h>

#include "base/formats/formats.h"
#include "tests/support/unit.h"

enum { GAVE_UP = 40 };

static int acts_done;

static void exit_with_acts_done(const char *reason)
{
    _exit(GAVE_UP + acts_done);
}

static void note_act(void *number)
{
    acts_done = acts_done * 10 + *(int *)number;
}

START_TEST(last_acts_are_done_latest_first_unless_withdrawn)
{
    ttops_last_act acts[] = {{note_act, &(int){1}}, {note_act, &(int){5}}, {note_act, &(int){2}}};

    ttops_set_give_up_handler(exit_with_acts_done);
    for (size_t i = 0; i < TTOPS_COUNT(acts); i++)
        ttops_promise(&acts[i]);
    ttops_withdraw(&acts[1]);
    (void)ttops_buf_reserve(&(ttops_buf){0}, SIZE_MAX);
}
END_TEST

START_TEST(a_column_that_does_not_exist_is_not_taken_for_a_null)
{
    static ttops_table table;

    ttops_set_give_up_handler(exit_with_acts_done);
    ttops_table_add_column(&table, "count", TTOPS_COLUMN_NUMBER);
    ttops_table_add_integer(&table, 1);
    (void)ttops_table_get(&table, 0, "cuont");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_exit_test(tests, last_acts_are_done_latest_first_unless_withdrawn, GAVE_UP + 21);
    tcase_add_exit_test(tests, a_column_that_does_not_exist_is_not_taken_for_a_null, GAVE_UP);
}
