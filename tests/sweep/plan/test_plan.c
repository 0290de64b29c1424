#include "sweep/plan/plan.h"

#include <math.h>
#include <stdio.h>

#include "tests/support/unit.h"

enum { CONFIGS = 3000, OPERATIONS = 40, PLATFORMS = 3, SHARDS = 8, NIGHTS = 30, LONGEST_WAIT = 15, SEEDS = 3 };
enum { FEW = 100, MANY = 4 }; /* the many would take more than the whole budget */

static double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) / 0x1p53;
}

/* A few operations have most configurations, and a few configurations most executions. Tests take from 1 to 60 s. */
typedef struct {
    ttops_plan plan;
    double seconds[CONFIGS];  /* the truth */
    double measured[CONFIGS]; /* 0 until it has run */
    double work, executions;
    uint64_t random;
    size_t one_in;
} world;

static void create(world *self)
{
    self->plan = (ttops_plan){.platforms = PLATFORMS, .operations = OPERATIONS, .most_shards = SHARDS};
    for (uint32_t i = 0; i < CONFIGS; i++) {
        double place = uniform(&self->random);
        ttops_candidate each = {(uint32_t)(place > 0.6) + (place > 0.9),
                                i < OPERATIONS ? i : (uint32_t)(OPERATIONS * pow(uniform(&self->random), 3)),
                                floor(pow(5000, pow(uniform(&self->random), 3)))};

        self->seconds[i] = (1 + each.operation % 5) * pow(12, uniform(&self->random));
        self->work += self->seconds[i];
        self->executions += each.executions;
        ttops_list_push(&self->plan.candidates, each);
    }
    self->plan.budget = self->work / 5 / SHARDS;
}

static void check_shards(const ttops_plan *plan)
{
    double seconds[SHARDS] = {0};
    bool runs[OPERATIONS] = {0};

    ck_assert_uint_eq(plan->shards.count, SHARDS);
    for (size_t i = 0; i < CONFIGS; i++) {
        const ttops_candidate *each = &plan->candidates.items[i];

        if (each->shard == TTOPS_NONE)
            continue;
        if (plan->shards.items[each->shard].platform != each->platform)
            ck_abort_msg("a shard has two platforms");
        seconds[each->shard] += each->seconds;
        runs[each->operation] = true;
    }
    for (size_t shard = 0; shard < SHARDS; shard++) {
        ck_assert_double_eq_tol(seconds[shard], plan->shards.items[shard].seconds, 1e-6);
        ck_assert_double_le(plan->shards.items[shard].seconds, plan->budget);
        for (size_t other = 0; other < SHARDS; other++)
            if (plan->shards.items[other].platform == plan->shards.items[shard].platform)
                ck_assert_double_ge(seconds[other], 0.9 * seconds[shard]);
    }
    ck_assert_ptr_null(memchr(runs, false, sizeof runs));
}

static double share_by_chance(world *self, double seconds)
{
    bool is_taken[CONFIGS] = {0};
    double executions = 0;

    while (seconds > 0) {
        size_t i = (size_t)(CONFIGS * uniform(&self->random));

        seconds -= is_taken[i] ? 0 : self->seconds[i];
        executions += is_taken[i] ? 0 : self->plan.candidates.items[i].executions;
        is_taken[i] = true;
    }
    return executions / self->executions;
}

/* Tests vary by a tenth from night to night. One in `one_in` regresses from night 10 to 20, and one result in twenty
 * leaves a doubt. Returns the share of the executions that ran. */
static double sweep(world *self, int64_t night, double *seconds)
{
    double executions = 0;

    for (size_t i = 0; i < CONFIGS; i++) {
        ttops_candidate *each = &self->plan.candidates.items[i];

        if (each->shard != TTOPS_NONE) {
            self->measured[i] = self->seconds[i] * (0.9 + 0.2 * uniform(&self->random));
            each->last_turn = night;
            each->has_regressed = i % self->one_in == 0 && night >= 10 && night < 20;
            each->is_doubtful = uniform(&self->random) < 0.05;
            executions += each->executions;
            *seconds += self->seconds[i];
        } else if ((each->has_regressed && self->one_in == FEW) || night - each->last_turn >= LONGEST_WAIT) {
            ck_abort_msg("configuration %zu is left out on night %d", i, (int)night);
        }
    }
    return executions / self->executions;
}

START_TEST(thirty_nights_on_a_fifth_of_the_time)
{
    world *self = ttops_alloc(1, sizeof *self);

    self->random = (uint64_t)_i;
    self->one_in = _i < SEEDS ? FEW : MANY;
    create(self);
    /* Before the first night, one in ten has been timed. */
    for (size_t i = 0; i < CONFIGS; i += 10)
        self->measured[i] = self->seconds[i];
    for (int64_t night = 1; night <= NIGHTS; night++) {
        double seconds = 0;

        for (size_t i = 0; i < CONFIGS; i++)
            self->plan.candidates.items[i].seconds = self->measured[i];
        ttops_plan_make(&self->plan);
        check_shards(&self->plan);

        double share = sweep(self, night, &seconds);
        double by_chance = share_by_chance(self, seconds);
        (void)printf("seed %d, night %2d: %.1f%% of the executions, by chance %.1f%%, in %.0f%% of the budget\n", _i,
                     (int)night, 100 * share, 100 * by_chance, 100 * seconds / (self->work / 5));
        ck_assert(self->one_in == MANY || share > 2 * by_chance);
    }
    ttops_plan_free(&self->plan);
    free(self);
}
END_TEST

/* Plans them, and returns a character for each: the digit of its shard, or a dash. */
static const char *planned(ttops_candidate *candidates, size_t count, double budget, size_t shards)
{
    static char text[16];
    ttops_plan plan = {{candidates, count}, .platforms = 2, .operations = 3, .budget = budget, .most_shards = shards};

    ttops_plan_make(&plan);
    for (size_t i = 0; i < count; i++)
        text[i] = (char)(candidates[i].shard == TTOPS_NONE ? '-' : '0' + candidates[i].shard);
    text[count] = '\0';
    ttops_list_free(&plan.shards);
    return text;
}

START_TEST(without_a_budget_all_is_dealt_out_and_no_shard_is_empty)
{
    ttops_candidate all[] = {{.seconds = 3}, {.seconds = 3}, {.seconds = 6}, {1, .seconds = 1}};

    ck_assert_str_eq(planned(all, 4, INFINITY, 3), "1102");
    ck_assert_str_eq(planned(all, 4, INFINITY, 9), "1203");
    ck_assert_str_eq(planned(all, 0, INFINITY, 9), "");
}
END_TEST

START_TEST(a_tight_budget_goes_to_every_operation_and_then_to_regressions)
{
    ttops_candidate all[] = {
        {0, 0, 900, 3}, {0, 0, 1, 1}, {0, 1, 1, 1}, {0, 0, 1, 2, .has_regressed = true}, {0, 2, 900, 5}};

    ck_assert_str_eq(planned(all, 5, 2, 1), "-00--");
    ck_assert_str_eq(planned(all, 5, 4, 1), "-000-");
    all[3].seconds = 300; /* a hang */
    ck_assert_str_eq(planned(all, 5, 4, 1), "-000-");
}
END_TEST

START_TEST(an_operation_that_runs_nowhere_else_comes_first)
{
    ttops_candidate all[] = {{0, 0, 1, 1}, {1, 0, 9, 1}, {1, 1, 1, 2}};

    ck_assert_str_eq(planned(all, 3, 2, 2), "0-1");
}
END_TEST

START_TEST(platforms_take_turns_if_shards_are_too_few)
{
    ttops_candidate all[] = {{0, 0, 1, 1}, {1, 0, 9, 1}};

    ck_assert_str_eq(planned(all, 2, 10, 1), "-0");
    all[1].last_turn = 1;
    ck_assert_str_eq(planned(all, 2, 10, 1), "0-");
}
END_TEST

START_TEST(an_untimed_test_costs_what_its_like_do)
{
    ttops_candidate all[] = {{0, 0, 1, 2}, {0, 0, 1, 4}, {1, 0, 1, 9}, {0, 1, 1, 1}, {0, 0}, {1, 1}, {0, 2}};
    ttops_candidate alone = {0};

    (void)planned(all, 7, INFINITY, 2);
    (void)planned(&alone, 1, INFINITY, 2);
    ck_assert(all[4].seconds == 3 && all[5].seconds == 1 && all[6].seconds == 4);
    ck_assert_double_eq(alone.seconds, TTOPS_GUESSED_SECONDS);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, thirty_nights_on_a_fifth_of_the_time, 0, SEEDS + 1);
    tcase_add_test(tests, without_a_budget_all_is_dealt_out_and_no_shard_is_empty);
    tcase_add_test(tests, a_tight_budget_goes_to_every_operation_and_then_to_regressions);
    tcase_add_test(tests, an_operation_that_runs_nowhere_else_comes_first);
    tcase_add_test(tests, platforms_take_turns_if_shards_are_too_few);
    tcase_add_test(tests, an_untimed_test_costs_what_its_like_do);
}
