#include "hal/coral/usb/usb.h"

#include <stdio.h>

#include "hal/coral/usb/identity.h"

enum { MAX_HUB_DEPTH = 7 };

ttops_coral_port ttops_coral_port_of(libusb_device *device)
{
    uint8_t numbers[MAX_HUB_DEPTH];
    int depth = libusb_get_port_numbers(device, numbers, MAX_HUB_DEPTH);
    ttops_coral_port port;
    size_t size = (size_t)snprintf(port.name, sizeof port.name, "%d", libusb_get_bus_number(device));

    for (int i = 0; i < depth; i++)
        size += (size_t)snprintf(port.name + size, sizeof port.name - size, "%c%d", i == 0 ? '-' : '.', numbers[i]);
    return port;
}

ttops_coral_identity ttops_coral_identity_of(libusb_device *device)
{
    struct libusb_device_descriptor is;

    if (libusb_get_device_descriptor(device, &is) != LIBUSB_SUCCESS)
        return TTOPS_CORAL_NONE;
    if (is.idVendor == TTOPS_CORAL_BOOT_VENDOR && is.idProduct == TTOPS_CORAL_BOOT_PRODUCT)
        return TTOPS_CORAL_BOOTING;
    if (is.idVendor == TTOPS_CORAL_RUNNING_VENDOR && is.idProduct == TTOPS_CORAL_RUNNING_PRODUCT)
        return TTOPS_CORAL_RUNNING;
    return TTOPS_CORAL_NONE;
}
