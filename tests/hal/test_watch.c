#include "hal/watch.h"

#include <errno.h>
#include <setjmp.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/unit.h"

static jmp_buf given_up;

static void come_back(const char *reason)
{
    longjmp(given_up, 1);
}

static const char *listen_for_ever(const ttops_device *device, const ttops_relay *relay)
{
    ttops_relay_ready(relay);
    (void)pause();
    return "it was woken";
}

START_TEST(giving_up_stops_the_listeners)
{
    static const ttops_probe_options options = {.sysroot = "/nonexistent", .limit_ms = 60000};
    static ttops_watch watch = {&options};
    static ttops_device device;
    ttops_error err;

    assert_ok(ttops_watch_sample(&watch, &err), &err);
    ttops_list_push(&watch.listeners, (ttops_listener){0});
    assert_ok(ttops_listener_start(watch.listeners.items, listen_for_ever, &device, options.limit_ms, &err), &err);
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG), 0);

    ttops_set_give_up_handler(come_back);
    if (setjmp(given_up) == 0)
        ttops_out_of_memory();
    ck_assert_msg(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD, "a child was left behind");
    ttops_watch_free(&watch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, giving_up_stops_the_listeners);
}
