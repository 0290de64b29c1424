/* Child processes that touch a device: those that do one piece of work, and those that listen. */
#include "hal/device/device.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/time.h"

enum { WORK_DONE = 77 }; /* an exit status that a library which calls exit() is unlikely to choose */

static const double dying_seconds = 0.5;
static const double poll_seconds = 0.001;

/* Whatever a library prints must not end up amid JSON. */
static void discard_standard_output(void)
{
    int null = open("/dev/null", O_WRONLY | O_CLOEXEC);

    if (null >= 0 && null != STDOUT_FILENO) {
        (void)dup2(null, STDOUT_FILENO);
        (void)close(null);
    }
}

static _Noreturn void be_child(pid_t parent, ttops_isolated_fn *work, void *ctx)
{
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    (void)prctl(PR_SET_DUMPABLE, 0); /* a core dump would read the device's mappings */
    (void)signal(SIGBUS, SIG_DFL);
    discard_standard_output();
    work(ctx);
    _exit(WORK_DONE);
}

/* If whoever started us ignored SIGCHLD, so do we, and the kernel then throws away how a child ended. */
static void keep_exit_statuses(void)
{
    struct sigaction action;

    if (sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
        (void)signal(SIGCHLD, SIG_DFL);
}

ttops_status ttops_isolate_start(ttops_isolated_fn *work, void *ctx, ttops_child *child, ttops_error *err)
{
    pid_t parent = getpid();

    keep_exit_statuses();
    *child = (ttops_child){.pid = fork(), .started = ttops_clock_now()};
    if (child->pid == 0)
        be_child(parent, work, ctx);
    return child->pid > 0 ? TTOPS_OK : ttops_fail_errno(err, TTOPS_IO, "cannot start a process");
}

static bool ends_by(pid_t child, double moment, int *status)
{
    while (waitpid(child, status, WNOHANG) == 0) {
        if (ttops_clock_now() >= moment)
            return false;
        ttops_clock_sleep(poll_seconds);
    }
    return true;
}

static void kill_child(pid_t child)
{
    (void)kill(child, SIGKILL);
    /* One that is stuck in the kernel is left behind; it will never run again. */
    (void)ends_by(child, ttops_clock_now() + dying_seconds, NULL);
}

typedef struct {
    ttops_device_state state;
    char text[96]; /* empty if the child did its work */
} verdict;

static verdict await_end(ttops_child child, int limit_ms)
{
    verdict found = {TTOPS_STATE_FAULTY};
    int status = 0;

    if (!ends_by(child.pid, child.started + limit_ms / 1e3, &status)) {
        kill_child(child.pid);
        found.state = TTOPS_STATE_HUNG;
        TTOPS_FIT(found.text, "no answer in %g s", limit_ms / 1e3);
    } else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGBUS) {
        found = (verdict){TTOPS_STATE_VANISHED, "it was reset or removed"};
    } else if (!WIFEXITED(status) || WEXITSTATUS(status) != WORK_DONE) {
        TTOPS_FIT(found.text, "the probe ended early (%s)",
                  WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    }
    return found;
}

void ttops_isolate_finish(ttops_child child, int limit_ms, ttops_device *device, const char *doing)
{
    verdict found = await_end(child, limit_ms);

    if (found.text[0] != '\0')
        ttops_device_set_trouble(device, found.state, "%s while %s", found.text, doing);
}

ttops_status ttops_isolate(ttops_isolated_fn *work, void *ctx, int limit_ms, ttops_device *device, const char *doing,
                           ttops_error *err)
{
    ttops_child child;
    ttops_status status = ttops_isolate_start(work, ctx, &child, err);

    if (status == TTOPS_OK)
        ttops_isolate_finish(child, limit_ms, device, doing);
    return status;
}

ttops_status ttops_isolate_listing(ttops_isolated_fn *list, ttops_survey *survey, int limit_ms, const char *backend,
                                   const char *doing, ttops_error *err)
{
    ttops_child child;

    if (ttops_isolate_start(list, survey, &child, err) != TTOPS_OK)
        return err->status;

    verdict found = await_end(child, limit_ms);
    if (found.text[0] != '\0')
        ttops_survey_remark(survey, backend, "%s while %s", found.text, doing);
    return TTOPS_OK;
}

typedef enum { READY, EVENT, ENDED } message_kind;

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

    send_message(relay, ENDED, relay->listen(relay->device, relay));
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
        kill_child(listener->child.pid);
        (void)close(listener->pipe_end);
        listener->is_running = false;
    }
}

static void abandon(ttops_listener *listener, const char *problem)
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
        abandon(listener, "the process that listened ended early");
    else if (received->kind == ENDED)
        abandon(listener, received->text);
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
        abandon(listener, "no answer in time");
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
