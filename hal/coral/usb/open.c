/* Finding a Coral, and finding it again after a reset. */
#include <limits.h>

#include "base/time.h"
#include "hal/coral/usb/usb.h"

/* Coming back takes about two seconds, far longer than any transfer, so it is given several of their limits. */
enum { LIMITS_TO_RETURN = 4, POLL_MS = 100 };

static ttops_status fail_to_claim(const ttops_coral_usb *usb, int result, ttops_error *err)
{
    ttops_coral_error(usb, err, "cannot be opened: %s", libusb_strerror(result));
    if (result == LIBUSB_ERROR_ACCESS)
        ttops_error_hint(err, "copy 70-ttops-coral.rules to /etc/udev/rules.d/, join the group plugdev, and replug it");
    else if (result == LIBUSB_ERROR_BUSY)
        ttops_error_hint(err, "another program is using it; try again when that has ended");
    return TTOPS_DEVICE;
}

static ttops_status claim(ttops_coral_usb *usb, libusb_device *device, ttops_error *err)
{
    libusb_device_handle *handle = NULL;
    int result = libusb_open(device, &handle);

    usb->port = ttops_coral_port_of(device);
    if (result == LIBUSB_SUCCESS && (result = libusb_claim_interface(handle, 0)) != LIBUSB_SUCCESS)
        libusb_close(handle);
    if (result != LIBUSB_SUCCESS)
        return fail_to_claim(usb, result, err);
    usb->handle = handle;
    usb->has_firmware = ttops_coral_identity_of(device) == TTOPS_CORAL_RUNNING;
    usb->is_super_speed = libusb_get_device_speed(device) >= LIBUSB_SPEED_SUPER;
    return TTOPS_OK;
}

/* `port` is NULL for any. If no such device is listed, `err` stays as it was. */
static bool claim_first(ttops_coral_usb *usb, ttops_coral_identity identity, const ttops_coral_port *port,
                        ttops_error *err)
{
    libusb_device **devices = NULL;
    ssize_t count = libusb_get_device_list(usb->context, &devices);

    for (ssize_t i = 0; i < count && !usb->handle; i++) {
        ttops_coral_port found = ttops_coral_port_of(devices[i]);

        if (ttops_coral_identity_of(devices[i]) == identity && (!port || strcmp(found.name, port->name) == 0))
            (void)claim(usb, devices[i], err);
    }
    libusb_free_device_list(devices, 1);
    return usb->handle != NULL;
}

/* A new context lists the bus afresh. An old one relies on udev's events, which do not reach into a container. */
static ttops_status new_context(ttops_coral_usb *usb, ttops_error *err)
{
    int result = libusb_init(&usb->context);

    if (result == LIBUSB_SUCCESS)
        return TTOPS_OK;
    usb->context = NULL;
    ttops_error_set(err, TTOPS_DEVICE, "found no Coral: USB devices cannot be listed: %s", libusb_strerror(result));
    ttops_error_hint(err, "a container needs /dev/bus/usb; '--backend cpu' needs no device");
    return TTOPS_DEVICE;
}

ttops_status ttops_coral_usb_open(ttops_coral_usb *usb, ttops_error *err)
{
    if (new_context(usb, err) != TTOPS_OK)
        return TTOPS_DEVICE;
    ttops_error_set(err, TTOPS_DEVICE, "found no Coral USB Accelerator");
    ttops_error_hint(err, "plug one in, and see that 'ttops probe' lists it; '--backend cpu' needs no device");
    if (claim_first(usb, TTOPS_CORAL_RUNNING, NULL, err) || claim_first(usb, TTOPS_CORAL_BOOTING, NULL, err))
        return TTOPS_OK;
    return TTOPS_DEVICE;
}

ttops_status ttops_coral_usb_reset(ttops_coral_usb *usb, int settle_ms, ttops_error *err)
{
    const ttops_coral_port port = usb->port;
    const int limit_ms = usb->limit_ms < INT_MAX / LIMITS_TO_RETURN ? usb->limit_ms * LIMITS_TO_RETURN : INT_MAX;

    (void)libusb_release_interface(usb->handle, 0);
    (void)libusb_reset_device(usb->handle); /* it fails when the device changes identity, as it should */
    ttops_coral_usb_close(usb);
    ttops_clock_sleep(settle_ms / 1000.0);

    /* A refusal to open is tried again too: udev grants access a moment after the device appears. */
    ttops_coral_error(usb, err, "was not back with its firmware running %d ms after a reset", limit_ms);
    for (ttops_deadline deadline = ttops_deadline_in(limit_ms);; ttops_clock_sleep(POLL_MS / 1000.0)) {
        bool is_last_try = ttops_deadline_passed(deadline);

        if (new_context(usb, err) == TTOPS_OK && claim_first(usb, TTOPS_CORAL_RUNNING, &port, err))
            return TTOPS_OK;
        ttops_coral_usb_close(usb);
        if (is_last_try)
            return TTOPS_DEVICE;
    }
}

void ttops_coral_usb_close(ttops_coral_usb *usb)
{
    while (usb->is_watching) {
        (void)libusb_cancel_transfer(usb->watch);
        (void)libusb_handle_events(usb->context);
    }
    libusb_free_transfer(usb->watch);
    libusb_free_transfer(usb->bulk);
    if (usb->handle) {
        (void)libusb_release_interface(usb->handle, 0);
        libusb_close(usb->handle);
    }
    if (usb->context)
        libusb_exit(usb->context);
    *usb = (ttops_coral_usb){.limit_ms = usb->limit_ms, .port = usb->port};
}
