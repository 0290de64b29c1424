#include <string.h>

#include "hal/tenstorrent/remote/fabric_layout.h"
#include "hal/tenstorrent/remote/remote.h"

static const uint32_t soft_reset = 0xFFB121B0, reset_address = 0xFFB14008;
static const uint32_t second_core_held = 0x00047000, second_core_released = 0x80046000;

enum { STATE_INIT_NEIGHBOUR = 4, STATE_READY = 6 };
enum { ROUTING_STOPPED, ROUTING_ENABLED, ROUTING_STOP };

typedef struct {
    uint32_t image_address, image_size, channels, handshakes[7];
    uint16_t is_primary;
    uint8_t primary_x, primary_y;
    uint16_t is_on_pcie, initial_state, state, gap[7];
    uint16_t routing, tail[7];
} configuration;

_Static_assert(sizeof(configuration) == 80 && offsetof(configuration, state) == FABRIC_STATE - FABRIC_CONFIGURATION &&
                   offsetof(configuration, routing) == FABRIC_ROUTING - FABRIC_CONFIGURATION,
               "the program's layout");

static ttops_status configure(const ttops_tt_area *tile, const ttops_tt_link *link, size_t image_size, ttops_error *err)
{
    const configuration settings = {.image_address = FABRIC_CODE,
                                    .image_size = (uint32_t)image_size,
                                    .channels = 1U << link->channel,
                                    .is_primary = 1,
                                    .primary_x = link->tile.x,
                                    .primary_y = link->tile.y,
                                    .is_on_pcie = 1,
                                    .initial_state = STATE_INIT_NEIGHBOUR,
                                    .state = STATE_INIT_NEIGHBOUR,
                                    .routing = ROUTING_ENABLED};
    uint32_t words[sizeof settings / 4];

    memcpy(words, &settings, sizeof words);
    if (ttops_tt_write(tile, FABRIC_CONFIGURATION, words, TTOPS_COUNT(words), err) != TTOPS_OK)
        return err->status;
    return ttops_tt_write_half(tile, FABRIC_HOST_INDICES, 0, err); /* an earlier tunnel may have left them */
}

/* Reading it back also shows that every write before it has landed. */
static ttops_status upload(const ttops_tt_area *tile, const ttops_tt_fabric_image *image, ttops_error *err)
{
    uint32_t copy[TTOPS_COUNT(image->words)];

    if (ttops_tt_write(tile, FABRIC_CODE, image->words, image->size / 4, err) != TTOPS_OK ||
        ttops_tt_read(tile, FABRIC_CODE, copy, image->size / 4, err) != TTOPS_OK)
        return err->status;
    if (memcmp(copy, image->words, image->size) != 0)
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE,
                          "the Fabric Lite image did not arrive intact, and was not started");
    return TTOPS_OK;
}

static ttops_status read_words(void *ctx, ttops_tt_tile tile, uint64_t address, uint32_t *words, size_t count,
                               ttops_error *err)
{
    return ttops_tt_fabric_read(ctx, tile, address, words, count * sizeof *words, err);
}

ttops_status ttops_tt_fabric_launch(ttops_tt_fabric *fabric, const ttops_tt_access *local, const ttops_tt_link *link,
                                    const ttops_tt_fabric_image *image, ttops_error *err)
{
    const ttops_tt_wait ready = {"the Fabric Lite handshake", FABRIC_STATE, STATE_READY, 0xFFFF};
    const ttops_tt_area *tile = &fabric->tile;

    *fabric = (ttops_tt_fabric){.remote = {.read = read_words, .ctx = fabric, .limit_ms = local->limit_ms},
                                .tile = {local, link->tile}};
    if (ttops_tt_may_send(tile, err) != TTOPS_OK ||
        ttops_tt_write_word(tile, soft_reset, second_core_held, err) != TTOPS_OK ||
        ttops_tt_write_word(tile, reset_address, FABRIC_CODE, err) != TTOPS_OK ||
        configure(tile, link, image->size, err) != TTOPS_OK || upload(tile, image, err) != TTOPS_OK)
        return err->status;
    fabric->is_released = true;
    if (ttops_tt_write_word(tile, soft_reset, second_core_released, err) != TTOPS_OK ||
        ttops_tt_await(tile, &ready, NULL, err) != TTOPS_OK)
        return err->status;
    fabric->is_in_step = true;
    return TTOPS_OK;
}

static ttops_status ask_to_stop(const ttops_tt_fabric *fabric, ttops_error *err)
{
    const ttops_tt_wait drained = {"the last Fabric Lite packet to leave", FABRIC_DEVICE_INDICES, fabric->sender, 0xFF};
    const ttops_tt_wait stopped = {"Fabric Lite to stop", FABRIC_ROUTING, ROUTING_STOPPED, 0xFFFF,
                                   .is_brief = !fabric->is_in_step};
    ttops_status status = fabric->is_in_step ? ttops_tt_await(&fabric->tile, &drained, NULL, err) : TTOPS_OK;

    if (ttops_tt_write_word(&fabric->tile, FABRIC_ROUTING, ROUTING_STOP, err) != TTOPS_OK ||
        ttops_tt_await(&fabric->tile, &stopped, NULL, err) != TTOPS_OK)
        return err->status;
    return status;
}

ttops_status ttops_tt_fabric_stop(ttops_tt_fabric *fabric, ttops_error *err)
{
    if (!fabric->is_released)
        return TTOPS_OK;

    ttops_status status = ask_to_stop(fabric, err);
    fabric->is_released = fabric->is_in_step = false;
    return ttops_tt_write_word(&fabric->tile, soft_reset, second_core_held, err) != TTOPS_OK ? err->status : status;
}
