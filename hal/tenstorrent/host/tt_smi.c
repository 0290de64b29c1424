#include "hal/tenstorrent/host/host.h"

/* From the names of the raw words, under `smbus_telem`, back to their places. 0 is nowhere. */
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

/* `words` may be NULL. Returns NULL, or the member that should be a word and is not. */
static const ttops_json *decode_words(const ttops_json *words, ttops_tt_arch arch, bool is_remote, ttops_device *device)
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

typedef struct {
    ttops_survey *survey;
    const ttops_json_stream *stream; /* NULL for text in memory, which has a name */
    const char *name;
    const ttops_json *root;
} snapshot;

typedef struct {
    char series[32];
    bool is_remote;
    bool is_marked; /* with L or R, as only a Wormhole is */
} board_label;

static ttops_status refuse(const snapshot *self, const ttops_json *value, const char *fault, ttops_error *err)
{
    if (self->stream)
        ttops_json_error_at(self->stream, value, err, "%s", fault);
    else
        ttops_error_set(err, TTOPS_INPUT, "%s: %s", self->name, fault);
    ttops_error_hint(err, "a snapshot is what 'tt-smi -s --snapshot_no_tty' prints");
    return TTOPS_INPUT;
}

static bool read_label(const ttops_json *board_info, board_label *label)
{
    const char *type = ttops_json_get_string(board_info, "board_type");
    size_t size = type ? strlen(type) : 0;

    while (size > 0 && strchr(" LR", type[size - 1]))
        size--;
    if (size == 0 || size >= sizeof label->series)
        return false;
    *label = (board_label){.is_marked = ttops_ends_with(type, " L") || ttops_ends_with(type, " R")};
    label->is_remote = ttops_ends_with(type, " R") || ttops_json_is_string(ttops_json_get(board_info, "bus_id"), "N/A");
    memcpy(label->series, type, size);
    return true;
}

/* For a board that is not in the table, this goes by the name, as upstream's tracer does. */
static bool find_architecture(const board_label *label, ttops_tt_arch *arch)
{
    const char *series = label->series;
    const ttops_tt_board *board = ttops_tt_board_named(series);

    if (board)
        *arch = board->arch;
    else if (label->is_marked || ttops_starts_with(series, "n150") || ttops_starts_with(series, "n300") ||
             ttops_ends_with(series, "-wh"))
        *arch = TTOPS_TT_WORMHOLE;
    else if (ttops_starts_with(series, "p100") || ttops_starts_with(series, "p150") ||
             ttops_starts_with(series, "p300") || ttops_ends_with(series, "-bh"))
        *arch = TTOPS_TT_BLACKHOLE;
    else
        return false;
    return true;
}

/* tt-smi writes some numbers as strings, and "N/A" for none. */
static int64_t small_number(const ttops_json *value)
{
    int64_t number = 0;

    if (!value || ttops_json_is_container(value) || ttops_json_is_unset(value) ||
        !ttops_parse_integer((ttops_span){value->text, value->size}, &number))
        return 0;
    return number;
}

static void read_link(const ttops_json *board_info, ttops_device *device)
{
    static const double generations[] = {0, 2500, 5000, 8000, 16000, 32000, 64000};
    int64_t generation = small_number(ttops_json_get(board_info, "pcie_speed"));
    int64_t width = small_number(ttops_json_get(board_info, "pcie_width"));

    if (generation > 0 && generation < (int64_t)TTOPS_COUNT(generations))
        ttops_tt_set_number(device, TTOPS_TT_PCIE_SPEED, generations[generation]);
    if (width > 0)
        ttops_tt_set_number(device, TTOPS_TT_PCIE_WIDTH, (double)width);
}

/* What is not among the raw words, or stands in where they are missing. */
static void read_printed(const snapshot *self, const ttops_json *entry, ttops_device *device)
{
    static const char driver_prefix[] = "TT-KMD ";
    const char *driver = ttops_json_get_string(ttops_json_get(self->root, "host_info"), "Driver");
    const char *version = ttops_json_get_string(ttops_json_get(self->root, "host_sw_vers"), "tt_smi");
    const char *bundle = ttops_json_get_string(ttops_json_get(entry, "firmwares"), "fw_bundle_version");
    const ttops_json *board_info = ttops_json_get(entry, "board_info");
    const char *board_id = ttops_json_get_string(board_info, "board_id");
    uint64_t id = 0;

    if (driver && ttops_starts_with(driver, driver_prefix))
        ttops_tt_set_text(device, TTOPS_TT_DRIVER, "%s", driver + strlen(driver_prefix));
    if (version)
        ttops_device_identify(device, TTOPS_TT_SMI_VERSION, "%s", version);
    if (bundle && ttops_is_digit(bundle[0]))
        ttops_tt_set_text(device, TTOPS_TT_FIRMWARE_BUNDLE, "%s", bundle);
    if (board_id && ttops_tt_parse_hex(board_id, &id))
        ttops_tt_set_board_id(device, id);
    read_link(board_info, device);
}

/* A snapshot does not say how a remote chip was reached, but a board's own local chip comes before it. */
static void mark_remote(const ttops_survey *survey, ttops_device *device)
{
    const char *board_id = ttops_tt_get_text(device, TTOPS_TT_BOARD_ID);
    const ttops_device *local = survey->devices;

    while (local < device && ttops_text_order(ttops_tt_get_text(local, TTOPS_TT_BOARD_ID), board_id) != 0)
        local++;
    ttops_device_identify(device, TTOPS_TT_REACHED_THROUGH, "%s", board_id && local < device ? local->id : "Ethernet");
}

static ttops_device *add_device(ttops_survey *survey, const ttops_json *board_info, size_t index)
{
    const char *address = ttops_json_get_string(board_info, "bus_id");
    char name[32];

    TTOPS_FIT(name, "chip-%zu", index);
    return ttops_survey_add(survey, TTOPS_TT_BACKEND,
                            address && ttops_made_of(address, TTOPS_HEX_DIGITS ":.") ? address : name);
}

static ttops_status read_chip(const snapshot *self, const ttops_json *entry, size_t index, ttops_error *err)
{
    const ttops_json *board_info = ttops_json_get(entry, "board_info");
    board_label label;
    ttops_tt_arch arch = TTOPS_TT_WORMHOLE;

    if (!read_label(board_info, &label))
        return refuse(self, board_info ? board_info : entry,
                      "a chip needs \"board_info\" with a \"board_type\" such as \"n300 L\"", err);

    ttops_device *device = add_device(self->survey, board_info, index);
    if (!device)
        return refuse(self, entry, "this is one chip more than ttops can list", err);

    bool is_known = find_architecture(&label, &arch);
    ttops_device_set_source(device, "tt-smi");
    if (is_known)
        ttops_tt_introduce(device, arch);
    else
        ttops_tt_set_missing(device, TTOPS_TT_ARCHITECTURE, "ttops does not know this board");
    ttops_tt_set_series(device, label.series);

    const ttops_json *words = ttops_json_get(entry, "smbus_telem");
    const ttops_json *misfit = is_known ? decode_words(words, arch, label.is_remote, device) : NULL;
    if (misfit)
        return refuse(self, misfit, "a word of \"smbus_telem\" must be null or 32 bits such as \"0x1f4\"", err);
    if (ttops_tt_get(device, TTOPS_TT_CLOCK_AI))
        ttops_device_set_responding(device);
    read_printed(self, entry, device);
    if (label.is_remote)
        mark_remote(self->survey, device);
    ttops_tt_conclude(device);
    return TTOPS_OK;
}

static ttops_status read_chips(const snapshot *self, ttops_error *err)
{
    const ttops_json *chips = ttops_json_get(self->root, "device_info");

    if (!ttops_json_is(chips, TTOPS_JSON_ARRAY))
        return refuse(self, chips, "this is no tt-smi snapshot, which is an object with an array \"device_info\"", err);
    for (size_t i = 0; i < chips->size; i++)
        if (read_chip(self, &chips->items[i], i, err) != TTOPS_OK)
            return err->status;
    return TTOPS_OK;
}

static ttops_status take_document(void *ctx, ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                                  ttops_error *err)
{
    return read_chips(&(snapshot){.survey = ctx, .stream = stream, .root = value}, err);
}

ttops_status ttops_tt_smi_read(const char *path, ttops_survey *survey, ttops_error *err)
{
    static const ttops_json_visitor visitor = {.value = take_document, .replaces_bad_escapes = true};

    return ttops_json_read_file(path, &visitor, survey, err);
}

ttops_status ttops_tt_smi_parse(const char *name, const char *text, ttops_survey *survey, ttops_error *err)
{
    ttops_arena arena = {0};
    ttops_json root;
    ttops_status status = ttops_json_parse(&arena, name, ttops_span_of(text), &root, err);

    if (status == TTOPS_OK)
        status = read_chips(&(snapshot){.survey = survey, .name = name, .root = &root}, err);
    ttops_arena_free(&arena);
    return status;
}
