/* The order is that of Google's driver, libedgetpu. */
#include "hal/coral/usb/usb.h"

#include "hal/coral/usb/registers.h"

typedef struct {
    ttops_csr name;
    unsigned high, low; /* bits */
} field;

static const field inactive_phy_modes = {TTOPS_CSR_SCU_CTRL_0, 13, 8};
static const field clock_gate = {TTOPS_CSR_SCU_CTRL_2, 19, 18};
static const field power_state = {TTOPS_CSR_SCU_CTRL_3, 9, 8};
static const field power_request = {TTOPS_CSR_SCU_CTRL_3, 23, 22};
static const field clock_rate = {TTOPS_CSR_SCU_CTRL_3, 31, 28};
static const field self_test_flags = {TTOPS_CSR_SCU_CTRL_7, 19, 16};
static const field self_test_masks = {TTOPS_CSR_RAMBIST_CTRL_1, 22, 20};
static const field self_test_results = {TTOPS_CSR_RAMBIST_CTRL_1, 18, 16};
static const field thermal_warning = {TTOPS_CSR_OMC_D4, 31, 31};
static const field thermal_shutdown = {TTOPS_CSR_OMC_D8, 31, 31};

enum { GATED = 1, UNGATED = 2 };
enum { AWAKE = 0, ASLEEP = 2 };
enum { WAKE = 2, SLEEP = 3 };
enum { RATE_250_MHZ = 5, ALL_TILES = 0x7f, SLEEP_DELAYS = 0x1e02, ONLY_COMPLETIONS = 0xf0, CHUNK_UNIT = 8 };

static uint64_t mask_of(field bits)
{
    return (UINT64_C(2) << bits.high) - (UINT64_C(1) << bits.low);
}

static uint64_t get(uint64_t word, field bits)
{
    return (word & mask_of(bits)) >> bits.low;
}

static uint64_t with(uint64_t word, field bits, uint64_t value)
{
    return (word & ~mask_of(bits)) | value << bits.low;
}

static void set(ttops_csr_access *chip, field bits, uint64_t value)
{
    ttops_csr_write(chip, bits.name, with(ttops_csr_read(chip, bits.name), bits, value));
}

static void await(ttops_csr_access *chip, field bits, uint64_t value)
{
    ttops_csr_await(chip, bits.name, mask_of(bits), value << bits.low);
}

static void ungate_clock(ttops_csr_access *chip)
{
    uint64_t word = ttops_csr_read(chip, clock_gate.name);

    if (get(word, clock_gate) == GATED)
        ttops_csr_write(chip, clock_gate.name, with(word, clock_gate, UNGATED));
}

/* Sleep is the chip's reset. */
static void fall_asleep(ttops_csr_access *chip)
{
    uint64_t word = ttops_csr_read(chip, power_request.name);

    if (get(word, power_request) == SLEEP)
        return;
    ttops_csr_write(chip, power_request.name, with(word, power_request, SLEEP));
    await(chip, power_state, ASLEEP);
    ttops_csr_write(chip, TTOPS_CSR_GCBB_CREDIT, 0xf);
    ttops_csr_write(chip, TTOPS_CSR_GCBB_CREDIT, 0);
}

static void select_all_tiles(ttops_csr_access *chip)
{
    ttops_csr_write(chip, TTOPS_CSR_TILE_CONFIG, ALL_TILES);
    ttops_csr_await(chip, TTOPS_CSR_TILE_CONFIG, UINT64_MAX, ALL_TILES);
}

static void wake(ttops_csr_access *chip)
{
    uint64_t word = ttops_csr_read(chip, power_request.name);

    ttops_csr_write(chip, power_request.name, with(with(word, power_request, WAKE), clock_rate, RATE_250_MHZ));
    await(chip, power_state, AWAKE);
    ttops_csr_await_idle_core(chip);
    ttops_csr_write(chip, TTOPS_CSR_IDLE, 1);
    select_all_tiles(chip);
    ttops_csr_write(chip, TTOPS_CSR_DEEP_SLEEP, SLEEP_DELAYS);
    set(chip, clock_gate, GATED);
}

static void configure_endpoints(ttops_csr_access *chip)
{
    (void)ttops_csr_read(chip, TTOPS_CSR_OMC_00); /* a revision; every driver known to work reads it here */
    ttops_csr_write(chip, TTOPS_CSR_DESCRIPTOR_ENDPOINT, ONLY_COMPLETIONS);
    ttops_csr_write(chip, TTOPS_CSR_MULTI_OUT_ENDPOINT, 0);
    ttops_csr_write(chip, TTOPS_CSR_OUTFEED_CHUNK_LENGTH,
                    ttops_coral_chunk_size(chip->usb->is_super_speed) / CHUNK_UNIT);
}

static void enable_fault_reports(ttops_csr_access *chip)
{
    uint64_t word;

    for (ttops_csr name = TTOPS_CSR_FATAL_INTERRUPT; name <= TTOPS_CSR_TOP_INTERRUPT_3; name++)
        ttops_csr_write(chip, name, 1);
    set(chip, thermal_warning, 1);
    word = ttops_csr_read(chip, self_test_masks.name);
    ttops_csr_write(chip, self_test_masks.name, with(with(word, self_test_masks, 0), self_test_results, 0));
    set(chip, self_test_flags, 0);
    ttops_csr_write(chip, TTOPS_CSR_SLAVE_ABM_ENABLE, 1);
    ttops_csr_write(chip, TTOPS_CSR_MASTER_ABM_ENABLE, 1);
    ttops_csr_write(chip, TTOPS_CSR_SLAVE_ERROR_MASK, 3);
    ttops_csr_write(chip, TTOPS_CSR_MASTER_ERROR_MASK, 3);
    set(chip, thermal_shutdown, 1);
}

ttops_status ttops_coral_bring_up(ttops_coral_usb *usb, ttops_error *err)
{
    ttops_csr_access chip = {usb, err};

    set(&chip, inactive_phy_modes, 0);
    ungate_clock(&chip);
    fall_asleep(&chip);
    wake(&chip);
    configure_endpoints(&chip);
    ttops_csr_start_core(&chip);
    select_all_tiles(&chip);
    ttops_csr_start_tiles(&chip);
    enable_fault_reports(&chip);
    return chip.status;
}
