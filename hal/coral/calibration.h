/* Makes a template fit for use on a device. Being listed, or even coming up, does not show that a Coral works. */
#ifndef TTOPS_HAL_CORAL_CALIBRATION_H
#define TTOPS_HAL_CORAL_CALIBRATION_H

#include "hal/coral/model/model.h"
#include "hal/coral/usb/usb.h"

/* Measures the multiplier if the file does not tell it, and then makes the known-answer run: one load and one vector.
 */
ttops_status ttops_coral_calibrate(ttops_coral_usb *usb, ttops_coral_template *template, ttops_error *err);

#endif
