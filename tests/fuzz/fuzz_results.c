/* Result files: each record that is taken is fit to go to the database. */
#include "sweep/results/results.h"
#include "tests/fuzz/fuzz.h"

/* PostgreSQL refuses anything else, and the spool takes an empty field for an absent one. */
static void require_text(const char *text)
{
    uint32_t code = 0;

    require(!text || text[0] != '\0');
    for (size_t left = text ? strlen(text) : 0, length = 0; left > 0; text += length, left -= length)
        require((length = ttops_utf8_decode(text, left, &code)) > 0);
}

static ttops_status check_result(void *ctx, const ttops_result *result, ttops_error *err)
{
    const ttops_attempt *attempt = &result->attempt;
    const char *texts[] = {attempt->test, attempt->vector, attempt->suite, attempt->card,
                           attempt->host, attempt->status, attempt->sha};
    const char *metrics_text = result->details[TTOPS_DETAIL_METRICS];
    ttops_json metrics;

    ++*(size_t *)ctx;
    require(attempt->test && attempt->vector && attempt->outcome);
    for (size_t i = 0; i < TTOPS_COUNT(texts); i++)
        require_text(texts[i]);
    for (size_t i = 0; i < TTOPS_DETAILS; i++)
        require_text(result->details[i]);
    require(!attempt->duration_metric || attempt->duration > 0);
    if (!metrics_text)
        return TTOPS_OK;

    require_ok(ttops_json_parse(fuzz_arena(), "metrics", ttops_span_of(metrics_text), &metrics, err), err);
    require(ttops_json_is(&metrics, TTOPS_JSON_OBJECT));
    for (size_t i = 0; i < metrics.size; i++)
        require(metrics.items[i].type != TTOPS_JSON_NON_FINITE);
    return TTOPS_OK;
}

void fuzz(ttops_span input)
{
    ttops_result_file file = {0};
    ttops_error err;
    ttops_input *opened = NULL;
    size_t seen = 0;
    ttops_status status = ttops_input_open(fuzz_file(input), &opened, &err);

    if (status == TTOPS_OK)
        status =
            ttops_result_file_read(opened, "results", check_result, &seen, &fuzz_notices, fuzz_arena(), &file, &err);
    ttops_input_close(opened);
    if (!fuzz_accepted(status, &err))
        return;
    require(!file.is_other && file.count == seen && file.period.start <= file.period.end);
    for (size_t i = 0; i < TTOPS_RUN_FACTS; i++)
        require_text(file.facts[i]);
}
