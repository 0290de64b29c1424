#include "sweep/results/results.h"

ttops_status ttops_result_set_keep(ttops_result_set *set, ttops_attempt *attempt, ttops_error *err)
{
    const char **labels[] = {&attempt->test, &attempt->suite,  &attempt->card, &attempt->runner_card,
                             &attempt->host, &attempt->status, &attempt->sha,  &attempt->outcome};
    uint32_t number = 0;

    for (size_t i = 0; i < TTOPS_COUNT(labels); i++) {
        if (!*labels[i])
            continue;
        if (ttops_intern_add_text(&set->labels, *labels[i], &number, err) != TTOPS_OK)
            return err->status;
        *labels[i] = ttops_intern_text(&set->labels, number);
    }
    attempt->vector = ttops_arena_text(&set->texts, attempt->vector);
    return ttops_arena_status(&set->texts, err);
}

/* In the spool each detail is ended by a NUL, and an empty one stands for NULL. */
static ttops_status add_result(void *ctx, const ttops_result *result, ttops_error *err)
{
    ttops_result_set *set = ctx;
    ttops_attempt attempt = result->attempt;

    ttops_buf_clear(&set->record);
    for (size_t i = 0; i < TTOPS_DETAILS; i++) {
        ttops_buf_add_text(&set->record, result->details[i] ? result->details[i] : "");
        ttops_buf_add_char(&set->record, '\0');
    }
    attempt.arrival = (uint32_t)set->attempts.count;
    if (ttops_spool_append(set->spool, &set->record, &attempt.details, err) != TTOPS_OK ||
        ttops_result_set_keep(set, &attempt, err) != TTOPS_OK)
        return err->status;
    return ttops_list_push(&set->attempts, attempt) ? TTOPS_OK : ttops_fail_memory(err);
}

ttops_status ttops_result_set_read(ttops_result_set *set, ttops_input *input, const char *name,
                                   const ttops_notices *notices, bool *is_other, ttops_error *err)
{
    ttops_result_file file = {0};
    size_t first = set->attempts.count;
    ttops_status status = set->spool ? TTOPS_OK : ttops_spool_open(&set->spool, err);

    if (status == TTOPS_OK)
        status = ttops_result_file_read(input, name, add_result, set, notices, &set->texts, &file, err);
    *is_other = file.is_other;
    if (status != TTOPS_OK)
        return status;
    file.first = first;
    return ttops_list_push(&set->files, file) ? ttops_spool_flush(set->spool, err) : ttops_fail_memory(err);
}

ttops_status ttops_result_set_details(ttops_result_set *set, const ttops_attempt *attempt,
                                      const char *details[TTOPS_DETAILS], ttops_error *err)
{
    if (ttops_spool_read(set->spool, attempt->details, &set->record, err) != TTOPS_OK)
        return err->status;

    const char *next = set->record.data;
    for (size_t i = 0; i < TTOPS_DETAILS; i++, next += strlen(next) + 1)
        details[i] = next[0] != '\0' ? next : NULL;
    return TTOPS_OK;
}

void ttops_result_set_free(ttops_result_set *set)
{
    ttops_list_free(&set->files);
    ttops_list_free(&set->attempts);
    ttops_spool_close(set->spool);
    ttops_buf_free(&set->record);
    ttops_intern_free(&set->labels);
    ttops_arena_free(&set->texts);
}
