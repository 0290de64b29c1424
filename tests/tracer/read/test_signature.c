#include "tracer/read/read.h"

#include "tests/support/values.h"

#define TENSOR(shape, dtype, buffer)                                                          \
    "{`type`: `ttnn.Tensor`, `original_shape`: " shape ", `original_dtype`: `DataType." dtype \
    "`, `memory_config`: {`buffer_type`: `BufferType." buffer "`}}"
#define OF(shape) "{`type`: `ttnn.Tensor`, `shape`: " shape "}"

static const struct {
    const char *operation, *arguments, *signature;
} calls[] = {
    {"ttnn.matmul",
     "{`arg0`: " TENSOR("[1, 1, 32, 7168]", "BFLOAT16", "L1") ", `arg1`: " TENSOR("[7168, 1152]", "BFLOAT8_B",
                                                                                  "DRAM") "}",
     "[32,7168] bf16 L1 x [7168,1152] bfp8 DRAM"},
    {"f", "{`arg0`: " TENSOR("[1, 8, 1, 1]", "UINT32", "L1_SMALL") "}", "[8,1,1] uint32 L1_SMALL"},
    {"f", "{`arg0`: " OF("[1, 1, 1]") ", `arg1`: " OF("[]") "}", "[1,1] x []"},
    {"f", "{`arg0`: " OF("[2, 3, 4, 5, 6, 7, 8, 9, 10]") "}", "[...,3,4,5,6,7,8,9,10]"},
    {"f", "{`arg0`: {`type`: `ttnn.Tensor`, `dtype`: 7, `storage_type`: `StorageType.HOST`}}", "[?] host"},
    {"f", "{`a`: " OF("[1]") ", `arg10`: " OF("[10]") ", `arg2`: " OF("[2]") "}", "[2] x [10] +1"},
    {"ttnn.linear", "{`arg0`: " OF("[1]") ", `bias`: " OF("[3]") ", `input_tensor_b`: " OF("[2]") "}", "[1] x [2] +1"},
    {"ttnn.concat", "{`arg0`: [" OF("[1]") ", " OF("[2]") ", " OF("[3]") ", " OF("[4]") "]}", "[1] x [2] +2"},
    {"ttnn.zeros", "{`a`: null, `arg0`: [32, 64], `b`: `a text that is much too long to show`, `c`: 1, `d`: 2}",
     "arg0=[32,64], c=1"},
    {"f", "{}", "no tensors"},
    {"f", "[1]", "no tensors"},
    {"f", NULL, "no tensors"},
};

START_TEST(a_signature_has_the_first_tensors_of_a_call)
{
    ttops_buf text = {0};

    ttops_write_signature(&text, test_arena(), calls[_i].operation, parsed(calls[_i].arguments));
    const char *signature = taken(&text);
    ck_assert_str_eq(signature, calls[_i].signature);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_signature_has_the_first_tensors_of_a_call, calls);
}
