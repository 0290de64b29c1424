/* The firmware that a Coral needs after each power-on. It goes into RAM; nothing on the device is changed for good. */
#ifndef TTOPS_HAL_CORAL_USB_FIRMWARE_H
#define TTOPS_HAL_CORAL_USB_FIRMWARE_H

#include "base/arena.h"
#include "hal/coral/usb/usb.h"

#define TTOPS_CORAL_FIRMWARE_SOURCE "driver/usb/apex_latest_single_ep.bin of github.com/google-coral/libedgetpu"

/* Takes only Google's image, or the one whose SHA-256 is in the variable TTOPS_CORAL_FIRMWARE_SHA256. */
ttops_status ttops_coral_firmware_read(const char *path, ttops_arena *arena, ttops_bytes *image, ttops_error *err);
/* To a Coral in its bootloader, by DFU. The next reset starts it. */
ttops_status ttops_coral_firmware_upload(ttops_coral_usb *usb, ttops_bytes image, ttops_error *err);

#endif
