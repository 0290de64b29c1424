#include "cli/args/args.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "cli/output/output.h"

enum { MOST_DAYS = 36500 };
static const double FEWEST_SECONDS = 0.001;
static const double MOST_SECONDS = 24 * 60 * 60;

/* Digits and a point, and perhaps `suffix` after them. */
static bool parse_decimal(const char *text, const char *suffix, double *number)
{
    char *end = NULL;

    *number = strtod(text, &end);
    return end != text && end == text + strspn(text, TTOPS_DIGITS ".") && (*end == '\0' || strcmp(end, suffix) == 0);
}

ttops_status cli_integer(const cli_args *args, cli_option_id option, int64_t least, int64_t most, int64_t *integer,
                         ttops_error *err)
{
    const char *name = cli_options[option].name;
    const char *text = args->values[option];

    if (!text || (ttops_parse_integer(ttops_span_of(text), integer) && *integer >= least && *integer <= most))
        return TTOPS_OK;
    if (most == INT64_MAX)
        return ttops_fail(err, TTOPS_USAGE, "--%s takes a whole number from %" PRId64 " up, not '%s'", name, least,
                          text);
    return ttops_fail(err, TTOPS_USAGE, "--%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'", name,
                      least, most, text);
}

ttops_status cli_amount(const cli_args *args, cli_option_id option, int64_t *amount, ttops_error *err)
{
    static const char *const suffixes[] = {"", "K", "M", "G", "T"};
    const char *text = args->values[option];
    double number = 0;

    if (!text)
        return TTOPS_OK;
    for (size_t power = 0; power < TTOPS_COUNT(suffixes); power++) {
        if (!parse_decimal(text, suffixes[power], &number))
            continue;
        number = round(number * pow(1000, (double)power));
        if (number < 1)
            break;
        *amount = number < (double)INT64_MAX ? (int64_t)number : INT64_MAX;
        return TTOPS_OK;
    }
    return ttops_fail(err, TTOPS_USAGE, "--%s takes a number from 1 up, perhaps with K, M, G or T, not '%s'",
                      cli_options[option].name, text);
}

ttops_status cli_percent(const cli_args *args, cli_option_id option, double most, double *percent, ttops_error *err)
{
    const char *name = cli_options[option].name;
    const char *text = args->values[option];

    if (!text)
        return TTOPS_OK;
    if (!parse_decimal(text, "%", percent) || *percent > most)
        return ttops_fail(err, TTOPS_USAGE, "--%s takes a percentage from 0 to %.0f, not '%s'", name, most, text);
    if (*percent > 0 && *percent < 1 && !ttops_ends_with(text, "%"))
        ttops_notify(&cli_notices, TTOPS_WARNING, "--%s %s means %s%%; for %g%%, write %g", name, text, text,
                     100 * *percent, 100 * *percent);
    return TTOPS_OK;
}

ttops_status cli_days(const cli_args *args, cli_option_id option, int64_t *days, ttops_error *err)
{
    const char *text = args->values[option];

    if (!text)
        return TTOPS_OK;

    size_t digits = strspn(text, TTOPS_DIGITS);
    int64_t unit = strcmp(text + digits, "d") == 0 ? 1 : strcmp(text + digits, "w") == 0 ? 7 : 0;
    if (unit == 0 || !ttops_parse_integer((ttops_span){text, digits}, days) || *days < 1 || *days > MOST_DAYS / unit)
        return ttops_fail(err, TTOPS_USAGE, "--%s takes days or weeks from 1d to %dd, such as 180d or 26w, not '%s'",
                          cli_options[option].name, MOST_DAYS, text);
    *days *= unit;
    return TTOPS_OK;
}

ttops_status cli_seconds(const cli_args *args, cli_option_id option, double *seconds, ttops_error *err)
{
    const char *text = args->values[option];

    if (!text || (parse_decimal(text, "s", seconds) && *seconds >= FEWEST_SECONDS && *seconds <= MOST_SECONDS))
        return TTOPS_OK;
    return ttops_fail(err, TTOPS_USAGE, "--%s takes seconds from %g to %g, not '%s'", cli_options[option].name,
                      FEWEST_SECONDS, MOST_SECONDS, text);
}
