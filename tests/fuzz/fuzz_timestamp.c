/* Timestamps: the moment that one is read as, written by the C library, reads as the same. */
#include <inttypes.h>
#include <time.h>

#include "base/time.h"
#include "tests/fuzz/fuzz.h"

enum { MILLION = 1000 * 1000 };

void fuzz(ttops_span input)
{
    int64_t moment = 0;
    int64_t again = 0;
    struct tm utc;
    ttops_buf text = {0};

    if (!ttops_parse_timestamp(fuzz_text(input), &moment))
        return;

    int64_t fraction = (moment % MILLION + MILLION) % MILLION;
    time_t seconds = (moment - fraction) / MILLION;
    require(gmtime_r(&seconds, &utc));

    int year = utc.tm_year + 1900;
    if (year < 0 || year > 9999) /* a zone took it out of four digits */
        return;
    ttops_buf_printf(&text, "%04d-%02d-%02dT%02d:%02d:%02d.%06" PRId64 "Z", year, utc.tm_mon + 1, utc.tm_mday,
                     utc.tm_hour, utc.tm_min, utc.tm_sec, fraction);
    require(ttops_parse_timestamp(fuzz_take(&text).data, &again) && again == moment);
}
