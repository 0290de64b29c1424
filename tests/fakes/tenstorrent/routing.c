/* Wormhole's stock Ethernet firmware, on the first of the two tiles that lead to an n300's second chip. */
#include "tests/fakes/tenstorrent/firmware.h"

static fake_place at(const fake_chip *chip, uint64_t address)
{
    return fake_ethernet(chip, 8, address);
}

static uint32_t waiting(fake_chip *chip, uint64_t write_pointer)
{
    return (fake_get(chip, at(chip, write_pointer)) - fake_get(chip, at(chip, write_pointer + 0x10))) % 8;
}

const char *fake_judge_routing(fake_chip *chip, fake_place place, uint32_t value)
{
    if (!chip->remote || !fake_same_tile(place, at(chip, 0)))
        return "that tile does not lead to the card's second chip";
    if (fake_get(chip, at(chip, 0x104C)) == 1)
        return "routing is off";
    if (waiting(chip, 0x11220) > chip->routing.owed)
        return "somebody else's response is waiting";
    if (place.address == 0x11230) {
        if (chip->routing.owed == 0 || chip->routing.is_filling)
            return "there is no response to take";
        chip->routing.owed--;
    } else if (place.address != 0x110A0 && (place.address < 0x110C0 || place.address >= 0x11140)) {
        return "that is not the host's part of the queue";
    } else if (waiting(chip, 0x110A0) == 4) {
        return "the ring is full";
    } else if (place.address != 0x110A0) {
        return NULL;
    }
    return value == (fake_get(chip, place) + 1) % 8 ? NULL : "a pointer moves by one, modulo 8";
}

static void take_request(fake_chip *chip)
{
    uint32_t taken = fake_get(chip, at(chip, 0x110B0)), entry[8];

    for (uint32_t i = 0; i < 8; i++) {
        entry[i] = fake_get(chip, at(chip, 0x110C0 + 32 * (taken & 3) + 4 * i));
        fake_put(chip, at(chip, 0x110C0 + 32 * (taken & 3) + 4 * i), 0);
    }
    if (entry[2] != 4 || entry[3] != 0x4 || entry[5] || entry[6] || entry[7])
        fake_offend(chip, "a request over Ethernet is not a read of one word");

    uint64_t target = (uint64_t)entry[1] << 32 | entry[0];
    bool is_ours = (target >> 48 & 63) == 3 && target >> 54 == 2 && entry[4] == (5 << 8 | 4);
    chip->routing.flags = is_ours && !(chip->quirks & FAKE_REFUSING) ? 0x8 : 0x80000008;
    chip->routing.data = is_ours ? fake_read(chip->remote, fake_noc_target(target)) : 0;
    chip->remote_requests++;
    fake_put(chip, at(chip, 0x110B0), (taken + 1) % 8);
}

static fake_place response_entry(const fake_chip *chip, uint32_t pointer, uint32_t offset)
{
    return at(chip, 0x11240 + 32 * (pointer & 3) + offset);
}

/* A response is announced in one step, and filled in the next. */
void fake_step_routing(fake_chip *chip)
{
    uint32_t answered = fake_get(chip, at(chip, 0x11220));

    fake_put(chip, at(chip, 0x1C), 0xABCD0000 | (chip->steps & 0xFFFF));
    if (chip->routing.is_filling) {
        chip->routing.is_filling = false;
        fake_put(chip, response_entry(chip, answered - 1, 8), chip->routing.data);
        fake_put(chip, response_entry(chip, answered - 1, 12), chip->routing.flags);
    } else if (chip->remote && waiting(chip, 0x110A0) > 0 && !(chip->quirks & FAKE_DEAF)) {
        take_request(chip);
        if (chip->quirks & FAKE_MUTE)
            return;
        chip->routing.is_filling = true;
        chip->routing.owed++;
        fake_put(chip, response_entry(chip, answered, 12), 0);
        fake_put(chip, at(chip, 0x11220), (answered + 1) % 8);
    }
}
