/* The management core's firmware: the mailbox of Grayskull and Wormhole, and Blackhole's queues. */
#include "tests/fakes/tenstorrent/firmware.h"

static bool is_harmless(uint32_t code)
{
    return code == 0x11 || code == 0x2C || code == 0x34 || code == 0x90;
}

static bool takes_messages(fake_chip *chip)
{
    uint32_t post_code = fake_get(chip, fake_register(chip, 0x60)), status = fake_get(chip, fake_register(chip, 0x74));

    if (post_code >> 16 != 0xC0DE || fake_get(chip, fake_pointer(chip, 0x100784D4)) != 0 ||
        fake_get(chip, fake_register(chip, 0x100)) & 0x10000)
        return false;
    if (status == 0)
        return post_code == 0xC0DE0001 || (post_code >= 0xC0DE003F && post_code <= 0xC0DE007F);
    return status != 0xDEADC0DE && status != 0x60 && (uint16_t)status != 0x55 && status >> 8 != 0xAA &&
           !(status >> 24 == 0xAA && (uint16_t)status == 0);
}

const char *fake_judge_mailbox(fake_chip *chip, fake_place place, uint32_t value)
{
    uint64_t offset = place.address - fake_register(chip, 0).address;

    if (offset == 0x100)
        return value == (fake_get(chip, place) ^ 0x10000) && value & 0x10000 ? NULL : "that is not just the doorbell";
    if (offset != 0x6C && offset != 0x74)
        return "that is not the mailbox";
    if (!takes_messages(chip))
        return "the firmware cannot take a message now";
    return offset == 0x6C || (value >> 8 == 0xAA && is_harmless(value & 0xFF)) ? NULL : "the message is not harmless";
}

void fake_step_mailbox(fake_chip *chip)
{
    fake_place argument = fake_register(chip, 0x6C), status = fake_register(chip, 0x74);
    fake_place control = fake_register(chip, 0x100);
    uint32_t code = fake_get(chip, status) ^ 0xAA00;

    if (!(fake_get(chip, control) & 0x10000) || chip->quirks & FAKE_DEAF)
        return;
    if (code > 0xFF || (code == 0x2C && fake_get(chip, argument) != 0))
        fake_offend(chip, "the doorbell rang before the message was complete");
    fake_log(chip, "message 0x%02x\n", code);
    fake_put_bits(chip, control, 0, 0x10000);
    fake_put(chip, argument, code == 0x2C ? FAKE_BLOCK : 0);
    fake_put(chip, status, chip->quirks & FAKE_REFUSING ? UINT32_MAX : code);
}

static fake_place in_queue(const fake_chip *chip, uint32_t offset)
{
    return fake_pointer(chip, FAKE_MONITOR_QUEUE + offset);
}

const char *fake_judge_queue(fake_chip *chip, fake_place place, uint32_t value)
{
    uint64_t offset = place.address - FAKE_MONITOR_QUEUE;
    uint32_t before = fake_get(chip, place);

    if (!(fake_get(chip, fake_register(chip, 0x408)) & 1))
        return "the firmware has not started";
    if (place.address == 0x800B0000)
        return value == 0 ? NULL : "the doorbell takes a zero";
    if (offset >= 32 && offset < 32 + 4 * 32)
        return offset % 32 != 0 || is_harmless(value) ? NULL : "the message is not harmless";
    if (offset != 0x00 && offset != 0x04)
        return "that is not the host's part of the monitors' queue";
    if (value != (before + 1) % 8)
        return "a pointer moves by one, modulo 8";
    if (offset == 0x00)
        return (before + 8 - fake_get(chip, in_queue(chip, 0x10))) % 8 == 4 ? "the queue is full" : NULL;
    return before == fake_get(chip, in_queue(chip, 0x14)) ? "there is no response to take" : NULL;
}

void fake_step_queue(fake_chip *chip)
{
    const fake_place doorbell = {8, 0, 0x800B0000};

    if (fake_get(chip, doorbell) != 0 || chip->quirks & FAKE_DEAF)
        return;

    uint32_t taken = fake_get(chip, in_queue(chip, 0x10)), answered = fake_get(chip, in_queue(chip, 0x14));
    fake_place request = in_queue(chip, 32 + 32 * (taken % 4)), response = in_queue(chip, 160 + 32 * (answered % 4));
    if (taken == fake_get(chip, in_queue(chip, 0x00)) || !is_harmless(fake_get(chip, request)))
        fake_offend(chip, "the doorbell rang before the message was complete");
    fake_log(chip, "message 0x%02x\n", fake_get(chip, request));
    fake_put(chip, doorbell, 1);
    fake_put(chip, response, chip->quirks & FAKE_REFUSING ? 0xFF : 0);
    fake_put(chip, fake_after(response, 4), fake_get(chip, fake_after(request, 4)) + 1);
    fake_put(chip, in_queue(chip, 0x10), (taken + 1) % 8);
    fake_put(chip, in_queue(chip, 0x14), (answered + 1) % 8);
}
