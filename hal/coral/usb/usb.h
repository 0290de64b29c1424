/* A Coral that is open and claimed, and single transfers to and from it. Each is bounded in time, and none is tried
 * twice: once one has failed the device is in an unknown state, and more traffic can take it off the bus. */
#ifndef TTOPS_HAL_CORAL_USB_USB_H
#define TTOPS_HAL_CORAL_USB_USB_H

#include <libusb.h>

#include "base/error.h"
#include "hal/coral/usb/port.h"
#include "hal/device/bytes.h"

typedef struct {
    int limit_ms; /* the caller sets this, and zeroes the rest */
    ttops_coral_port port;
    bool has_firmware, is_super_speed;
    uint32_t faults; /* the bits that the device has reported */

    libusb_context *context;
    libusb_device_handle *handle;
    struct libusb_transfer *bulk, *watch;
    int is_bulk_done; /* libusb wants an int */
    bool is_watching;
    uint8_t report[64];
} ttops_coral_usb;

typedef struct {
    uint8_t type, number;
    uint16_t value, index;
} ttops_coral_request;

/* Takes the first Coral that is free, and prefers one that has its firmware. */
ttops_status ttops_coral_usb_open(ttops_coral_usb *usb, ttops_error *err);
/* Resets the port, gives the device `settle_ms`, and waits until it is back there with its firmware running. */
ttops_status ttops_coral_usb_reset(ttops_coral_usb *usb, int settle_ms, ttops_error *err);
/* Sends nothing: the next bring-up copes with a chip that was left running. */
void ttops_coral_usb_close(ttops_coral_usb *usb);

/* From now on a fault is noticed during any bulk transfer, which then fails at once. `usb` must not move. */
ttops_status ttops_coral_usb_watch(ttops_coral_usb *usb, ttops_error *err);

/* `doing` completes a message: "... while sending weights". Only a bulk read may come out short: *size is the room,
 * and then what came. */
ttops_status ttops_coral_usb_control(ttops_coral_usb *usb, ttops_coral_request request, uint8_t *data, uint16_t size,
                                     const char *doing, ttops_error *err);
ttops_status ttops_coral_usb_write(ttops_coral_usb *usb, ttops_bytes bytes, const char *doing, ttops_error *err);
ttops_status ttops_coral_usb_read(ttops_coral_usb *usb, uint8_t endpoint, uint8_t *data, size_t *size,
                                  const char *doing, ttops_error *err);

/* Records that "the Coral at PORT" did something, and says to replug it. */
void ttops_coral_error(const ttops_coral_usb *usb, ttops_error *err, const char *format, ...) TTOPS_PRINTF(3, 4);
#define ttops_coral_fail(usb, err, ...) (ttops_coral_error(usb, err, __VA_ARGS__), (ttops_status)TTOPS_DEVICE)

#endif
