/* The statistics alone, on more nights and seeds than a database could take in the time. */
#include "sweep/history/history.h"

#include <math.h>

#include "tests/support/unit.h"

enum { TESTS = 600, MODULES = 12, RUNNERS = 5, NIGHTS = 60, SETTLED = 12, SEEDS = 6 };

typedef struct {
    unsigned short random[3];
    double step; /* of the tests of module 0, from night 30 */
    bool is_reversed;
} world;

/* Student's t with five degrees of freedom. */
static double heavy_noise(world *made)
{
    double normals[6];
    double squares = 0;

    for (size_t i = 0; i < TTOPS_COUNT(normals); i++) {
        normals[i] = sqrt(-2 * log(1 - erand48(made->random))) * cos(2 * M_PI * erand48(made->random));
        squares += i > 0 ? normals[i] * normals[i] : 0;
    }
    return normals[0] / sqrt(squares / 3);
}

/* The tests' noise runs from 0.2% to 20%, and one runner is 6% slower than the rest. */
static void take_night(ttops_history *history, world *made, uint64_t night)
{
    static ttops_observation results[TESTS];

    for (uint64_t test = 0; test < TESTS; test++) {
        uint64_t runner = (test / MODULES + night) % RUNNERS;
        double spread = 0.002 * pow(100, pow((double)test / TESTS, 2));
        double factor = (runner == 0 ? 1.06 : 1) * (test % MODULES == 0 && night >= 30 ? 1 + made->step : 1);

        results[test] = (ttops_observation){test + 1, test % MODULES + 1, 1, runner + 1, TTOPS_PASSED, true};
        for (size_t metric = 0; metric < TTOPS_METRICS; metric++)
            results[test].metrics[metric] = NAN;
        results[test].metrics[TTOPS_METRIC_KERNEL] = 5000 * factor * exp(spread * heavy_noise(made));
    }
    ttops_history_begin_run(history, &(ttops_run_outline){night, 1, night, 1, (int64_t)night * 86400});
    for (size_t i = 0; i < TESTS; i++)
        ttops_history_observe(history, &results[made->is_reversed ? TESTS - 1 - i : i]);
    ttops_history_end_run(history);
}

/* Returns how many alarms came after the first nights, and puts the last in *alarm without its symptoms. */
static size_t count_alarms(world made, ttops_cause *alarm)
{
    ttops_history *history = ttops_history_new(15);
    size_t alarms = 0;

    for (uint64_t night = 1; night <= NIGHTS; night++) {
        take_night(history, &made, night);

        ttops_causes causes = ttops_history_causes(history);
        for (size_t i = 0; night > SETTLED && i < causes.count; i++) {
            alarms += causes.items[i].is_new;
            *alarm = causes.items[i].is_new ? causes.items[i] : *alarm;
        }
        ttops_causes_free(&causes);
    }
    ttops_history_free(history);
    return alarms;
}

START_TEST(noise_alone_seldom_raises_an_alarm)
{
    ttops_cause alarm = {0};
    size_t alarms = 0;

    for (int seed = 0; seed < SEEDS; seed++)
        alarms += count_alarms((world){{(unsigned short)seed, 1, 2}}, &alarm);
    ck_assert_uint_le(alarms, SEEDS * (NIGHTS - SETTLED) / 100);
}
END_TEST

START_TEST(a_small_step_is_one_alarm_at_its_commit_in_any_order_of_results)
{
    ttops_cause alarm = {0};
    ttops_cause reversed = {0};

    ck_assert_uint_eq(count_alarms((world){{(unsigned short)_i, 3, 4}, 0.06}, &alarm), 1);
    ck_assert(alarm.kind == TTOPS_SLOWDOWN && alarm.last_good == 29 && alarm.first_bad == 30 && !alarm.is_drift);
    ck_assert_double_eq_tol(alarm.size, log(1.06), 0.01);
    ck_assert_uint_eq(count_alarms((world){{(unsigned short)_i, 3, 4}, 0.06, true}, &reversed), 1);
    ck_assert(reversed.key == alarm.key && reversed.size == alarm.size &&
              reversed.symptoms.count == alarm.symptoms.count);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, noise_alone_seldom_raises_an_alarm);
    tcase_add_loop_test(tests, a_small_step_is_one_alarm_at_its_commit_in_any_order_of_results, 0, 3);
}
