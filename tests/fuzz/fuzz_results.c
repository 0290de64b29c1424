/* Result files: each record that is taken is fit to go to the database. */
#include "sweep/result_file.h"
#include "tests/fuzz/fuzz.h"

/* PostgreSQL refuses anything else, and the spool takes an empty field for an absent one. */
static void require_text(const char *text)
{
    uint32_t code = 0;

    require(!text || text[0] != '\0');
    for (size_t left = text ? strlen(text) : 0, length = 0; left > 0; text += length, left -= length)
        require((length = ttops_utf8_decode(text, left, &code)) > 0);
}

static void require_time(const char *text)
{
    int64_t microseconds = 0;

    require(!text || ttops_parse_integer(ttops_span_of(text), &microseconds));
}

static ttops_status check_result(void *ctx, const ttops_result *result, ttops_error *err)
{
    const char *const *fields = result->fields;
    ttops_json metrics;

    ++*(size_t *)ctx;
    require(fields[TTOPS_RESULT_TEST] && fields[TTOPS_RESULT_OUTCOME]);
    for (size_t i = 0; i < TTOPS_RESULT_FIELDS; i++)
        require_text(fields[i]);
    require_time(fields[TTOPS_RESULT_STARTED]);
    require_time(fields[TTOPS_RESULT_FINISHED]);
    if (!fields[TTOPS_RESULT_METRICS])
        return TTOPS_OK;

    require_ok(ttops_json_parse(fuzz_arena(), "metrics", ttops_span_of(fields[TTOPS_RESULT_METRICS]), &metrics, err),
               err);
    require(ttops_json_is(&metrics, TTOPS_JSON_OBJECT));
    for (size_t i = 0; i < metrics.size; i++)
        require(metrics.items[i].type != TTOPS_JSON_NON_FINITE);
    return TTOPS_OK;
}

void fuzz(ttops_span input)
{
    ttops_result_file file;
    ttops_error err;
    size_t seen = 0;

    if (!fuzz_accepted(
            ttops_result_file_read(fuzz_file(input), check_result, &seen, &fuzz_notices, fuzz_arena(), &file, &err),
            &err))
        return;
    require(file.is_recognised && file.results == seen);
    for (size_t i = 0; i < TTOPS_RUN_FIELDS; i++)
        require_text(file.run.fields[i]);
    require_time(file.run.fields[TTOPS_RUN_STARTED]);
    require_time(file.run.fields[TTOPS_RUN_FINISHED]);
}
