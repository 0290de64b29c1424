#include "base/json/json.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

enum { TEXT_SIZE = 64, SMALLEST_POSITIONAL = -4, LARGEST_POSITIONAL = 15 };

/* digits * 10^exponent */
typedef struct {
    uint64_t digits;
    int exponent;
} decimal;

static decimal round_to(double number, int precision)
{
    char text[TEXT_SIZE];
    decimal rounded = {0};
    const char *next = text;

    (void)snprintf(text, sizeof text, "%.*e", precision - 1, number);
    for (; *next != 'e'; next++)
        if (ttops_is_digit(*next))
            rounded.digits = rounded.digits * 10 + (uint64_t)(*next - '0');
    rounded.exponent = (int)strtol(next + 1, NULL, 10) - (precision - 1);
    return rounded;
}

static bool reads_back_as(decimal candidate, double number)
{
    char text[TEXT_SIZE];

    (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", candidate.digits, candidate.exponent);
    return strtod(text, NULL) == number;
}

/* The fewest digits that read back as `number`, which is positive; there may be zeros after them. */
static decimal shortest(double number)
{
    /* DBL_DIG digits always survive in a normal double, so any shorter answer shows at that length too. */
    for (int precision = number < DBL_MIN ? 1 : DBL_DIG; precision < DBL_DECIMAL_DIG; precision++) {
        decimal nearest = round_to(number, precision);
        if (reads_back_as(nearest, number))
            return nearest;

        /* The gap above a power of two is twice the gap below, so the farther neighbour can fit when the nearer does
         * not: 2^-44 is 5.684341886080802e-14. */
        decimal above = {nearest.digits + 1, nearest.exponent};
        if (reads_back_as(above, number))
            return above;
    }
    return round_to(number, DBL_DECIMAL_DIG);
}

static void spell_finite(double number, char text[TEXT_SIZE])
{
    static const char zeros[] = "0000000000000000";
    const char *sign = signbit(number) ? "-" : "";
    decimal value = number != 0 ? shortest(fabs(number)) : (decimal){0};
    char digits[24];

    for (; value.digits > 0 && value.digits % 10 == 0; value.digits /= 10)
        value.exponent++;

    int count = snprintf(digits, sizeof digits, "%" PRIu64, value.digits);
    int magnitude = value.exponent + count - 1;
    if (magnitude < SMALLEST_POSITIONAL || magnitude > LARGEST_POSITIONAL)
        (void)snprintf(text, TEXT_SIZE, "%s%c%s%se%+03d", sign, digits[0], count > 1 ? "." : "", digits + 1, magnitude);
    else if (magnitude < 0)
        (void)snprintf(text, TEXT_SIZE, "%s0.%.*s%s", sign, -magnitude - 1, zeros, digits);
    else if (value.exponent >= 0)
        (void)snprintf(text, TEXT_SIZE, "%s%s%.*s.0", sign, digits, value.exponent, zeros);
    else
        (void)snprintf(text, TEXT_SIZE, "%s%.*s.%s", sign, magnitude + 1, digits, digits + magnitude + 1);
}

static ttops_json make(ttops_json_type type, const char *text, size_t size)
{
    return (ttops_json){.type = (uint8_t)type, .text = text, .size = (uint32_t)size};
}

ttops_json ttops_json_make_double(ttops_arena *arena, double number)
{
    char text[TEXT_SIZE];

    if (!isfinite(number)) {
        const char *infinity = number < 0 ? "-Infinity" : "Infinity";
        const char *word = isnan(number) ? "NaN" : infinity;
        return make(TTOPS_JSON_NON_FINITE, word, strlen(word));
    }
    spell_finite(number, text);
    return make(TTOPS_JSON_FLOAT, ttops_arena_text(arena, text), strlen(text));
}

/* DBL_DIG digits always survive in a double, so such a decimal needs no conversion, which is a tenth of reading
 * results. */
static bool is_spelt_shortest(const char *number)
{
    const char *whole = number + (number[0] == '-');
    size_t whole_size = strspn(whole, TTOPS_DIGITS);
    const char *fraction = whole + whole_size + 1;
    size_t size = strlen(fraction);

    return whole[whole_size] == '.' && ttops_made_of(fraction, TTOPS_DIGITS) && whole_size + size <= DBL_DIG &&
           (size == 1 || fraction[size - 1] != '0') && !ttops_starts_with(whole, "0.0000");
}

ttops_json ttops_json_make_number(ttops_arena *arena, const char *text, size_t size)
{
    const char *copy = ttops_arena_copy(arena, text, size);
    size_t digits_end = 1;

    while (digits_end < size && ttops_is_digit(text[digits_end]))
        digits_end++;
    if (digits_end < size)
        return is_spelt_shortest(copy) ? make(TTOPS_JSON_FLOAT, copy, size)
                                       : ttops_json_make_double(arena, strtod(copy, NULL));
    if (size == 2 && text[0] == '-' && text[1] == '0')
        return make(TTOPS_JSON_INTEGER, "0", 1);
    return make(TTOPS_JSON_INTEGER, copy, size);
}
