#include "tests/support/values.h"
#include "tracer/condition/condition.h"

enum { ROWS = 600 };

static const char *const operations[] = {"ttnn.matmul",  "ttnn::matmul", "ttnn.linear",
                                         "ttnn.softmax", "ttnn.gather",  "ttnn.experimental.gather"};

/* A seeded number below `limit`, for each row and purpose. */
static uint32_t draw(uint32_t row, uint32_t purpose, uint32_t limit)
{
    return ttops_hash_bytes(&row, sizeof row, purpose) % limit;
}

static const char *tensor(uint32_t row, uint32_t purpose)
{
    static const char *const types[] = {"BFLOAT16", "BFLOAT8_B", "BFLOAT4_B", "FLOAT32", "UINT32"};

    return ttops_arena_printf(test_arena(),
                              "{`type`: `ttnn.Tensor`, `original_shape`: [%u, %u], `original_dtype`: `DataType.%s`, "
                              "`layout`: `Layout.%s`}",
                              1000 * (1 + draw(row, purpose, 12)), 32 * (1 + draw(row, purpose + 1, 500)),
                              row == 0 ? "UINT8" : types[draw(row, purpose + 2, 3 + 2 * (purpose == 10))],
                              draw(row, purpose + 3, 2) ? "TILE" : "ROW_MAJOR");
}

/* The second argument goes by position or by name. */
static void start(ttops_subject *subject, uint32_t row)
{
    const char *operation = operations[row % TTOPS_COUNT(operations)];
    bool has_dim = strstr(operation, "softmax") || strstr(operation, "gather");
    const char *name = has_dim ? "dim" : "input_tensor_b";
    const char *body =
        ttops_arena_printf(test_arena(), "{`arguments`: {`arg0`: %s, `%s`: %s, `mode`: `%s`}}", tensor(row, 10),
                           draw(row, 1, 2) ? "arg1" : name,
                           has_dim ? ttops_arena_printf(test_arena(), "%d", (int)draw(row, 2, 3) - 1) : tensor(row, 20),
                           draw(row, 3, 2) ? "a \\`b\\`" : "or");
    ttops_error err;

    assert_ok(ttops_subject_start(subject, operation, ttops_span_of(quoted(body)), &err), &err);
    subject->hardware = draw(row, 4, 3) ? ttops_hardware_value(&subject->arena, "Wormhole", "n300", "n300 x1")
                                        : ttops_hardware_value(&subject->arena, "Wormhole", "n150", "n150 x1");
}

static void select_rows(const char *text, bool *selected)
{
    ttops_condition *condition = NULL;
    ttops_subject subject = {0};
    ttops_error err;

    assert_ok(ttops_condition_parse(text, &condition, &err), &err);
    for (uint32_t row = 0; row < ROWS; row++) {
        start(&subject, row);
        ttops_condition_learn(condition, &subject);
        selected[row] = ttops_condition_holds(condition, &subject);
    }
    assert_ok(ttops_condition_check(condition, &err), &err);
    ttops_subject_free(&subject);
    ttops_condition_free(condition);
}

static ttops_separation separate_in_order(const bool *affected, const bool *hidden, bool is_reversed)
{
    ttops_example examples[ROWS];
    ttops_subject subject = {0};
    ttops_intern known = {0};
    uint32_t count = 0;

    for (size_t i = 0; i < TTOPS_COUNT(operations); i++)
        (void)ttops_intern_string(&known, operations[is_reversed ? TTOPS_COUNT(operations) - 1 - i : i]);

    ttops_facts *facts = ttops_facts_new(&known);
    for (uint32_t i = 0; i < ROWS; i++) {
        uint32_t row = is_reversed ? ROWS - 1 - i : i;
        start(&subject, row);
        ttops_facts_add(facts, &subject);
        if (!hidden[row])
            examples[count++] = (ttops_example){i, affected[row]};
    }

    ttops_separation found = ttops_separate(facts, examples, count, test_arena());
    ttops_facts_free(facts);
    ttops_intern_free(&known);
    ttops_subject_free(&subject);
    return found;
}

/* Also requires that the order does not matter, and that the condition selects what was counted. */
static const char *explained(const bool *affected, const bool *hidden)
{
    ttops_separation found = separate_in_order(affected, hidden, false);
    ttops_separation reversed = separate_in_order(affected, hidden, true);
    bool selected[ROWS];
    size_t counts[2] = {0};

    ck_assert_pstr_eq(found.condition, reversed.condition);
    if (!found.condition)
        return NULL;
    select_rows(found.condition, selected);
    for (size_t row = 0; row < ROWS; row++)
        counts[affected[row]] += selected[row] && !hidden[row];
    ck_assert_uint_eq(counts[true], found.affected_selected);
    ck_assert_uint_eq(counts[false], found.healthy_selected);
    return found.condition;
}

static const char *const causes[] = {
    "op = linear",
    "op = ttnn.gather",
    "op in (linear, softmax)",
    "op = matmul and arg0.dtype = bfloat8_b",
    "op = matmul and arg0.layout = tile and arg1.shape[-2] > 7500",
    "op = matmul and arg0.layout = tile and arg1.shape[-2] < 8500 and hardware = n300",
    "op = matmul and arg0.shape[-2] > 3500 and arg0.shape[-2] < 8500",
    "op = matmul and arg0.dtype in (bfloat16, float32)",
    "op = matmul and arg0.dtype != uint32",
    "op = softmax and dim = -1",
    "op = linear and mode = \"a \"\"b\"\"\"",
    "op = linear and mode = \"or\"",
    "op in (linear, matmul) and any.dtype = bfloat4_b",
    "hardware = n150",
};

START_TEST(a_cause_is_found_though_labels_are_hidden_or_wrong)
{
    bool affected[ROWS];
    bool hidden[ROWS] = {0};

    select_rows(causes[_i], affected);
    ck_assert_pstr_eq(explained(affected, hidden), causes[_i]);
    for (uint32_t row = 0; row < ROWS; row++) {
        hidden[row] = draw(row, 5, 3) == 0;
        affected[row] = affected[row] ? draw(row, 6, 40) > 0 : draw(row, 6, 300) == 0;
    }
    ck_assert_pstr_eq(explained(affected, hidden), causes[_i]);
}
END_TEST

START_TEST(scattered_configurations_have_no_condition)
{
    bool affected[ROWS] = {0};
    const bool hidden[ROWS] = {0};

    for (uint32_t i = 0; i < (uint32_t)(_i * _i); i++)
        affected[2 + TTOPS_COUNT(operations) * draw(i, 100 + (uint32_t)_i, ROWS / TTOPS_COUNT(operations))] = true;
    ck_assert_pstr_eq(explained(affected, hidden), NULL);
}
END_TEST

START_TEST(one_configuration_has_a_condition_only_if_it_stands_alone)
{
    bool affected[ROWS] = {[0] = true};
    bool hidden[ROWS] = {0};

    ck_assert_pstr_eq(explained(affected, hidden), "op = matmul and arg1.dtype = uint8");
    for (size_t row = 1; row < ROWS; row++)
        hidden[row] = row % TTOPS_COUNT(operations) < 2;
    ck_assert_pstr_eq(explained(affected, hidden), "op = matmul");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_cause_is_found_though_labels_are_hidden_or_wrong, causes);
    tcase_add_loop_test(tests, scattered_configurations_have_no_condition, 0, 7);
    tcase_add_test(tests, one_configuration_has_a_condition_only_if_it_stands_alone);
}
