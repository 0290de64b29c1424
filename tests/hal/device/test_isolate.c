#include "hal/device/device.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/time.h"
#include "tests/support/values.h"

enum { AMPLE_MS = 100000, MORE_THAN_ANY_FD = 1024 };

static void finish(void)
{
}

static void hang(void)
{
    for (;;)
        (void)pause();
}

static void close_all_and_hang(void)
{
    for (int fd = 0; fd < MORE_THAN_ANY_FD; fd++)
        (void)close(fd);
    hang();
}

/* As when a driver takes back a device's memory. */
static void read_a_mapping_of_nothing(void)
{
    const volatile char *mapping = mmap(NULL, 1, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0);

    if (mapping != MAP_FAILED)
        (void)*mapping;
}

static void exit_as_if_all_were_well(void)
{
    _exit(0);
}

static const struct ending {
    void (*end)(void);
    ttops_device_state state;
    const char *problem;
} endings[] = {
    {finish, TTOPS_STATE_LISTED, ""},
    {hang, TTOPS_STATE_HUNG, "no answer in 0.02 s while testing"},
    {close_all_and_hang, TTOPS_STATE_HUNG, "no answer in 0.02 s while testing"},
    {read_a_mapping_of_nothing, TTOPS_STATE_VANISHED, "it was reset or removed while testing"},
    {abort, TTOPS_STATE_FAULTY, "the probe ended early (Aborted) while testing"},
    {exit_as_if_all_were_well, TTOPS_STATE_FAULTY, "the probe ended early (it exited) while testing"},
};

static ttops_survey *survey;
static void (*end)(void);

static void only_end(void *ctx)
{
    end();
}

static void read_and_end(void *ctx)
{
    ttops_device_number(&survey->devices[0], "early", TTOPS_UNIT_NONE, 7);
    end();
}

static void assert_ending(struct ending ending)
{
    const int limit_ms = ending.state == TTOPS_STATE_HUNG ? 20 : AMPLE_MS;
    ttops_error err;
    ttops_child child;

    end = ending.end;
    survey = ttops_survey_new();

    ttops_device *device = ttops_survey_add(survey, "test", "0");
    assert_ok(ttops_isolate_start(read_and_end, NULL, &child, &err), &err);
    while (device->count == 0)
        ttops_clock_sleep(0.001);

    ttops_isolate_finish(child, limit_ms, device, "testing");
    assert_ok(ttops_isolate_listing(only_end, survey, limit_ms, "test", "testing", &err), &err);
    ck_assert_int_eq(device->state, ending.state);
    ck_assert_str_eq(device->problem, ending.problem);
    ck_assert_str_eq(survey->remarks[0].text, ending.problem);
    ck_assert_double_eq(ttops_device_find(device, "early")->number, 7);
    ck_assert_msg(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD, "a child was left behind");
    ttops_survey_free(survey);
}

START_TEST(each_ending_is_told_apart_and_keeps_what_was_read)
{
    assert_ending(endings[_i]);
}
END_TEST

START_TEST(ignoring_sigchld_hides_no_ending)
{
    ck_assert(signal(SIGCHLD, SIG_IGN) != SIG_ERR);
    assert_ending(endings[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, each_ending_is_told_apart_and_keeps_what_was_read, endings);
    add_table_test(tests, ignoring_sigchld_hides_no_ending, endings);
}
