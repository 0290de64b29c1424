#include "hal/isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

enum { DYING_MS = 500 };

static _Noreturn void be_child(ttops_isolated_fn *work, void *ctx)
{
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)prctl(PR_SET_DUMPABLE, 0); /* a core dump would read the device's mappings */
    (void)signal(SIGBUS, SIG_DFL);
    work(ctx);
    _exit(0);
}

/* The child holds the pipe's other end until it is gone. */
static bool ends_within(int pipe_end, int limit_ms)
{
    ttops_deadline deadline = ttops_deadline_in(limit_ms);
    int ready = 0;

    do
        ready = poll(&(struct pollfd){.fd = pipe_end}, 1, ttops_deadline_left_ms(deadline));
    while (ready < 0 && errno == EINTR);
    return ready > 0;
}

static void await_child(pid_t child, int pipe_end, ttops_isolated *outcome)
{
    int status = 0;

    if (!ends_within(pipe_end, outcome->limit_ms)) {
        outcome->end = TTOPS_ISOLATED_TIMED_OUT;
        (void)kill(child, SIGKILL);
        if (!ends_within(pipe_end, DYING_MS))
            return; /* stuck in the kernel; it will never run again */
    }
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (outcome->end == TTOPS_ISOLATED_FINISHED && status != 0) {
        outcome->end = TTOPS_ISOLATED_CRASHED;
        outcome->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    }
}

ttops_status ttops_isolate(ttops_isolated_fn *work, void *ctx, int limit_ms, ttops_isolated *outcome, ttops_error *err)
{
    int ends[2];

    *outcome = (ttops_isolated){.limit_ms = limit_ms};
    if (pipe2(ends, O_CLOEXEC) != 0)
        return ttops_fail_errno(err, TTOPS_IO, "cannot make a pipe");

    pid_t child = fork();
    if (child == 0)
        be_child(work, ctx);

    ttops_status status = child > 0 ? TTOPS_OK : ttops_fail_errno(err, TTOPS_IO, "cannot start a process");
    (void)close(ends[1]);
    if (status == TTOPS_OK)
        await_child(child, ends[0], outcome);
    (void)close(ends[0]);
    return status;
}

void ttops_isolated_blame(const ttops_isolated *outcome, ttops_device *device, const char *doing)
{
    if (outcome->end == TTOPS_ISOLATED_TIMED_OUT)
        ttops_device_set_trouble(device, TTOPS_STATE_HUNG, "no answer in %g s while %s", outcome->limit_ms / 1e3,
                                 doing);
    else if (outcome->end == TTOPS_ISOLATED_CRASHED && outcome->signal == SIGBUS)
        ttops_device_set_trouble(device, TTOPS_STATE_VANISHED, "it was reset or removed while %s", doing);
    else if (outcome->end == TTOPS_ISOLATED_CRASHED)
        ttops_device_set_trouble(device, TTOPS_STATE_FAULTY, "the probe ended early (%s) while %s",
                                 outcome->signal ? strsignal(outcome->signal) : "it exited", doing);
}
