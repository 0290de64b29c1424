#include "tracer/identity/identity.h"

#include "tests/support/values.h"

static const char pad_arguments[] =
    "{`arg0`: {`layout`: `Layout.TILE`, `memory_config`: {`buffer_type`: `BufferType.DRAM`, "
    "`hash`: 12345678901234567, `interleaved`: true, `is_sharded`: false, "
    "`memory_layout`: `TensorMemoryLayout.INTERLEAVED`, `shard_spec`: `None`}, "
    "`original_dtype`: `DataType.BFLOAT16`, `original_shape`: [1, 64], `storage_type`: `StorageType.DEVICE`, "
    "`tensor_placement`: {`distribution_shape`: `[2]`, `mesh_device_shape`: `[1, 2]`, "
    "`placement`: `['PlacementShard(1)']`}, `type`: `ttnn.Tensor`}, "
    "`arg1`: {`type`: `Shape`, `value`: `Shape([32, 64])`}, `value`: -Infinity}";
static const char pad_machine[] = "{`board_type`: `Wormhole`, `card_count`: 1, `device_count`: 2, "
                                  "`device_ids`: [1, 0], `device_series`: `n300`, `mesh_device_shape`: [1, 2]}";
static const char add_arguments[] =
    "{`arg0`: {`memory_config`: {`hash`: 7, `shard_spec`: null}, `original_shape`: [1, 32], `type`: `ttnn.Tensor`}, "
    "`eps`: 1e-05, `sem`: `<S object at 0x7f00ab>`}";
static const char add_machine[] = "{`board_type`: `Wormhole`, `device_series`: `n300`, `card_count`: 2}";
static const char n150[] = "{`board_type`: `Wormhole`, `device_series`: `n150`, `card_count`: 1, `device_count`: 1}";
static const char legacy_machine[] =
    "{`board_type`: `Wormhole`, `device_series`: [`n300`, `n150`], `tensor_placements`: "
    "[{`mesh_device_shape`: `[2, 4]`, `placement`: `[PlacementShard(-1), PlacementShard(3)]`}]}";

static const struct {
    const char *operation, *arguments, *machine;
    ttops_recipe oldest, newest; /* those that give the hash */
    const char *hash;
} vectors[] = {
    {"ttnn.zeros", "{}", NULL, 1, 5, "5c856c12dea01667570f9fa03abe29c9852d21b697be30e3c9c9dcad9f279fe0"},
    {"ttnn.zeros", "{}", n150, 5, 5, "d52cfb5699f04c8a2d10ceebc1987d217993394e10e34620440e5b06c9f38c14"},
    {"ttnn.zeros", "{}", legacy_machine, 1, 5, "a43f4af4bd0b4ff09b95711fcd6eeb2ee6bfbc1c58478b7b3379f162030db151"},
    {"ttnn.pad", pad_arguments, pad_machine, 1, 1, "bca75ef25841b93861653382fc25bc4e96634114145c54b6f4fc436cc45f5c13"},
    {"ttnn.pad", pad_arguments, pad_machine, 2, 2, "22b354959d783a2fce99ffb3f45bebb6f6f2d759cb82bdc7c596bb4c874bb9e0"},
    {"ttnn.pad", pad_arguments, pad_machine, 3, 3, "48e433cce440d355a0a543b384f7635a4bf270bf8939541b8c8e44db66e5e429"},
    {"ttnn.pad", pad_arguments, pad_machine, 4, 4, "21b22c7abb4e2df3a809267fc1cb05cb0e4053940bafdb8582396f32b47a8976"},
    {"ttnn.pad", pad_arguments, pad_machine, 5, 5, "84a891f3ab683b00c0a35451f4d9767f0aa6ba075d801db2d669573d41abaa1d"},
    {"ttnn::add", add_arguments, add_machine, 1, 1, "1751c2ff18d7859362e3f832bfb0a3a49f3c853c5ff7fd8726348148c17c7c39"},
    {"ttnn::add", add_arguments, add_machine, 2, 5, "61f39a1e1032ec485708f688d25ab3ac2dc55f3e7a8153e032d0ccb84db849ac"},
    {"ttnn::add", "{}", NULL, 1, 5, "2ae799c52cd896d77549640ebdcff0a27c96fd06c1ba7135222ee5ec941d1bf8"},
};

static ttops_hasher hasher;

static ttops_call call_of(int vector)
{
    return (ttops_call){vectors[vector].operation, parsed(vectors[vector].arguments), parsed(vectors[vector].machine)};
}

static ttops_recipe recognised(const ttops_call *call, const char *hash)
{
    return ttops_recognise_hash(&hasher, test_arena(), call, hash);
}

START_TEST(each_vector_is_given_by_its_recipes_and_no_others)
{
    ttops_call call = call_of(_i);

    for (ttops_recipe recipe = TTOPS_RECIPE_G1; recipe <= TTOPS_RECIPE_G5; recipe++) {
        ttops_digest digest = ttops_hash_of(&hasher, test_arena(), &call, recipe);
        ttops_hex hex = ttops_digest_hex(&digest);
        if (recipe >= vectors[_i].oldest && recipe <= vectors[_i].newest)
            ck_assert_str_eq(hex.text, vectors[_i].hash);
        else
            ck_assert_str_ne(hex.text, vectors[_i].hash);
    }
}
END_TEST

START_TEST(the_newest_recipe_is_recognised_even_after_floats_were_quoted)
{
    ttops_call call = call_of(_i);
    ttops_json rewritten = ttops_quote_non_finite(test_arena(), call.arguments);

    ck_assert_int_eq(recognised(&call, vectors[_i].hash), vectors[_i].newest);
    call.arguments = &rewritten;
    ck_assert_int_eq(recognised(&call, vectors[_i].hash), vectors[_i].newest);
}
END_TEST

START_TEST(other_hashes_are_unknown)
{
    ttops_call call = call_of(0);

    ck_assert_int_eq(recognised(&call, vectors[1].hash), TTOPS_RECIPE_UNKNOWN);
    ck_assert_int_eq(recognised(&call, "5c856c12"), TTOPS_RECIPE_UNKNOWN);
}
END_TEST

static const struct {
    const char *machine, *hardware, *mesh;
} platforms[] = {
    {"{`board_type`: ``, `device_series`: `n150`, `device_count`: 0}", "null", "null"},
    {"{`board_type`: `b`}", "[`b`, null, 1]", "null"},
    {"{`board_type`: `b`, `device_series`: [], `card_count`: null}", "[`b`, null, null]", "null"},
    {"{`mesh_device_shape`: `[4, 8]`, `device_count`: 32}", "null",
     "{`mesh_shape`: [4, 8], `placement_type`: null, `shard_dim`: null}"},
    {"{`mesh_device_shape`: [], `device_count`: 8}", "null",
     "{`device_count`: 8, `mesh_shape`: null, `placement_type`: null, `shard_dim`: null}"},
    {"{`mesh_device_shape`: [1, 8], `tensor_placements`: [{`mesh_device_shape`: [2, 4], "
     "`placement`: `[PlacementShard(-1)]`}, {`placement`: `[PlacementShard(1)]`}]}",
     "null", "{`mesh_shape`: [2, 4], `placement_type`: `replicate`, `shard_dim`: null}"},
    {"{`mesh_device_shape`: [1, 8], `tensor_placements`: [{`mesh_device_shape`: `?`}]}", "null",
     "{`mesh_shape`: [1, 8], `placement_type`: null, `shard_dim`: null}"},
};

START_TEST(hardware_and_mesh_come_from_the_machine)
{
    ttops_platform platform = ttops_platform_of(test_arena(), parsed(platforms[_i].machine), TTOPS_RECIPE_CURRENT);

    assert_json(&platform.hardware, platforms[_i].hardware);
    assert_json(&platform.mesh, platforms[_i].mesh);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, each_vector_is_given_by_its_recipes_and_no_others, vectors);
    add_table_test(tests, the_newest_recipe_is_recognised_even_after_floats_were_quoted, vectors);
    tcase_add_test(tests, other_hashes_are_unknown);
    add_table_test(tests, hardware_and_mesh_come_from_the_machine, platforms);
}
