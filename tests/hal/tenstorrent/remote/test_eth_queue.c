#include "hal/tenstorrent/remote/remote.h"

#include "hal/tenstorrent/chip/chip.h"
#include "tests/hal/tenstorrent/bench.h"

static ttops_tt_block block;

static fake_chip *plug(unsigned quirks, bool may_be_written)
{
    bench_plug(FAKE_WORMHOLE, FAKE_WITH_REMOTE | quirks)->may_be_written = may_be_written;
    return bench.chip;
}

static ttops_status read_remote(void)
{
    ttops_tt_eth_queue queue;

    if (ttops_tt_eth_queue_open(&queue, &bench.access, (ttops_tt_tile){9, 6}, &err) != TTOPS_OK)
        return err.status;
    return ttops_tt_read_wormhole_block(&queue.remote, &block, &err);
}

static void assert_queues_are_empty(fake_chip *chip)
{
    for (uint64_t pointer = 0x110A0; pointer <= 0x11220; pointer += 0x180)
        ck_assert_uint_eq(fake_get(chip, fake_ethernet(chip, 8, pointer)),
                          fake_get(chip, fake_ethernet(chip, 8, pointer + 0x10)));
}

START_TEST(only_the_inner_links_stay_on_the_board)
{
    ttops_tt_links links;

    plug(0, false);
    assert_ok(ttops_tt_read_wormhole_links(&bench.access, &links, &err), &err);
    ck_assert_uint_eq(links.count, 16);
    for (size_t i = 0; i < links.count; i++)
        ck_assert_int_eq(links.links[i].stays_on_board, i == 8 || i == 9);
}
END_TEST

START_TEST(old_ethernet_firmware_is_not_interpreted)
{
    fake_chip *chip = plug(0, false);
    ttops_tt_links links;

    fake_put(chip, fake_ethernet(chip, 0, 0x210), 0x5F000);
    assert_fails(ttops_tt_read_wormhole_links(&bench.access, &links, &err), TTOPS_TT_UNAVAILABLE, "older than 6.0");
}
END_TEST

START_TEST(the_remote_block_is_read_word_by_word)
{
    fake_chip *chip = plug(0, true);

    chip->slowness = (unsigned)_i;
    assert_ok(read_remote(), &err);
    for (uint64_t i = 0; i < TTOPS_TT_BLOCK_WORDS; i++)
        ck_assert_uint_eq(block.words[i], fake_get(chip->remote, (fake_place){0, 10, 0x820078D60 + 4 * i}));
    assert_queues_are_empty(chip);
}
END_TEST

static const struct {
    uint32_t address, value;
    const char *reason;
} hindrances[] = {
    {0x104C, 1, "routing is switched off"},
    {0x110A0, 4, "room in the full Ethernet queue"},
    {0x110A0, 1, "earlier requests"},
    {0x11220, 1, "another's response"},
    {0x11230, 8, "malformed"},
};

START_TEST(a_queue_that_is_not_idle_is_left_alone)
{
    fake_chip *chip = plug(FAKE_DEAF, false);

    bench.access.limit_ms = BENCH_HASTY_MS;
    fake_put(chip, fake_ethernet(chip, 8, hindrances[_i].address), hindrances[_i].value);
    assert_fails(read_remote(), TTOPS_TT_UNAVAILABLE, hindrances[_i].reason);
}
END_TEST

START_TEST(firmware_without_a_heartbeat_is_left_alone)
{
    plug(0, false)->slowness = UINT_MAX - 1;
    bench.access.limit_ms = BENCH_HASTY_MS;
    assert_fails(read_remote(), TTOPS_TT_UNAVAILABLE, "heartbeat");
}
END_TEST

START_TEST(no_answer_is_no_hang)
{
    plug(_i ? FAKE_MUTE : FAKE_DEAF, true);
    bench.access.limit_ms = BENCH_HASTY_MS;
    assert_fails(read_remote(), TTOPS_TT_UNAVAILABLE, "waited 0.02 s for an answer over Ethernet");
}
END_TEST

START_TEST(a_refusal_is_taken_off_the_queue)
{
    plug(FAKE_REFUSING, true);
    assert_fails(read_remote(), TTOPS_TT_UNAVAILABLE, "cannot reach the chip");
    assert_queues_are_empty(bench.chip);
}
END_TEST

START_TEST(all_ones_from_either_chip_is_a_hang)
{
    fake_chip *chip = plug(0, true);

    (_i ? chip->remote : chip)->quirks |= FAKE_HUNG;
    assert_fails(read_remote(), TTOPS_TT_HUNG, "all ones");
}
END_TEST

START_TEST(a_newcomer_ends_the_reading_between_two_words)
{
    plug(0, true);
    bench.turns_left = 2 * 7 + (unsigned)_i; /* asked before and after each wait for the queue */
    assert_fails(read_remote(), TTOPS_TT_UNAVAILABLE, "not our turn");
    ck_assert_uint_eq(bench.chip->remote_requests, 7);
    assert_queues_are_empty(bench.chip);
}
END_TEST

START_TEST(the_pointers_are_not_trusted_while_another_has_the_device)
{
    fake_chip *chip = plug(FAKE_DEAF, false);

    bench.turns_left = 0;
    fake_put(chip, fake_ethernet(chip, 8, 0x11220), 1);
    assert_fails(read_remote(), TTOPS_TT_UNAVAILABLE, "not our turn");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, bench_check_conduct);
    tcase_add_test(tests, only_the_inner_links_stay_on_the_board);
    tcase_add_test(tests, old_ethernet_firmware_is_not_interpreted);
    tcase_add_loop_test(tests, the_remote_block_is_read_word_by_word, 0, 4);
    add_table_test(tests, a_queue_that_is_not_idle_is_left_alone, hindrances);
    tcase_add_test(tests, firmware_without_a_heartbeat_is_left_alone);
    tcase_add_loop_test(tests, no_answer_is_no_hang, 0, 2);
    tcase_add_test(tests, a_refusal_is_taken_off_the_queue);
    tcase_add_loop_test(tests, all_ones_from_either_chip_is_a_hang, 0, 2);
    tcase_add_loop_test(tests, a_newcomer_ends_the_reading_between_two_words, 0, 2);
    tcase_add_test(tests, the_pointers_are_not_trusted_while_another_has_the_device);
}
