/* Databases hold hashes of these results: a row may be added, but never changed. */
#include "tracer/v1/v1.h"

#include "tests/support/values.h"

#define A "{`x`: 0, `y`: 0}"
#define B "{`x`: 7, `y`: 3}"
#define RANGE "{`end`: " B ", `start`: " A "}"

typedef struct {
    const char *v1, *v2; /* v2 is NULL for what does not change */
    size_t kept;
} rule;

static const rule values[] = {
    {"`0`", "0"},
    {"`-12`", "-12"},
    {"`18446744073709551616`", "18446744073709551616"},
    {"`0.0771517`", "0.0771517"},
    {"`1e-05`", "1e-05"},
    {"`1e+06`", "1000000.0"},
    {"`0.500000`", "0.5"},
    {"`1.000000e-05`", "1e-05"},
    {"`9.9999997473787516e-06`", "9.999999747378752e-06"},
    {"`-2.0`", "-2.0"},
    {"`12e4567`"},
    {"`-1e+999`"},
    {"`1e-999`"},
    {"`1234e56`"},
    {"`1.10`"},
    {"`[1, 12e4567]`", NULL, 1},
    {"`007`"},
    {"`1.2.3`"},
    {"`-inf`"},
    {"``"},
    {"`CACHE`"},
    {"`true`", "true"},
    {"`nullopt`", "null"},
    {"`std::nullopt`", "null"},
    {"1.0"},

    {"`[]`", "[]"},
    {"`[1, 16, -1, 64]`", "[1, 16, -1, 64]"},
    {"`[[0, 0], [0, 13]]`", "[[0, 0], [0, 13]]"},
    {"`[nullopt, 1]`", "[null, 1]"},
    {"`{32, 32}`", "[32, 32]"},
    {"`{{1, 2}, {3}}`", "[[1, 2], [3]]"},
    {"`[1, 2`", NULL, 1},
    {"`[1]]`", NULL, 1},
    {"`{...}`", NULL, 1},
    {"`[ unsupported type , std::array<int, 4ul>]`", NULL, 1},
    {"{`a`: `{ (x=0,y=0) }`}", "{`a`: `[(x=0,y=0)]`}", 1},

    {"`DataType::BFLOAT8_B`", "{`repr`: `DataType.BFLOAT8_B`, `type`: `DataType`}"},
    {"[`DataType::BFLOAT8_B`]", "[`DataType.BFLOAT8_B`]"},
    {"{`orientation`: `ShardOrientation::COL_MAJOR`}", "{`orientation`: `COL_MAJOR`}"},
    {"`std::monostate`"},
    {"`A::b::c`"},

    {"{`grid`: [" A ", " B "]}", "{`grid`: [" RANGE "]}"},
    {"{`grid`: [" A ", " B ", " A ", " B "]}", "{`grid`: [" RANGE ", " RANGE "]}"},
    {"{`grid`: [[" A ", " B "], [" A ", " B "]]}", "{`grid`: [" RANGE ", " RANGE "]}"},
    {"{`grid`: [" RANGE "]}"},
    {"{`grid`: [" A "]}"},
    {"{`grid`: [8, 8]}"},

    {"{`Shape`: [1, 512]}", "{`type`: `Shape`, `value`: `Shape([1, 512])`}"},
    {"{`Config`: {`flag`: 1, `size`: `2`}}", "{`flag`: 1, `size`: 2, `type`: `Config`}"},
    {"{`Config`: {`type`: 1}}", "{`type`: `Config`, `value`: {`type`: 1}}"},
    {"{`QueueId`: `0`}", "{`type`: `QueueId`, `value`: 0}"},
    {"{`MemoryConfig`: {`memory_layout`: `TensorMemoryLayout::WIDTH_SHARDED`, `buffer_type`: `BufferType::L1`}}",
     "{`buffer_type`: `BufferType.L1`, `interleaved`: false, `is_sharded`: true, "
     "`memory_layout`: `TensorMemoryLayout.WIDTH_SHARDED`}"},
    {"{`Tensor`: {`storage`: {}, `layout`: `Layout::TILE`, `tensor_spec`: {`logical_shape`: [2], `tensor_layout`: "
     "{`dtype`: `DataType::INT32`, `alignment`: [1]}}}}",
     "{`alignment`: [1], `layout`: `Layout.TILE`, `original_dtype`: `DataType.INT32`, `original_shape`: [2], "
     "`type`: `ttnn.Tensor`}"},
    {"{`Tensor`: {`storage`: {`id`: 1}, `tensor_spec`: 7}}",
     "{`storage`: {`id`: 1}, `tensor_spec`: 7, `type`: `ttnn.Tensor`}"},
    {"{`Tensor`: {`layout`: 1, `tensor_spec`: {`layout`: 2}}}", NULL, 1},

    {"[{`UnparsedElement`: {`element_info`: `{\\`size\\`:8,8}`}}]", "[{`size`: [8, 8]}]"},
    {"[{`UnparsedElement`: {`element_info`: `{`}}]", NULL, 1},
    {"{`UnparsedElement`: {`element_info`: 7}}", NULL, 1},
};

START_TEST(a_value_takes_its_v2_spelling)
{
    ttops_v1_converter converter = {.arena = test_arena()};
    ttops_json converted = ttops_v1_value(&converter, parsed(values[_i].v1));

    assert_json(&converted, values[_i].v2 ? values[_i].v2 : values[_i].v1);
    ck_assert_uint_eq(converter.kept, values[_i].kept);
}
END_TEST

static ttops_json unparsed(const char *text)
{
    ttops_json inner = ttops_json_with(test_arena(), NULL, "element_info", ttops_json_make_string(quoted(text)));

    return ttops_json_with(test_arena(), NULL, "UnparsedElement", inner);
}

/* The text of an UnparsedElement, and the argument that it holds; NULL if it is past repair. */
static const struct {
    const char *text, *argument;
} repairs[] = {
    {"{`arg3`: `1`}", "1"},
    {"{`arg3`: {`shape`:`{32, 64}`}}", "{`shape`: [32, 64]}"},
    {"{`arg3`: {`size`:8,8, `chunk`:256, `more`: 1, 2, 3}}", "{`chunk`: 256, `more`: [1, 2, 3], `size`: [8, 8]}"},
    {"{`arg3`: {`grid`:[" A " - " B "]}}", "{`grid`: [" RANGE "]}"},
    {"{`arg3`: {`grid`:{[" A " - " B "], [" A "-" B "]}}}", "{`grid`: [" RANGE ", " RANGE "]}"},
    {"{`arg3`: {`device`:{...}, `empty`:{}}}", "{`device`: null, `empty`: {}}"},
    {"{`arg3`: {`a`:1,1, `text`: `x\\`:8,8 {a} - {b} {...}`}}", "{`a`: [1, 1], `text`: `x\\`:8,8 {a} - {b} {...}`}"},
    {"{`arg3`: `[{`Tensor`:{`tile`:`{32, 32}`}}, {`Tensor`:{`grid`:[" A " - " B "]}}]`}",
     "[{`tile`: [32, 32], `type`: `ttnn.Tensor`}, {`grid`: [" RANGE "], `type`: `ttnn.Tensor`}]"},
    {"{`arg3`: `[{\\`Tensor\\`:{}}]`}", "[{`type`: `ttnn.Tensor`}]"},
    {"{`arg3`: MeshDevice(1x2)}"},
    {"{`arg3`: `[{`a`: oops}]`}"},
    {"{`arg3`: `cut off\\"},
};

START_TEST(an_unparsed_element_is_repaired_or_kept_under_its_name)
{
    ttops_v1_converter converter = {.arena = test_arena()};
    ttops_json element = unparsed(repairs[_i].text);
    ttops_json argument = ttops_v1_argument(&converter, &element, 0);
    bool is_repaired = repairs[_i].argument != NULL;

    ck_assert_str_eq(argument.key, "arg3");
    ck_assert_str_eq(spelled(&argument), is_repaired ? quoted(repairs[_i].argument) : spelled(&element));
    ck_assert_uint_eq(converter.repaired, is_repaired);
    ck_assert_uint_eq(converter.kept, !is_repaired);
}
END_TEST

static const struct {
    const char *element, *name;
    size_t kept;
} names[] = {
    {"{`arg2`: 1}", "arg2"},
    {"{`dim`: 1}", "dim"},
    {"{`Tensor`: {}}", "arg5"},
    {"{`a`: 1, `b`: 2}", "arg5", 1},
    {"`1`", "arg5"},
    {"{`UnparsedElement`: {`element_info`: `oops`}}", "arg5", 1},
};

START_TEST(an_element_without_a_name_takes_its_position)
{
    ttops_v1_converter converter = {.arena = test_arena()};
    ttops_json argument = ttops_v1_argument(&converter, parsed(names[_i].element), 5);

    ck_assert_str_eq(argument.key, names[_i].name);
    ck_assert_uint_eq(converter.kept, names[_i].kept);
}
END_TEST

static ttops_json nested_text(size_t depth)
{
    ttops_buf text = {0};

    ttops_buf_add_repeated(&text, '[', depth);
    ttops_buf_add_repeated(&text, ']', depth);
    return ttops_json_make_string(taken(&text));
}

START_TEST(text_that_nests_too_deeply_is_kept)
{
    ttops_v1_converter converter = {.arena = test_arena()};
    ttops_json shallow = nested_text(TTOPS_V1_MAX_DEPTH - 1);
    ttops_json deep = nested_text(TTOPS_V1_MAX_DEPTH + 1);

    ck_assert_int_eq(ttops_v1_value(&converter, &shallow).type, TTOPS_JSON_ARRAY);
    ck_assert_uint_eq(converter.kept, 0);
    ck_assert_int_eq(ttops_v1_value(&converter, &deep).type, TTOPS_JSON_STRING);
    ck_assert_uint_eq(converter.kept, 1);
}
END_TEST

START_TEST(only_so_much_text_is_parsed_for_one_configuration)
{
    ttops_v1_converter converter = {.arena = test_arena(), .parsed_bytes = TTOPS_JSON_MAX_STRING - strlen("[1]")};

    ck_assert_int_eq(ttops_v1_value(&converter, parsed("`[1]`")).type, TTOPS_JSON_ARRAY);
    ck_assert_int_eq(ttops_v1_value(&converter, parsed("`[1]`")).type, TTOPS_JSON_STRING);
    ck_assert_uint_eq(converter.kept, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_value_takes_its_v2_spelling, values);
    add_table_test(tests, an_unparsed_element_is_repaired_or_kept_under_its_name, repairs);
    add_table_test(tests, an_element_without_a_name_takes_its_position, names);
    tcase_add_test(tests, text_that_nests_too_deeply_is_kept);
    tcase_add_test(tests, only_so_much_text_is_parsed_for_one_configuration);
}
