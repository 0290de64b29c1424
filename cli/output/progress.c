#include "cli/output/output.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/time.h"

#define ERASE_LINE "\r\033[K"

static const double SECONDS_BETWEEN_LINES = 0.1;

static double last_change;
static bool is_shown;
static atomic_int noted_signal; /* any thread may take it */

void cli_progress(const char *format, ...)
{
    double now = ttops_clock_now();
    va_list arguments;

    if (now - last_change < SECONDS_BETWEEN_LINES)
        return;
    last_change = now;
    if (!isatty(STDERR_FILENO))
        return;
    is_shown = true;
    (void)fputs(ERASE_LINE, stderr);
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
}

void cli_clear_progress(void)
{
    if (is_shown)
        (void)fputs(ERASE_LINE, stderr);
    is_shown = false;
}

static void print_notice(void *ctx, ttops_severity severity, const char *message)
{
    cli_clear_progress();
    ttops_notify(&cli_notices, severity, "%s", message);
}

const ttops_notices cli_progress_notices = {.receive = print_notice};

static void note_signal(int number)
{
    noted_signal = number;
}

void cli_defer_interrupts(void)
{
    static const int numbers[] = {SIGINT, SIGTERM};
    const struct sigaction noting = {.sa_handler = note_signal, .sa_flags = (int)(SA_RESTART | SA_RESETHAND)};
    struct sigaction before;

    for (size_t i = 0; i < TTOPS_COUNT(numbers); i++)
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            (void)sigaction(numbers[i], &noting, NULL);
}

bool cli_is_interrupted(void)
{
    return noted_signal != 0;
}

void cli_resume_interrupts(void)
{
    if (noted_signal != 0 && fflush(stdout) == 0)
        (void)raise(noted_signal);
}
