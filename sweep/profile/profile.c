#include "sweep/profile/profile.h"

#include <math.h>

#include "base/intern.h"
#include "tracer/condition/condition.h"

static double total_of(const ttops_profile_entry *entry)
{
    return (double)entry->executions * entry->timing.ns;
}

ttops_cost ttops_cost_of(const ttops_profile_entry *entry)
{
    const ttops_roofline *roofline = entry->roofline;
    ttops_cost cost = {.configurations = 1, .executions = entry->executions, .total_ns = total_of(entry)};

    if (entry->timing.ns <= 0) {
        cost.untimed_configurations = 1;
        cost.untimed_executions = entry->executions;
    } else if (entry->baseline_ns > 0) {
        cost.compared = 1;
        cost.baseline_ns = (double)entry->executions * entry->baseline_ns;
        cost.change_ns = cost.total_ns - cost.baseline_ns;
    }
    if (roofline)
        cost.saving_ns = cost.total_ns * fmax(0, 1 - fmax(roofline->dram_percent, roofline->flops_percent) / 100);
    return cost;
}

static void add_count(int64_t *sum, int64_t count)
{
    if (__builtin_add_overflow(*sum, count, sum))
        *sum = INT64_MAX;
}

static void add_cost(ttops_cost *sum, const ttops_cost *cost)
{
    sum->configurations += cost->configurations;
    sum->untimed_configurations += cost->untimed_configurations;
    add_count(&sum->executions, cost->executions);
    add_count(&sum->untimed_executions, cost->untimed_executions);
    sum->total_ns += cost->total_ns;
    sum->saving_ns += cost->saving_ns;
    sum->compared += cost->compared;
    sum->baseline_ns += cost->baseline_ns;
    sum->change_ns += cost->change_ns;
}

static int cost_order(const ttops_cost *left, const ttops_cost *right)
{
    int order = TTOPS_ORDER(right->total_ns, left->total_ns);

    return order != 0 ? order : TTOPS_ORDER(right->executions, left->executions);
}

static int place_order(const ttops_profile_entry *left, const ttops_profile_entry *right)
{
    int order = strcmp(left->model, right->model);

    return order != 0 ? order : ttops_text_order(left->hardware, right->hardware);
}

static int entry_order(const void *first, const void *second)
{
    const ttops_profile_entry *left = first;
    const ttops_profile_entry *right = second;
    int order = place_order(left, right);

    if (order == 0)
        order = TTOPS_ORDER(total_of(right), total_of(left));
    if (order == 0)
        order = TTOPS_ORDER(right->executions, left->executions);
    return order != 0 ? order : strcmp(left->hash, right->hash);
}

static int operation_order(const void *first, const void *second)
{
    const ttops_profile_operation *left = first;
    const ttops_profile_operation *right = second;
    int order = cost_order(&left->cost, &right->cost);

    return order != 0 ? order : strcmp(left->name, right->name);
}

static int part_order(const void *first, const void *second)
{
    const ttops_profile_part *left = first;
    const ttops_profile_part *right = second;
    int order = cost_order(&left->cost, &right->cost);

    return order != 0 ? order : place_order(left->entries, right->entries);
}

/* Of those entries from `first` on, and before `end`, that share its model and hardware. */
static ttops_profile_part part_from(const ttops_profile_entry *first, const ttops_profile_entry *end)
{
    ttops_profile_part part = {first->model, first->hardware, .entries = first};
    ttops_intern names = {0};

    for (const ttops_profile_entry *entry = first; entry < end && place_order(entry, first) == 0; entry++) {
        uint32_t number = ttops_intern_string(&names, entry->family);
        ttops_cost cost = ttops_cost_of(entry);

        if (number >= part.operations.count)
            ttops_list_push(&part.operations, (ttops_profile_operation){entry->family});
        add_cost(&part.operations.items[number].cost, &cost);
        add_cost(&part.cost, &cost);
    }
    ttops_intern_free(&names);
    ttops_list_sort(&part.operations, operation_order);
    return part;
}

static void name_families(ttops_profile *profile)
{
    ttops_intern operations = {0};

    for (size_t i = 0; i < profile->entries.count; i++)
        (void)ttops_intern_string(&operations, profile->entries.items[i].operation);

    const char **families = ttops_family_names(&profile->arena, &operations);
    for (size_t i = 0; i < profile->entries.count; i++)
        profile->entries.items[i].family =
            families[ttops_intern_string(&operations, profile->entries.items[i].operation)];
    ttops_intern_free(&operations);
}

void ttops_profile_sum_up(ttops_profile *profile)
{
    name_families(profile);
    ttops_list_sort(&profile->entries, entry_order);
    for (size_t done = 0; done < profile->entries.count;) {
        ttops_profile_part part =
            part_from(profile->entries.items + done, profile->entries.items + profile->entries.count);

        ttops_list_push(&profile->parts, part);
        done += part.cost.configurations;
    }
    ttops_list_sort(&profile->parts, part_order);
}

void ttops_profile_free(ttops_profile *profile)
{
    for (size_t i = 0; i < profile->parts.count; i++)
        ttops_list_free(&profile->parts.items[i].operations);
    ttops_list_free(&profile->parts);
    ttops_list_free(&profile->entries);
    ttops_table_free(&profile->run);
    ttops_table_free(&profile->baseline);
    ttops_arena_free(&profile->arena);
}
