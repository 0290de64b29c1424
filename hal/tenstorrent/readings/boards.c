#include "hal/tenstorrent/readings/readings.h"

#include "base/text.h"

static const ttops_tt_board boards[] = {
    {0x07, TTOPS_TT_GRAYSKULL, "e75", NULL, 1, 8, 75},
    {0x03, TTOPS_TT_GRAYSKULL, "e150", NULL, 1, 8, 200},
    {0x0a, TTOPS_TT_GRAYSKULL, "e300"},
    {0x08, TTOPS_TT_WORMHOLE, "nb_cb", NULL, 0, 12},
    {0x0b, TTOPS_TT_WORMHOLE, "wh_4u", NULL, 0, 12},
    {0x18, TTOPS_TT_WORMHOLE, "n150", NULL, 1, 12, 160},
    {0x14, TTOPS_TT_WORMHOLE, "n300", NULL, 2, 12, 300, .has_remote_chip = true},
    {0x35, TTOPS_TT_WORMHOLE, "tt-galaxy-wh", "galaxy-wormhole", 32, 12},
    {0x36, TTOPS_TT_BLACKHOLE, "bh-scrappy", "p100", 1},
    {0x43, TTOPS_TT_BLACKHOLE, "p100a", NULL, 1, 28, 300},
    {0x40, TTOPS_TT_BLACKHOLE, "p150a", NULL, 1, 32, 300},
    {0x41, TTOPS_TT_BLACKHOLE, "p150b", NULL, 1, 32, 300},
    {0x42, TTOPS_TT_BLACKHOLE, "p150c", NULL, 1, 32},
    {0x45, TTOPS_TT_BLACKHOLE, "p300a", NULL, 2, 32},
    {0x44, TTOPS_TT_BLACKHOLE, "p300b", NULL, 2, 32},
    {0x46, TTOPS_TT_BLACKHOLE, "p300c", NULL, 2, 32, 600},
    {0x47, TTOPS_TT_BLACKHOLE, "tt-galaxy-bh", "galaxy-blackhole", 32, 32},
};

static const struct {
    const char *name;
    uint32_t pci_id;
} architectures[] = {
    [TTOPS_TT_GRAYSKULL] = {"Grayskull", 0xfaca},
    [TTOPS_TT_WORMHOLE] = {"Wormhole", 0x401e},
    [TTOPS_TT_BLACKHOLE] = {"Blackhole", 0xb140},
};

const ttops_tt_board *ttops_tt_board_of_upi(uint32_t upi)
{
    for (size_t i = 0; i < TTOPS_COUNT(boards); i++)
        if (boards[i].upi == upi)
            return &boards[i];
    return NULL;
}

const ttops_tt_board *ttops_tt_board_named(const char *name)
{
    for (size_t i = 0; i < TTOPS_COUNT(boards); i++)
        if (strcmp(boards[i].series, name) == 0 || ttops_text_order(boards[i].sysfs_name, name) == 0)
            return &boards[i];
    return NULL;
}

const char *ttops_tt_arch_name(ttops_tt_arch arch)
{
    return architectures[arch].name;
}

bool ttops_tt_arch_of_pci_id(uint32_t device_id, ttops_tt_arch *arch)
{
    for (size_t i = 0; i < TTOPS_COUNT(architectures); i++) {
        if (architectures[i].pci_id == device_id) {
            *arch = (ttops_tt_arch)i;
            return true;
        }
    }
    return false;
}
