/* Formatting into the fixed arrays of a record. What does not fit is cut off, between characters. */
#ifndef TTOPS_HAL_DEVICE_FIT_H
#define TTOPS_HAL_DEVICE_FIT_H

#include <stddef.h>

#include "base/error.h"

void ttops_fit(char *out, size_t size, const char *format, ...) TTOPS_PRINTF(3, 4);
void ttops_vfit(char *out, size_t size, const char *format, va_list arguments) TTOPS_PRINTF(3, 0);

#define TTOPS_FIT(array, ...) ttops_fit(array, sizeof(array), __VA_ARGS__)

/* Formats the arguments that follow `format` in the calling function. */
#define TTOPS_FIT_ARGUMENTS(array, format)                   \
    do {                                                     \
        va_list arguments;                                   \
        va_start(arguments, format);                         \
        ttops_vfit(array, sizeof(array), format, arguments); \
        va_end(arguments);                                   \
    } while (0)

#endif
