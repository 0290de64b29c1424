/* How every function fails or warns. Nothing outside cli/ prints. */
#ifndef TTOPS_BASE_ERROR_H
#define TTOPS_BASE_ERROR_H

#include <stdarg.h>

#include "base/memory.h"

#define TTOPS_PRINTF(format_index, first_argument) __attribute__((format(printf, format_index, first_argument)))
#define TTOPS_MUST_CHECK __attribute__((warn_unused_result))
#define TTOPS_COUNT(array) (sizeof(array) / sizeof *(array))

/* The values are the exit statuses, and so are fixed. */
typedef enum {
    TTOPS_OK = 0,
    TTOPS_UNMET = 1, /* the check that was asked for did not hold */
    TTOPS_USAGE = 2,
    TTOPS_INPUT = 3, /* bad input, or a name that does not exist */
    TTOPS_DATABASE = 4,
    TTOPS_DEVICE = 5,
    TTOPS_IO = 6, /* running out of memory included */
} ttops_status;

/* Owned by the caller. A function that returns any status but TTOPS_OK has filled it in. */
typedef struct {
    ttops_status status;
    char message[2048];
    char hint[512]; /* what to do next; may be empty */
} ttops_error;

void ttops_error_set(ttops_error *err, ttops_status status, const char *format, ...) TTOPS_PRINTF(3, 4);
void ttops_error_set_errno(ttops_error *err, ttops_status status, const char *format, ...) TTOPS_PRINTF(3, 4);

/* Both record a failure and evaluate to `status`; the second appends the text of errno. They are macros so that
 * static analysis sees which status a caller returns. */
#define ttops_fail(err, status, ...) (ttops_error_set(err, status, __VA_ARGS__), (ttops_status)(status))
#define ttops_fail_errno(err, status, ...) (ttops_error_set_errno(err, status, __VA_ARGS__), (ttops_status)(status))

/* Both add to a recorded failure. */
void ttops_error_hint(ttops_error *err, const char *format, ...) TTOPS_PRINTF(2, 3);
void ttops_error_prefix(ttops_error *err, const char *format, ...) TTOPS_PRINTF(2, 3);

typedef enum { TTOPS_NOTE, TTOPS_WARNING } ttops_severity;

/* Where remarks that do not stop the work go. A null pointer to one discards them. */
typedef struct {
    void (*receive)(void *ctx, ttops_severity severity, const char *message);
    void *ctx;
} ttops_notices;

void ttops_notify(const ttops_notices *notices, ttops_severity severity, const char *format, ...) TTOPS_PRINTF(3, 4);

#endif
