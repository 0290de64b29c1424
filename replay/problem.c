#include "replay/problem.h"

#include <inttypes.h>
#include <strings.h>

#include "base/list.h"
#include "tracer/identity/identity.h"
#include "tracer/read/read.h"

enum { MOST_RANK = 6 };

typedef enum { INPUT, WEIGHTS, BIAS, TRANSPOSE_INPUT, TRANSPOSE_WEIGHTS, PROGRAM_CONFIG, ACTIVATION } parameter;

/* The positions are those of the C++ functions, all of whose parameters V1 lists. */
static const struct {
    const char *keyword, *in_matmul, *in_linear;
} parameters[] = {
    [INPUT] = {"input_tensor_a", "arg0", "arg0"},
    [WEIGHTS] = {"input_tensor_b", "arg1", "arg1"},
    [BIAS] = {"bias", NULL, "arg2"},
    [TRANSPOSE_INPUT] = {"transpose_a", "arg2", "arg3"},
    [TRANSPOSE_WEIGHTS] = {"transpose_b", "arg3", "arg4"},
    [PROGRAM_CONFIG] = {"program_config", "arg6", "arg7"},
    [ACTIVATION] = {"activation", "arg7", "arg8"},
};

typedef struct {
    const ttops_json *arguments;
    bool is_linear;
    ttops_arena *arena;
} call;

/* The last dimension comes first, and those beyond the rank are 1. That lines two shapes up for broadcasting. */
typedef struct {
    size_t rank;
    int64_t extents[MOST_RANK];
} shape;

enum { COLUMNS, ROWS, FIRST_BATCH };

int ttops_problem_order(const ttops_problem *left, const ttops_problem *right)
{
    const int64_t first[] = {ttops_problem_macs(left), left->batch, left->m, left->k, left->has_bias};
    const int64_t second[] = {ttops_problem_macs(right), right->batch, right->m, right->k, right->has_bias};

    for (size_t i = 0; i < TTOPS_COUNT(first); i++)
        if (first[i] != second[i])
            return TTOPS_ORDER(first[i], second[i]);
    return 0;
}

bool ttops_is_matrix_product(const char *operation)
{
    return strstr(operation, "matmul") || ttops_operation_matches(operation, "linear") ||
           ttops_ends_with(operation, "_linear") || ttops_operation_matches(operation, "addmm");
}

static bool is_none(const ttops_json *value)
{
    return ttops_json_is_unset(value) || ttops_json_is_string(value, "None");
}

/* NULL if it was not given. */
static const ttops_json *argument(const call *traced, parameter which)
{
    const char *position = traced->is_linear ? parameters[which].in_linear : parameters[which].in_matmul;
    const ttops_json *value = ttops_json_get(traced->arguments, parameters[which].keyword);

    if (is_none(value) && position)
        value = ttops_json_get(traced->arguments, position);
    return is_none(value) ? NULL : value;
}

static void note_shape(void *ctx, const ttops_layout *layout)
{
    *(const ttops_json **)ctx = layout->shape;
}

static ttops_status read_shape(const call *traced, parameter which, shape *found, ttops_error *err)
{
    const ttops_json *tensor = argument(traced, which);
    const ttops_json *extents = NULL;
    ttops_buf path = {0};

    if (!tensor)
        return ttops_fail(err, TTOPS_INPUT, "%s is missing", parameters[which].keyword);
    if (!ttops_is_tensor(tensor))
        return ttops_fail(err, TTOPS_INPUT, "%s is not a tensor", tensor->key);
    ttops_each_layout(traced->arena, &path, tensor, note_shape, (void *)&extents);
    ttops_buf_free(&path);
    if (!extents)
        return ttops_fail(err, TTOPS_INPUT, "the shape of %s is not a list of 32-bit integers", tensor->key);
    if (extents->size == 0 || extents->size > MOST_RANK)
        return ttops_fail(err, TTOPS_INPUT, "%s has rank %" PRIu32 ", not 1 to %d", tensor->key, extents->size,
                          MOST_RANK);

    found->rank = extents->size;
    for (size_t i = 0; i < MOST_RANK; i++) {
        int64_t *extent = &found->extents[i];
        *extent = 1;
        if (i < found->rank && (!ttops_json_integer(&extents->items[found->rank - 1 - i], extent) || *extent < 1))
            return ttops_fail(err, TTOPS_INPUT, "%s has a dimension of %" PRId64, tensor->key, *extent);
    }
    return TTOPS_OK;
}

/* V1 writes flags as 0 and 1. */
static ttops_status read_flag(const call *traced, parameter which, bool *is_set, ttops_error *err)
{
    const ttops_json *flag = argument(traced, which);
    const char *text = !flag ? "false" : ttops_json_is_container(flag) ? "" : flag->text;

    *is_set = strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
    if (*is_set || strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0)
        return TTOPS_OK;
    return ttops_fail(err, TTOPS_INPUT, "%s is neither true nor false", parameters[which].keyword);
}

/* A vector is a row on the left and a column on the right, whatever its flag says. */
static ttops_status read_operand(const call *traced, parameter which, parameter flag, shape *operand, ttops_error *err)
{
    bool is_transposed = false;

    if (read_shape(traced, which, operand, err) != TTOPS_OK || read_flag(traced, flag, &is_transposed, err) != TTOPS_OK)
        return err->status;
    if (operand->rank == 1 ? which == WEIGHTS : is_transposed) {
        int64_t columns = operand->extents[COLUMNS];
        operand->extents[COLUMNS] = operand->extents[ROWS];
        operand->extents[ROWS] = columns;
    }
    return TTOPS_OK;
}

static ttops_status multiply(const shape *input, const shape *weights, ttops_problem *problem, ttops_error *err)
{
    *problem = (ttops_problem){
        .batch = 1, .m = input->extents[ROWS], .k = input->extents[COLUMNS], .n = weights->extents[COLUMNS]};
    if (problem->k != weights->extents[ROWS])
        return ttops_fail(err, TTOPS_INPUT, "the inner dimensions differ: %" PRId64 " and %" PRId64, problem->k,
                          weights->extents[ROWS]);

    int64_t macs = 0;
    bool overflows = __builtin_mul_overflow(problem->m * problem->k, problem->n, &macs);

    for (size_t i = FIRST_BATCH; !overflows && i < MOST_RANK; i++) {
        int64_t inputs = input->extents[i];
        int64_t matrices = weights->extents[i];

        if (inputs != matrices && inputs != 1 && matrices != 1)
            return ttops_fail(err, TTOPS_INPUT, "the batch dimensions %" PRId64 " and %" PRId64 " do not broadcast",
                              inputs, matrices);
        overflows = __builtin_mul_overflow(macs, matrices == 1 ? inputs : matrices, &macs);
        if (!overflows && matrices == 1)
            problem->m *= inputs; /* they share their weights, so they are one taller matrix */
        else if (!overflows)
            problem->batch *= matrices;
    }
    return overflows ? ttops_fail(err, TTOPS_INPUT, "it has 2^63 multiply-accumulates or more") : TTOPS_OK;
}

static void begin_omission(ttops_buf *omissions, const char *what)
{
    ttops_buf_printf(omissions, "%s%s", omissions->size > 0 ? "; " : "", what);
}

static void note_bias(const call *traced, const ttops_problem *problem, ttops_buf *omissions)
{
    ttops_error ignored;
    shape bias = {0};
    bool is_row = read_shape(traced, BIAS, &bias, &ignored) == TTOPS_OK && bias.extents[COLUMNS] == problem->n;

    for (size_t i = ROWS; is_row && i < MOST_RANK; i++)
        is_row = bias.extents[i] == 1;
    if (!is_row)
        begin_omission(omissions, "the shape of the bias, which is taken to be one row");
}

/* V1 has "[ unsupported type ...]" for what it could not print, which may have been nothing. */
static void note_activation(const ttops_json *activation, const char *what, ttops_buf *omissions)
{
    const char *name = ttops_json_string(activation);

    if (is_none(activation) || (name && ttops_starts_with(name, "[ unsupported type")))
        return;
    begin_omission(omissions, what);
    if (name)
        ttops_buf_printf(omissions, " %s", name);
}

/* A program config that the tracer could not take apart is there as its repr. */
static bool repr_has_activation(const ttops_json *config)
{
    static const char label[] = "fused_activation=";
    const char *repr = ttops_json_string(config) ? config->text : ttops_json_get_string(config, "value");
    const char *found = repr ? strstr(repr, label) : NULL;

    return found && !ttops_starts_with(found + strlen(label), "std::nullopt") &&
           !ttops_starts_with(found + strlen(label), "None");
}

static const char *list_omissions(const call *traced, const ttops_problem *problem)
{
    const ttops_json *config = argument(traced, PROGRAM_CONFIG);
    ttops_buf omissions = {0};

    note_activation(argument(traced, ACTIVATION), "the activation", &omissions);
    note_activation(ttops_json_get(config, "fused_activation"), "the fused activation", &omissions);
    if (repr_has_activation(config))
        begin_omission(&omissions, "the fused activation");
    if (problem->has_bias)
        note_bias(traced, problem, &omissions);

    const char *kept = omissions.size > 0 ? ttops_arena_text(traced->arena, ttops_buf_text(&omissions)) : NULL;
    ttops_buf_free(&omissions);
    return kept;
}

ttops_status ttops_problem_read(const char *operation, const ttops_json *arguments, ttops_arena *arena,
                                ttops_problem *problem, const char **not_modelled, ttops_error *err)
{
    const call traced = {arguments, ttops_operation_matches(operation, "linear"), arena};
    shape input = {0};
    shape weights = {0};

    *not_modelled = NULL;
    if (!traced.is_linear && !ttops_operation_matches(operation, "matmul"))
        return ttops_fail(err, TTOPS_INPUT, "only matmul and linear are modelled");
    if (read_operand(&traced, INPUT, TRANSPOSE_INPUT, &input, err) != TTOPS_OK ||
        read_operand(&traced, WEIGHTS, TRANSPOSE_WEIGHTS, &weights, err) != TTOPS_OK ||
        multiply(&input, &weights, problem, err) != TTOPS_OK)
        return TTOPS_INPUT;
    problem->has_bias = argument(&traced, BIAS) != NULL;
    *not_modelled = list_omissions(&traced, problem);
    return TTOPS_OK;
}
