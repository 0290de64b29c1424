#include "sweep/correlation/correlation.h"

#include "tests/support/unit.h"

enum { CONFIGS = 10, MODELS = 3, SEEDS = 300 };

/* Executions, by configuration and model. Every configuration has some. */
typedef struct {
    int64_t counts[CONFIGS][MODELS];
    int permille;
} example;

typedef unsigned selection; /* a bit for each configuration */

static selection cover(const example *given)
{
    ttops_cover_problem problem = {.configs = CONFIGS, .models = MODELS};
    bool chosen[CONFIGS];
    selection bits = 0;

    for (uint32_t config = 0; config < CONFIGS; config++)
        for (uint32_t model = 0; model < MODELS; model++)
            if (given->counts[config][model] > 0)
                ttops_list_push(&problem.usages, (ttops_cover_weight){config, model, given->counts[config][model]});
    ttops_cover(&problem, given->permille / 10.0, chosen);
    ttops_list_free(&problem.usages);
    for (unsigned config = 0; config < CONFIGS; config++)
        bits |= (selection)chosen[config] << config;
    return bits;
}

static bool reaches_the_share(const example *given, selection chosen)
{
    for (unsigned model = 0; model < MODELS; model++) {
        int64_t all = 0;
        int64_t covered = 0;

        for (unsigned config = 0; config < CONFIGS; config++) {
            all += given->counts[config][model];
            covered += (chosen >> config & 1) ? given->counts[config][model] : 0;
        }
        if (covered * 1000 < all * given->permille)
            return false;
    }
    return true;
}

static int fewest_by_brute_force(const example *given)
{
    int fewest = CONFIGS;

    for (selection chosen = 0; chosen < 1U << CONFIGS; chosen++)
        if (__builtin_popcount(chosen) < fewest && reaches_the_share(given, chosen))
            fewest = __builtin_popcount(chosen);
    return fewest;
}

static unsigned random_below(uint64_t *state, unsigned limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(*state >> 33) % limit;
}

static example random_example(uint64_t seed, bool is_shared)
{
    example made = {.permille = (int)random_below(&seed, 1001)};
    unsigned largest = random_below(&seed, 2) ? 4 : 5000; /* small counts make ties */

    for (unsigned config = 0; config < CONFIGS; config++) {
        unsigned owner = random_below(&seed, MODELS);
        for (unsigned model = 0; model < MODELS; model++)
            if (model == owner || (is_shared && random_below(&seed, 2)))
                made.counts[config][model] = 1 + random_below(&seed, largest);
    }
    return made;
}

START_TEST(each_model_reaches_the_share_with_nothing_to_spare)
{
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        example given = random_example(seed, true);
        selection chosen = cover(&given);

        ck_assert_msg(reaches_the_share(&given, chosen), "seed %u falls short", seed);
        for (unsigned config = 0; config < CONFIGS; config++)
            if (chosen >> config & 1)
                ck_assert_msg(!reaches_the_share(&given, chosen ^ 1U << config), "seed %u can spare %u", seed, config);
    }
}
END_TEST

START_TEST(it_is_the_minimum_when_nothing_is_shared)
{
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        example given = random_example(seed, false);
        selection chosen = cover(&given);

        ck_assert_msg(reaches_the_share(&given, chosen), "seed %u falls short", seed);
        ck_assert_msg(__builtin_popcount(chosen) == fewest_by_brute_force(&given), "seed %u takes too many", seed);
    }
}
END_TEST

START_TEST(one_shared_configuration_beats_each_models_heaviest)
{
    example given = {{{9, 0, 0}, {0, 9, 0}, {0, 0, 9}, {8, 8, 8}, {1}, {1}, {0, 1}, {0, 1}, {0, 0, 1}, {0, 0, 1}}, 400};

    ck_assert_uint_eq(cover(&given), 1U << 3);
}
END_TEST

START_TEST(a_share_that_is_just_reached_is_enough_and_ties_go_to_the_first)
{
    static const struct {
        int permille;
        selection chosen;
    } shares[] = {{0, 0}, {951, 0x200}, {952, 0x201}, {1000, 0x3ff}};
    example given = {{{9}, {5}, {5}, {5}, {5}, {5}, {5}, {1}, {9}, {951}}, 0};

    for (size_t i = 0; i < TTOPS_COUNT(shares); i++) {
        given.permille = shares[i].permille;
        ck_assert_uint_eq(cover(&given), shares[i].chosen);
    }
}
END_TEST

START_TEST(counts_may_add_up_past_64_bits)
{
    example given = {{{1}, {1}, {1}, {1}, {1}, {1}, {1}, {INT64_MAX}, {INT64_MAX}, {INT64_MAX}}, 900};

    ck_assert_uint_eq(cover(&given), 0x380);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_model_reaches_the_share_with_nothing_to_spare);
    tcase_add_test(tests, it_is_the_minimum_when_nothing_is_shared);
    tcase_add_test(tests, one_shared_configuration_beats_each_models_heaviest);
    tcase_add_test(tests, a_share_that_is_just_reached_is_enough_and_ties_go_to_the_first);
    tcase_add_test(tests, counts_may_add_up_past_64_bits);
}
