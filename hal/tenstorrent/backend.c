#include "hal/tenstorrent/tenstorrent.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "hal/tenstorrent/host/host.h"
#include "hal/tenstorrent/readings/readings.h"
#include "hal/tenstorrent/visit.h"

typedef struct {
    ttops_probe_options options;
    ttops_tt_extent extent;
    ttops_survey *survey;
    ttops_tt_local visits[TTOPS_MAX_DEVICES];
    size_t visit_count;
} tour;

static ttops_device *add_device(const ttops_tt_slot *slot, ttops_survey *survey)
{
    char name[32];

    (void)snprintf(name, sizeof name, "tenstorrent!%d", slot->node);
    return ttops_survey_add(survey, TTOPS_TT_BACKEND, slot->address[0] != '\0' ? slot->address : name);
}

static bool read_architecture(const ttops_tt_slot *slot, const char *sysroot, ttops_tt_arch *arch, ttops_device *device)
{
    ttops_tt_path folder = ttops_tt_pci_folder(sysroot, slot);
    ttops_tt_line line = ttops_tt_read_cached(&folder, "device");
    uint64_t id = 0;

    ttops_device_set_source(device, "pci");
    if (ttops_tt_parse_hex(line.text, &id) && id <= UINT16_MAX && ttops_tt_arch_of_pci_id((uint32_t)id, arch)) {
        ttops_tt_introduce(device, *arch);
        return true;
    }
    ttops_tt_set_missing(device, TTOPS_TT_ARCHITECTURE,
                         line.error ? "its PCI device id cannot be read" : "ttops does not know its PCI device id");
    if (!slot->in_class && slot->in_dev)
        ttops_device_set_trouble(device, TTOPS_STATE_VANISHED,
                                 "/dev/tenstorrent/%d is there, but sysfs lists no such chip", slot->node);
    else if (line.error == EACCES || line.error == EPERM)
        ttops_device_set_trouble(device, TTOPS_STATE_FORBIDDEN, "this user may not read its files in sysfs");
    else if (line.error != 0)
        ttops_device_set_trouble(device, TTOPS_STATE_VANISHED, "its PCI function is gone: %s", strerror(line.error));
    return false;
}

static void read_driver(const ttops_tt_slot *slot, const char *sysroot, ttops_device *device)
{
    ttops_tt_path module = ttops_tt_path_of(sysroot, "/sys/module/tenstorrent");
    ttops_tt_line version = ttops_tt_read_cached(&module, "version");

    ttops_device_set_source(device, "sysfs");
    if (slot->node == TTOPS_TT_NO_NODE) {
        ttops_device_set_trouble(device, TTOPS_STATE_NO_DRIVER, "the tenstorrent driver (tt-kmd) is %s",
                                 version.error ? "not loaded" : "loaded, but not bound to it");
        return;
    }
    if (version.text[0] != '\0')
        ttops_tt_set_text(device, TTOPS_TT_DRIVER, "%s", version.text);
    if (slot->in_dev)
        ttops_device_identify(device, "node", "/dev/tenstorrent/%d", slot->node);
    else
        ttops_device_unidentified(
            device, "node", "there is no /dev/tenstorrent/%d, as in a container that was not given it", slot->node);
}

static bool needs_visit(const tour *self, const ttops_device *device)
{
    return self->extent == TTOPS_TT_EVERYTHING || !ttops_tt_get(device, TTOPS_TT_SERIES) ||
           !ttops_tt_get(device, TTOPS_TT_FIRMWARE_BUNDLE);
}

static ttops_status add_chip(tour *self, const ttops_tt_slot *slot, ttops_error *err)
{
    ttops_tt_local chip = {.node = slot->node, .device = add_device(slot, self->survey)};

    if (!chip.device)
        return TTOPS_OK;

    bool is_known = read_architecture(slot, self->options.sysroot, &chip.arch, chip.device);
    if (ttops_device_is_troubled(chip.device))
        return TTOPS_OK;
    read_driver(slot, self->options.sysroot, chip.device);
    if (ttops_tt_read_sysfs(slot, self->extent, &self->options, chip.device, err) != TTOPS_OK)
        return err->status;
    if (is_known && slot->in_dev && !ttops_device_is_troubled(chip.device) && needs_visit(self, chip.device))
        self->visits[self->visit_count++] = chip;
    return TTOPS_OK;
}

static ttops_status make_tour(tour *self, ttops_tt_slots *slots, ttops_error *err)
{
    if (ttops_tt_scan(self->options.sysroot, slots, self->survey, err) != TTOPS_OK)
        return err->status;
    for (size_t i = 0; i < slots->count; i++)
        if ((self->extent == TTOPS_TT_EVERYTHING || slots->items[i].in_dev) &&
            add_chip(self, &slots->items[i], err) != TTOPS_OK)
            return err->status;
    return ttops_tt_visit(self->visits, self->visit_count, &self->options, self->survey, err);
}

static ttops_status probe(const ttops_probe_options *options, ttops_survey *survey, ttops_error *err)
{
    tour self = {*options, TTOPS_TT_EVERYTHING, survey};
    ttops_tt_slots slots = {0};
    size_t first = survey->count;
    ttops_status status = make_tour(&self, &slots, err);

    if (status == TTOPS_OK)
        status = ttops_tt_visit_remote(self.visits, self.visit_count, options, survey, err);
    for (size_t i = first; i < survey->count; i++)
        ttops_tt_conclude(&survey->devices[i]);
    ttops_list_free(&slots);
    return status;
}

const ttops_backend ttops_backend_tenstorrent = {
    .name = TTOPS_TT_BACKEND,
    .headlines = {[TTOPS_HEADLINE_TEMPERATURE] = "temperature.asic",
                  [TTOPS_HEADLINE_POWER] = "power.core",
                  [TTOPS_HEADLINE_CLOCK] = "clock.ai",
                  [TTOPS_HEADLINE_MEMORY] = "memory.size",
                  [TTOPS_HEADLINE_LINK] = "pcie.speed"},
    .probe = probe,
};

static ttops_status fail_without_nodes(const ttops_tt_slots *slots, const ttops_survey *survey, ttops_error *err)
{
    if (survey->remark_count > 0)
        ttops_error_set(err, TTOPS_DEVICE, "%s", survey->remarks[0].text);
    else if (slots->count == 0)
        ttops_error_set(err, TTOPS_DEVICE, "there is no Tenstorrent device");
    else if (slots->items[0].in_class)
        ttops_error_set(err, TTOPS_DEVICE, "sysfs lists a Tenstorrent chip, but there is no /dev/tenstorrent/%d",
                        slots->items[0].node);
    else
        ttops_error_set(err, TTOPS_DEVICE, "the Tenstorrent card at %s has no driver", slots->items[0].address);
    return TTOPS_DEVICE;
}

ttops_status ttops_tt_take_census(const ttops_probe_options *options, ttops_survey *survey, ttops_error *err)
{
    tour self = {{.sysroot = options->sysroot, .limit_ms = options->limit_ms}, TTOPS_TT_ONLY_BOARD, survey};
    ttops_tt_slots slots = {0};
    ttops_status status = make_tour(&self, &slots, err);

    if (status == TTOPS_OK && survey->count == 0)
        status = fail_without_nodes(&slots, survey, err);
    ttops_list_free(&slots);
    return status;
}
