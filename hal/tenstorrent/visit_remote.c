/* The second chip of a two-chip card, where it is not on PCIe. A chip at the end of a cable is left alone: it may
 * belong to another host, and nothing here could tell who is using it. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "hal/device/device.h"
#include "hal/tenstorrent/chip/chip.h"
#include "hal/tenstorrent/readings/readings.h"
#include "hal/tenstorrent/remote/remote.h"
#include "hal/tenstorrent/visit.h"

static const char remote_reading[] = "remote_chip", telemetry_reading[] = "telemetry";

typedef struct {
    const ttops_tt_local *chip;
    const ttops_probe_options *options;
    const ttops_tt_fabric_image *image; /* or NULL */
    ttops_survey *survey;
    ttops_tt_node node;
    ttops_tt_link link;
} visit;

static ttops_status find_link(visit *self, ttops_error *err)
{
    const ttops_tt_access *access = &self->node.access;
    ttops_tt_arc arc = ttops_tt_arc_of(self->chip->arch, access);
    ttops_tt_links links = {0};
    ttops_tt_tags tags;

    if (self->chip->arch == TTOPS_TT_WORMHOLE) {
        if (ttops_tt_read_wormhole_links(access, &links, err) != TTOPS_OK)
            return err->status;
    } else if (ttops_tt_read_tags(&arc, &tags, err) != TTOPS_OK ||
               ttops_tt_read_blackhole_links(access, &tags, &links, err) != TTOPS_OK) {
        return err->status;
    }
    for (size_t i = 0; i < links.count; i++) {
        if (links.links[i].stays_on_board) {
            self->link = links.links[i];
            return TTOPS_OK;
        }
    }
    return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "no link to the card's second chip is up");
}

/* With what its neighbour knows of it. NULL if the survey is full. */
static ttops_device *add_remote(const visit *self)
{
    ttops_device *local = self->chip->device;
    const char *board_id = ttops_tt_get_text(local, TTOPS_TT_BOARD_ID);
    char id[sizeof local->id];

    (void)snprintf(id, sizeof id, "%.40s/remote", local->id);
    ttops_device *remote = ttops_survey_add(self->survey, TTOPS_TT_BACKEND, id);
    if (!remote)
        return NULL;
    ttops_device_text(local, remote_reading, "%s", id);
    ttops_device_set_source(remote, local->source);
    ttops_tt_introduce(remote, self->chip->arch);
    ttops_device_identify(remote, TTOPS_TT_REACHED_THROUGH, "%s", local->id);
    ttops_tt_set_series(remote, ttops_tt_get_board(local)->series);
    if (board_id)
        ttops_tt_set_text(remote, TTOPS_TT_BOARD_ID, "%s", board_id);
    ttops_tt_set_text(remote, TTOPS_TT_ASIC_ID, "%016" PRIx64, self->link.far_asic_id);
    if (self->chip->arch == TTOPS_TT_BLACKHOLE)
        ttops_tt_set_text(remote, TTOPS_TT_ASIC_LOCATION, "%u", self->link.far_position);
    return remote;
}

static ttops_status read_over_queue(const visit *self, ttops_device *remote, ttops_error *err)
{
    ttops_tt_eth_queue queue;
    ttops_tt_block block;

    ttops_device_set_source(remote, "ethernet queue");
    if (ttops_tt_eth_queue_open(&queue, &self->node.access, self->link.tile, err) != TTOPS_OK ||
        ttops_tt_read_wormhole_block(&queue.remote, &block, err) != TTOPS_OK)
        return err->status;
    ttops_device_text(remote, telemetry_reading, "fixed block");
    ttops_tt_decode_block(TTOPS_TT_WORMHOLE, &block, true, remote);
    return TTOPS_OK;
}

static ttops_status read_over_fabric(const visit *self, ttops_device *remote, ttops_error *err)
{
    ttops_tt_fabric fabric = {0};
    ttops_tt_arc arc = ttops_tt_arc_of(TTOPS_TT_BLACKHOLE, &fabric.remote);
    ttops_tt_tags tags;
    ttops_error stopping;

    ttops_device_set_source(remote, "fabric lite");
    ttops_status status = ttops_tt_fabric_launch(&fabric, &self->node.access, &self->link, self->image, err);
    if (status == TTOPS_OK)
        status = ttops_tt_read_tags(&arc, &tags, err);
    if (ttops_tt_fabric_stop(&fabric, &stopping) != TTOPS_OK)
        ttops_survey_remark(self->survey, TTOPS_TT_BACKEND, "the tunnel to %s did not stop cleanly: %s", remote->id,
                            stopping.message);
    if (status != TTOPS_OK)
        return status;
    ttops_device_text(remote, telemetry_reading, "tag table");
    ttops_tt_decode_tags(TTOPS_TT_BLACKHOLE, &tags, remote);
    return TTOPS_OK;
}

static bool may_reach(const visit *self)
{
    return self->options->active && (self->chip->arch == TTOPS_TT_WORMHOLE || self->image);
}

static ttops_status read_remote(const visit *self, ttops_device *remote, ttops_error *err)
{
    bool is_wormhole = self->chip->arch == TTOPS_TT_WORMHOLE;

    if (!may_reach(self))
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "this chip is not on PCIe; reading it takes --active%s",
                          is_wormhole ? "" : " and --fabric-image");
    return is_wormhole ? read_over_queue(self, remote, err) : read_over_fabric(self, remote, err);
}

/* Every access goes through the local chip, so a hang is the remote one's only if the local one still answers. */
static void record_failure(visit *self, ttops_device *device, const char *reading, const ttops_error *err)
{
    ttops_device *local = self->chip->device;
    ttops_error again;
    bool is_remote_hung = device != local && err->status == TTOPS_TT_HUNG && find_link(self, &again) != TTOPS_TT_HUNG;

    ttops_device_unavailable(device, reading, TTOPS_UNIT_NONE, "%s", err->message);
    ttops_tt_node_blame(&self->node, err, is_remote_hung ? device : local);
}

static void visit_remote(void *ctx)
{
    visit *self = ctx;
    ttops_tt_purpose purpose = may_reach(self) ? TTOPS_TT_TO_SEND : TTOPS_TT_TO_READ;
    ttops_device *remote = NULL;
    ttops_error err;

    if (purpose == TTOPS_TT_TO_SEND)
        ttops_tt_defer_signals(self->options);
    if (ttops_tt_node_open(&self->node, self->chip, self->options, purpose, &err) != TTOPS_OK ||
        find_link(self, &err) != TTOPS_OK) {
        record_failure(self, self->chip->device, remote_reading, &err);
    } else if ((remote = add_remote(self)) != NULL) {
        if (read_remote(self, remote, &err) == TTOPS_OK)
            ttops_device_set_responding(remote);
        else
            record_failure(self, remote, telemetry_reading, &err);
    }
    ttops_tt_node_close(&self->node);
}

/* Both chips of a p300 are usually on PCIe. One that does not name its board may be the second, and may even have been
 * handed to a virtual machine. */
static bool may_have_remote(const ttops_tt_local *chip, const ttops_survey *survey)
{
    const ttops_tt_board *board = ttops_tt_get_board(chip->device);
    const char *board_id = ttops_tt_get_text(chip->device, TTOPS_TT_BOARD_ID);
    const ttops_device *unnamed = NULL;

    if (!board || board->chips != 2 || chip->arch == TTOPS_TT_GRAYSKULL || ttops_device_is_troubled(chip->device))
        return false;
    if (board->has_remote_chip)
        return true;
    for (const ttops_device *other = survey->devices; other < survey->devices + survey->count; other++) {
        const char *other_id = ttops_tt_get_text(other, TTOPS_TT_BOARD_ID);

        if (other == chip->device || strcmp(other->backend, TTOPS_TT_BACKEND) != 0)
            continue;
        if (!board_id || !other_id)
            unnamed = other;
        else if (strcmp(board_id, other_id) == 0)
            return false;
    }
    if (unnamed)
        ttops_device_unavailable(chip->device, remote_reading, TTOPS_UNIT_NONE,
                                 "not looked for, since the card's second chip may be %s", unnamed->id);
    return !unnamed;
}

ttops_status ttops_tt_visit_remote(const ttops_tt_local *chips, size_t count, const ttops_probe_options *options,
                                   ttops_survey *survey, ttops_error *err)
{
    ttops_tt_fabric_image image;

    if (options->fabric_image && ttops_tt_fabric_image_load(options->fabric_image, &image, err) != TTOPS_OK)
        return err->status;
    for (const ttops_tt_local *chip = chips; chip < chips + count; chip++) {
        visit self = {chip, options, options->fabric_image ? &image : NULL, survey};
        int limit_ms = may_reach(&self) ? ttops_tt_turn_limit_ms(options) : options->limit_ms;
        ttops_isolated outcome;

        ttops_device_set_source(chip->device, "ethernet tile");
        if (!may_have_remote(chip, survey))
            continue;
        if (ttops_isolate(visit_remote, &self, limit_ms, &outcome, err) != TTOPS_OK)
            return err->status;
        ttops_isolated_blame(&outcome, chip->device, "reaching over Ethernet");
    }
    return TTOPS_OK;
}
