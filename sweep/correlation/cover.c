#include "sweep/correlation/correlation.h"

#include <math.h>
#include <string.h>

/* Sums of counts can pass 2^63; a long double holds them, exactly as far as any real one goes. */
typedef long double amount;

typedef struct {
    amount score;
    uint32_t index; /* of a configuration, or of a usage */
} candidate;

typedef struct {
    const ttops_cover_problem *problem;
    size_t *first_usage;   /* of each configuration, and one past the last */
    amount *target, *need; /* of each model; a need below zero is a surplus */
    candidate *queue;
    bool *chosen;
} solver;

static bool goes_before(candidate left, candidate right)
{
    return left.score != right.score ? left.score > right.score : left.index < right.index;
}

static int best_first(const void *left, const void *right)
{
    return goes_before(*(const candidate *)right, *(const candidate *)left) -
           goes_before(*(const candidate *)left, *(const candidate *)right);
}

static void start_over(solver *state, bool *chosen)
{
    state->chosen = chosen;
    memset(chosen, 0, state->problem->configs * sizeof *chosen);
    memcpy(state->need, state->target, state->problem->models * sizeof *state->need);
}

static void set_chosen(solver *state, uint32_t config, bool chosen)
{
    state->chosen[config] = chosen;
    for (size_t i = state->first_usage[config]; i < state->first_usage[config + 1]; i++) {
        const ttops_cover_weight *usage = &state->problem->usages.items[i];
        state->need[usage->model] += (amount)(chosen ? -usage->executions : usage->executions);
    }
}

/* How much of each model's `wanted` a configuration gives, as shares of the targets, added up. */
static amount worth(const solver *state, uint32_t config, const amount *wanted)
{
    amount total = 0;

    for (size_t i = state->first_usage[config]; i < state->first_usage[config + 1]; i++) {
        const ttops_cover_weight *usage = &state->problem->usages.items[i];
        if (wanted[usage->model] > 0)
            total += fminl((amount)usage->executions, wanted[usage->model]) / state->target[usage->model];
    }
    return total;
}

static size_t queue_by_worth(solver *state)
{
    for (uint32_t config = 0; config < state->problem->configs; config++)
        state->queue[config] = (candidate){worth(state, config, state->target), config};
    qsort(state->queue, state->problem->configs, sizeof *state->queue, best_first);
    return state->problem->configs;
}

static void choose_each_models_heaviest(solver *state)
{
    const ttops_cover_weight *usages = state->problem->usages.items;
    size_t count = state->problem->usages.count;

    for (uint32_t i = 0; i < count; i++)
        state->queue[i] = (candidate){(amount)usages[i].executions, i};
    qsort(state->queue, count, sizeof *state->queue, best_first);
    for (size_t i = 0; i < count; i++) {
        const ttops_cover_weight *usage = &usages[state->queue[i].index];
        if (state->need[usage->model] > 0 && !state->chosen[usage->config])
            set_chosen(state, usage->config, true);
    }
}

static void sift_down(candidate *heap, size_t count)
{
    for (size_t parent = 0, child = 1; child < count; parent = child, child = 2 * parent + 1) {
        child += child + 1 < count && goes_before(heap[child + 1], heap[child]);
        if (!goes_before(heap[child], heap[parent]))
            return;

        candidate moved = heap[parent];
        heap[parent] = heap[child];
        heap[child] = moved;
    }
}

/* A configuration's worth only falls as others are chosen, so just the head of the heap needs working out again. */
static void choose_greedily(solver *state)
{
    candidate *heap = state->queue; /* a sorted array is a heap */

    for (size_t count = queue_by_worth(state); count > 0; sift_down(heap, count)) {
        amount now = worth(state, heap[0].index, state->need);
        if (now > 0 && now < heap[0].score) {
            heap[0].score = now;
            continue;
        }
        if (now > 0)
            set_chosen(state, heap[0].index, true);
        heap[0] = heap[--count];
    }
}

/* Gives back, the least worthy first, what no model needs after all. Returns how many are left. */
static size_t prune(solver *state)
{
    size_t left = 0;

    for (size_t i = queue_by_worth(state); i-- > 0;) {
        uint32_t config = state->queue[i].index;
        if (!state->chosen[config])
            continue;
        set_chosen(state, config, false);
        if (worth(state, config, state->need) > 0) {
            set_chosen(state, config, true);
            left++;
        }
    }
    return left;
}

static void set_targets(solver *state, double percent)
{
    const ttops_cover_problem *problem = state->problem;
    amount millionths = roundl((amount)percent * 10000); /* so that 95.1 means just that */

    for (size_t i = 0; i < problem->usages.count; i++) {
        state->target[problem->usages.items[i].model] += (amount)problem->usages.items[i].executions;
        state->first_usage[problem->usages.items[i].config + 1] = i + 1;
    }
    for (size_t model = 0; model < problem->models; model++)
        state->target[model] = ceill(state->target[model] * millionths / 1000000);
}

void ttops_cover(const ttops_cover_problem *problem, double percent, bool *chosen)
{
    bool *other = ttops_alloc(problem->configs, sizeof *other);
    solver state = {.problem = problem,
                    .first_usage = ttops_alloc(problem->configs + 1, sizeof *state.first_usage),
                    .target = ttops_alloc(problem->models, sizeof *state.target),
                    .need = ttops_alloc(problem->models, sizeof *state.need),
                    .queue = ttops_alloc(problem->usages.count, sizeof *state.queue)};

    set_targets(&state, percent);
    start_over(&state, chosen);
    choose_each_models_heaviest(&state);

    size_t count = prune(&state);
    start_over(&state, other);
    choose_greedily(&state);
    if (prune(&state) < count)
        memcpy(chosen, other, problem->configs * sizeof *chosen);
    free(other);
    free(state.first_usage);
    free(state.target);
    free(state.need);
    free(state.queue);
}
