#include "hal/device/device.h"

#include <stdio.h>

#include "base/text.h"

enum { LONGEST_CHARACTER = 4 };

static void drop_broken_end(char *text, size_t length)
{
    size_t start = length - 1;
    uint32_t code = 0;

    while (start > 0 && length - start < LONGEST_CHARACTER && (text[start] & 0xc0) == 0x80)
        start--;
    if (ttops_utf8_decode(text + start, length - start, &code) == 0)
        text[start] = '\0';
}

void ttops_vfit(char *out, size_t size, const char *format, va_list arguments)
{
    int length = vsnprintf(out, size, format, arguments);

    if (length < 0)
        out[0] = '\0';
    else if ((size_t)length >= size && size > 1)
        drop_broken_end(out, size - 1);
}

void ttops_fit(char *out, size_t size, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    ttops_vfit(out, size, format, arguments);
    va_end(arguments);
}
