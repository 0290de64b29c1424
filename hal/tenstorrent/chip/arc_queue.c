/* A queue is a header, n requests and n responses, of eight words each. Its pointers run modulo 2n. */
#include "hal/tenstorrent/chip/chip.h"

enum { BOOT_STATUS = 0x408, QUEUE_DIRECTORY = 0x42C, DOORBELL = 0x80000 }; /* from the start of the registers */
enum { REQUEST_WRITE = 0x00, RESPONSE_READ = 0x04, REQUEST_READ = 0x10, RESPONSE_WRITE = 0x14 };
enum { MONITORS_QUEUE = 1, SLOT_WORDS = 8, SLOT_SIZE = 4 * SLOT_WORDS };
enum { TEST = 0x90, TEST_ARGUMENT = 0x74746F70, FIRST_ERROR = 0xF0 };

typedef struct {
    ttops_tt_area area;
    uint32_t slots;
    uint32_t request, response; /* the two pointers that are ours to move */
} queue;

static ttops_status fail_malformed(ttops_error *err)
{
    return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "the firmware's message queue is malformed");
}

static ttops_status find_queue(const ttops_tt_arc *arc, queue *found, ttops_error *err)
{
    const ttops_tt_wait booted = {"the firmware to start", BOOT_STATUS, 1, 1, .is_brief = true};
    uint32_t directory = 0, first = 0, shape = 0;

    if (ttops_tt_await(&arc->registers, &booted, NULL, err) != TTOPS_OK ||
        ttops_tt_read_valid(&arc->registers, QUEUE_DIRECTORY, &directory, err) != TTOPS_OK)
        return err->status;
    if (!ttops_tt_arc_holds(directory, 2))
        return fail_malformed(err);
    if (ttops_tt_read_valid(&arc->memory, directory, &first, err) != TTOPS_OK ||
        ttops_tt_read_valid(&arc->memory, directory + 4, &shape, err) != TTOPS_OK)
        return err->status;

    uint32_t slots = shape & 0xFF, queues = shape >> 8 & 0xFF, words = SLOT_WORDS * (1 + 2 * slots);
    if (slots == 0 || queues <= MONITORS_QUEUE || !ttops_tt_arc_holds(first, queues * words))
        return fail_malformed(err);
    *found = (queue){.area = arc->memory, .slots = slots};
    found->area.base += first + MONITORS_QUEUE * 4 * words;
    return TTOPS_OK;
}

/* Responses do not name their requests, so ours must be the only one. */
static ttops_status check_idle(queue *ours, ttops_error *err)
{
    uint32_t taken = 0, answered = 0, turn = 2 * ours->slots;

    if (ttops_tt_read_valid(&ours->area, REQUEST_WRITE, &ours->request, err) != TTOPS_OK ||
        ttops_tt_read_valid(&ours->area, REQUEST_READ, &taken, err) != TTOPS_OK ||
        ttops_tt_read_valid(&ours->area, RESPONSE_READ, &ours->response, err) != TTOPS_OK ||
        ttops_tt_read_valid(&ours->area, RESPONSE_WRITE, &answered, err) != TTOPS_OK)
        return err->status;
    if (ours->request >= turn || taken >= turn || ours->response >= turn || answered >= turn)
        return fail_malformed(err);
    if (ours->request != taken)
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "the firmware's message queue %s",
                          ours->request % ours->slots == taken % ours->slots ? "is full" : "holds another's request");
    if (ours->response != answered)
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "the firmware's message queue holds another's response");
    return TTOPS_OK;
}

static ttops_status exchange(const ttops_tt_arc *arc, const queue *ours, const uint32_t *request, uint32_t *response,
                             ttops_error *err)
{
    const ttops_tt_wait answer = {"the firmware to answer a message", RESPONSE_WRITE, ours->response, .to_differ = true,
                                  .shows_hang = true};
    const ttops_tt_area *area = &ours->area;
    uint32_t turn = 2 * ours->slots;
    uint32_t request_slot = SLOT_SIZE * (1 + ours->request % ours->slots);
    uint32_t response_slot = SLOT_SIZE * (1 + ours->slots + ours->response % ours->slots);

    if (ttops_tt_write(area, request_slot, request, SLOT_WORDS, err) != TTOPS_OK ||
        ttops_tt_write_word(area, REQUEST_WRITE, (ours->request + 1) % turn, err) != TTOPS_OK ||
        ttops_tt_write_word(&arc->registers, DOORBELL, 0, err) != TTOPS_OK ||
        ttops_tt_await(area, &answer, NULL, err) != TTOPS_OK ||
        ttops_tt_read(area, response_slot, response, SLOT_WORDS, err) != TTOPS_OK)
        return err->status;
    return ttops_tt_write_word(area, RESPONSE_READ, (ours->response + 1) % turn, err);
}

ttops_status ttops_tt_arc_queue_ping(const ttops_tt_arc *arc, ttops_error *err)
{
    const uint32_t request[SLOT_WORDS] = {TEST, TEST_ARGUMENT};
    uint32_t response[SLOT_WORDS] = {0};
    queue ours = {.area = arc->memory, .slots = 1};

    if (find_queue(arc, &ours, err) != TTOPS_OK || ttops_tt_may_send(&ours.area, err) != TTOPS_OK ||
        check_idle(&ours, err) != TTOPS_OK || exchange(arc, &ours, request, response, err) != TTOPS_OK)
        return err->status;
    if ((response[0] & 0xFF) >= FIRST_ERROR)
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "the firmware answered the test message with error 0x%02x",
                          response[0] & 0xFF);
    if (response[1] != TEST_ARGUMENT + 1)
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "the firmware gave a wrong answer to the test message");
    return TTOPS_OK;
}
