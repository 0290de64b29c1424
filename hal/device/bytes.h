/* Runs of bytes, and the little-endian numbers of devices' files and wires. */
#ifndef TTOPS_HAL_DEVICE_BYTES_H
#define TTOPS_HAL_DEVICE_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} ttops_bytes;

static inline bool ttops_bytes_hold(ttops_bytes bytes, uint64_t at, uint64_t size)
{
    return at <= bytes.size && size <= bytes.size - at;
}

static inline bool ttops_bytes_are(ttops_bytes bytes, const char *text)
{
    return bytes.size == strlen(text) && (bytes.size == 0 || memcmp(bytes.data, text, bytes.size) == 0);
}

/* `width` is at most 8. */
static inline uint64_t ttops_le_get(const uint8_t *from, size_t width)
{
    uint64_t value = 0;

    while (width-- > 0)
        value = value << 8 | from[width];
    return value;
}

static inline void ttops_le_put(uint8_t *to, size_t width, uint64_t value)
{
    for (size_t i = 0; i < width; i++, value >>= 8)
        to[i] = (uint8_t)value;
}

static inline float ttops_le_float(const uint8_t *from)
{
    uint32_t bits = (uint32_t)ttops_le_get(from, sizeof bits);
    float value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
