/* Two rings of four entries, for requests and for responses, whose pointers run modulo 8. An entry is a 64-bit target,
 * a word of data, flags, and the target's rack and shelf. */
#include "hal/tenstorrent/remote/remote.h"

enum { HEARTBEAT = 0x1C, ROUTING_OFF = 0x104C, FAR_CHIP = 0x1124, FAR_RACK = 0x1128 };
enum { REQUEST_WRITE = 0x110A0, REQUEST_READ = 0x110B0, REQUESTS = 0x110C0 };
enum { RESPONSE_WRITE = 0x11220, RESPONSE_READ = 0x11230, RESPONSES = 0x11240 };
enum { SLOTS = 4, TURN = 2 * SLOTS, ENTRY_WORDS = 8, ENTRY_SIZE = 4 * ENTRY_WORDS, ENTRY_DATA = 8, ENTRY_FLAGS = 12 };
enum { FLAG_READ = 0x4, FLAG_READ_DATA = 0x8 };

/* Responses do not name their requests, so ours must be the only one. Gives the two pointers that are ours to move. */
static ttops_status await_idle(const ttops_tt_area *tile, uint32_t *request, uint32_t *response, ttops_error *err)
{
    uint32_t taken = 0, answered = 0;

    if (ttops_tt_read_valid(tile, REQUEST_WRITE, request, err) != TTOPS_OK ||
        ttops_tt_read_valid(tile, REQUEST_READ, &taken, err) != TTOPS_OK)
        return err->status;

    bool is_full = (*request ^ taken) == SLOTS;
    ttops_tt_wait drained = {is_full ? "room in the full Ethernet queue" : "earlier requests in the Ethernet queue",
                             REQUEST_READ, *request, .is_brief = true};
    if (ttops_tt_await(tile, &drained, NULL, err) != TTOPS_OK ||
        ttops_tt_read_valid(tile, RESPONSE_READ, response, err) != TTOPS_OK ||
        ttops_tt_read_valid(tile, RESPONSE_WRITE, &answered, err) != TTOPS_OK)
        return err->status;
    if (*request >= TURN || *response >= TURN)
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "the Ethernet queue is malformed");
    if (*response != answered)
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "the Ethernet queue holds another's response");
    return TTOPS_OK;
}

static ttops_status take_response(const ttops_tt_area *tile, uint32_t response, uint32_t *word, ttops_error *err)
{
    uint32_t entry = RESPONSES + ENTRY_SIZE * (response % SLOTS), flags = 0;
    const ttops_tt_wait begun = {"an answer over Ethernet", RESPONSE_WRITE, response, .to_differ = true};
    const ttops_tt_wait filled = {begun.what, entry + ENTRY_FLAGS, 0, .to_differ = true};

    if (ttops_tt_await(tile, &begun, NULL, err) != TTOPS_OK || ttops_tt_await(tile, &filled, &flags, err) != TTOPS_OK ||
        ttops_tt_read(tile, entry + ENTRY_DATA, word, 1, err) != TTOPS_OK ||
        ttops_tt_write_word(tile, RESPONSE_READ, (response + 1) % TURN, err) != TTOPS_OK)
        return err->status;
    if (flags != FLAG_READ_DATA)
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "the Ethernet firmware %s (flags 0x%08x)",
                          flags >> 31 ? "cannot reach the chip" : "refused a read", flags);
    return TTOPS_OK;
}

static ttops_status read_word(const ttops_tt_eth_queue *queue, uint64_t target, uint32_t *word, ttops_error *err)
{
    const uint32_t entry[ENTRY_WORDS] = {(uint32_t)target, (uint32_t)(target >> 32), 4, FLAG_READ, queue->far_rack};
    const ttops_tt_area *tile = &queue->tile;
    uint32_t request = 0, response = 0;

    /* Twice: a user who leaves during the wait may have moved the pointers, and one who arrives is about to. */
    if (ttops_tt_may_send(tile, err) != TTOPS_OK || await_idle(tile, &request, &response, err) != TTOPS_OK ||
        ttops_tt_may_send(tile, err) != TTOPS_OK ||
        ttops_tt_write(tile, REQUESTS + ENTRY_SIZE * (request % SLOTS), entry, ENTRY_WORDS, err) != TTOPS_OK ||
        ttops_tt_write_word(tile, REQUEST_WRITE, (request + 1) % TURN, err) != TTOPS_OK)
        return err->status;
    return take_response(tile, response, word, err);
}

static ttops_status read_words(void *ctx, ttops_tt_tile tile, uint64_t address, uint32_t *words, size_t count,
                               ttops_error *err)
{
    const ttops_tt_eth_queue *queue = ctx;
    uint64_t target = (uint64_t)queue->far_chip << 48 | ttops_tt_noc_address(tile, address);

    for (size_t i = 0; i < count; i++)
        if (read_word(queue, target + 4 * i, &words[i], err) != TTOPS_OK)
            return err->status;
    return TTOPS_OK;
}

ttops_status ttops_tt_eth_queue_open(ttops_tt_eth_queue *queue, const ttops_tt_access *local, ttops_tt_tile tile,
                                     ttops_error *err)
{
    ttops_tt_wait beat = {"the Ethernet firmware's heartbeat", HEARTBEAT, .to_differ = true, .is_brief = true};
    uint32_t routing_off = 0, chip = 0, rack = 0;

    *queue = (ttops_tt_eth_queue){.remote = {.read = read_words, .ctx = queue, .limit_ms = local->limit_ms},
                                  .tile = {local, tile}};
    if (ttops_tt_read_valid(&queue->tile, ROUTING_OFF, &routing_off, err) != TTOPS_OK ||
        ttops_tt_read_valid(&queue->tile, FAR_CHIP, &chip, err) != TTOPS_OK ||
        ttops_tt_read_valid(&queue->tile, FAR_RACK, &rack, err) != TTOPS_OK ||
        ttops_tt_read(&queue->tile, HEARTBEAT, &beat.value, 1, err) != TTOPS_OK)
        return err->status;
    if (routing_off == 1)
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "the Ethernet firmware's routing is switched off");
    queue->far_chip = chip >> 16 & 0xFFF; /* six bits each of y and x, just as a target has them */
    queue->far_rack = rack & 0xFFFF;
    return ttops_tt_await(&queue->tile, &beat, NULL, err);
}
