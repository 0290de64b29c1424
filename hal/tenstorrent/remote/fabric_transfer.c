/* A slot is a header, up to 63 bytes that align the payload as its target is aligned, and the payload. The two slots
 * of each direction are used in turn, and one packet waits at a time. */
#include <string.h>

#include "hal/tenstorrent/remote/fabric_layout.h"
#include "hal/tenstorrent/remote/remote.h"

enum { ALIGNMENT = 64, PAYLOAD_LIMIT = 2048, BODY_SIZE = ALIGNMENT + PAYLOAD_LIMIT };
enum { WRITE = 0x80, READ = 0x81, WRITE_REGISTER = 0x82 }; /* the top bit chooses NOC 1 */

static const uint32_t no_event = 0xDEADBEEF;
static const uint64_t tile_size = UINT64_C(1) << 36;

typedef struct {
    uint64_t target, event;
    uint8_t payload_offset, padding;
    uint16_t payload_size;
    uint8_t kind, source[3];
    uint32_t hops, marker, unused[8];
} header;

_Static_assert(sizeof(header) == 64 && offsetof(header, hops) == 24, "the program's layout");

static uint32_t slot(uint32_t slots, uint32_t index)
{
    return slots + index * (uint32_t)(sizeof(header) + BODY_SIZE);
}

static ttops_status publish_indices(const ttops_tt_fabric *fabric, ttops_error *err)
{
    return ttops_tt_write_half(&fabric->tile, FABRIC_HOST_INDICES, (uint16_t)(fabric->receiver << 8 | fabric->sender),
                               err);
}

/* Takes the tunnel out of step until the exchange has succeeded. */
static ttops_status begin(ttops_tt_fabric *fabric, ttops_error *err)
{
    const ttops_tt_wait room = {"a free Fabric Lite slot", FABRIC_DEVICE_INDICES, fabric->sender, 0xFF};

    if (!fabric->is_in_step)
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "the Fabric Lite tunnel is down");
    if (ttops_tt_may_send(&fabric->tile, err) != TTOPS_OK)
        return err->status;
    fabric->is_in_step = false;
    return ttops_tt_await(&fabric->tile, &room, NULL, err);
}

static ttops_status finish(ttops_tt_fabric *fabric, ttops_status status)
{
    fabric->is_in_step = status == TTOPS_OK;
    return status;
}

static ttops_status send(ttops_tt_fabric *fabric, header packet, ttops_error *err)
{
    uint32_t words[sizeof packet / 4], start = slot(FABRIC_SENDER_SLOTS, fabric->sender);

    packet.hops = 1;
    packet.marker = 0xCAFE0000;
    memcpy(words, &packet, sizeof words);
    if (ttops_tt_write(&fabric->tile, start, words, TTOPS_COUNT(words), err) != TTOPS_OK)
        return err->status;
    fabric->sender ^= 1;
    return publish_indices(fabric, err);
}

static ttops_status write_piece(ttops_tt_fabric *fabric, uint64_t target, const char *bytes, size_t size,
                                ttops_error *err)
{
    header packet = {target, .payload_offset = target % ALIGNMENT, .payload_size = (uint16_t)size, .kind = WRITE};
    uint32_t body[BODY_SIZE / 4] = {0}, start = slot(FABRIC_SENDER_SLOTS, fabric->sender) + sizeof packet;

    memcpy((char *)body + packet.payload_offset, bytes, size);
    if (begin(fabric, err) != TTOPS_OK ||
        ttops_tt_write(&fabric->tile, start, body, (packet.payload_offset + size + 3) / 4, err) != TTOPS_OK)
        return err->status;
    return finish(fabric, send(fabric, packet, err));
}

/* An earlier read's number also means "not yet". */
static ttops_status await_reply(const ttops_tt_fabric *fabric, uint32_t event_offset, ttops_error *err)
{
    const ttops_tt_wait any = {"a Fabric Lite reply", event_offset, no_event, .to_differ = true};
    const ttops_tt_wait ours = {any.what, event_offset, fabric->event};
    uint32_t event = 0;

    if (ttops_tt_await(&fabric->tile, &any, &event, err) != TTOPS_OK)
        return err->status;
    return event < fabric->event ? ttops_tt_await(&fabric->tile, &ours, NULL, err) : TTOPS_OK;
}

static ttops_status take_reply(ttops_tt_fabric *fabric, char *bytes, size_t size, ttops_error *err)
{
    uint32_t start = slot(FABRIC_RECEIVER_SLOTS, fabric->receiver), words[BODY_SIZE / 4] = {0};
    header reply;

    if (await_reply(fabric, start + offsetof(header, event), err) != TTOPS_OK ||
        ttops_tt_read(&fabric->tile, start, words, sizeof reply / 4, err) != TTOPS_OK)
        return err->status;
    memcpy(&reply, words, sizeof reply);
    if (reply.event != fabric->event || reply.payload_offset >= ALIGNMENT)
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "a Fabric Lite reply does not fit its request");
    if (ttops_tt_read(&fabric->tile, start + sizeof reply, words, (reply.payload_offset + size + 3) / 4, err) !=
        TTOPS_OK)
        return err->status;
    memcpy(bytes, (char *)words + reply.payload_offset, size);
    fabric->event++;
    fabric->receiver ^= 1;
    return publish_indices(fabric, err);
}

static ttops_status read_piece(ttops_tt_fabric *fabric, uint64_t target, char *bytes, size_t size, ttops_error *err)
{
    header packet = {target, fabric->event, .payload_size = (uint16_t)size, .kind = READ};
    uint32_t event = slot(FABRIC_RECEIVER_SLOTS, fabric->receiver) + offsetof(header, event);

    /* What an earlier tunnel left in the receiver slot could pass for the reply. */
    if (begin(fabric, err) != TTOPS_OK || ttops_tt_write_word(&fabric->tile, event, no_event, err) != TTOPS_OK ||
        send(fabric, packet, err) != TTOPS_OK)
        return err->status;
    return finish(fabric, take_reply(fabric, bytes, size, err));
}

/* Anything more would spill into the neighbouring field of a target, and so reach another tile. */
static ttops_status check_range(ttops_tt_tile tile, uint64_t address, size_t size, ttops_error *err)
{
    if (tile.x >= 64 || tile.y >= 64 || address > tile_size || size > tile_size - address)
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "a Fabric Lite transfer lies outside its tile");
    return TTOPS_OK;
}

static size_t piece_size(size_t left)
{
    return left < PAYLOAD_LIMIT ? left : PAYLOAD_LIMIT;
}

ttops_status ttops_tt_fabric_read(ttops_tt_fabric *fabric, ttops_tt_tile tile, uint64_t address, void *bytes,
                                  size_t size, ttops_error *err)
{
    uint64_t target = ttops_tt_noc_address(tile, address);
    ttops_status status = check_range(tile, address, size, err);

    for (size_t done = 0; status == TTOPS_OK && done < size; done += PAYLOAD_LIMIT)
        status = read_piece(fabric, target + done, (char *)bytes + done, piece_size(size - done), err);
    return status;
}

ttops_status ttops_tt_fabric_write(ttops_tt_fabric *fabric, ttops_tt_tile tile, uint64_t address, const void *bytes,
                                   size_t size, ttops_error *err)
{
    uint64_t target = ttops_tt_noc_address(tile, address);
    ttops_status status = check_range(tile, address, size, err);

    for (size_t done = 0; status == TTOPS_OK && done < size; done += PAYLOAD_LIMIT)
        status = write_piece(fabric, target + done, (const char *)bytes + done, piece_size(size - done), err);
    return status;
}

ttops_status ttops_tt_fabric_write_register(ttops_tt_fabric *fabric, uint32_t address, uint32_t value, ttops_error *err)
{
    if (begin(fabric, err) != TTOPS_OK)
        return err->status;
    return finish(fabric, send(fabric, (header){(uint64_t)value << 32 | address, .kind = WRITE_REGISTER}, err));
}
