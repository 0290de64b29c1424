/* The Edge TPU on USB. */
#ifndef TTOPS_HAL_CORAL_USB_USB_H
#define TTOPS_HAL_CORAL_USB_USB_H

#include <libusb.h>

#include "hal/coral/model/model.h"

/* Where a USB device is plugged in. Unlike its address, that stays when a Coral changes identity. */
typedef struct {
    char name[36]; /* as the kernel has it, such as 2-1.4 */
} ttops_coral_port;

typedef enum { TTOPS_CORAL_NONE, TTOPS_CORAL_BOOTING, TTOPS_CORAL_RUNNING } ttops_coral_identity;

ttops_coral_port ttops_coral_port_of(libusb_device *device);
ttops_coral_identity ttops_coral_identity_of(libusb_device *device);

/* A Coral that is open and claimed. After a transfer has failed, it can only be closed. */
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

/* Takes the first Coral that is free, and prefers one that has its firmware. */
ttops_status ttops_coral_usb_open(ttops_coral_usb *usb, ttops_error *err);
/* Resets the port, gives the device `settle_ms`, and waits until it is back there with its firmware running. */
ttops_status ttops_coral_usb_reset(ttops_coral_usb *usb, int settle_ms, ttops_error *err);
/* Sends nothing: the next bring-up copes with a chip that was left running. */
void ttops_coral_usb_close(ttops_coral_usb *usb);

/* From now on a fault is noticed during any bulk transfer, which then fails at once. `usb` must not move. */
ttops_status ttops_coral_usb_watch(ttops_coral_usb *usb, ttops_error *err);

/* Records that "the Coral at PORT" did something, and says to replug it. */
void ttops_coral_error(const ttops_coral_usb *usb, ttops_error *err, const char *format, ...) TTOPS_PRINTF(3, 4);
#define ttops_coral_fail(usb, err, ...) (ttops_coral_error(usb, err, __VA_ARGS__), (ttops_status)TTOPS_DEVICE)

/* The firmware that a Coral needs after each power-on. It goes into RAM; nothing on the device is changed for good. */
#define TTOPS_CORAL_FIRMWARE_SOURCE "driver/usb/apex_latest_single_ep.bin of github.com/google-coral/libedgetpu"

/* Takes only Google's image, or the one whose SHA-256 is in the variable TTOPS_CORAL_FIRMWARE_SHA256. */
ttops_status ttops_coral_firmware_read(const char *path, ttops_arena *arena, ttops_bytes *image, ttops_error *err);
/* To a Coral in its bootloader, by DFU. The next reset starts it. */
ttops_status ttops_coral_firmware_upload(ttops_coral_usb *usb, ttops_bytes image, ttops_error *err);

/* The clock of Google's standard runtime. The chip can do twice that, and its case can then burn skin. */
enum { TTOPS_CORAL_MEGAHERTZ = 250 };

/* Takes a Coral whose firmware runs from any state of its chip to where it accepts instructions. */
ttops_status ttops_coral_bring_up(ttops_coral_usb *usb, ttops_error *err);

typedef struct {
    uint64_t transfers, bytes_sent, bytes_received;
} ttops_coral_traffic;

/* What one run takes, if the device fills its chunks. */
ttops_coral_traffic ttops_coral_stream_traffic(const ttops_coral_program *program, bool is_super_speed);
/* Runs an executable, one transfer at a time and in the order of its steps. The buffers have the program's sizes. */
ttops_status ttops_coral_stream(ttops_coral_usb *usb, const ttops_coral_program *program, const uint8_t *sent,
                                uint8_t *received, ttops_error *err);

#endif
