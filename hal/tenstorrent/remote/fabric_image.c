#include "hal/tenstorrent/remote/remote.h"

#include "hal/device/device.h"

enum { SMALLEST = 1024 }; /* the known build has 8240 bytes */

/* NULL if there is none. */
static const char *fault_in(ttops_bytes file)
{
    if (file.size < SMALLEST)
        return "it is too short";
    if (memcmp(file.data, "\177ELF", 4) == 0)
        return "it is an ELF file, not the raw program";
    if (!memchr(file.data, 0, file.size))
        return "it looks like text";

    bool is_instruction = (file.data[0] & 0x3) == 0x3 && (file.data[0] & 0x1C) != 0x1C; /* of 32 bits */
    return is_instruction ? NULL : "it does not begin with a RISC-V instruction";
}

static ttops_status take_image(ttops_bytes file, ttops_tt_fabric_image *image, ttops_error *err)
{
    const char *fault = fault_in(file);

    if (fault)
        return ttops_fail(err, TTOPS_INPUT, "%s", fault);
    *image = (ttops_tt_fabric_image){.size = (file.size + 15) / 16 * 16};
    memcpy(image->words, file.data, file.size);
    return TTOPS_OK;
}

ttops_status ttops_tt_fabric_image_load(const char *path, ttops_tt_fabric_image *image, ttops_error *err)
{
    ttops_arena arena = {0};
    ttops_bytes file = {0};
    ttops_status status = ttops_read_small_file(path, sizeof image->words, &arena, &file, err);

    if (status == TTOPS_OK)
        status = take_image(file, image, err);
    ttops_arena_free(&arena);
    if (status != TTOPS_OK) {
        ttops_error_prefix(err, "cannot use '%s' as a Fabric Lite image", path);
        ttops_error_hint(err, "give lite_fabric.bin as tt-umd had it; see docs/tenstorrent-active.md");
    }
    return status;
}
