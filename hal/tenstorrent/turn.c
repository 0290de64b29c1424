#include "hal/tenstorrent/turn.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "hal/tenstorrent/access.h"
#include "hal/tenstorrent/files.h"

enum { WAITS_IN_A_LIFE = 5 };

static const int deferred[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

int ttops_tt_turn_limit_ms(const ttops_probe_options *options)
{
    return options->limit_ms > INT_MAX / WAITS_IN_A_LIFE ? INT_MAX : options->limit_ms * WAITS_IN_A_LIFE;
}

void ttops_tt_defer_signals(const ttops_probe_options *options)
{
    sigset_t signals;

    (void)sigemptyset(&signals);
    for (size_t i = 0; i < TTOPS_COUNT(deferred); i++)
        (void)sigaddset(&signals, deferred[i]);
    (void)sigprocmask(SIG_BLOCK, &signals, NULL);
    (void)prctl(PR_SET_PDEATHSIG, SIGTERM);
    /* An orphan has nobody else to end it. */
    (void)signal(SIGALRM, SIG_DFL);
    (void)alarm((unsigned)ttops_tt_turn_limit_ms(options) / 1000 + 2);
}

static bool is_interrupted(void)
{
    sigset_t pending;

    (void)sigpending(&pending);
    for (size_t i = 0; i < TTOPS_COUNT(deferred); i++)
        if (sigismember(&pending, deferred[i]) == 1)
            return true;
    return false;
}

static ttops_status fail_unknown(const char *why, ttops_error *err)
{
    return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "cannot tell whether another process has the device open: %s", why);
}

/* The driver lists a process id for each open descriptor. They are counted and not compared with ours, since they may
 * belong to another namespace. */
static ttops_status check_alone(const ttops_tt_turn *turn, ttops_error *err)
{
    ttops_tt_path path = ttops_tt_path_of(turn->sysroot, "/proc/driver/tenstorrent/%d/pids", turn->node);
    int file = open(path.text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    char text[64] = "";

    if (file < 0)
        return fail_unknown(errno == ENOENT ? "that takes driver 2.5.0 and its /proc/driver" : strerror(errno), err);
    ssize_t size = read(file, text, sizeof text - 1);
    (void)close(file);

    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || text[digits] != '\n')
        return fail_unknown("the driver's list lacks even this one", err);
    if (size > (ssize_t)digits + 1)
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "another process has the device open");
    return TTOPS_OK;
}

ttops_status ttops_tt_check_turn(const ttops_tt_turn *turn, ttops_error *err)
{
    if (is_interrupted())
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "the probe was interrupted");
    if (ttops_deadline_passed(turn->end))
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "the chip answers too slowly; a larger --timeout may help");
    return check_alone(turn, err);
}
