#include "tracer/product/product.h"

#include <inttypes.h>
#include <strings.h>

#include "tracer/read/read.h"

enum { MOST_RANK = 6 };

static const char *const keywords[] = {
    [TTOPS_PRODUCT_INPUT] = "input_tensor_a",
    [TTOPS_PRODUCT_WEIGHTS] = "input_tensor_b",
    [TTOPS_PRODUCT_BIAS] = "bias",
    [TTOPS_PRODUCT_TRANSPOSE_INPUT] = "transpose_a",
    [TTOPS_PRODUCT_TRANSPOSE_WEIGHTS] = "transpose_b",
    [TTOPS_PRODUCT_MEMORY_CONFIG] = "memory_config",
    [TTOPS_PRODUCT_DTYPE] = "dtype",
    [TTOPS_PRODUCT_PROGRAM_CONFIG] = "program_config",
    [TTOPS_PRODUCT_ACTIVATION] = "activation",
    [TTOPS_PRODUCT_KERNEL_CONFIG] = "compute_kernel_config",
    [TTOPS_PRODUCT_CORE_GRID] = "core_grid",
    [TTOPS_PRODUCT_OUTPUT] = "optional_output_tensor",
};

/* The last dimension comes first, and those beyond the rank are 1. That lines two shapes up for broadcasting. */
typedef struct {
    size_t rank;
    int64_t extents[MOST_RANK];
} shape;

enum { COLUMNS, ROWS, FIRST_BATCH };

static bool is_product(const char *operation)
{
    return ttops_operation_matches(operation, "matmul") || ttops_operation_matches(operation, "linear");
}

const ttops_json *ttops_product_argument(const ttops_product *product, ttops_product_parameter which)
{
    const ttops_json *value = ttops_json_get(product->arguments, keywords[which]);

    for (size_t i = 0; !value && i < product->aliases.count; i++)
        if (strcmp(product->aliases.items[i].key, keywords[which]) == 0)
            value = product->aliases.items[i].argument;
    return ttops_is_none(value) ? NULL : value;
}

static void note_shape(void *ctx, const ttops_layout *layout)
{
    *(const ttops_json **)ctx = layout->shape;
}

static ttops_status read_shape(const ttops_product *product, ttops_product_parameter which, shape *found,
                               ttops_error *err)
{
    const ttops_json *tensor = ttops_product_argument(product, which);
    const ttops_json *extents = NULL;
    ttops_buf path = {0};

    if (!tensor)
        return ttops_fail(err, TTOPS_INPUT, "%s is missing", keywords[which]);
    if (!ttops_is_tensor(tensor))
        return ttops_fail(err, TTOPS_INPUT, "%s is not a tensor", tensor->key);
    ttops_each_layout(product->arena, &path, tensor, note_shape, (void *)&extents);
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
static ttops_status read_flag(const ttops_product *product, ttops_product_parameter which, bool *is_set,
                              ttops_error *err)
{
    const ttops_json *flag = ttops_product_argument(product, which);
    const char *text = !flag ? "false" : ttops_json_is_container(flag) ? "" : flag->text;

    *is_set = strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
    if (*is_set || strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0)
        return TTOPS_OK;
    return ttops_fail(err, TTOPS_INPUT, "%s is neither true nor false", keywords[which]);
}

/* A vector is a row on the left and a column on the right, whatever its flag says. */
static ttops_status read_operand(const ttops_product *product, ttops_product_parameter which,
                                 ttops_product_parameter flag, shape *operand, ttops_error *err)
{
    bool is_transposed = false;

    if (read_shape(product, which, operand, err) != TTOPS_OK ||
        read_flag(product, flag, &is_transposed, err) != TTOPS_OK)
        return err->status;
    if (operand->rank == 1 ? which == TTOPS_PRODUCT_WEIGHTS : is_transposed) {
        int64_t columns = operand->extents[COLUMNS];
        operand->extents[COLUMNS] = operand->extents[ROWS];
        operand->extents[ROWS] = columns;
    }
    return TTOPS_OK;
}

static ttops_status multiply(const shape *input, const shape *weights, ttops_product *product, ttops_error *err)
{
    product->input = (ttops_matrices){1, input->extents[ROWS], input->extents[COLUMNS]};
    product->weights = (ttops_matrices){1, weights->extents[ROWS], weights->extents[COLUMNS]};
    product->output = (ttops_matrices){1, input->extents[ROWS], weights->extents[COLUMNS]};
    if (product->input.columns != product->weights.rows)
        return ttops_fail(err, TTOPS_INPUT, "the inner dimensions differ: %" PRId64 " and %" PRId64,
                          product->input.columns, product->weights.rows);

    int64_t macs = 0;
    bool overflows =
        __builtin_mul_overflow(product->input.rows * product->input.columns, product->output.columns, &macs);

    for (size_t i = FIRST_BATCH; !overflows && i < MOST_RANK; i++) {
        int64_t inputs = input->extents[i];
        int64_t matrices = weights->extents[i];
        int64_t outputs = matrices == 1 ? inputs : matrices;

        if (inputs != outputs && inputs != 1)
            return ttops_fail(err, TTOPS_INPUT, "the batch dimensions %" PRId64 " and %" PRId64 " do not broadcast",
                              inputs, matrices);
        overflows = __builtin_mul_overflow(macs, outputs, &macs);
        if (!overflows) {
            product->input.count *= inputs;
            product->weights.count *= matrices;
            product->output.count *= outputs;
        }
    }
    return overflows ? ttops_fail(err, TTOPS_INPUT, "it has 2^63 multiply-accumulates or more") : TTOPS_OK;
}

ttops_status ttops_product_read(const char *operation, const ttops_json *arguments, ttops_arena *arena,
                                ttops_product *product, ttops_error *err)
{
    shape input = {0};
    shape weights = {0};

    *product = (ttops_product){arguments, arena, ttops_aliases_of(operation, arguments)};
    if (!is_product(operation))
        return ttops_fail(err, TTOPS_INPUT, "only matmul and linear are modelled");
    if (read_operand(product, TTOPS_PRODUCT_INPUT, TTOPS_PRODUCT_TRANSPOSE_INPUT, &input, err) != TTOPS_OK ||
        read_operand(product, TTOPS_PRODUCT_WEIGHTS, TTOPS_PRODUCT_TRANSPOSE_WEIGHTS, &weights, err) != TTOPS_OK)
        return TTOPS_INPUT;
    return multiply(&input, &weights, product, err);
}

bool ttops_product_has_row_bias(const ttops_product *product)
{
    ttops_error ignored;
    shape bias = {0};
    bool is_row = read_shape(product, TTOPS_PRODUCT_BIAS, &bias, &ignored) == TTOPS_OK &&
                  bias.extents[COLUMNS] == product->output.columns;

    for (size_t i = ROWS; is_row && i < MOST_RANK; i++)
        is_row = bias.extents[i] == 1;
    return is_row;
}
