#include "tests/fakes/coral/fake.h"

#include <errno.h>
#include <linux/usbdevice_fs.h>
#include <stddef.h>
#include <sys/ioctl.h>

enum { SETUP_SIZE = 8, IDLE_MICROSECONDS = 1000 };

static const char CLAIMED[] = "claimed";

typedef struct {
    UMockdevIoctlClient *client;
    UMockdevIoctlData *block; /* our copy of the client's struct usbdevfs_urb */
    Transfer transfer;
} Urb;

/* Fetches what the pointer at `offset` leads to. The result lives as long as `parent`, and changes are sent back. */
static UMockdevIoctlData *resolve(UMockdevIoctlData *parent, size_t offset, size_t size)
{
    GError *error = NULL;
    UMockdevIoctlData *child = umockdev_ioctl_data_resolve(parent, offset, size, &error);

    if (!child)
        g_error("cannot read an ioctl's argument: %s", error ? error->message : "it is null");
    g_object_unref(child);
    return child;
}

static UMockdevIoctlData *argument(UMockdevIoctlClient *client, size_t size)
{
    return resolve(umockdev_ioctl_client_get_arg(client), 0, size);
}

static void finish(Fake *fake, GList *link, int error)
{
    Urb *urb = link->data;
    struct usbdevfs_urb *block = (void *)urb->block->data;

    block->status = -error;
    block->actual_length = (int)urb->transfer.moved;
    g_queue_unlink(&fake->waiting, link);
    g_queue_push_tail_link(&fake->finished, link);
}

static void serve_waiting(Fake *fake)
{
    static const int errors[] = {[STALLED] = EPIPE, [OVERFLOWED] = EOVERFLOW, [GONE] = ESHUTDOWN};

    for (GList *link = fake->waiting.head, *next; link; link = next) {
        Outcome outcome = device_serve(fake, &((Urb *)link->data)->transfer);

        next = link->next;
        if (outcome != WAITING)
            finish(fake, link, errors[outcome]);
    }
}

static Transfer describe(UMockdevIoctlData *data)
{
    const struct usbdevfs_urb *block = (void *)data->data;
    Transfer transfer = {.endpoint = block->endpoint, .length = (size_t)block->buffer_length};

    if (transfer.length == 0)
        return transfer;
    transfer.data = resolve(data, offsetof(struct usbdevfs_urb, buffer), transfer.length)->data;
    if (block->type == USBDEVFS_URB_TYPE_CONTROL) {
        transfer.endpoint = CONTROL_ENDPOINT;
        transfer.request_type = transfer.data[0];
        transfer.request = transfer.data[1];
        transfer.value = (uint16_t)load_le(transfer.data + 2, 2);
        transfer.index = (uint16_t)load_le(transfer.data + 4, 2);
        transfer.data += SETUP_SIZE;
        transfer.length -= SETUP_SIZE;
    }
    return transfer;
}

static int submit(Fake *fake, UMockdevIoctlClient *client)
{
    Urb *urb = g_new(Urb, 1);

    if (!g_object_get_data(G_OBJECT(client), CLAIMED))
        violation(fake, "a transfer without a claim on interface 0");
    urb->client = g_object_ref(client);
    urb->block = g_object_ref(argument(client, sizeof(struct usbdevfs_urb)));
    urb->transfer = describe(urb->block);
    device_begin(fake, &urb->transfer);
    g_queue_push_tail(&fake->waiting, urb);
    serve_waiting(fake);
    return 0;
}

static int discard(Fake *fake, UMockdevIoctlClient *client)
{
    gulong address;

    memcpy(&address, umockdev_ioctl_client_get_arg(client)->data, sizeof address);
    for (GList *link = fake->waiting.head; link; link = link->next) {
        const Urb *urb = link->data;

        if (urb->client != client || urb->block->client_addr != address)
            continue;
        if (urb->transfer.endpoint != CONTROL_ENDPOINT && urb->transfer.endpoint != INTERRUPT_ENDPOINT)
            fake->stream.timed_out = true;
        finish(fake, link, ENOENT);
        return 0;
    }
    return EINVAL;
}

static int reap(Fake *fake, UMockdevIoctlClient *client)
{
    for (GList *link = fake->finished.head; link; link = link->next) {
        Urb *urb = link->data;

        if (urb->client != client)
            continue;
        umockdev_ioctl_data_set_ptr(argument(client, sizeof(void *)), 0, urb->block);
        g_object_unref(urb->block);
        g_object_unref(urb->client);
        g_free(urb);
        g_queue_delete_link(&fake->finished, link);
        g_object_set_data(G_OBJECT(client), "reaped", fake);
        return 0;
    }
    /* The mock node always polls as ready, so a client that waits would spin. One empty reap ends every batch. */
    if (!g_object_steal_data(G_OBJECT(client), "reaped"))
        g_usleep(IDLE_MICROSECONDS);
    return EAGAIN;
}

static int claim(Fake *fake, UMockdevIoctlClient *client, bool claimed)
{
    if (load_le(argument(client, sizeof(unsigned))->data, sizeof(unsigned)) != 0)
        return ENOENT;
    g_object_set_data(G_OBJECT(client), CLAIMED, GINT_TO_POINTER(claimed));
    fake->report.left_open = claimed || !g_queue_is_empty(&fake->waiting);
    return 0;
}

/* These make each transfer one URB. */
static int tell_capabilities(UMockdevIoctlClient *client)
{
    uint32_t capabilities = USBDEVFS_CAP_NO_PACKET_SIZE_LIM | USBDEVFS_CAP_BULK_SCATTER_GATHER;

    memcpy(argument(client, sizeof capabilities)->data, &capabilities, sizeof capabilities);
    return 0;
}

/* Returns an errno. */
static int dispatch(Fake *fake, UMockdevIoctlClient *client)
{
    gulong request = umockdev_ioctl_client_get_request(client);

    if (request == USBDEVFS_REAPURBNDELAY)
        return reap(fake, client);
    if (request == USBDEVFS_DISCARDURB)
        return discard(fake, client);
    if (fake->identity == ABSENT || !g_str_equal(umockdev_ioctl_client_get_devnode(client), fake->node))
        return ENODEV;

    switch (request) {
    case USBDEVFS_SUBMITURB:
        return submit(fake, client);
    case USBDEVFS_GET_CAPABILITIES:
        return tell_capabilities(client);
    case USBDEVFS_CLAIMINTERFACE:
    case USBDEVFS_DISCONNECT_CLAIM:
        return claim(fake, client, true);
    case USBDEVFS_RELEASEINTERFACE:
        return claim(fake, client, false);
    case USBDEVFS_RESET:
        return device_reset(fake) ? 0 : ENODEV;
    case USBDEVFS_SETCONFIGURATION:
    case USBDEVFS_CLEAR_HALT:
        return 0;
    case USBDEVFS_GETDRIVER:
    case USBDEVFS_IOCTL:
        return ENODATA; /* no kernel driver is bound */
    default:
        return ENOTTY;
    }
}

static gboolean handle_ioctl(UMockdevIoctlBase *usbfs, UMockdevIoctlClient *client, Fake *fake)
{
    g_mutex_lock(&fake->lock);
    int error = dispatch(fake, client);
    g_mutex_unlock(&fake->lock);

    umockdev_ioctl_client_complete(client, error ? -1 : 0, error);
    return TRUE;
}

UMockdevIoctlBase *usbfs_new(Fake *fake)
{
    UMockdevIoctlBase *usbfs = umockdev_ioctl_base_new();

    g_signal_connect(usbfs, "handle-ioctl", G_CALLBACK(handle_ioctl), fake);
    return usbfs;
}
