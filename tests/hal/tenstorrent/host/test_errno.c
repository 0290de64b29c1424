/* The errors that only the driver gives, and that no file on a disk can. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/text.h"
#include "hal/tenstorrent/host/host.h"
#include "hal/tenstorrent/readings/readings.h"
#include "tests/support/unit.h"

static int clock_error;

/* Takes the C library's place, under the name that open() has with 64-bit offsets. Only one file fails so. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's names are reserved
int open64(const char *path, int flags, ...)
{
    if (!ttops_ends_with(path, "/tt_aiclk"))
        return (int)syscall(SYS_openat, AT_FDCWD, path, flags, 0600);
    errno = clock_error;
    return -1;
}

static const struct {
    int error;
    ttops_device_state state;
    const char *reason;
} cases[] = {
    {ENODEV, TTOPS_STATE_VANISHED, "cannot read tt_aiclk: No such device"},
    {ENODATA, TTOPS_STATE_LISTED, "the driver has no data for tt_aiclk, as happens during a reset"},
    {EIO, TTOPS_STATE_LISTED, "cannot read tt_aiclk: Input/output error"},
    {EPERM, TTOPS_STATE_FORBIDDEN, "cannot read tt_aiclk: Operation not permitted"},
};

START_TEST(a_failed_read_is_explained)
{
    const ttops_probe_options options = {.sysroot = "/nonexistent", .limit_ms = 60000};
    ttops_survey *survey = NULL;
    ttops_error err;

    clock_error = cases[_i].error;
    survey = ttops_survey_new();

    ttops_device *device = ttops_survey_add(survey, TTOPS_TT_BACKEND, "chip");
    assert_ok(ttops_tt_read_sysfs(&(ttops_tt_slot){.in_class = true}, TTOPS_TT_EVERYTHING, &options, device, &err),
              &err);
    ck_assert_int_eq(device->state, cases[_i].state);
    ck_assert_uint_eq(device->count, 1);
    ck_assert_str_eq(device->readings[0].name, "clock.ai");
    ck_assert_str_eq(device->readings[0].text, cases[_i].reason);
    ttops_survey_free(survey);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_failed_read_is_explained, 0, TTOPS_COUNT(cases));
}
