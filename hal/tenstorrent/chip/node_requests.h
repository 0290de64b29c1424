/* The few ioctls of Tenstorrent's kernel driver that a monitor needs. The numbers carry no size or direction. */
#ifndef TTOPS_HAL_TENSTORRENT_CHIP_NODE_REQUESTS_H
#define TTOPS_HAL_TENSTORRENT_CHIP_NODE_REQUESTS_H

#include <stdint.h>

enum {
    TT_GET_DEVICE_INFO = 0xFA00,
    TT_QUERY_MAPPINGS = 0xFA02,
    TT_ALLOCATE_TLB = 0xFA0B,
    TT_FREE_TLB = 0xFA0C, /* takes the id alone */
    TT_CONFIGURE_TLB = 0xFA0D,
};

enum { TT_BAR0_UNCACHED = 1, TT_BAR4_UNCACHED = 5, TT_STRICT_ORDERING = 1 };

typedef struct {
    uint32_t room; /* the driver clears this many bytes after it */
    uint32_t size;
    uint16_t vendor, device, subsystem_vendor, subsystem;
    uint16_t bus_device_function, dma_size_log2, domain, reserved;
} tt_device_info;

typedef struct {
    uint32_t id, reserved;
    uint64_t base, size;
} tt_mapping;

typedef struct {
    uint32_t room, reserved;
    tt_mapping mappings[8];
} tt_mappings;

typedef struct {
    uint64_t size, reserved;
    uint32_t id, padding;
    uint64_t uncached_offset, combined_offset, reserved_too;
} tt_tlb_allocation;

typedef struct {
    uint32_t id, padding;
    uint64_t address;
    uint16_t x_end, y_end, x_start, y_start;
    uint8_t noc, multicast, ordering, linked, static_vc, reserved[19];
} tt_tlb_configuration;

_Static_assert(sizeof(tt_device_info) == 24 && sizeof(tt_mappings) == 8 + 8 * 24, "the driver's layout");
_Static_assert(sizeof(tt_tlb_allocation) == 48 && sizeof(tt_tlb_configuration) == 48, "the driver's layout");

#endif
