#include "cli/replay/input.h"

#include "cli/database/database.h"
#include "cli/operands/operands.h"
#include "cli/output/output.h"
#include "loader/read/read.h"

static ttops_status refuse_filters(const cli_args *args, ttops_error *err)
{
    static const cli_option_id filters[] = {CLI_REPLAY_FILTERS};

    for (size_t i = 0; i < TTOPS_COUNT(filters); i++) {
        if (cli_has(args, filters[i])) {
            ttops_error_set(err, TTOPS_USAGE, "--%s selects from the database, so it does not go with a file",
                            cli_options[filters[i]].name);
            ttops_error_hint(err, "store the file with 'ttops load', and replay without it");
            return TTOPS_USAGE;
        }
    }
    return TTOPS_OK;
}

static ttops_status read_file(const cli_args *args, ttops_workload *workload, ttops_error *err)
{
    ttops_corpus corpus = {0};
    ttops_entry entry = {0};
    ttops_buf body = {0};
    ttops_status status = refuse_filters(args, err);

    if (status == TTOPS_OK)
        status = cli_read_corpus(args->operands, 1, &(ttops_read_options){.notices = &cli_notices}, &corpus, err);
    for (uint32_t config = 0; status == TTOPS_OK && config < corpus.configs.count; config++) {
        status = ttops_corpus_entry(&corpus, config, &entry, &body, err);
        if (status == TTOPS_OK)
            status = ttops_workload_add(workload, &entry, err);
    }
    ttops_buf_free(&body);
    ttops_entry_free(&entry);
    ttops_corpus_free(&corpus);
    return status;
}

static ttops_status add_fetched(void *ctx, const ttops_fetched *fetched, ttops_error *err)
{
    return ttops_workload_add(ctx, &fetched->entry, err);
}

/* The connection ends before anything runs, so a long replay holds no snapshot. */
static ttops_status read_database(const cli_args *args, ttops_workload *workload, ttops_error *err)
{
    ttops_selection selection = {0};
    ttops_fetch fetch = {.selection = &selection};
    ttops_status status = cli_begin(args, TTOPS_DB_READ, &fetch.db, err);

    if (status == TTOPS_OK)
        status = cli_select(args, &(cli_export_request){0}, fetch.db, &selection, err);
    if (status == TTOPS_OK)
        status = ttops_fetch_prepare(&fetch, err);
    if (status == TTOPS_OK)
        status = ttops_fetch_each(&fetch, add_fetched, workload, err);
    ttops_fetch_free(&fetch);
    ttops_selection_free(&selection);
    ttops_db_close(fetch.db);
    return status;
}

ttops_status cli_read_workload(const cli_args *args, ttops_workload *workload, ttops_error *err)
{
    if ((args->count > 0 ? read_file : read_database)(args, workload, err) != TTOPS_OK)
        return err->status;
    if (workload->calls.count == 0)
        ttops_notify(&cli_notices, TTOPS_WARNING, "the %s has no matmul or linear",
                     args->count > 0 ? "trace" : "selection");
    return ttops_workload_finish(workload, err);
}
