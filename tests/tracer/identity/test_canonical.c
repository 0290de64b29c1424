#include "tracer/identity/identity.h"

#include "tests/support/values.h"

static const struct {
    ttops_recipe since;
    const char *written, *hashed;
} rules[] = {
    {TTOPS_RECIPE_G2, "{`a`: [{`hash`: 18446744073709551615}], `hash`: true}", "{`a`: [{}]}"},
    {TTOPS_RECIPE_G2, "{`a`: {`shard_spec`: null}}", "{`a`: {`shard_spec`: `None`}}"},
    {TTOPS_RECIPE_G2, "{`a`: [`<S at 0x7f00AB> at 0x1g`]}", "{`a`: [`<S>g`]}"},
    {TTOPS_RECIPE_G2, "{`a`: ` at 0x1`, `b`: `\\u00e9\\n at 0x1`}", "{`a`: ``, `b`: `\\u00e9\\n`}"},
    {TTOPS_RECIPE_G3, "{`a`: [Infinity, -Infinity], `b`: NaN}", "{`a`: [`inf`, `-inf`], `b`: `nan`}"},
    {TTOPS_RECIPE_G4, "{`a`: {`allowed_worker_cores`: null}}", "{`a`: {}}"},
    {TTOPS_RECIPE_G4, "{`a`: {`type`: `Shape`, `value`: `Shape([32,\\n064])`}}", "{`a`: [32, 64]}"},
};

START_TEST(each_rule_applies_from_its_recipe_on)
{
    for (ttops_recipe recipe = TTOPS_RECIPE_G1; recipe <= TTOPS_RECIPE_G5; recipe++) {
        ttops_json hashed = ttops_hashed_form(test_arena(), parsed(rules[_i].written), recipe);
        assert_json(&hashed, recipe >= rules[_i].since ? rules[_i].hashed : rules[_i].written);
    }
}
END_TEST

static const char *const near_misses[] = {
    "{`a`: {`hash`: `7`}, `b`: {`hash`: 7.0}, `c`: {`hash`: null}, `hashes`: 7}",
    "{`nd_shard_spec`: null}",
    "{`a at 0x1f`: [`at 0x1f`, `b at 0x`, `b at 0X1f`]}",
    "{`allowed_worker_cores`: `None`}",
    "{`a`: [{`type`: `Shape`, `value`: `Shape([32])`}]}",
    "{`a`: {`type`: `Shape`, `value`: `Shape([])`}}",
    "{`a`: {`type`: `Shape`, `value`: `Shape([-1, 32])`}}",
    "{`a`: {`type`: `Shape`, `value`: `Shape([32]) `}}",
    "{`a`: {`type`: `Size`, `value`: `Shape([32])`}}",
};

START_TEST(what_only_resembles_a_rule_is_hashed)
{
    ttops_json hashed = ttops_hashed_form(test_arena(), parsed(near_misses[_i]), TTOPS_RECIPE_CURRENT);

    assert_json(&hashed, near_misses[_i]);
}
END_TEST

START_TEST(the_stored_form_keeps_what_the_hash_ignores)
{
    ttops_json stored = ttops_stored_form(test_arena(), parsed(rules[_i].written));

    assert_json(&stored, rules[_i].since == TTOPS_RECIPE_G3 ? rules[_i].hashed : rules[_i].written);
}
END_TEST

START_TEST(placements_are_respelled_at_any_depth_and_only_under_their_key)
{
    const char *written = "{`a`: [[{`tensor_placement`: {`mesh_device_shape`: [1, 2], `x`: NaN}}]], "
                          "`b`: {`mesh_device_shape`: [1, 2]}, `tensor_placement`: [NaN]}";
    const ttops_json *arguments = parsed(written);
    ttops_json stored = ttops_stored_form(test_arena(), arguments);

    assert_json(&stored, "{`a`: [[{`tensor_placement`: {`mesh_device_shape`: `[1, 2]`, `x`: `nan`}}]], "
                         "`b`: {`mesh_device_shape`: [1, 2]}, `tensor_placement`: [`nan`]}");
    assert_json(arguments, written);
}
END_TEST

START_TEST(quoted_floats_can_be_made_bare_again)
{
    ttops_json bare = ttops_unquote_non_finite(test_arena(), parsed("{`inf`: [`inf`, `-inf`, `nan`, `info`]}"));

    assert_json(&bare, "{`inf`: [Infinity, -Infinity, NaN, `info`]}");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, each_rule_applies_from_its_recipe_on, rules);
    add_table_test(tests, what_only_resembles_a_rule_is_hashed, near_misses);
    add_table_test(tests, the_stored_form_keeps_what_the_hash_ignores, rules);
    tcase_add_test(tests, placements_are_respelled_at_any_depth_and_only_under_their_key);
    tcase_add_test(tests, quoted_floats_can_be_made_bare_again);
}
