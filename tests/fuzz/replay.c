/* Makes a Check suite of a fuzz target, with a test for each seed. The program fuzz.NAME takes those in seeds/NAME. */
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>

#include "tests/fuzz/fuzz.h"
#include "tests/support/unit.h"

static glob_t seeds;

START_TEST(a_seed_passes)
{
    static uint8_t bytes[64 * 1024];
    FILE *file = fopen(seeds.gl_pathv[_i], "rb");

    ck_assert_ptr_nonnull(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    ck_assert(feof(file) && fclose(file) == 0);
    ck_assert_int_eq(LLVMFuzzerTestOneInput(bytes, size), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    char pattern[PATH_MAX];

    (void)snprintf(pattern, sizeof pattern, "tests/fuzz/seeds/%s/*", program_invocation_short_name + strlen("fuzz."));
    if (glob(pattern, 0, NULL, &seeds) == 0)
        tcase_add_loop_test(tests, a_seed_passes, 0, (int)seeds.gl_pathc);
}
