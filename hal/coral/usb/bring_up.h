/* Takes a Coral whose firmware runs from any state of its chip to where it accepts instructions. */
#ifndef TTOPS_HAL_CORAL_USB_BRING_UP_H
#define TTOPS_HAL_CORAL_USB_BRING_UP_H

#include "hal/coral/usb/usb.h"

/* The clock of Google's standard runtime. The chip can do twice that, and its case can then burn skin. */
enum { TTOPS_CORAL_MEGAHERTZ = 250 };

ttops_status ttops_coral_bring_up(ttops_coral_usb *usb, ttops_error *err);

#endif
