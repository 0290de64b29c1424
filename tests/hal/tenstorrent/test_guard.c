/* The other suites rely on the simulated chips to object to harmful stores. These show that they do. */
#include "tests/fakes/tenstorrent/chip.h"
#include "tests/support/values.h"

typedef struct {
    fake_kind kind;
    const char *offence;
    struct {
        fake_place place;
        uint32_t value;
    } stores[6]; /* only the last is at fault */
} misdeed;

#define BAR(offset)                \
    {                              \
        FAKE_BAR, FAKE_BAR, offset \
    }
#define HOLD                        \
    {                               \
        {2, 1, 0xFFB121B0}, 0x47000 \
    }

static const misdeed misdeeds[] = {
    {FAKE_WORMHOLE, "not harmless", {{BAR(0x1F30074), 0xAA55}}},
    {FAKE_WORMHOLE, "not harmless", {{BAR(0x1F30074), 0xAA2B}}},
    {FAKE_GRAYSKULL, "not harmless", {{BAR(0x1FF30074), 0xAA56}}},
    {FAKE_WORMHOLE, "not the mailbox", {{BAR(0x1F30060), 0}}},
    {FAKE_WORMHOLE, "not just the doorbell", {{BAR(0x1F30100), 0x10000}}},
    {FAKE_WORMHOLE, "cannot take a message", {{BAR(0x1F30074), 0xAA11}, {BAR(0x1F30074), 0xAA2C}}},
    {FAKE_WORMHOLE, "does not lead to", {{{9, 0, 0x110A0}, 1}}},
    {FAKE_WORMHOLE, "not the host's part", {{{9, 6, 0x110B0}, 1}}},
    {FAKE_WORMHOLE, "no response to take", {{{9, 6, 0x11230}, 1}}},
    {FAKE_WORMHOLE, "moves by one", {{{9, 6, 0x110A0}, 2}}},
    {FAKE_WORMHOLE,
     "ring is full",
     {{{9, 6, 0x110A0}, 1}, {{9, 6, 0x110A0}, 2}, {{9, 6, 0x110A0}, 3}, {{9, 6, 0x110A0}, 4}, {{9, 6, 0x110C0}, 0}}},
    {FAKE_BLACKHOLE, "not the host's part", {{{8, 0, FAKE_QUEUES}, 1}}},
    {FAKE_BLACKHOLE, "not harmless", {{{8, 0, FAKE_MONITOR_QUEUE + 32}, 0x56}}},
    {FAKE_BLACKHOLE, "no response to take", {{{8, 0, FAKE_MONITOR_QUEUE + 4}, 7}}},
    {FAKE_BLACKHOLE, "does not lead to", {{{1, 1, 0xFFB121B0}, 0x47000}}},
    {FAKE_BLACKHOLE, "has no tunnel", {{{2, 1, 0x6A000}, 0x13}}},
    {FAKE_BLACKHOLE, "another core", {HOLD, {{2, 1, 0xFFB121B0}, 0x47800}}},
    {FAKE_BLACKHOLE, "neither image nor", {HOLD, {{2, 1, 0x6D000}, 0}}},
    {FAKE_BLACKHOLE, "neither image nor", {HOLD, {{2, 1, 0x70000}, 0}}},
    {FAKE_BLACKHOLE, "32-bit store", {HOLD, {{2, 1, 0x6F3A0}, 0}}},
    {FAKE_BLACKHOLE, "configuration is wrong", {HOLD, {{2, 1, 0xFFB14008}, 0x6A000}, {{2, 1, 0xFFB121B0}, 0x80046000}}},
};

START_TEST(a_harmful_store_is_an_offence)
{
    const misdeed *row = &misdeeds[_i];
    fake_chip *chip = fake_chip_new(row->kind, 0x11720007, FAKE_WITH_REMOTE);

    chip->may_be_written = true;
    for (size_t i = 0; row->stores[i].place.address != 0; i++) {
        ck_assert_str_eq(chip->offence, "");
        fake_write(chip, row->stores[i].place, row->stores[i].value);
    }
    assert_contains(chip->offence, row->offence);
}
END_TEST

START_TEST(without_leave_so_is_a_harmless_one)
{
    fake_chip *chip = fake_chip_new(FAKE_WORMHOLE, 1, 0);

    fake_write(chip, fake_register(chip, 0x74), 0xAA11);
    assert_contains(chip->offence, "nothing may be written");
}
END_TEST

START_TEST(so_is_a_read_of_a_tile_that_is_fused_off)
{
    fake_chip *chip = fake_chip_new(FAKE_BLACKHOLE, 1, 0);

    (void)fake_read(chip, (fake_place){16, 1, 0x7CC04});
    assert_contains(chip->offence, "there is no word");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_harmful_store_is_an_offence, misdeeds);
    tcase_add_test(tests, without_leave_so_is_a_harmless_one);
    tcase_add_test(tests, so_is_a_read_of_a_tile_that_is_fused_off);
}
