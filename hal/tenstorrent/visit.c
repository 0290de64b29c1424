/* A chip on PCIe: first what can be read, then, if that is wanted, one message to its firmware. */
#include "hal/tenstorrent/visit.h"

#include "hal/device/device.h"
#include "hal/tenstorrent/chip/chip.h"
#include "hal/tenstorrent/readings/readings.h"
#include "hal/tenstorrent/remote/remote.h"

static const char telemetry_reading[] = "telemetry", answers_reading[] = "firmware_answers";

typedef struct {
    const ttops_tt_local *chip;
    const ttops_probe_options *options;
    ttops_survey *survey;
    ttops_tt_node node;
    ttops_tt_arc arc;
    ttops_tt_tags tags;
} visit;

static ttops_status begin(visit *self, ttops_tt_purpose purpose, ttops_error *err)
{
    ttops_device_set_source(self->chip->device, "node");
    self->arc = ttops_tt_arc_of(self->chip->arch, &self->node.access);
    return ttops_tt_node_open(&self->node, self->chip, self->options, purpose, err);
}

static void record_failure(const visit *self, const char *reading, const ttops_error *err)
{
    ttops_device_unavailable(self->chip->device, reading, TTOPS_UNIT_NONE, "%s", err->message);
    ttops_tt_node_blame(&self->node, err, self->chip->device);
}

/* Names the source of what is decoded next. */
static void found_telemetry(ttops_device *device, const char *source)
{
    ttops_device_set_source(device, "node");
    ttops_device_text(device, telemetry_reading, "%s", source);
    ttops_device_set_responding(device);
    ttops_device_set_source(device, source);
}

static void read_tags(visit *self)
{
    ttops_error err;

    if (ttops_tt_read_tags(&self->arc, &self->tags, &err) != TTOPS_OK) {
        record_failure(self, telemetry_reading, &err);
        return;
    }
    found_telemetry(self->chip->device, "tag table");
    ttops_tt_decode_tags(self->chip->arch, &self->tags, self->chip->device);
}

static void decode_block(const visit *self, const ttops_tt_block *block)
{
    found_telemetry(self->chip->device, "fixed block");
    ttops_tt_decode_block(self->chip->arch, block, false, self->chip->device);
}

static void read_wormhole_block(visit *self)
{
    ttops_tt_block block;
    ttops_error err;

    if (ttops_tt_read_wormhole_block(&self->node.access, &block, &err) == TTOPS_OK)
        decode_block(self, &block);
    else
        record_failure(self, telemetry_reading, &err);
}

static void read_links(visit *self)
{
    const ttops_tt_local *chip = self->chip;
    ttops_tt_links links;
    ttops_error err;
    ttops_status status = chip->arch == TTOPS_TT_WORMHOLE
                              ? ttops_tt_read_wormhole_links(&self->node.access, &links, &err)
                              : ttops_tt_read_blackhole_links(&self->node.access, &self->tags, &links, &err);

    ttops_device_set_source(chip->device, "ethernet tile");
    if (status == TTOPS_OK) {
        ttops_tt_record_links(chip->arch, &links, chip->device);
    } else {
        ttops_tt_set_missing(chip->device, TTOPS_TT_ETHERNET_LINKS_UP, err.message);
        ttops_tt_node_blame(&self->node, &err, chip->device);
    }
}

static void read_post_code(visit *self)
{
    uint32_t code = 0;
    ttops_error err;

    if (ttops_tt_read_post_code(&self->arc, &code, &err) == TTOPS_OK) {
        ttops_device_set_responding(self->chip->device);
        ttops_error_set(&err, TTOPS_TT_UNAVAILABLE, "finding it takes a message, which only --active sends");
    }
    record_failure(self, telemetry_reading, &err);
}

static void read_chip(void *ctx)
{
    static void (*const steps[][4])(visit *) = {
        [TTOPS_TT_GRAYSKULL] = {read_post_code},
        [TTOPS_TT_WORMHOLE] = {read_tags, read_wormhole_block, read_links},
        [TTOPS_TT_BLACKHOLE] = {read_tags, read_links},
    };
    visit *self = ctx;
    ttops_error err;

    if (begin(self, TTOPS_TT_TO_READ, &err) != TTOPS_OK)
        record_failure(self, telemetry_reading, &err);
    else
        for (size_t i = 0; steps[self->chip->arch][i] && !ttops_device_is_troubled(self->chip->device); i++)
            steps[self->chip->arch][i](self);
    if (ttops_tt_node_is_forbidden(&self->node))
        ttops_survey_remark(self->survey, TTOPS_TT_BACKEND,
                            "this user may not open a node in /dev/tenstorrent, so only sysfs was read of its chip");
    ttops_tt_node_close(&self->node);
}

static ttops_status ask_for_block(visit *self, ttops_error *err)
{
    ttops_tt_block block;
    uint32_t pointer = 0;

    if (ttops_tt_mailbox_find_block(&self->arc, &pointer, err) != TTOPS_OK)
        return err->status;
    ttops_device_flag(self->chip->device, answers_reading, true);
    if (ttops_tt_read_block_at(&self->arc, pointer, &block, err) != TTOPS_OK)
        return err->status;
    decode_block(self, &block);
    return TTOPS_OK;
}

static ttops_status ping(const visit *self, ttops_error *err)
{
    bool has_queue = self->chip->arch == TTOPS_TT_BLACKHOLE;

    if ((has_queue ? ttops_tt_arc_queue_ping(&self->arc, err) : ttops_tt_mailbox_ping(&self->arc, err)) != TTOPS_OK)
        return err->status;
    ttops_device_flag(self->chip->device, answers_reading, true);
    ttops_device_set_responding(self->chip->device);
    return TTOPS_OK;
}

static void ask_firmware(void *ctx)
{
    visit *self = ctx;
    bool lacks_block =
        self->chip->arch != TTOPS_TT_BLACKHOLE && !ttops_device_find(self->chip->device, telemetry_reading);
    ttops_error err;

    ttops_tt_defer_signals(self->options);
    if (begin(self, TTOPS_TT_TO_SEND, &err) != TTOPS_OK ||
        (lacks_block ? ask_for_block(self, &err) : ping(self, &err)) != TTOPS_OK) {
        record_failure(self, answers_reading, &err);
        if (lacks_block)
            record_failure(self, telemetry_reading, &err);
    }
    ttops_tt_node_close(&self->node);
}

static ttops_status isolate(ttops_isolated_fn *work, visit *self, int limit_ms, const char *doing, ttops_error *err)
{
    ttops_isolated outcome;

    if (ttops_device_is_troubled(self->chip->device))
        return TTOPS_OK;
    if (ttops_isolate(work, self, limit_ms, &outcome, err) != TTOPS_OK)
        return err->status;
    ttops_isolated_blame(&outcome, self->chip->device, doing);
    return TTOPS_OK;
}

ttops_status ttops_tt_visit(const ttops_tt_local *chips, size_t count, const ttops_probe_options *options,
                            ttops_survey *survey, ttops_error *err)
{
    ttops_tt_fabric_image image;

    if (options->fabric_image && ttops_tt_fabric_image_load(options->fabric_image, &image, err) != TTOPS_OK)
        return err->status;
    for (size_t i = 0; i < count; i++) {
        visit self = {&chips[i], options, survey};

        if (isolate(read_chip, &self, options->limit_ms, "reading its memory", err) != TTOPS_OK)
            return err->status;
        if (options->active &&
            isolate(ask_firmware, &self, ttops_tt_turn_limit_ms(options), "asking its firmware", err) != TTOPS_OK)
            return err->status;
    }
    return TTOPS_OK;
}
