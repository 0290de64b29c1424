#include "hal/tenstorrent/host/tt_smi_words.h"

#include "base/text.h"
#include "hal/tenstorrent/host/host.h"

/* Those that the decoders use. 0 is nowhere. */
static const struct {
    const char *name;
    uint8_t grayskull, wormhole, tag;
} places[] = {
    {"BOARD_ID_HIGH", 4, 4, 1},
    {"BOARD_ID_LOW", 5, 5, 2},
    {"ARC0_FW_VERSION", 6, 6},
    {"ETH_FW_VERSION", 0, 11, 24},
    {"M3_BL_FW_VERSION", 0, 12},
    {"M3_APP_FW_VERSION", 0, 13},
    {"DDR_SPEED", 11, 0, 23},
    {"DDR_STATUS", 12, 14, 22},
    {"ETH_STATUS0", 0, 15},
    {"ETH_STATUS1", 0, 16},
    {"PCIE_STATUS", 13, 17},
    {"FAULTS", 14, 18},
    {"ARC0_HEALTH", 15, 19},
    {"FAN_SPEED", 19, 23, 31},
    {"AICLK", 20, 24, 14},
    {"AXICLK", 21, 25, 15},
    {"ARCCLK", 22, 26, 16},
    {"VCORE", 24, 28, 6},
    {"ASIC_TEMPERATURE", 25, 29, 11},
    {"VREG_TEMPERATURE", 26, 30},
    {"BOARD_TEMPERATURE", 0, 31},
    {"TDP", 27, 32, 7},
    {"TDC", 28, 33, 8},
    {"VDD_LIMITS", 29, 34, 9},
    {"THM_LIMITS", 30, 35},
    {"WH_FW_DATE", 31, 36},
    {"TT_FLASH_VERSION", 38, 46, 58},
    {"FW_BUNDLE_VERSION", 39, 49, 28},
    {"THM_LIMIT_SHUTDOWN", .tag = 10},
    {"ETH_LIVE_STATUS", .tag = 21},
    {"GDDR_FW_VERSION", .tag = 25},
    {"DM_APP_FW_VERSION", .tag = 26},
    {"DM_BL_FW_VERSION", .tag = 27},
    {"FLASH_BUNDLE_VERSION", .tag = 28},
    {"CM_FW_VERSION", .tag = 29},
    {"TIMER_HEARTBEAT", .tag = 32},
    {"ENABLED_GDDR", .tag = 36},
    {"FAN_RPM", .tag = 41},
    {"MAX_GDDR_TEMP", .tag = 51},
    {"ASIC_LOCATION", .tag = 52},
    {"BOARD_POWER_LIMIT", .tag = 53},
    {"INPUT_POWER", .tag = 54},
    {"TDC_LIMIT_MAX", .tag = 55},
    {"THM_LIMIT_THROTTLE", .tag = 56},
    {"THERM_TRIP_COUNT", .tag = 60},
    {"ASIC_ID_HIGH", .tag = 61},
    {"ASIC_ID_LOW", .tag = 62},
    {"AICLK_LIMIT_MAX", .tag = 63},
    {"TDP_LIMIT_MAX", .tag = 64},
};

/* Older versions write null for zero. One that writes "0x0" anywhere keeps null for what the firmware lacks. */
static bool null_is_zero(const ttops_json *words)
{
    for (size_t i = 0; i < ttops_json_count(words); i++)
        if (ttops_json_is_string(&words->items[i], "0x0"))
            return false;
    return true;
}

static bool parse_word(const ttops_json *member, uint32_t *word)
{
    uint64_t value = 0;

    if (member->type != TTOPS_JSON_NULL &&
        !(member->type == TTOPS_JSON_STRING && ttops_starts_with(member->text, "0x") &&
          ttops_tt_parse_hex(member->text, &value) && value <= UINT32_MAX))
        return false;
    *word = (uint32_t)value;
    return true;
}

const ttops_json *ttops_tt_smi_decode(const ttops_json *words, ttops_tt_arch arch, bool is_remote, ttops_device *device)
{
    bool nulls_count = null_is_zero(words);
    ttops_tt_tags tags = {0};
    ttops_tt_block block;

    memset(&block, 0xff, sizeof block); /* a word that is left out has no value */
    for (size_t i = 0; i < TTOPS_COUNT(places); i++) {
        const ttops_json *member = ttops_json_get(words, places[i].name);
        uint32_t word = 0;
        if (!member || (member->type == TTOPS_JSON_NULL && !nulls_count))
            continue;
        if (!parse_word(member, &word))
            return member;
        block.words[arch == TTOPS_TT_GRAYSKULL ? places[i].grayskull : places[i].wormhole] = word;
        tags.values[places[i].tag] = word;
        tags.present[places[i].tag] = true;
    }
    if (arch == TTOPS_TT_GRAYSKULL || (arch == TTOPS_TT_WORMHOLE && ttops_json_get(words, "ARC0_FW_VERSION")))
        ttops_tt_decode_block(arch, &block, is_remote, device);
    else
        ttops_tt_decode_tags(arch, &tags, device);
    return NULL;
}
