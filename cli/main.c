#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/args/args.h"
#include "cli/output/output.h"

/* If a standard stream is closed, the next file or socket opened would take its place and receive what is printed.
 * Read-only /dev/null keeps the place, and printing to it still fails. */
static void occupy_standard_streams(void)
{
    int fd = STDIN_FILENO;

    while (fd >= STDIN_FILENO && fd <= STDERR_FILENO)
        fd = open("/dev/null", O_RDONLY);
    if (fd >= 0)
        (void)close(fd);
}

/* Other threads may still be at work, so nothing is flushed or freed. */
static void give_up(const char *reason)
{
    (void)fprintf(stderr, "ttops: error: %s\n", reason);
    _exit(TTOPS_IO);
}

static ttops_status run(const cli_args *args, ttops_error *err)
{
    if (args->version)
        cli_line("ttops %s", TTOPS_VERSION);
    else if (args->help)
        cli_print_help(args->command);
    else
        return args->command->run(args, err);
    return TTOPS_OK;
}

int main(int argc, char **argv)
{
    const cli_args *args = NULL;
    ttops_arena arena = {0};
    ttops_error err = {0};

    ttops_set_give_up_handler(give_up);
    occupy_standard_streams();
    (void)setlocale(LC_CTYPE, "C.UTF-8"); /* only for the width of characters; numbers must never follow a locale */
    (void)signal(SIGXFSZ, SIG_IGN);       /* so that a file size limit is an error like a full disk */

    ttops_status status = cli_parse(argc, argv, &arena, &args, &err);
    if (status == TTOPS_OK)
        status = run(args, &err);
    if ((status == TTOPS_OK || status == TTOPS_UNMET) && cli_finish_printing(&err) != TTOPS_OK)
        status = err.status;
    if (status != TTOPS_OK && status != TTOPS_UNMET)
        cli_print_error(&err);
    ttops_arena_free(&arena);
    return (int)status;
}
