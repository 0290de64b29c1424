#include "base/intern.h"

#include "tests/support/unit.h"

START_TEST(an_unused_set_has_nothing)
{
    ttops_intern set = {0};

    ck_assert_uint_eq(ttops_intern_count(&set), 0);
    ck_assert_uint_eq(ttops_intern_find(&set, "", 0), TTOPS_NONE);
}
END_TEST

START_TEST(entries_are_numbered_by_arrival_and_told_apart_by_every_byte)
{
    ttops_intern set = {0};

    ck_assert_uint_eq(ttops_intern_bytes(&set, "a\0b", 3), 0);
    ck_assert_uint_eq(ttops_intern_bytes(&set, "a\0c", 3), 1);
    ck_assert_uint_eq(ttops_intern_bytes(&set, "a\0b", 1), 2);
    ck_assert_uint_eq(ttops_intern_bytes(&set, "", 0), 3);
    ck_assert_uint_eq(ttops_intern_bytes(&set, "a\0c", 3), 1);
    ck_assert_uint_eq(ttops_intern_find(&set, "a\0b", 2), TTOPS_NONE);
    ck_assert_uint_eq(ttops_intern_count(&set), 4);
    ttops_intern_free(&set);
}
END_TEST

START_TEST(numbers_and_addresses_survive_growth)
{
    enum { ENTRIES = 300000 }; /* enough for some to share a 32-bit hash */
    ttops_intern set = {0};
    size_t wrong = 0;

    (void)ttops_intern_bytes(&set, "first", 5);
    const char *first = ttops_intern_text(&set, 0);
    for (uint64_t i = 1; i < ENTRIES; i++)
        wrong += ttops_intern_bytes(&set, &i, sizeof i) != i;
    for (uint64_t i = 1; i < ENTRIES; i++)
        wrong += ttops_intern_find(&set, &i, sizeof i) != i;
    ck_assert_uint_eq(wrong, 0);
    ck_assert_ptr_eq(ttops_intern_text(&set, 0), first);
    ck_assert_str_eq(first, "first");
    ttops_intern_free(&set);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_unused_set_has_nothing);
    tcase_add_test(tests, entries_are_numbered_by_arrival_and_told_apart_by_every_byte);
    tcase_add_test(tests, numbers_and_addresses_survive_growth);
}
