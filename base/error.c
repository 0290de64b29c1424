#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Text that does not fit ends in an ellipsis. */
TTOPS_PRINTF(3, 0) static void format_text(char *text, size_t capacity, const char *format, va_list arguments)
{
    static const char ellipsis[] = "...";
    int size = vsnprintf(text, capacity, format, arguments);

    if (size < 0)
        text[0] = '\0';
    else if ((size_t)size >= capacity)
        memcpy(text + capacity - sizeof ellipsis, ellipsis, sizeof ellipsis);
}

TTOPS_PRINTF(2, 3) static void set_message(ttops_error *err, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    format_text(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
}

void ttops_error_set(ttops_error *err, ttops_status status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    format_text(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    err->status = status;
    err->hint[0] = '\0';
}

void ttops_error_set_errno(ttops_error *err, ttops_status status, const char *format, ...)
{
    const char *cause = strerror(errno);
    char action[sizeof err->message];
    va_list arguments;

    va_start(arguments, format);
    format_text(action, sizeof action, format, arguments);
    va_end(arguments);
    ttops_error_set(err, status, "%s: %s", action, cause);
}

void ttops_error_hint(ttops_error *err, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    format_text(err->hint, sizeof err->hint, format, arguments);
    va_end(arguments);
}

void ttops_error_prefix(ttops_error *err, const char *format, ...)
{
    char prefix[sizeof err->message / 2];
    char cause[sizeof err->message];
    va_list arguments;

    va_start(arguments, format);
    format_text(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    memcpy(cause, err->message, sizeof cause);
    set_message(err, "%s: %s", prefix, cause);
}

void ttops_notify(const ttops_notices *notices, ttops_severity severity, const char *format, ...)
{
    char message[2048];
    va_list arguments;

    if (!notices)
        return;
    va_start(arguments, format);
    format_text(message, sizeof message, format, arguments);
    va_end(arguments);
    notices->receive(notices->ctx, severity, message);
}
