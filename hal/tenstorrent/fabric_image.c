#include "hal/tenstorrent/fabric_image.h"

#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALLEST = 1024 }; /* the known build has 8240 bytes */

static ttops_status refuse(const char *path, const char *fault, ttops_error *err)
{
    ttops_error_set(err, TTOPS_INPUT, "'%s' is not a Fabric Lite image: %s", path, fault);
    ttops_error_hint(err, "give lite_fabric.bin as tt-umd had it; see docs/tenstorrent-active.md");
    return TTOPS_INPUT;
}

static ttops_status read_image(int file, const char *path, ttops_tt_fabric_image *image, ttops_error *err)
{
    struct stat status;

    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return refuse(path, "it is not a regular file", err);
    if (status.st_size > TTOPS_TT_FABRIC_IMAGE_LIMIT)
        return refuse(path, "it is larger than the 12 KiB that a tile has for it", err);
    if (status.st_size < SMALLEST)
        return refuse(path, "it is too short", err);
    image->size = (size_t)status.st_size;
    if (read(file, image->words, image->size) != status.st_size)
        return ttops_fail(err, TTOPS_IO, "cannot read all of '%s'", path);
    return TTOPS_OK;
}

/* NULL if there is none. */
static const char *fault_in(const ttops_tt_fabric_image *image)
{
    bool is_instruction = (image->words[0] & 0x3) == 0x3 && (image->words[0] & 0x1C) != 0x1C; /* of 32 bits */

    if (memcmp(image->words, "\177ELF", 4) == 0)
        return "it is an ELF file, not the raw program";
    if (!memchr(image->words, 0, image->size))
        return "it looks like text";
    return is_instruction ? NULL : "it does not begin with a RISC-V instruction";
}

ttops_status ttops_tt_fabric_image_load(const char *path, ttops_tt_fabric_image *image, ttops_error *err)
{
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

    if (file < 0)
        return ttops_fail_errno(err, TTOPS_INPUT, "cannot open the Fabric Lite image '%s'", path);
    *image = (ttops_tt_fabric_image){0};
    ttops_status status = read_image(file, path, image, err);
    (void)close(file);
    if (status != TTOPS_OK)
        return status;

    const char *fault = fault_in(image);
    image->size = (image->size + 15) / 16 * 16;
    return fault ? refuse(path, fault, err) : TTOPS_OK;
}
