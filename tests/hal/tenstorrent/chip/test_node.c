/* What a driver under umockdev cannot see: how the node is opened, and what is refused before any request. */
#include "hal/tenstorrent/chip/chip.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "hal/tenstorrent/host/host.h"
#include "tests/support/values.h"

static ttops_tt_node node;
static ttops_error err;

/* The node is a plain file, so it is opened and then found to be no chip. */
static void open_node(bool active, ttops_tt_purpose purpose)
{
    static ttops_device device;
    char root[] = "/tmp/ttops-test-XXXXXX";

    ck_assert_ptr_nonnull(mkdtemp(root));

    const ttops_tt_path paths[] = {ttops_tt_path_of(root, "/dev"), ttops_tt_path_of(root, "/dev/tenstorrent"),
                                   ttops_tt_path_of(root, "/dev/tenstorrent/3")};
    ck_assert(mkdir(paths[0].text, 0700) == 0 && mkdir(paths[1].text, 0700) == 0);
    ck_assert_int_eq(close(creat(paths[2].text, 0600)), 0);
    ttops_status status = ttops_tt_node_open(&node, &(ttops_tt_local){TTOPS_TT_WORMHOLE, 3, &device},
                                             &(ttops_probe_options){.sysroot = root, .active = active}, purpose, &err);
    ck_assert(unlink(paths[2].text) == 0 && rmdir(paths[1].text) == 0 && rmdir(paths[0].text) == 0 && rmdir(root) == 0);
    ck_assert_int_eq(status, TTOPS_TT_UNAVAILABLE);
}

START_TEST(opening_neither_wakes_the_chip_nor_waits)
{
    open_node(false, TTOPS_TT_TO_READ);
    ck_assert_int_eq(fcntl(node.file, F_GETFL) & (O_ACCMODE | O_APPEND | O_NONBLOCK), O_RDWR | O_APPEND | O_NONBLOCK);
    ck_assert_int_eq(fcntl(node.file, F_GETFD), FD_CLOEXEC);
}
END_TEST

START_TEST(writing_takes_both_the_option_and_the_purpose)
{
    const ttops_tt_area area = {&node.access, {0, 10}};

    open_node(_i, _i ? TTOPS_TT_TO_READ : TTOPS_TT_TO_SEND);
    ck_assert_int_eq(ttops_tt_write_word(&area, 0, 0, &err), TTOPS_TT_UNAVAILABLE);
    assert_contains(err.message, "reading only");
}
END_TEST

START_TEST(an_address_must_be_aligned_and_mapped)
{
    const ttops_tt_area bar = {&node.access, {TTOPS_TT_BAR, TTOPS_TT_BAR}};
    const uint32_t addresses[] = {0x01F30062, 0x01DFFFFC, 0x02000000};
    uint32_t word = 0;

    open_node(false, TTOPS_TT_TO_READ);
    ck_assert_int_eq(ttops_tt_read(&bar, addresses[_i], &word, 1, &err), TTOPS_TT_UNAVAILABLE);
    assert_contains(err.message, "out of reach");
}
END_TEST

START_TEST(a_turn_runs_out)
{
    ck_assert_int_eq(ttops_tt_check_turn(&(ttops_tt_turn){"/nonexistent", 0, ttops_deadline_in(0)}, -1, &err),
                     TTOPS_TT_UNAVAILABLE);
    assert_contains(err.message, "too slowly");
}
END_TEST

START_TEST(a_signal_ends_the_turn_and_not_the_process)
{
    ttops_tt_turn turn = {"/nonexistent", 0, ttops_deadline_in(100 * 1000)};

    ttops_tt_defer_signals(&(ttops_probe_options){.limit_ms = 100 * 1000});
    ck_assert_int_eq(raise(SIGINT), 0);
    ck_assert_int_eq(ttops_tt_check_turn(&turn, -1, &err), TTOPS_TT_UNAVAILABLE);
    assert_contains(err.message, "interrupted");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, opening_neither_wakes_the_chip_nor_waits);
    tcase_add_loop_test(tests, writing_takes_both_the_option_and_the_purpose, 0, 2);
    tcase_add_loop_test(tests, an_address_must_be_aligned_and_mapped, 0, 3);
    tcase_add_test(tests, a_turn_runs_out);
    tcase_add_test(tests, a_signal_ends_the_turn_and_not_the_process);
}
