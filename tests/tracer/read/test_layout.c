#include "tracer/read/read.h"

#include "tests/support/values.h"

#define TENSOR "{`type`: `ttnn.Tensor`}"
#define MEMORY "{`memory_layout`: `m`, `buffer_type`: `b`}"

static void visit_argument(const char *argument, ttops_layout_fn *visit, void *ctx)
{
    ttops_json named = ttops_json_named("arg0", *parsed(argument));
    ttops_buf path = {0};

    ttops_each_layout(test_arena(), &path, &named, visit, ctx);
    ttops_buf_free(&path);
}

static void note_path(void *ctx, const ttops_layout *layout)
{
    ttops_buf_printf(ctx, "%s %s;", layout->is_tensor ? "tensor" : "memory", layout->path);
}

static const struct {
    const char *argument, *found;
    bool is_tensor_list;
} arguments[] = {
    {"7", ""},
    {"[]", ""},
    {"[null]", ""},
    {"{`memory_layout`: `m`}", ""},
    {"{`type`: `ttnn.Tensor`, `memory_config`: " MEMORY "}", "tensor arg0;"},
    {"{`type`: `torch.Tensor`}", "tensor arg0;"},
    {MEMORY, "memory arg0;"},
    {"{`type`: `ttnn.MemoryConfig`}", "memory arg0;"},
    {"[" TENSOR ", null, " TENSOR "]", "tensor arg0[0];tensor arg0[2];", true},
    {"[{`Tensor`: {}}, " TENSOR "]", "tensor arg0[0];tensor arg0[1];", true},
    {"{`MemoryConfig`: " MEMORY "}", "memory arg0;"},
    {"{`Tensor`: {}, `other`: 1}", ""},
    {"[" TENSOR ", 1]", "tensor arg0[0];"},
    {"{`a b`: [[" TENSOR "]], `out`: " MEMORY "}", "tensor arg0[`a b`][0][0];memory arg0.out;"},
};

START_TEST(tensors_and_free_memory_configs_are_found_at_any_depth)
{
    ttops_buf found = {0};

    visit_argument(arguments[_i].argument, note_path, &found);
    ck_assert_str_eq(taken(&found), quoted(arguments[_i].found));
    ck_assert_int_eq(ttops_is_tensor_list(parsed(arguments[_i].argument)), arguments[_i].is_tensor_list);
}
END_TEST

static void keep(void *ctx, const ttops_layout *layout)
{
    *(ttops_layout *)ctx = *layout;
}

static ttops_layout layout_of(const char *argument)
{
    ttops_layout layout = {0};

    visit_argument(argument, keep, &layout);
    ck_assert_ptr_nonnull(layout.value);
    return layout;
}

START_TEST(a_tensor_is_described)
{
    ttops_layout layout = layout_of(
        "{`type`: `ttnn.Tensor`, `original_shape`: [1, 30], `shape`: [32, 32], `original_dtype`: `d`, `dtype`: `x`, "
        "`layout`: `l`, `storage_type`: `s`, `tensor_placement`: {`placement`: `p`}, `memory_config`: "
        "{`memory_layout`: `m`, `buffer_type`: `b`, `shard_spec`: {`shape`: [8, 4], `grid`: [0], `orientation`: `o`}}}");

    assert_json(layout.shape, "[1, 30]");
    assert_json(layout.dtype, "`d`");
    assert_json(layout.layout, "`l`");
    assert_json(layout.storage_type, "`s`");
    assert_json(layout.memory_layout, "`m`");
    assert_json(layout.buffer_type, "`b`");
    assert_json(layout.shard_shape, "[8, 4]");
    assert_json(layout.shard_grid, "[0]");
    assert_json(layout.shard_orientation, "`o`");
    ck_assert_pstr_eq(layout.placement, "p");
}
END_TEST

START_TEST(other_keys_stand_in_for_missing_ones)
{
    ttops_layout layout = layout_of(
        "{`type`: `ttnn.Tensor`, `shape`: [32], `dtype`: `d`, `mesh_device`: {`placements`: [`PlacementShard(1)`]}, "
        "`memory_config`: {`shard_spec`: `None`, `nd_shard_spec`: {`shard_shape`: [2, 2, 2]}}}");

    assert_json(layout.shape, "[32]");
    assert_json(layout.dtype, "`d`");
    assert_json(layout.shard_shape, "[2, 2, 2]");
    ck_assert_pstr_eq(layout.placement, "['PlacementShard(1)']");
}
END_TEST

START_TEST(members_of_the_wrong_type_are_left_out)
{
    ttops_layout layout = layout_of("{`type`: `ttnn.Tensor`, `original_shape`: [2147483648], `shape`: [1.0], "
                                    "`dtype`: 16, `memory_config`: `DRAM`, `tensor_placement`: null}");

    ck_assert(!layout.shape && !layout.dtype && !layout.buffer_type && !layout.tensor_placement && !layout.placement);
}
END_TEST

static const struct {
    const char *name;
    int32_t index;
} names[] = {{"arg0", 0}, {"arg12", 12}, {"arg", -1}, {"arg+1", -1}, {"arg1x", -1}, {"ar", -1}, {"arg2147483648", -1}};

START_TEST(only_positional_arguments_have_an_index)
{
    ck_assert_int_eq(ttops_argument_index(names[_i].name), names[_i].index);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, tensors_and_free_memory_configs_are_found_at_any_depth, arguments);
    tcase_add_test(tests, a_tensor_is_described);
    tcase_add_test(tests, other_keys_stand_in_for_missing_ones);
    tcase_add_test(tests, members_of_the_wrong_type_are_left_out);
    add_table_test(tests, only_positional_arguments_have_an_index, names);
}
