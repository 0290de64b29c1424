/* A Coral USB Accelerator is one device after power-on, and another once it has been given its firmware. */
#ifndef TTOPS_HAL_CORAL_USB_IDENTITY_H
#define TTOPS_HAL_CORAL_USB_IDENTITY_H

enum {
    TTOPS_CORAL_BOOT_VENDOR = 0x1a6e,
    TTOPS_CORAL_BOOT_PRODUCT = 0x089a,
    TTOPS_CORAL_RUNNING_VENDOR = 0x18d1,
    TTOPS_CORAL_RUNNING_PRODUCT = 0x9302,
};

#endif
