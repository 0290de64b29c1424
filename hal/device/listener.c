#include "hal/device/device.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/time.h"

typedef enum { READY, EVENT, GAVE_UP } message_kind;

/* Smaller than PIPE_BUF, so each is written and read whole. When the pipe is full, the child waits. */
typedef struct {
    message_kind kind;
    struct timespec time;
    char text[96];
} message;

struct ttops_relay {
    ttops_listen_fn *listen;
    const ttops_device *device;
    int pipe_end;
};

static void send_message(const ttops_relay *relay, message_kind kind, const char *text)
{
    message sent = {.kind = kind};

    (void)clock_gettime(CLOCK_REALTIME, &sent.time);
    TTOPS_FIT(sent.text, "%s", text);
    while (write(relay->pipe_end, &sent, sizeof sent) < 0 && errno == EINTR)
        continue;
}

void ttops_relay_ready(const ttops_relay *relay)
{
    send_message(relay, READY, "");
}

void ttops_relay_event(const ttops_relay *relay, const char *name)
{
    send_message(relay, EVENT, name);
}

static void run_relay(void *ctx)
{
    const ttops_relay *relay = ctx;

    send_message(relay, GAVE_UP, relay->listen(relay->device, relay));
}

ttops_event ttops_event_now(const char *backend, const char *id, const char *name)
{
    ttops_event event = {0};

    TTOPS_FIT(event.backend, "%s", backend);
    TTOPS_FIT(event.id, "%s", id);
    TTOPS_FIT(event.name, "%s", name);
    (void)clock_gettime(CLOCK_REALTIME, &event.time);
    return event;
}

void ttops_listener_stop(ttops_listener *listener)
{
    if (listener->is_running) {
        (void)ttops_isolate_finish(listener->child, 0);
        (void)close(listener->pipe_end);
        listener->is_running = false;
    }
}

static void give_up(ttops_listener *listener, const char *problem)
{
    TTOPS_FIT(listener->problem, "%s", problem);
    ttops_listener_stop(listener);
}

/* False if nothing came in time, or the child has ended. */
static bool receive(ttops_listener *listener, int limit_ms, message *received)
{
    ttops_deadline deadline = ttops_deadline_in(limit_ms);
    int ready = 0;

    do
        ready = poll(&(struct pollfd){.fd = listener->pipe_end, .events = POLLIN}, 1, ttops_deadline_left_ms(deadline));
    while (ready < 0 && errno == EINTR);
    if (ready <= 0)
        return false;
    if (read(listener->pipe_end, received, sizeof *received) != (ssize_t)sizeof *received)
        give_up(listener, "the process that listened ended early");
    else if (received->kind == GAVE_UP)
        give_up(listener, received->text);
    return listener->is_running;
}

ttops_status ttops_listener_start(ttops_listener *listener, ttops_listen_fn *listen, const ttops_device *device,
                                  int limit_ms, ttops_error *err)
{
    int ends[2];
    message first;

    *listener = (ttops_listener){0};
    TTOPS_FIT(listener->backend, "%s", device->backend);
    TTOPS_FIT(listener->id, "%s", device->id);
    if (pipe2(ends, O_CLOEXEC) != 0)
        return ttops_fail_errno(err, TTOPS_IO, "cannot make a pipe");

    ttops_status status =
        ttops_isolate_start(run_relay, &(ttops_relay){listen, device, ends[1]}, &listener->child, err);
    (void)close(ends[1]);
    if (status != TTOPS_OK) {
        (void)close(ends[0]);
        return status;
    }
    listener->pipe_end = ends[0];
    listener->is_running = true;
    listener->was_ready = receive(listener, limit_ms, &first);
    if (!listener->was_ready && listener->is_running)
        give_up(listener, "no answer in time");
    return TTOPS_OK;
}

bool ttops_listener_next(ttops_listener *listener, ttops_event *event)
{
    message received;

    if (!listener->is_running || !receive(listener, 0, &received))
        return false;
    *event = ttops_event_now(listener->backend, listener->id, received.text);
    event->time = received.time;
    return true;
}
