#include "sweep/results/results.h"

/* Upstream's records abbreviate the commit. */
static bool may_be_one_commit(const char *left, const char *right)
{
    return !left || !right || ttops_starts_with(left, right) || ttops_starts_with(right, left);
}

bool ttops_is_later_run(ttops_run_anchor later, ttops_run_anchor earlier)
{
    if (later.period.start == TTOPS_NO_TIME || earlier.period.end == TTOPS_NO_TIME)
        return false;

    int64_t gap = later.period.start - earlier.period.end;
    return gap > (may_be_one_commit(later.sha, earlier.sha) ? TTOPS_GAP_BETWEEN_RUNS : 0);
}

ttops_run_anchor ttops_shard_anchor(const ttops_shard *shard)
{
    const ttops_result_file *file = shard->object ? shard->object : shard->file;
    ttops_period period = file->period;

    if (file->stated.start != TTOPS_NO_TIME)
        period.start = file->stated.start;
    return (ttops_run_anchor){period, file->facts[TTOPS_RUN_SHA]};
}

static ttops_run_anchor join(ttops_run_anchor left, ttops_run_anchor right)
{
    return (ttops_run_anchor){ttops_period_join(left.period, right.period), left.sha ? left.sha : right.sha};
}

ttops_run_anchor ttops_group_anchor(const ttops_shard_group *group, bool only_with_id)
{
    ttops_run_anchor anchor = {TTOPS_NO_PERIOD, NULL};

    for (size_t i = 0; i < group->shards.count; i++) {
        const ttops_shard *shard = &group->shards.items[i];

        if (!shard->is_leftover && (!only_with_id || ttops_shard_has_id(shard)))
            anchor = join(anchor, ttops_shard_anchor(shard));
    }
    return anchor;
}

static int latest_first(const void *left_item, const void *right_item)
{
    const ttops_shard *left = left_item;
    const ttops_shard *right = right_item;
    int order = TTOPS_ORDER(ttops_shard_anchor(right).period.end, ttops_shard_anchor(left).period.end);

    return order != 0 ? order : TTOPS_ORDER(left->file, right->file);
}

void ttops_group_find_leftovers(ttops_shard_group *group, ttops_run_anchor stored)
{
    ttops_run_anchor run = join(ttops_group_anchor(group, true), stored);
    const char *commit = run.sha;

    /* A long run reaches back from file to file. */
    ttops_list_sort(&group->shards, latest_first);
    for (size_t i = 0; i < group->shards.count; i++) {
        ttops_shard *shard = &group->shards.items[i];
        ttops_run_anchor own = ttops_shard_anchor(shard);

        shard->is_leftover =
            !ttops_shard_has_id(shard) && (!may_be_one_commit(commit, own.sha) || ttops_is_later_run(run, own));
        if (!shard->is_leftover)
            run = join(run, own);
    }
}

/* What the lost run object would have said: upstream writes a record's card as "wormhole_b0 (N300)". */
static const char *architecture_in(const char *card)
{
    static const char *const architectures[] = {"wormhole_b0", "blackhole", "grayskull"};

    for (size_t i = 0; card && i < TTOPS_COUNT(architectures); i++)
        if (ttops_starts_with(card, architectures[i]) && strchr(" ", card[strlen(architectures[i])]))
            return architectures[i];
    return NULL;
}

static void complete(ttops_attempt *attempt, const ttops_shard_group *group, const ttops_result_file *object,
                     const char *sole_card)
{
    if (group->given.sha || !attempt->sha)
        attempt->sha = group->facts.sha;
    attempt->runner_card = object ? object->facts[TTOPS_RUN_CARD] : NULL;
    if (!attempt->runner_card)
        attempt->runner_card = architecture_in(attempt->card);
    if (!attempt->runner_card && !object)
        attempt->runner_card = sole_card;
    if (object && !attempt->host)
        attempt->host = object->facts[TTOPS_RUN_HOST];
    if (object && attempt->finished == TTOPS_NO_TIME)
        attempt->finished = object->stated.end;
}

ttops_status ttops_group_attempts(const ttops_shard_group *group, const char *sole_card, ttops_result_set *set,
                                  ttops_attempts *attempts, ttops_error *err)
{
    for (size_t i = 0; i < group->shards.count; i++) {
        const ttops_shard *shard = &group->shards.items[i];

        for (size_t record = 0; !shard->is_leftover && record < shard->file->count; record++) {
            ttops_attempt *attempt = &set->attempts.items[shard->file->first + record];

            complete(attempt, group, shard->object, sole_card);
            if (!ttops_list_push(attempts, attempt))
                return ttops_fail_memory(err);
        }
    }
    return TTOPS_OK;
}
