/* Runs another program to its end, with no shell. Signals that are sent to this process meanwhile go on to it.
 * For a process with one thread. */
#ifndef TTOPS_BASE_IO_PROCESS_H
#define TTOPS_BASE_IO_PROCESS_H

#include "base/buf.h"

typedef struct {
    const char *const *argv;     /* ends with NULL; a program without a slash is sought on PATH */
    const char *directory;       /* NULL for the current one */
    const char *const *settings; /* NAME=VALUE, in addition to the environment or in its place; ends with NULL, or is */
} ttops_command;

enum { TTOPS_SIGNAL_STATUS = 128 };

typedef struct {
    int status;       /* as a shell gives it: for a signal, its number plus the above */
    int signal;       /* that ended it, or 0 */
    int interruption; /* the signal with which this process was asked to stop, or 0 */
    bool timed_out;
} ttops_ending;

/* Both fail only if the program cannot be started or waited for. */

/* It shares the terminal and the standard streams, but has `output` for its standard output. */
ttops_status ttops_process_run(const ttops_command *command, int output, ttops_ending *ending, ttops_error *err);
/* It has no input, its errors are discarded, and the first 16 MiB of its output are appended to `output`. At the limit,
 * or on an interruption, it is killed with all that it has started. */
ttops_status ttops_process_ask(const ttops_command *command, int limit_ms, ttops_buf *output, ttops_ending *ending,
                               ttops_error *err);

bool ttops_is_on_path(const char *program);

#endif
