#include "sweep/plan/plan.h"

#include <math.h>

/* Shares of a platform's time. */
static const double FOR_OPERATIONS = 0.5; /* past this, each operation is stood for by its quickest */
static const double FOR_DOUBTS = 0.15;
static const double FOR_REGRESSIONS = 0.3; /* at first, so that those that nobody mends cannot stop the turns */
static const double FOR_TURNS = 0.9;       /* at most, of what is left by then */
enum { RUNS_IN_A_ROUND = 10 };             /* in which all get a turn, if the time allows */

typedef TTOPS_LIST(ttops_candidate *) queue;

typedef struct {
    queue all;
    double work, executions; /* of those that are within the budget */
    int64_t last_turn;
    size_t shards;
    double *loads; /* of each shard */
    double budget, spent;
} platform;

/* Estimates */

typedef struct {
    double sum;
    size_t count;
} mean;

static void add_to(mean *each, double seconds)
{
    each->sum += seconds;
    each->count++;
}

static double mean_or(mean each, double otherwise)
{
    return each.count > 0 ? each.sum / (double)each.count : otherwise;
}

/* By the mean and not the median, since it is their sum that must fit. */
static void estimate_untimed(ttops_plan *plan)
{
    mean *of_both = ttops_alloc(plan->platforms * plan->operations, sizeof *of_both);
    mean *of_operation = ttops_alloc(plan->operations, sizeof *of_operation);
    mean of_all = {0};

    for (size_t i = 0; i < plan->candidates.count; i++) {
        ttops_candidate *each = &plan->candidates.items[i];

        if (each->has_regressed && each->seconds > plan->budget)
            each->seconds = 0; /* it may have hung, and must run again for its fix to be seen */
        if (each->seconds > 0) {
            add_to(&of_both[each->platform * plan->operations + each->operation], each->seconds);
            add_to(&of_operation[each->operation], each->seconds);
            add_to(&of_all, each->seconds);
        }
    }
    for (size_t i = 0; i < plan->candidates.count; i++) {
        ttops_candidate *each = &plan->candidates.items[i];

        if (each->seconds <= 0)
            each->seconds = mean_or(of_both[each->platform * plan->operations + each->operation],
                                    mean_or(of_operation[each->operation], mean_or(of_all, TTOPS_GUESSED_SECONDS)));
    }
    plan->untimed = plan->candidates.count - of_all.count;
    free(of_both);
    free(of_operation);
}

/* Orders, of pointers to candidates */

static const ttops_candidate *candidate_at(const void *item)
{
    return *(ttops_candidate *const *)item;
}

static int by_worth(const void *left_item, const void *right_item)
{
    const ttops_candidate *left = candidate_at(left_item);
    const ttops_candidate *right = candidate_at(right_item);
    int order = TTOPS_ORDER(right->executions / right->seconds, left->executions / left->seconds);

    return order != 0 ? order : TTOPS_ORDER(left, right);
}

static int by_wait(const void *left, const void *right)
{
    int order = TTOPS_ORDER(candidate_at(left)->last_turn, candidate_at(right)->last_turn);

    return order != 0 ? order : by_worth(left, right);
}

static int longest_first(const void *left, const void *right)
{
    int order = TTOPS_ORDER(candidate_at(right)->seconds, candidate_at(left)->seconds);

    return order != 0 ? order : by_worth(left, right);
}

static int quickest_first(const void *one, const void *other)
{
    return longest_first(other, one);
}

/* One platform. Its shards are numbered from 0 until they are listed. */

static uint32_t lightest_shard(const double *loads, size_t count)
{
    uint32_t lightest = 0;

    for (uint32_t shard = 1; shard < count; shard++)
        if (loads[shard] < loads[lightest])
            lightest = shard;
    return lightest;
}

static double heaviest_load(const double *loads, size_t count)
{
    double heaviest = 0;

    for (size_t shard = 0; shard < count; shard++)
        heaviest = fmax(heaviest, loads[shard]);
    return heaviest;
}

/* Unless it is taken already, or does not fit. */
static void take(platform *self, ttops_candidate *each)
{
    uint32_t shard = each->shard == TTOPS_NONE ? lightest_shard(self->loads, self->shards) : TTOPS_NONE;

    if (shard == TTOPS_NONE || self->loads[shard] + each->seconds > self->budget)
        return;
    each->shard = shard;
    self->loads[shard] += each->seconds;
    self->spent += each->seconds;
}

static bool has_regressed(const ttops_candidate *each)
{
    return each->has_regressed;
}

static bool is_doubtful(const ttops_candidate *each)
{
    return each->is_doubtful;
}

static bool is_taken(const ttops_candidate *each)
{
    return each->shard != TTOPS_NONE;
}

static bool is_any(const ttops_candidate *each)
{
    return true;
}

/* In the present order. The last may pass the allowance, or else a long test would never get its turn. */
static void take_some(platform *self, bool (*is_wanted)(const ttops_candidate *), double allowance)
{
    double limit = self->spent + allowance;

    for (size_t i = 0; i < self->all.count && self->spent < limit; i++)
        if (is_wanted(self->all.items[i]))
            take(self, self->all.items[i]);
}

/* For each operation, one that would be taken anyway: its first regression, or else its first in the present order.
 * Operations that no other platform has taken come first. */
static void take_each_operation(platform *self, size_t operations, const bool *runs_somewhere)
{
    struct {
        ttops_candidate *first, *quickest;
    } *of = ttops_alloc(operations, sizeof *of);
    queue chosen = {0};
    double seconds = 0;

    for (size_t i = 0; i < self->all.count; i++) {
        ttops_candidate *each = self->all.items[i];
        uint32_t operation = each->operation;

        if (!of[operation].first || each->has_regressed > of[operation].first->has_regressed)
            of[operation].first = each;
        if (!of[operation].quickest || each->seconds < of[operation].quickest->seconds)
            of[operation].quickest = each;
    }
    for (size_t i = 0; i < operations; i++)
        seconds += of[i].first ? of[i].first->seconds : 0;

    bool is_tight = seconds > FOR_OPERATIONS * self->budget * (double)self->shards;
    for (size_t i = 0; i < operations; i++)
        if (of[i].first)
            ttops_list_push(&chosen, is_tight ? of[i].quickest : of[i].first);
    ttops_list_sort(&chosen, is_tight ? quickest_first : longest_first);
    for (size_t i = 0; i < chosen.count; i++)
        if (!runs_somewhere[chosen.items[i]->operation])
            take(self, chosen.items[i]);
    for (size_t i = 0; i < chosen.count; i++)
        take(self, chosen.items[i]);
    ttops_list_free(&chosen);
    free(of);
}

/* Deals those out anew, the longest first and each to the lightest shard, unless a shard would then pass `limit`. */
static bool deal(platform *self, bool (*is_wanted)(const ttops_candidate *), double limit)
{
    double *loads = ttops_alloc(self->shards, sizeof *loads);
    uint32_t *shards = ttops_alloc(self->all.count, sizeof *shards);

    ttops_list_sort(&self->all, longest_first);
    for (size_t i = 0; i < self->all.count; i++) {
        shards[i] = is_wanted(self->all.items[i]) ? lightest_shard(loads, self->shards) : TTOPS_NONE;
        if (shards[i] != TTOPS_NONE)
            loads[shards[i]] += self->all.items[i]->seconds;
    }

    bool fits = heaviest_load(loads, self->shards) <= limit;
    for (size_t i = 0; fits && i < self->all.count; i++)
        self->all.items[i]->shard = shards[i];
    if (fits)
        memcpy(self->loads, loads, self->shards * sizeof *loads);
    free(loads);
    free(shards);
    return fits;
}

static void choose(platform *self, size_t operations, const bool *runs_somewhere)
{
    double time = self->budget * (double)self->shards;

    if (self->work <= time && deal(self, is_any, self->budget))
        return;
    ttops_list_sort(&self->all, by_wait);
    take_each_operation(self, operations, runs_somewhere);
    take_some(self, has_regressed, FOR_REGRESSIONS * time);
    take_some(self, is_doubtful, FOR_DOUBTS * time);
    take_some(self, is_any, fmin(self->work / RUNS_IN_A_ROUND, FOR_TURNS * (time - self->spent)));
    take_some(self, has_regressed, INFINITY);
    ttops_list_sort(&self->all, by_worth);
    take_some(self, is_any, INFINITY);
    (void)deal(self, is_taken, heaviest_load(self->loads, self->shards));
}

/* Shards fill from the first, so any that are empty come last. */
static void list_shards(const platform *self, uint32_t number, ttops_plan *plan)
{
    uint32_t first = (uint32_t)plan->shards.count;

    for (size_t shard = 0; shard < self->shards && self->loads[shard] > 0; shard++)
        ttops_list_push(&plan->shards, (ttops_planned_shard){number, .seconds = self->loads[shard]});
    for (size_t i = 0; i < self->all.count; i++) {
        ttops_candidate *each = self->all.items[i];

        if (is_taken(each)) {
            each->shard += first;
            plan->shards.items[each->shard].configurations++;
        }
    }
}

/* All platforms */

/* Each gets one shard before any gets a second. If there are too few for that, they take turns. */
static bool is_needier(const platform *one, const platform *other)
{
    if (one->shards > 0 && other->shards > 0)
        return one->work / (double)one->shards > other->work / (double)other->shards;
    if (one->shards != other->shards)
        return one->shards == 0;
    return one->last_turn != other->last_turn ? one->last_turn < other->last_turn : one->executions > other->executions;
}

static void share_out_shards(const ttops_plan *plan, platform *platforms)
{
    for (size_t given = 0; given < plan->most_shards; given++) {
        platform *neediest = NULL;

        for (platform *each = platforms; each < platforms + plan->platforms; each++)
            if (each->shards < each->all.count && (!neediest || is_needier(each, neediest)))
                neediest = each;
        if (!neediest)
            return;
        neediest->shards++;
    }
}

void ttops_plan_make(ttops_plan *plan)
{
    platform *platforms = ttops_alloc(plan->platforms, sizeof *platforms);
    bool *runs_somewhere = ttops_alloc(plan->operations, sizeof *runs_somewhere);

    estimate_untimed(plan);
    for (size_t i = 0; i < plan->candidates.count; i++) {
        ttops_candidate *each = &plan->candidates.items[i];
        platform *own = &platforms[each->platform];

        each->shard = TTOPS_NONE;
        if (each->seconds > plan->budget)
            continue;
        ttops_list_push(&own->all, each);
        own->work += each->seconds;
        own->executions += each->executions;
        own->last_turn = each->last_turn > own->last_turn ? each->last_turn : own->last_turn;
    }
    share_out_shards(plan, platforms);
    plan->shards.count = 0;
    for (uint32_t number = 0; number < plan->platforms; number++) {
        platform *each = &platforms[number];

        if (each->shards > 0) {
            each->budget = plan->budget;
            each->loads = ttops_alloc(each->shards, sizeof *each->loads);
            choose(each, plan->operations, runs_somewhere);
            for (size_t i = 0; i < each->all.count; i++)
                runs_somewhere[each->all.items[i]->operation] |= is_taken(each->all.items[i]);
            list_shards(each, number, plan);
            free(each->loads);
        }
        ttops_list_free(&each->all);
    }
    free(platforms);
    free(runs_somewhere);
}

void ttops_plan_free(ttops_plan *plan)
{
    ttops_list_free(&plan->candidates);
    ttops_list_free(&plan->shards);
}
