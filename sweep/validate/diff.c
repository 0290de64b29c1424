#include "sweep/validate/validate.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "base/json/json.h"
#include "sweep/validate/form.h"

const ttops_category_label ttops_categories[TTOPS_CATEGORY_COUNT] = {
    [TTOPS_CATEGORY_MESH] = {"mesh", "the mesh that the call ran on"},
    [TTOPS_CATEGORY_TENSOR_PLACEMENT] = {"tensor_placement", "how a tensor is spread over the mesh"},
    [TTOPS_CATEGORY_SHARD_SPEC] = {"shard_spec", "how a tensor is spread over the cores"},
    [TTOPS_CATEGORY_MEMORY_CONFIG] = {"memory_config", "which memory holds a tensor, and in what layout"},
    [TTOPS_CATEGORY_EXTRA_KEY] = {"extra_key", "a key or list item that only one side has"},
    [TTOPS_CATEGORY_VALUE] = {"value", "any other value, such as a shape, a dtype or a scalar"},
};

ttops_status ttops_category_parse(const char *name, ttops_category *category, ttops_error *err)
{
    ttops_suggestion suggestion = {.typed = name};
    ttops_buf all = {0};

    for (*category = 0; *category < TTOPS_CATEGORY_COUNT; ++*category)
        if (strcmp(name, ttops_categories[*category].name) == 0)
            return TTOPS_OK;

    for (size_t i = 0; i < TTOPS_CATEGORY_COUNT; i++) {
        ttops_suggestion_offer(&suggestion, ttops_categories[i].name);
        ttops_buf_printf(&all, "%s%s", i == 0 ? "the categories are " : ", ", ttops_categories[i].name);
    }
    ttops_error_set(err, TTOPS_USAGE, "unknown category '%s'", name);
    ttops_suggestion_hint(&suggestion, ttops_buf_text(&all), err);
    ttops_buf_free(&all);
    return TTOPS_USAGE;
}

static const char *keep(ttops_deviations *found, const char *text)
{
    ttops_error out_of_memory;
    uint32_t number = 0;

    if (ttops_intern_add_text(&found->texts, text, &number, &out_of_memory) == TTOPS_OK)
        return ttops_intern_text(&found->texts, number);
    found->failed = true;
    return "";
}

const char *ttops_deviations_spell(ttops_deviations *found, const ttops_json *value)
{
    return value ? keep(found, ttops_json_spell(&found->spelling, value, TTOPS_JSON_PYTHON)) : NULL;
}

static void add(ttops_deviations *found, ttops_category category, const char *path, const char *master,
                const char *sweep)
{
    ttops_deviation deviation = {category, keep(found, path), master, sweep};

    if (!ttops_list_push(&found->list, deviation))
        found->failed = true;
}

ttops_mesh ttops_mesh_of(ttops_deviations *found, const ttops_platform *platform)
{
    const ttops_json *shape = ttops_json_get(&platform->mesh, "mesh_shape");
    int64_t number = 0;

    if (!ttops_json_is(shape, TTOPS_JSON_ARRAY))
        return (ttops_mesh){NULL,
                            ttops_json_integer(ttops_json_get(&platform->mesh, "device_count"), &number) ? number : 0};

    ttops_mesh mesh = {ttops_deviations_spell(found, shape), 1};
    for (size_t i = 0; ttops_json_integer(ttops_json_item(shape, i), &number); i++)
        mesh.devices *= number; /* a platform's shape is one whose product fits */
    return mesh;
}

bool ttops_meshes_conflict(ttops_mesh left, ttops_mesh right)
{
    if (left.shape && right.shape)
        return strcmp(left.shape, right.shape) != 0;
    return left.devices > 0 && right.devices > 0 && left.devices != right.devices;
}

static const char *spell_integer(ttops_deviations *found, ttops_arena *arena, int64_t integer)
{
    ttops_json value = ttops_json_make_integer(arena, integer);

    found->failed |= arena->failed;
    return ttops_deviations_spell(found, &value);
}

void ttops_diff_meshes(ttops_deviations *found, ttops_arena *arena, ttops_mesh master, ttops_mesh sweep)
{
    if (!ttops_meshes_conflict(master, sweep))
        return;
    if (master.shape && sweep.shape)
        add(found, TTOPS_CATEGORY_MESH, "machine_info.mesh_device_shape", master.shape, sweep.shape);
    else
        add(found, TTOPS_CATEGORY_MESH, "machine_info.device_count", spell_integer(found, arena, master.devices),
            spell_integer(found, arena, sweep.devices));
}

static ttops_category category_of_path(const char *path)
{
    static const struct {
        const char *word;
        ttops_category category;
    } first_that_occurs[] = {
        {"placement", TTOPS_CATEGORY_TENSOR_PLACEMENT},  {"distribution_shape", TTOPS_CATEGORY_TENSOR_PLACEMENT},
        {"shard_spec", TTOPS_CATEGORY_SHARD_SPEC},       {"memory_config", TTOPS_CATEGORY_MEMORY_CONFIG},
        {"memory_layout", TTOPS_CATEGORY_MEMORY_CONFIG}, {"buffer_type", TTOPS_CATEGORY_MEMORY_CONFIG},
    };

    for (size_t i = 0; i < TTOPS_COUNT(first_that_occurs); i++)
        if (strstr(path, first_that_occurs[i].word))
            return first_that_occurs[i].category;
    return TTOPS_CATEGORY_VALUE;
}

typedef struct {
    char text[DBL_MAX_10_EXP + sizeof "-0"];
} whole_number;

/* The exact digits of a boolean or a whole float; empty for a fraction. */
static whole_number whole_number_of(const ttops_json *value)
{
    double number = value->type == TTOPS_JSON_BOOLEAN ? strcmp(value->text, "true") == 0 : strtod(value->text, NULL);
    whole_number whole = {""};

    if (number == trunc(number))
        (void)snprintf(whole.text, sizeof whole.text, "%.0f", number == 0 ? 0 : number); /* never "-0" */
    return whole;
}

/* Whether two spellings are of one number, as 1, 1.0 and true are. */
static bool are_one_number(const ttops_json *left, const ttops_json *right)
{
    if (!ttops_json_is_numeric(left) || !ttops_json_is_numeric(right))
        return false;
    if (left->type == TTOPS_JSON_INTEGER)
        return right->type != TTOPS_JSON_INTEGER && are_one_number(right, left);

    whole_number whole = whole_number_of(left);
    return whole.text[0] != '\0' &&
           strcmp(whole.text, right->type == TTOPS_JSON_INTEGER ? right->text : whole_number_of(right).text) == 0;
}

/* A tracer records the defaults that a caller spells out, and a sweep says where and how it wants its output. */
static bool is_allowed(const ttops_json *master, const ttops_json *sweep)
{
    const ttops_json *only = master ? master : sweep;

    if (master && sweep)
        return are_one_number(master, sweep);
    if (only->type == TTOPS_JSON_NULL)
        return only->key != NULL;
    return sweep && (ttops_json_has_key(sweep, "memory_config") || ttops_json_has_key(sweep, "core_grid") ||
                     ttops_json_has_key(sweep, "dtype"));
}

static ttops_json_difference_fn add_difference;

/* Lists of different lengths go item by item too, so that ignoring extra_key hides no changed value. */
static void diff_items(ttops_deviations *found, const ttops_json *master, const ttops_json *sweep)
{
    size_t path_size = found->path.size;

    for (size_t i = 0; i < master->size || i < sweep->size; i++) {
        ttops_json_path_index(&found->path, i);
        (void)ttops_json_diff(&found->path, ttops_json_item(master, i), ttops_json_item(sweep, i), add_difference,
                              found);
        found->path.size = path_size;
    }
}

static void add_difference(void *ctx, const char *path, const ttops_json *master, const ttops_json *sweep)
{
    ttops_deviations *found = ctx;

    if (ttops_json_is(master, TTOPS_JSON_ARRAY) && ttops_json_is(sweep, TTOPS_JSON_ARRAY))
        diff_items(found, master, sweep);
    else if (!is_allowed(master, sweep))
        add(found, master && sweep ? category_of_path(path) : TTOPS_CATEGORY_EXTRA_KEY, path,
            ttops_deviations_spell(found, master), ttops_deviations_spell(found, sweep));
}

void ttops_diff_arguments(ttops_deviations *found, ttops_arena *arena, const char *operation, const ttops_json *master,
                          const ttops_json *sweep)
{
    ttops_json claimed = ttops_compared_form(arena, operation, master);
    ttops_json ran = ttops_compared_form(arena, operation, sweep);

    (void)ttops_json_diff(&found->path, &claimed, &ran, add_difference, found);
    found->failed |= arena->failed;
}

ttops_status ttops_deviations_status(const ttops_deviations *found, ttops_error *err)
{
    return found->failed || found->path.failed || found->spelling.failed ? ttops_fail_memory(err) : TTOPS_OK;
}

void ttops_deviations_free(ttops_deviations *found)
{
    ttops_list_free(&found->list);
    ttops_intern_free(&found->texts);
    ttops_buf_free(&found->path);
    ttops_buf_free(&found->spelling);
}
