#include "hal/coral/usb/faults.h"

#include <inttypes.h>

#include "base/buf.h"
#include "hal/coral/usb/registers.h"

enum { FATAL = 1 << 0, THERMAL_SHUTDOWN = 1 << 1, BUS = 1 << 2, SELF_TEST = 1 << 3, THERMAL_WARNING = 1 << 4 };

static const struct {
    uint32_t bit;
    const char *name;
} faults[] = {
    {FATAL, "a fatal error"},
    {THERMAL_SHUTDOWN, "a thermal shutdown"},
    {BUS, "a PCIe error"},
    {SELF_TEST, "a failed memory self-test"},
    {THERMAL_WARNING, "a thermal warning"},
};

static void add_cause(ttops_coral_usb *usb, ttops_buf *text)
{
    ttops_error ignored; /* the fault is the news, not that the chip no longer answers */
    ttops_csr_access chip = {usb, &ignored};
    uint64_t all = ttops_csr_read(&chip, TTOPS_CSR_ERROR_STATUS);
    uint64_t first = ttops_csr_read(&chip, TTOPS_CSR_FIRST_ERROR_STATUS);

    if (chip.status == TTOPS_OK)
        ttops_buf_printf(text, ", error status 0x%" PRIx64 ", first error 0x%" PRIx64, all, first);
}

void ttops_coral_explain_faults(ttops_coral_usb *usb, ttops_error *err)
{
    ttops_buf text = {0};

    for (size_t i = 0; i < TTOPS_COUNT(faults); i++)
        if (usb->faults & faults[i].bit)
            ttops_buf_printf(&text, "%s%s", text.size > 0 ? " and " : "", faults[i].name);
    ttops_buf_printf(&text, "%s (fault bits 0x%" PRIx32, text.size > 0 ? "" : "an unknown fault", usb->faults);
    if (usb->faults & FATAL)
        add_cause(usb, &text);
    ttops_coral_error(usb, err, "reported %s)", ttops_buf_text(&text));
    if (usb->faults & (THERMAL_SHUTDOWN | THERMAL_WARNING))
        ttops_error_hint(err, "its case may be hot enough to burn; let it cool, and then replug it");
    ttops_buf_free(&text);
}
