#include "cli/output/output.h"

#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "base/text.h"

ttops_status cli_confirm(ttops_error *err, const char *question, ...)
{
    char line[64];
    va_list arguments;

    (void)fflush(stdout);
    va_start(arguments, question);
    (void)vfprintf(stderr, question, arguments);
    va_end(arguments);
    (void)fputs(" [y/N] ", stderr);

    bool answered = fgets(line, sizeof line, stdin) != NULL;
    if (!answered || !isatty(STDIN_FILENO))
        (void)fputc('\n', stderr);
    if (!answered) {
        ttops_error_set(err, TTOPS_USAGE, "there was no answer, so nothing was deleted");
        ttops_error_hint(err, "in a script, pass --yes");
        return TTOPS_USAGE;
    }

    ttops_span answer = ttops_span_trim(ttops_span_of(line));
    if ((answer.size == 1 || answer.size == 3) && strncasecmp(answer.data, "yes", answer.size) == 0)
        return TTOPS_OK;
    ttops_notify(&cli_notices, TTOPS_NOTE, "nothing was deleted");
    return TTOPS_UNMET;
}

ttops_status cli_fail_more_than_agreed(ttops_error *err)
{
    ttops_error_set(err, TTOPS_DATABASE, "the database changed meanwhile, and more would go than you agreed to");
    ttops_error_hint(err, "nothing was deleted; run the command again");
    return TTOPS_DATABASE;
}
