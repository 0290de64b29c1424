#include "tracer/identity/identity.h"

#include "tests/support/values.h"

static const char *canonical_member(const char *key, const char *written)
{
    ttops_json placement = ttops_json_with(test_arena(), NULL, key, *parsed(written));
    ttops_json canonical = ttops_placement_canonical(test_arena(), &placement);

    return spelled(ttops_json_get(&canonical, key));
}

static const char *const placements[] = {
    "`['PlacementShard(-2)', 'PlacementReplicate']`",     "[`PlacementShard(-2)`, `PlacementReplicate`]",
    "`[PlacementShard(-2),PlacementReplicate]`",          "`[\\`PlacementShard(-2)\\`, \\`PlacementReplicate\\`]`",
    "` ( PlacementShard( -2 ) , PlacementReplicate, ) `",
};

START_TEST(placements_take_the_spelling_of_the_tracer)
{
    ck_assert_str_eq(canonical_member("placement", placements[_i]), quoted(placements[0]));
}
END_TEST

static const char *const shapes[] = {"`[4, 8]`", "[4, 8]", "[`4`, `8`]", "`[4,8]`", "`( 4 , 08 )`", "`{4, 8}`"};

START_TEST(shapes_take_the_spelling_of_the_tracer)
{
    ck_assert_str_eq(canonical_member("distribution_shape", shapes[_i]), quoted(shapes[0]));
    ck_assert_str_eq(canonical_member("mesh_device_shape", shapes[_i]), quoted(shapes[0]));
}
END_TEST

START_TEST(shapes_are_read_as_lists)
{
    ttops_json list;

    ck_assert(ttops_integer_list(test_arena(), parsed(shapes[_i]), &list));
    assert_json(&list, "[4, 8]");
}
END_TEST

static const char *const not_shapes[] = {"null", "8", "`4x8`", "`[4 8]`", "`[`", "[4.0, 8]", "[[4, 8]]", "[true]"};

START_TEST(nothing_else_is_a_list_of_integers)
{
    ttops_json list;

    ck_assert(!ttops_integer_list(test_arena(), parsed(not_shapes[_i]), &list));
    ck_assert_str_eq(canonical_member("mesh_device_shape", not_shapes[_i]), quoted(not_shapes[_i]));
}
END_TEST

static const struct {
    const char *key, *written;
} unrecognised[] = {
    {"placement", "`PlacementReplicate`"},
    {"placement", "`[PlacementShard(dim=2)]`"},
    {"placement", "`[PlacementShard()]`"},
    {"placement", "`[PlacementShard(1)x]`"},
    {"placement", "`[Placement]`"},
    {"placement", "[`PlacementReplicate`, `Shard(2)`]"},
    {"placement", "[`PlacementReplicate`, null]"},
    {"distribution_shape", "`[-1,2]`"},
    {"other_shape", "[4, 8]"},
};

START_TEST(what_is_not_recognised_stays_as_written)
{
    ck_assert_str_eq(canonical_member(unrecognised[_i].key, unrecognised[_i].written),
                     quoted(unrecognised[_i].written));
}
END_TEST

START_TEST(an_empty_list_is_spelled_too)
{
    ck_assert_str_eq(canonical_member("placement", "[]"), quoted("`[]`"));
    ck_assert_str_eq(canonical_member("distribution_shape", "`( )`"), quoted("`[]`"));
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, placements_take_the_spelling_of_the_tracer, placements);
    add_table_test(tests, shapes_take_the_spelling_of_the_tracer, shapes);
    add_table_test(tests, shapes_are_read_as_lists, shapes);
    add_table_test(tests, nothing_else_is_a_list_of_integers, not_shapes);
    add_table_test(tests, what_is_not_recognised_stays_as_written, unrecognised);
    tcase_add_test(tests, an_empty_list_is_spelled_too);
}
