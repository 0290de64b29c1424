/* A GEMM of any shape on a template of one. Each tile of weights is loaded once, and then meets every row of x.
 * Tiles side by side in K are summed on the host. */
#ifndef TTOPS_HAL_CORAL_GEMM_H
#define TTOPS_HAL_CORAL_GEMM_H

#include "hal/coral/usb/usb.h"

/* Measures the multiplier if the file does not tell it, and then makes the known-answer run: one load and one vector.
 * Being listed, or even coming up, does not show that a Coral works. */
ttops_status ttops_coral_calibrate(ttops_coral_usb *usb, ttops_coral_template *template, ttops_error *err);
/* Leaves the method to the caller. TTOPS_INPUT if this template cannot do this shape. */
ttops_status ttops_coral_plan(const ttops_coral_template *template, ttops_gemm_shape shape, bool is_super_speed,
                              ttops_gemm_plan *plan, ttops_error *err);
/* The template's multipliers must be known. */
ttops_status ttops_coral_multiply(ttops_coral_usb *usb, const ttops_coral_template *template, const ttops_gemm *gemm,
                                  ttops_error *err);

#endif
