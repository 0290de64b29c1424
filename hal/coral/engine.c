#include "hal/coral/engine.h"

#include <stdio.h>

#include "hal/coral/calibration.h"
#include "hal/coral/model/model.h"
#include "hal/coral/tiling.h"
#include "hal/coral/usb/usb.h"

enum { DEFAULT_LIMIT_MS = 6000 }; /* as in Google's driver */
enum { SETTLE_MS = 600 };         /* the least pause after a port reset that is known to work */
enum { BOOT_MS = 1000 };          /* what Google's driver gives new firmware before it first looks for the device */

/* By published figures for USB 3, a transfer's round trip takes about as long as moving this many bytes. */
static const double transfer_in_bytes = 16384;

typedef struct {
    ttops_coral_catalog catalog;
    ttops_arena arena;
    ttops_bytes firmware;
    ttops_coral_usb usb;
    bool is_started;
    char description[128];
} coral;

static void close_engine(void *engine)
{
    coral *self = engine;

    if (!self)
        return;
    ttops_coral_usb_close(&self->usb);
    ttops_coral_catalog_free(&self->catalog);
    ttops_arena_free(&self->arena);
    free(self);
}

static ttops_status open_engine(const ttops_engine_options *options, void **engine, ttops_error *err)
{
    coral *self = calloc(1, sizeof *self);
    ttops_status status = TTOPS_OK;

    *engine = NULL;
    if (!self)
        return ttops_fail_memory(err);
    self->usb.limit_ms = options->limit_ms > 0 ? options->limit_ms : DEFAULT_LIMIT_MS;
    if (options->firmware_path)
        status = ttops_coral_firmware_read(options->firmware_path, &self->arena, &self->firmware, err);
    if (status == TTOPS_OK && options->template_path)
        status = ttops_coral_catalog_read(options->template_path, options->notices, &self->catalog, err);
    if (status == TTOPS_OK)
        *engine = self;
    else
        close_engine(self);
    return status;
}

static ttops_status fail_without_template(ttops_error *err)
{
    ttops_error_set(err, TTOPS_USAGE, "the coral backend needs a template");
    ttops_error_hint(
        err, "give --template a compiled Dense layer, or a directory of them; docs/coral.md says where to get some");
    return TTOPS_USAGE;
}

static double cost_of(const ttops_gemm_plan *plan)
{
    return (double)plan->transfers * transfer_in_bytes + (double)plan->bytes_sent + (double)plan->bytes_received;
}

/* The chip's own time is small beside the link's, so the best template is the one with the least traffic. */
static ttops_status choose(const coral *self, ttops_gemm_shape shape, const ttops_coral_entry **best,
                           ttops_gemm_plan *best_plan, ttops_error *err)
{
    const bool is_super_speed = !self->is_started || self->usb.is_super_speed;

    if (self->catalog.entries.count == 0)
        return fail_without_template(err);
    *best = NULL;
    for (size_t i = 0; i < self->catalog.entries.count; i++) {
        const ttops_coral_entry *entry = &self->catalog.entries.items[i];
        ttops_gemm_plan plan;

        if (ttops_coral_plan(&entry->template, shape, is_super_speed, &plan, err) == TTOPS_OK &&
            (!*best || cost_of(&plan) < cost_of(best_plan))) {
            *best = entry;
            *best_plan = plan;
            best_plan->method = entry->name;
        }
    }
    return *best ? TTOPS_OK : TTOPS_INPUT;
}

static ttops_status plan(void *engine, ttops_gemm_shape shape, ttops_gemm_plan *out, ttops_error *err)
{
    const ttops_coral_entry *entry;

    return choose(engine, shape, &entry, out, err);
}

/* Either way the port is reset, which also clears whatever an earlier program left in the endpoints. */
static ttops_status boot(coral *self, ttops_error *err)
{
    if (self->usb.has_firmware)
        return ttops_coral_usb_reset(&self->usb, SETTLE_MS, err);
    if (self->firmware.size == 0) {
        ttops_coral_error(&self->usb, err, "waits for its firmware, as it does after each power-on");
        ttops_error_hint(err, "give --firmware the file " TTOPS_CORAL_FIRMWARE_SOURCE);
        return TTOPS_DEVICE;
    }
    if (ttops_coral_firmware_upload(&self->usb, self->firmware, err) != TTOPS_OK)
        return err->status;
    return ttops_coral_usb_reset(&self->usb, BOOT_MS, err);
}

static ttops_status calibrate_all(coral *self, ttops_error *err)
{
    for (size_t i = 0; i < self->catalog.entries.count; i++) {
        ttops_coral_entry *entry = &self->catalog.entries.items[i];

        if (ttops_coral_calibrate(&self->usb, &entry->template, err) != TTOPS_OK) {
            ttops_error_prefix(err, "while trying out %s", entry->name);
            return err->status;
        }
    }
    return TTOPS_OK;
}

static ttops_status start(void *engine, const char **description, ttops_error *err)
{
    coral *self = engine;

    if (ttops_coral_usb_open(&self->usb, err) != TTOPS_OK)
        return err->status;
    if (self->catalog.entries.count == 0) /* only now, since no template would help someone without a device */
        return fail_without_template(err);
    if (boot(self, err) != TTOPS_OK || ttops_coral_bring_up(&self->usb, err) != TTOPS_OK ||
        ttops_coral_usb_watch(&self->usb, err) != TTOPS_OK || calibrate_all(self, err) != TTOPS_OK)
        return err->status;
    self->is_started = true;
    (void)snprintf(self->description, sizeof self->description, "Coral USB Accelerator at %s, USB %d, %d MHz",
                   self->usb.port.name, self->usb.is_super_speed ? 3 : 2, TTOPS_CORAL_MEGAHERTZ);
    *description = self->description;
    return TTOPS_OK;
}

static ttops_status run(void *engine, const ttops_gemm *gemm, ttops_error *err)
{
    coral *self = engine;
    const ttops_coral_entry *entry;
    ttops_gemm_plan chosen;
    ttops_status status = choose(self, gemm->shape, &entry, &chosen, err);

    return status == TTOPS_OK ? ttops_coral_multiply(&self->usb, &entry->template, gemm, err) : status;
}

const ttops_engine_type ttops_engine_coral = {
    .open = open_engine,
    .plan = plan,
    .start = start,
    .run = run,
    .close = close_engine,
};
