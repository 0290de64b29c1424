#include <strings.h>

#include "tracer/condition/private.h"

/* From tt-metal's headers. Lists have spaces between their words. */
static const struct {
    const char *type, *fields, *values;
} enums[] = {
    {"bool", "", "false true"},
    {"DataType", "dtype original_dtype input_dtype output_dtype",
     "bfloat16 float32 uint32 bfloat8_b bfloat4_b uint8 uint16 int32 fp8_e4m3 invalid"},
    {"Layout", "layout", "row_major tile invalid"},
    {"TensorMemoryLayout", "memory_layout shard_scheme",
     "interleaved height_sharded width_sharded block_sharded nd_sharded"},
    {"BufferType", "buffer_type", "dram l1 system_memory l1_small trace"},
    {"StorageType", "storage_type", "host device"},
    {"ShardOrientation", "orientation shard_orientation", "row_major col_major"},
    {"MathFidelity", "math_fidelity", "lofi hifi2 hifi3 hifi4 invalid"},
    {"ThrottleLevel", "throttle_level", "no_throttle level_1 level_2 level_3 level_4 level_5"},
    {"Topology", "topology", "neighborexchange linear ring mesh torus"},
    {"Placement", "placement", "replicate shard"},
    {"UnaryOpType", "",
     "exp recip gelu relu sqrt sigmoid log log1p tanh log2 log10 sin cos cosh sinh abs abs_int32 sign square eqz "
     "nez gtz ltz gez lez relu_max relu_min power power_iterative leaky_relu elu exp2 heaviside expm1 signbit "
     "asin acos acosh rsqrt relu6 atan asinh atanh erf erfc isinf isposinf isneginf isnan logical_not_unary "
     "isfinite erfinv i0 i1 tan rsub rdiv silu softplus identity neg add_unary_sfpu sub_unary_sfpu mul_unary_sfpu "
     "div_unary_sfpu unary_ne unary_eq unary_gt unary_lt unary_ge unary_le tiled_prod typecast bitcast "
     "bitwise_xor bitwise_not bitwise_and bitwise_or right_shift floor ceil trunc frac round left_shift remainder "
     "fmod dropout fill prelu_sfpu zero_point alt_complex_rotate90 mish hardmish maximum minimum tanhshrink "
     "threshold softshrink hardshrink hardtanh hardsigmoid hardswish where_tss softsign celu clamp_tss selu rpow "
     "cbrt logsigmoid logit xielu lgamma digamma polygamma"},
};

uint32_t ttops_enum_of_type(ttops_span type)
{
    for (size_t i = 0; type.size > 0 && i < TTOPS_COUNT(enums); i++)
        if (ttops_lower(enums[i].type[0]) == ttops_lower(type.data[0]) && strlen(enums[i].type) == type.size &&
            strncasecmp(enums[i].type, type.data, type.size) == 0)
            return 1U << i;
    return 0;
}

uint32_t ttops_enum_of_field(const char *key)
{
    ttops_span field;

    for (size_t i = 0; i < TTOPS_COUNT(enums); i++)
        for (ttops_span rest = ttops_span_of(enums[i].fields); ttops_span_split(&rest, ' ', &field);)
            if (ttops_span_is(field, key))
                return 1U << i;
    return 0;
}

void ttops_enum_values(uint32_t wanted, ttops_intern *values)
{
    ttops_span value;

    for (size_t i = 0; i < TTOPS_COUNT(enums); i++)
        for (ttops_span rest = ttops_span_of(enums[i].values);
             (wanted >> i & 1) != 0 && ttops_span_split(&rest, ' ', &value);)
            (void)ttops_intern_bytes(values, value.data, value.size);
}
