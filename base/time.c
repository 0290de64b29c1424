#include "base/time.h"

#include <math.h>
#include <time.h>

#include "base/text.h"

/* Takes `digits` digits, and one of `separators` before them unless that is empty. */
static bool take_field(const char **text, const char *separators, size_t digits, int *value)
{
    const char *next = *text;

    if (separators[0] != '\0' && (*next == '\0' || !strchr(separators, *next++)))
        return false;
    for (*value = 0; digits > 0; digits--, next++) {
        if (!ttops_is_digit(*next))
            return false;
        *value = *value * 10 + (*next - '0');
    }
    *text = next;
    return true;
}

static int64_t take_fraction(const char **text)
{
    int64_t microseconds = 0;

    if (**text != '.' && **text != ',')
        return 0;
    ++*text;
    for (int64_t unit = 100000; ttops_is_digit(**text); ++*text, unit /= 10)
        microseconds += unit * (**text - '0');
    return microseconds;
}

static bool read_zone(const char *text, int *seconds_east)
{
    int hours = 0;
    int minutes = 0;

    text += *text == ' ';
    *seconds_east = 0;
    if (*text == '\0' || strcmp(text, "Z") == 0 || strcmp(text, "z") == 0 || strcmp(text, "UTC") == 0)
        return true;

    int sign = *text == '-' ? -1 : 1;
    if (!take_field(&text, "+-", 2, &hours) ||
        (*text != '\0' && !take_field(&text, *text == ':' ? ":" : "", 2, &minutes)))
        return false;
    *seconds_east = sign * (hours * 60 + minutes) * 60;
    return *text == '\0' && hours < 24 && minutes < 60;
}

bool ttops_parse_timestamp(const char *text, int64_t *microseconds)
{
    struct tm time = {0};
    int seconds_east = 0;

    if (!take_field(&text, "", 4, &time.tm_year) || !take_field(&text, "-", 2, &time.tm_mon) ||
        !take_field(&text, "-", 2, &time.tm_mday) || !take_field(&text, "Tt _", 2, &time.tm_hour) ||
        !take_field(&text, ":-", 2, &time.tm_min) || !take_field(&text, ":-", 2, &time.tm_sec))
        return false;

    int64_t fraction = take_fraction(&text);
    time.tm_year -= 1900;
    time.tm_mon -= 1;

    /* timegm() moves what is out of range into the next field, which shows it up. */
    struct tm normal = time;
    int64_t seconds = timegm(&normal);
    if (!read_zone(text, &seconds_east) || normal.tm_mon != time.tm_mon || normal.tm_mday != time.tm_mday ||
        normal.tm_min != time.tm_min)
        return false;
    *microseconds = (seconds - seconds_east) * 1000000 + fraction;
    return true;
}

ttops_time_text ttops_local_time(ttops_time_style style)
{
    time_t now = time(NULL);
    struct tm local = {0};
    ttops_time_text result = {{0}};

    (void)localtime_r(&now, &local);
    (void)strftime(result.text, sizeof result.text,
                   style == TTOPS_TIME_COMPACT ? "%Y%m%d_%H%M%S" : (style == TTOPS_TIME_ISO ? "%FT%T" : "%F %T"),
                   &local);
    return result;
}

double ttops_clock_now(void)
{
    struct timespec now = {0};

    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void ttops_clock_sleep(double seconds)
{
    if (seconds > 0)
        (void)nanosleep(&(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}, NULL);
}

ttops_deadline ttops_deadline_in(int milliseconds)
{
    return (ttops_deadline){ttops_clock_now() + milliseconds / 1e3};
}

int ttops_deadline_left_ms(ttops_deadline deadline)
{
    return (int)ceil(fmax(deadline.at - ttops_clock_now(), 0) * 1e3);
}
