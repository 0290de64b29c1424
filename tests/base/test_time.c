#include "base/time.h"

#include <stdlib.h>
#include <time.h>

#include "tests/support/unit.h"

#define SECONDS INT64_C(1000000)
#define TWO_AM (1775008800 * SECONDS) /* date -u +%s -d 2026-04-01T02:00:00Z */

static const struct {
    const char *text;
    int64_t microseconds;
} times[] = {
    {"2026-04-01T02:00:00Z", TWO_AM},
    {"2026-04-01t02:00:00z", TWO_AM},
    {"2026-04-01T02:00:00", TWO_AM},
    {"2026-04-01 02:00:00 UTC", TWO_AM},
    {"2026-04-01_02-00-00", TWO_AM},
    {"2026-04-01T02:00:01.25Z", TWO_AM + 1250000},
    {"2026-04-01T02:00:00,5", TWO_AM + 500000},
    {"2026-04-01T02:00:00.123456789Z", TWO_AM + 123456},
    {"2026-04-01T04:00:00+02:00", TWO_AM},
    {"2026-04-01T04:00:00+02", TWO_AM},
    {"2026-04-01 07:30:00 +0530", TWO_AM},
    {"2026-03-31T22:30:00-03:30", TWO_AM},
    {"1969-12-31T23:59:59.5Z", -500000},
    {"2024-02-29T00:00:00Z", 1709164800 * SECONDS},
    {"9999-12-31T23:59:59Z", 253402300799 * SECONDS},
};

static const char *const not_times[] = {
    "",
    "2026-04-01",
    "2026-04-01T02:00",
    "2026-4-1T02:00:00",
    "01/04/2026 02:00:00",
    "1775008800",
    "2026-02-29T00:00:00Z",
    "2026-00-01T00:00:00Z",
    "2026-13-01T00:00:00Z",
    "2026-04-00T00:00:00Z",
    "2026-04-01T24:00:00Z",
    "2026-04-01T02:60:00Z",
    "2026-04-01T02:00:61Z",
    "2026-04-01T02:00:00+",
    "2026-04-01T02:00:00+2",
    "2026-04-01T02:00:00+02:",
    "2026-04-01T02:00:00+24:00",
    "2026-04-01T02:00:00+02:60",
    "2026-04-01T02:00:00+02:00x",
    "2026-04-01T02:00:00 CET",
};

START_TEST(a_time_is_read_alike_in_any_local_zone)
{
    int64_t microseconds = 0;

    ck_assert_int_eq(setenv("TZ", "EST5EDT", 1), 0);
    tzset();
    ck_assert_msg(ttops_parse_timestamp(times[_i].text, &microseconds), "refused %s", times[_i].text);
    ck_assert_int_eq(microseconds, times[_i].microseconds);
}
END_TEST

START_TEST(anything_else_is_refused)
{
    int64_t microseconds = 0;

    ck_assert_msg(!ttops_parse_timestamp(not_times[_i], &microseconds), "took '%s'", not_times[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_time_is_read_alike_in_any_local_zone, 0, TTOPS_COUNT(times));
    tcase_add_loop_test(tests, anything_else_is_refused, 0, TTOPS_COUNT(not_times));
}
