#include "hal/tenstorrent/chip/chip.h"

#include <limits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "hal/tenstorrent/chip/users.h"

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

ttops_status ttops_tt_check_turn(const ttops_tt_turn *turn, int file, ttops_error *err)
{
    if (is_interrupted())
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "the probe was interrupted");
    if (ttops_deadline_passed(turn->end))
        return ttops_fail(err, TTOPS_TT_UNAVAILABLE, "the chip answers too slowly; a larger --timeout may help");
    return ttops_tt_check_alone(turn->sysroot, turn->node, file, err);
}
