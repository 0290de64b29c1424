#include "hal/tenstorrent/host/host.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "hal/tenstorrent/readings/readings.h"

#define CLASS_FOLDER "/sys/class/tenstorrent"
#define CLASS_PREFIX "tenstorrent!"
#define PCI_FOLDER "/sys/bus/pci/devices"

typedef struct {
    const char *sysroot;
    ttops_tt_slots *slots;
    bool out_of_memory;
} scan;

ttops_tt_path ttops_tt_class_folder(const char *sysroot, int node)
{
    return ttops_tt_path_of(sysroot, CLASS_FOLDER "/" CLASS_PREFIX "%d", node);
}

ttops_tt_path ttops_tt_pci_folder(const char *sysroot, const ttops_tt_slot *slot)
{
    if (slot->in_class)
        return ttops_tt_path_of(sysroot, CLASS_FOLDER "/" CLASS_PREFIX "%d/device", slot->node);
    return ttops_tt_path_of(sysroot, PCI_FOLDER "/%s", slot->address);
}

static bool add(scan *self, ttops_tt_slot slot)
{
    if (!ttops_list_push(self->slots, slot))
        self->out_of_memory = true;
    return !self->out_of_memory;
}

static bool parse_node(const char *text, int *node)
{
    int64_t number = 0;

    if (!ttops_made_of(text, TTOPS_DIGITS) || !ttops_parse_integer(ttops_span_of(text), &number) ||
        number >= TTOPS_TT_NO_NODE)
        return false;
    *node = (int)number;
    return true;
}

static void set_address(ttops_tt_slot *slot, const char *name)
{
    if (strlen(name) < sizeof slot->address && strchr(name, ':') && ttops_made_of(name, TTOPS_HEX_DIGITS ":."))
        memcpy(slot->address, name, strlen(name) + 1);
}

static bool take_class_entry(void *ctx, const char *name)
{
    scan *self = ctx;
    ttops_tt_slot slot = {.in_class = true};
    char target[PATH_MAX] = "";

    if (!ttops_starts_with(name, CLASS_PREFIX) || !parse_node(name + strlen(CLASS_PREFIX), &slot.node))
        return true;

    ttops_tt_path link = ttops_tt_pci_folder(self->sysroot, &slot);
    if (readlink(link.text, target, sizeof target - 1) > 0)
        set_address(&slot, basename(target));
    return add(self, slot);
}

static bool take_node(void *ctx, const char *name)
{
    scan *self = ctx;
    int node = 0;

    if (!parse_node(name, &node))
        return true;
    for (size_t i = 0; i < self->slots->count; i++) {
        if (self->slots->items[i].node == node) {
            self->slots->items[i].in_dev = true;
            return true;
        }
    }
    return add(self, (ttops_tt_slot){.node = node, .in_dev = true});
}

static bool take_pci_function(void *ctx, const char *name)
{
    scan *self = ctx;
    ttops_tt_slot slot = {.node = TTOPS_TT_NO_NODE};
    uint64_t vendor = 0;

    for (size_t i = 0; i < self->slots->count; i++)
        if (strcmp(self->slots->items[i].address, name) == 0)
            return true;
    set_address(&slot, name);

    ttops_tt_path folder = ttops_tt_pci_folder(self->sysroot, &slot);
    ttops_tt_line line = ttops_tt_read_cached(&folder, "vendor");
    return !ttops_tt_parse_hex(line.text, &vendor) || vendor != TTOPS_TT_PCI_VENDOR || add(self, slot);
}

static int slot_order(const void *left_slot, const void *right_slot)
{
    const ttops_tt_slot *left = left_slot;
    const ttops_tt_slot *right = right_slot;

    return left->node != right->node ? TTOPS_ORDER(left->node, right->node) : strcmp(left->address, right->address);
}

ttops_status ttops_tt_scan(const char *sysroot, ttops_tt_slots *slots, ttops_survey *survey, ttops_error *err)
{
    static const struct {
        const char *folder;
        bool (*take)(void *ctx, const char *name);
    } places[] = {{CLASS_FOLDER, take_class_entry}, {"/dev/tenstorrent", take_node}, {PCI_FOLDER, take_pci_function}};
    scan self = {sysroot, slots};

    for (size_t i = 0; i < TTOPS_COUNT(places); i++) {
        ttops_tt_path folder = ttops_tt_path_of(sysroot, "%s", places[i].folder);
        int error = ttops_tt_each_name(&folder, places[i].take, &self);
        if (error != 0 && error != ENOENT)
            ttops_survey_remark(survey, TTOPS_TT_BACKEND, "cannot list %s: %s", places[i].folder, strerror(error));
    }
    ttops_list_sort(slots, slot_order);
    return self.out_of_memory ? ttops_fail_memory(err) : TTOPS_OK;
}
