/* Where a USB device is plugged in. Unlike its address, that stays when a Coral changes identity. */
#ifndef TTOPS_HAL_CORAL_USB_PORT_H
#define TTOPS_HAL_CORAL_USB_PORT_H

#include <libusb.h>

typedef struct {
    char name[36]; /* as the kernel has it, such as 2-1.4 */
} ttops_coral_port;

typedef enum { TTOPS_CORAL_NONE, TTOPS_CORAL_BOOTING, TTOPS_CORAL_RUNNING } ttops_coral_identity;

ttops_coral_port ttops_coral_port_of(libusb_device *device);
ttops_coral_identity ttops_coral_identity_of(libusb_device *device);

#endif
