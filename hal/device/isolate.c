#include "hal/device/device.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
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

ttops_isolated ttops_isolate_finish(ttops_child child, int limit_ms)
{
    ttops_isolated outcome = {.limit_ms = limit_ms};
    int status = 0;

    if (!ends_by(child.pid, child.started + limit_ms / 1e3, &status)) {
        outcome.end = TTOPS_ISOLATED_TIMED_OUT;
        (void)kill(child.pid, SIGKILL);
        /* One that is stuck in the kernel is left behind; it will never run again. */
        (void)ends_by(child.pid, ttops_clock_now() + dying_seconds, &status);
    } else if (!WIFEXITED(status) || WEXITSTATUS(status) != WORK_DONE) {
        outcome.end = TTOPS_ISOLATED_CRASHED;
        outcome.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    }
    return outcome;
}

ttops_status ttops_isolate(ttops_isolated_fn *work, void *ctx, int limit_ms, ttops_isolated *outcome, ttops_error *err)
{
    ttops_child child;
    ttops_status status = ttops_isolate_start(work, ctx, &child, err);

    *outcome = status == TTOPS_OK ? ttops_isolate_finish(child, limit_ms) : (ttops_isolated){0};
    return status;
}

typedef struct {
    ttops_device_state state;
    char text[96];
} verdict;

static verdict judge(const ttops_isolated *outcome)
{
    verdict found = {TTOPS_STATE_VANISHED, "it was reset or removed"};

    if (outcome->end == TTOPS_ISOLATED_TIMED_OUT) {
        found.state = TTOPS_STATE_HUNG;
        TTOPS_FIT(found.text, "no answer in %g s", outcome->limit_ms / 1e3);
    } else if (outcome->signal != SIGBUS) {
        found.state = TTOPS_STATE_FAULTY;
        TTOPS_FIT(found.text, "the probe ended early (%s)", outcome->signal ? strsignal(outcome->signal) : "it exited");
    }
    return found;
}

void ttops_isolated_blame(const ttops_isolated *outcome, ttops_device *device, const char *doing)
{
    if (outcome->end != TTOPS_ISOLATED_FINISHED) {
        verdict found = judge(outcome);
        ttops_device_set_trouble(device, found.state, "%s while %s", found.text, doing);
    }
}

void ttops_isolated_remark(const ttops_isolated *outcome, ttops_survey *survey, const char *backend, const char *doing)
{
    if (outcome->end != TTOPS_ISOLATED_FINISHED) {
        verdict found = judge(outcome);
        ttops_survey_remark(survey, backend, "%s while %s", found.text, doing);
    }
}
