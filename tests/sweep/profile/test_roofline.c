/* From a call and its timing to its share of the peaks. The figures were worked out by hand. */
#include <inttypes.h>

#include "sweep/profile/profile.h"
#include "tests/support/values.h"

#define MEMORY(buffer) "{`memory_layout`: `TensorMemoryLayout.INTERLEAVED`, `buffer_type`: `BufferType." #buffer "`}"
#define T(dtype, buffer, ...)                                                          \
    "{`type`: `ttnn.Tensor`, `original_shape`: [" #__VA_ARGS__ "], `original_dtype`: " \
    "`DataType." #dtype "`, `memory_config`: " MEMORY(buffer) "}"
#define OF(input, weights, more) "{`arg0`: " input ", `arg1`: " weights more "}"
#define SQUARE(dtype, more) OF(T(dtype, DRAM, 1024, 1024), T(dtype, DRAM, 1024, 1024), more)
#define AT(fidelity) ", `compute_kernel_config`: {`math_fidelity`: `MathFidelity." #fidelity "`}"
#define WORMHOLE               \
    {                          \
        100000, 64, "wormhole" \
    }
#define UNCOUNTED             \
    {                         \
        100000, 0, "wormhole" \
    }

/* A square is 2^31 operations, and 2 MiB a matrix in bfloat16. In 100 us Wormhole moves 28.8 MB, and 64 of its cores do
 * 23.29 billion operations at LoFi, 13.16 at HiFi2 and 6.58 at HiFi4. */
static const struct {
    const char *arguments;
    ttops_timing timing;
    const char *expected;
} calls[] = {
    {SQUARE(BFLOAT16, AT(LoFi)), WORMHOLE, "1x1024x1024x1024 LoFi 64 21.8 9.2 neither"},
    {SQUARE(BFLOAT16, AT(HiFi4)), WORMHOLE, "1x1024x1024x1024 HiFi4 64 21.8 32.6 neither"},
    {SQUARE(BFLOAT16, AT(HiFi4)), {50000, 64, "wormhole"}, "1x1024x1024x1024 HiFi4 64 43.7 65.3 compute"},
    {SQUARE(BFLOAT16, AT(LoFi)), {25000, 64, "wormhole"}, "1x1024x1024x1024 LoFi 64 87.4 36.9 dram"},
    {SQUARE(BFLOAT16, AT(HiFi2)), {25000, 64, "wormhole"}, "1x1024x1024x1024 HiFi2 64 87.4 65.3 both"},
    {SQUARE(BFLOAT16, AT(LoFi)), {100000, 0, "blackhole"}, "1x1024x1024x1024 LoFi 130? 12.3 3.0 neither"},

    /* The fidelity that tt-metal chooses. */
    {SQUARE(BFLOAT16, ""), WORMHOLE, "1x1024x1024x1024 HiFi2 64 21.8 16.3 neither"},
    {SQUARE(BFLOAT8_B, ""), WORMHOLE, "1x1024x1024x1024 LoFi 64 11.6 9.2 neither"},
    {SQUARE(FLOAT32, ""), WORMHOLE, "1x1024x1024x1024 HiFi3 64 43.7 24.5 neither"},
    {SQUARE(BFLOAT16, ", `arg8`: `[ unsupported type ]`"), WORMHOLE, "1x1024x1024x1024 HiFi2? 64 21.8 16.3 neither"},

    /* Cores. */
    {SQUARE(BFLOAT16, ", `core_grid`: {`x`: 8, `y`: 4}"), UNCOUNTED, "1x1024x1024x1024 LoFi 32? 21.8 18.4 neither"},
    {SQUARE(BFLOAT16, ", `program_config`: {`compute_with_storage_grid_size`: {`x`: 8, `y`: 2}}"), UNCOUNTED,
     "1x1024x1024x1024 LoFi 16? 21.8 36.9 neither"},
    {SQUARE(BFLOAT16, ", `program_config`: {`type`: `MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig`}"),
     WORMHOLE, "1x1024x1024x1024 LoFi 12 21.8 49.2 neither"},

    /* The output. */
    {SQUARE(BFLOAT16, ", `memory_config`: " MEMORY(L1)), WORMHOLE, "1x1024x1024x1024 HiFi2 64 14.6 16.3 neither"},
    {SQUARE(BFLOAT16, ", `dtype`: {`repr`: `DataType.BFLOAT4_B`}"), WORMHOLE,
     "1x1024x1024x1024 HiFi2 64 16.6 16.3 neither"},
    {OF(T(BFLOAT16, L1, 1024, 1024), T(BFLOAT16, L1, 1024, 1024),
        ", `optional_output_tensor`: " T(BFLOAT16, L1, 1024, 1024)),
     WORMHOLE, "1x1024x1024x1024 HiFi2 64 0.0 16.3 neither"},

    /* Each matrix of a batch is padded, and weights that it shares are read once. */
    {OF(T(BFLOAT16, DRAM, 32, 1, 1000), T(BFLOAT16, DRAM, 1001, 1000), ", `transpose_b`: true"), WORMHOLE,
     "32x32x1024x1024 HiFi2 64 21.8 16.3 neither"},

    {SQUARE(BFLOAT16, ""), {0, 64, "wormhole"}, "none"},
    {SQUARE(BFLOAT16, ""), {100000, 64, "grayskull"}, "none"},
    {SQUARE(BFLOAT16, ""), {100000, 64, NULL}, "none"},
    {SQUARE(FP4, ""), WORMHOLE, "none"},
    {OF(T(BFLOAT16, DRAM, 2, 3), T(BFLOAT16, DRAM, 4, 5), ""), WORMHOLE, "none"},
};

START_TEST(a_timed_call_has_its_roofline)
{
    ttops_roofline found =
        ttops_roofline_of("ttnn.matmul", parsed(calls[_i].arguments), &calls[_i].timing, test_arena());
    ttops_buf text = {0};

    if (found.bound)
        ttops_buf_printf(&text, "%" PRId64 "x%" PRId64 "x%" PRId64 "x%" PRId64 " %s%s %" PRId64 "%s %.1f %.1f %s",
                         found.batch, found.m, found.k, found.n, found.fidelity, found.assumes_fidelity ? "?" : "",
                         found.cores, found.assumes_cores ? "?" : "", found.dram_percent, found.flops_percent,
                         found.bound);
    ck_assert_str_eq(found.bound ? taken(&text) : "none", calls[_i].expected);
}
END_TEST

START_TEST(the_saving_is_to_the_nearer_peak_and_never_negative)
{
    ttops_roofline roofline = {"neither", .dram_percent = 25, .flops_percent = 10};
    ttops_profile_entry entry = {.executions = 4, .timing = {1000}, .roofline = &roofline};

    ck_assert_double_eq(ttops_cost_of(&entry).saving_ns, 3000);
    roofline.flops_percent = 120;
    ck_assert_double_eq(ttops_cost_of(&entry).saving_ns, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_timed_call_has_its_roofline, calls);
    tcase_add_test(tests, the_saving_is_to_the_nearer_peak_and_never_negative);
}
