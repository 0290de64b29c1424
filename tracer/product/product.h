/* What a traced call of matmul or linear multiplies. */
#ifndef TTOPS_TRACER_PRODUCT_PRODUCT_H
#define TTOPS_TRACER_PRODUCT_PRODUCT_H

#include "tracer/identity/identity.h"

typedef enum {
    TTOPS_PRODUCT_INPUT,
    TTOPS_PRODUCT_WEIGHTS,
    TTOPS_PRODUCT_BIAS,
    TTOPS_PRODUCT_TRANSPOSE_INPUT,
    TTOPS_PRODUCT_TRANSPOSE_WEIGHTS,
    TTOPS_PRODUCT_MEMORY_CONFIG,
    TTOPS_PRODUCT_DTYPE,
    TTOPS_PRODUCT_PROGRAM_CONFIG,
    TTOPS_PRODUCT_ACTIVATION,
    TTOPS_PRODUCT_KERNEL_CONFIG,
    TTOPS_PRODUCT_CORE_GRID,
    TTOPS_PRODUCT_OUTPUT,
} ttops_product_parameter;

/* `count` matrices, with the extents that one chip has of them. */
typedef struct {
    int64_t count, rows, columns;
} ttops_matrices;

typedef struct {
    const ttops_json *arguments;
    ttops_arena *arena;
    ttops_aliases aliases;
    ttops_matrices input, weights, output; /* after any transposition; all the multiply-accumulates fit in 63 bits */
} ttops_product;

/* TTOPS_INPUT says why the call is no product that can be read. It borrows the arguments, and the arena for scratch. */
ttops_status ttops_product_read(const char *operation, const ttops_json *arguments, ttops_arena *arena,
                                ttops_product *product, ttops_error *err);
/* By name or by position. NULL if it was not given, or is None. */
const ttops_json *ttops_product_argument(const ttops_product *product, ttops_product_parameter which);
/* Whether the bias is one row, as wide as the output. */
bool ttops_product_has_row_bias(const ttops_product *product);

static inline bool ttops_is_none(const ttops_json *value)
{
    return ttops_json_is_unset(value) || ttops_json_is_string(value, "None");
}

#endif
