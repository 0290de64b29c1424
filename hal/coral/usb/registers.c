#include "hal/coral/usb/registers.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/time.h"

enum { VENDOR_WRITE = 0x40, VENDOR_READ = 0xc0, REQUEST_64_BITS = 0, REQUEST_32_BITS = 1, FIRST_WIDE = 0x40000 };
enum { CORE_RUN_CONTROL = 0x44018, IDLE = 0, RUN = 1 };

static const double poll_seconds = 0.001;

static const uint32_t addresses[TTOPS_CSR_COUNT] = {
    [TTOPS_CSR_GCBB_CREDIT] = 0x1907c,
    [TTOPS_CSR_OMC_00] = 0x1a000,
    [TTOPS_CSR_OMC_D4] = 0x1a0d4,
    [TTOPS_CSR_OMC_D8] = 0x1a0d8,
    [TTOPS_CSR_SCU_CTRL_0] = 0x1a30c,
    [TTOPS_CSR_SCU_CTRL_2] = 0x1a314,
    [TTOPS_CSR_SCU_CTRL_3] = 0x1a318,
    [TTOPS_CSR_SCU_CTRL_7] = 0x1a33c,
    [TTOPS_CSR_SLAVE_ABM_ENABLE] = 0x1a500,
    [TTOPS_CSR_SLAVE_ERROR_MASK] = 0x1a558,
    [TTOPS_CSR_MASTER_ABM_ENABLE] = 0x1a600,
    [TTOPS_CSR_MASTER_ERROR_MASK] = 0x1a658,
    [TTOPS_CSR_RAMBIST_CTRL_1] = 0x1a704,
    [TTOPS_CSR_DEEP_SLEEP] = 0x40020,
    [TTOPS_CSR_ERROR_STATUS] = 0x486f0,
    [TTOPS_CSR_FIRST_ERROR_STATUS] = 0x48700,
    [TTOPS_CSR_TILE_CONFIG] = 0x48788,
    [TTOPS_CSR_IDLE] = 0x4a000,
    [TTOPS_CSR_OUTFEED_CHUNK_LENGTH] = 0x4c058,
    [TTOPS_CSR_FATAL_INTERRUPT] = 0x4c060,
    [TTOPS_CSR_TOP_INTERRUPT_0] = 0x4c070,
    [TTOPS_CSR_TOP_INTERRUPT_1] = 0x4c080,
    [TTOPS_CSR_TOP_INTERRUPT_2] = 0x4c090,
    [TTOPS_CSR_TOP_INTERRUPT_3] = 0x4c0a0,
    [TTOPS_CSR_DESCRIPTOR_ENDPOINT] = 0x4c148,
    [TTOPS_CSR_MULTI_OUT_ENDPOINT] = 0x4c160,
};

static const uint32_t core_run_controls[] = {CORE_RUN_CONTROL, 0x44158, 0x44198, 0x441d8, 0x44218};
static const uint32_t tile_run_controls[] = {0x400c0, 0x40150, 0x40110, 0x40250, 0x40298,
                                             0x402e0, 0x40328, 0x40190, 0x401d0, 0x40210};

/* Returns what was read or written. */
static uint64_t exchange(ttops_csr_access *chip, uint8_t direction, uint32_t address, uint64_t value)
{
    const bool is_wide = address >= FIRST_WIDE;
    const uint16_t width = is_wide ? sizeof(uint64_t) : sizeof(uint32_t);
    const ttops_coral_request request = {direction, is_wide ? REQUEST_64_BITS : REQUEST_32_BITS, (uint16_t)address,
                                         (uint16_t)(address >> 16)};
    uint8_t bytes[sizeof value];
    char doing[32];

    (void)snprintf(doing, sizeof doing, "%s register 0x%" PRIx32, direction == VENDOR_READ ? "reading" : "writing",
                   address);
    ttops_le_put(bytes, width, value);
    if (chip->status == TTOPS_OK)
        chip->status = ttops_coral_usb_control(chip->usb, request, bytes, width, doing, chip->err);
    return chip->status == TTOPS_OK ? ttops_le_get(bytes, width) : 0;
}

static void await(ttops_csr_access *chip, uint32_t address, uint64_t mask, uint64_t bits)
{
    for (ttops_deadline deadline = ttops_deadline_in(chip->usb->limit_ms);; ttops_clock_sleep(poll_seconds)) {
        bool is_last_try = ttops_deadline_passed(deadline);
        uint64_t value = exchange(chip, VENDOR_READ, address, 0);

        if (chip->status != TTOPS_OK || (value & mask) == bits)
            return;
        if (is_last_try)
            chip->status = ttops_coral_fail(
                chip->usb, chip->err, "did not come up: after %d ms, register 0x%" PRIx32 " still reads 0x%" PRIx64,
                chip->usb->limit_ms, address, value);
    }
}

static void start(ttops_csr_access *chip, const uint32_t *run_controls, size_t count)
{
    for (size_t i = 0; i < count; i++)
        exchange(chip, VENDOR_WRITE, run_controls[i], RUN);
}

uint64_t ttops_csr_read(ttops_csr_access *chip, ttops_csr name)
{
    return exchange(chip, VENDOR_READ, addresses[name], 0);
}

void ttops_csr_write(ttops_csr_access *chip, ttops_csr name, uint64_t value)
{
    exchange(chip, VENDOR_WRITE, addresses[name], value);
}

void ttops_csr_await(ttops_csr_access *chip, ttops_csr name, uint64_t mask, uint64_t bits)
{
    await(chip, addresses[name], mask, bits);
}

void ttops_csr_await_idle_core(ttops_csr_access *chip)
{
    await(chip, CORE_RUN_CONTROL, UINT64_MAX, IDLE);
}

void ttops_csr_start_core(ttops_csr_access *chip)
{
    start(chip, core_run_controls, TTOPS_COUNT(core_run_controls));
}

void ttops_csr_start_tiles(ttops_csr_access *chip)
{
    start(chip, tile_run_controls, TTOPS_COUNT(tile_run_controls));
}
