/* The chip's control registers.
 *
 * Writing 2, "halt", to the scalar core's run control at 0x44018 wedges a Coral until it is replugged. So no function
 * here takes an address, and no run control has a name: all that can be done to one is to start it. */
#ifndef TTOPS_HAL_CORAL_USB_REGISTERS_H
#define TTOPS_HAL_CORAL_USB_REGISTERS_H

#include "hal/coral/usb/usb.h"

/* Most names are those of Google's driver. */
typedef enum {
    TTOPS_CSR_GCBB_CREDIT,
    TTOPS_CSR_OMC_00,
    TTOPS_CSR_OMC_D4,
    TTOPS_CSR_OMC_D8,
    TTOPS_CSR_SCU_CTRL_0,
    TTOPS_CSR_SCU_CTRL_2,
    TTOPS_CSR_SCU_CTRL_3,
    TTOPS_CSR_SCU_CTRL_7,
    TTOPS_CSR_SLAVE_ABM_ENABLE,
    TTOPS_CSR_SLAVE_ERROR_MASK,
    TTOPS_CSR_MASTER_ABM_ENABLE,
    TTOPS_CSR_MASTER_ERROR_MASK,
    TTOPS_CSR_RAMBIST_CTRL_1,
    TTOPS_CSR_DEEP_SLEEP,
    TTOPS_CSR_ERROR_STATUS,
    TTOPS_CSR_FIRST_ERROR_STATUS,
    TTOPS_CSR_TILE_CONFIG,
    TTOPS_CSR_IDLE,
    TTOPS_CSR_OUTFEED_CHUNK_LENGTH,
    TTOPS_CSR_FATAL_INTERRUPT,
    TTOPS_CSR_TOP_INTERRUPT_0,
    TTOPS_CSR_TOP_INTERRUPT_1,
    TTOPS_CSR_TOP_INTERRUPT_2,
    TTOPS_CSR_TOP_INTERRUPT_3,
    TTOPS_CSR_DESCRIPTOR_ENDPOINT,
    TTOPS_CSR_MULTI_OUT_ENDPOINT,
    TTOPS_CSR_COUNT,
} ttops_csr;

/* A series of accesses. After one has failed the others do nothing and read as 0, so a caller asks once, at the end. */
typedef struct {
    ttops_coral_usb *usb;
    ttops_error *err;
    ttops_status status;
} ttops_csr_access;

uint64_t ttops_csr_read(ttops_csr_access *chip, ttops_csr name);
void ttops_csr_write(ttops_csr_access *chip, ttops_csr name, uint64_t value);
/* Reads until the bits of `mask` are `bits`, for the link's time limit at most. */
void ttops_csr_await(ttops_csr_access *chip, ttops_csr name, uint64_t mask, uint64_t bits);

void ttops_csr_await_idle_core(ttops_csr_access *chip);
void ttops_csr_start_core(ttops_csr_access *chip);
void ttops_csr_start_tiles(ttops_csr_access *chip);

#endif
