/* Where the Fabric Lite program keeps things in its Ethernet tile. This is tied to its last published build. */
#ifndef TTOPS_HAL_TENSTORRENT_REMOTE_FABRIC_LAYOUT_H
#define TTOPS_HAL_TENSTORRENT_REMOTE_FABRIC_LAYOUT_H

enum {
    FABRIC_CODE = 0x6A000,
    FABRIC_SENDER_SLOTS = 0x6D040,   /* two, for our packets */
    FABRIC_RECEIVER_SLOTS = 0x6E200, /* two, for the replies to reads */
    FABRIC_CONFIGURATION = 0x6F310,
    FABRIC_STATE = 0x6F340,
    FABRIC_ROUTING = 0x6F350,
    FABRIC_DEVICE_INDICES = 0x6F3A0, /* a byte each: the sender slot that it takes next, and its receiver slot */
    FABRIC_HOST_INDICES = 0x6F3A2,   /* ours; in the same word, which is why they take a 16-bit store */
};

#endif
