/* What the bits of a Coral's fault report mean. */
#ifndef TTOPS_HAL_CORAL_USB_FAULTS_H
#define TTOPS_HAL_CORAL_USB_FAULTS_H

#include "hal/coral/usb/usb.h"

/* Puts them in `err`. For a fatal error it asks the chip for the cause. */
void ttops_coral_explain_faults(ttops_coral_usb *usb, ttops_error *err);

#endif
