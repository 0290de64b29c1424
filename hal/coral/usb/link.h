/* Single transfers. Each is bounded in time, and none is tried twice: once one has failed the device is in an unknown
 * state, and more traffic can take it off the bus. */
#ifndef TTOPS_HAL_CORAL_USB_LINK_H
#define TTOPS_HAL_CORAL_USB_LINK_H

#include "hal/coral/usb/usb.h"

enum { TTOPS_CORAL_MAX_CHUNK = 1024 };

/* Output comes in chunks of this size, and a read must ask for exactly one. */
static inline size_t ttops_coral_chunk_size(bool is_super_speed)
{
    return is_super_speed ? TTOPS_CORAL_MAX_CHUNK : 256;
}

typedef struct {
    uint8_t type, number;
    uint16_t value, index;
} ttops_coral_request;

/* `doing` completes a message: "... while sending weights". Only a bulk read may come out short: *size is the room,
 * and then what came. */
ttops_status ttops_coral_usb_control(ttops_coral_usb *usb, ttops_coral_request request, uint8_t *data, uint16_t size,
                                     const char *doing, ttops_error *err);
ttops_status ttops_coral_usb_write(ttops_coral_usb *usb, ttops_bytes bytes, const char *doing, ttops_error *err);
ttops_status ttops_coral_usb_bulk(ttops_coral_usb *usb, uint8_t endpoint, uint8_t *data, size_t *size,
                                  const char *doing, ttops_error *err);

/* Puts the meaning of usb->faults in `err`. For a fatal error it asks the chip for the cause. */
void ttops_coral_explain_faults(ttops_coral_usb *usb, ttops_error *err);

#endif
