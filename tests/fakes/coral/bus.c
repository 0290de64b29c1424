#include <unistd.h>

#include "tests/fakes/coral/fake.h"

#define DEVICE_PATH "/devices/usb2/2-1"

enum { REENUMERATION_MS = 30 };

static void append_endpoint(GString *hex, bool high_speed, unsigned address)
{
    if (address == INTERRUPT_ENDPOINT)
        g_string_append_printf(hex, "0705%02X03400001%s", address, high_speed ? "" : "063000004000");
    else
        g_string_append_printf(hex, "0705%02X02%s", address, high_speed ? "000200" : "00040006300F000000");
}

/* The device descriptor and the one configuration, in hexadecimal. */
static char *descriptors(Identity identity, bool high_speed)
{
    static const uint8_t endpoints[] = {OUT_ENDPOINT, 2, 3, OUTPUT_ENDPOINT, EVENT_ENDPOINT, INTERRUPT_ENDPOINT};
    g_autoptr(GString) interface = g_string_new(NULL);

    if (identity == BOOTLOADER) {
        g_string_append(interface, "0904000000FE010200");
        g_string_append(interface, "092107E80300011001"); /* DFU 1.1, in blocks of 256 bytes */
    } else {
        g_string_append(interface, "0904000006FFFFFF00");
        for (size_t i = 0; i < G_N_ELEMENTS(endpoints); i++)
            append_endpoint(interface, high_speed, endpoints[i]);
    }
    return g_strdup_printf("1201%s%s000100000001"
                           "0902%02zX000101008070%s",
                           high_speed ? "100200000040" : "100300000009",
                           identity == BOOTLOADER ? "6E1A9A08" : "D1180293", 9 + interface->len / 2, interface->str);
}

static void make_node(const Fake *fake)
{
    g_autofree char *root = umockdev_testbed_get_root_dir(fake->testbed);
    g_autofree char *path = g_strconcat(root, fake->node, NULL);
    g_autofree char *folder = g_path_get_dirname(path);

    if (g_mkdir_with_parents(folder, 0755) != 0 ||
        !g_file_set_contents_full(path, "", 0, G_FILE_SET_CONTENTS_NONE, fake->forbidden ? 0444 : 0644, NULL))
        g_error("cannot make %s", path);
}

/* No event reaches the program, as in a container. umockdev would abort if a listener left while one was being sent. */
static void forget_listeners(const Fake *fake)
{
    g_autofree char *root = umockdev_testbed_get_root_dir(fake->testbed);
    g_autoptr(GDir) folder = g_dir_open(root, 0, NULL);

    for (const char *name = NULL; folder && (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *path = g_build_filename(root, name, NULL);
        if (g_str_has_prefix(name, "event"))
            (void)unlink(path);
    }
}

static void add_device(const Fake *fake, Identity identity)
{
    g_autofree char *hex = descriptors(identity, fake->high_speed);
    g_autofree char *record = g_strdup_printf(
        "P: " DEVICE_PATH "\n"
        "E: SUBSYSTEM=usb\nE: DEVTYPE=usb_device\nE: DEVNAME=%s\nE: BUSNUM=002\nE: DEVNUM=%03u\n"
        "A: busnum=2\\n\nA: devnum=%u\\n\nA: speed=%d\\n\nA: bConfigurationValue=1\\n\nA: %s\\n\nH: descriptors=%s\n",
        fake->node, fake->address, fake->address, fake->high_speed ? 480 : 5000,
        identity == BOOTLOADER ? "idVendor=1a6e\\n\nA: idProduct=089a" : "idVendor=18d1\\n\nA: idProduct=9302", hex);
    GError *error = NULL;

    /* The node and its handler come first, since adding the device lists it. */
    make_node(fake);
    forget_listeners(fake);
    if (!umockdev_testbed_attach_ioctl(fake->testbed, fake->node, fake->usbfs, &error) ||
        !umockdev_testbed_add_from_string(fake->testbed, record, &error))
        g_error("cannot add the device: %s", error->message);
}

void bus_plug(Fake *fake, Identity identity)
{
    if (identity == ABSENT)
        return;
    g_mutex_lock(&fake->lock);
    fake->address = MAX(fake->address + 1, 2);
    g_snprintf(fake->node, sizeof fake->node, "/dev/bus/usb/002/%03u", fake->address);
    fake->identity = identity;
    g_mutex_unlock(&fake->lock);

    add_device(fake, identity);
}

static gboolean come_back(void *data)
{
    Fake *fake = data;

    bus_plug(fake, fake->next_identity);
    return G_SOURCE_REMOVE;
}

static gboolean unplug(void *data)
{
    Fake *fake = data;

    forget_listeners(fake);
    umockdev_testbed_remove_device(fake->testbed, "/sys" DEVICE_PATH);
    g_timeout_add(REENUMERATION_MS, come_back, fake);
    return G_SOURCE_REMOVE;
}

void bus_leave(Fake *fake, Identity next)
{
    fake->identity = ABSENT;
    fake->next_identity = next;
    g_idle_add(unplug, fake);
}
