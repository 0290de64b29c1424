#include "loader/store/store.h"

#include <inttypes.h>

#include "base/io/io.h"
#include "loader/db/db.h"
#include "loader/store/runs.h"

/* 0 if any of the files is not a regular one. */
static uint64_t total_size(const ttops_load_options *options)
{
    uint64_t total = 0;

    for (size_t i = 0; i < options->path_count; i++) {
        uint64_t size = 0;
        if (!ttops_input_size(options->paths[i], &size))
            return 0;
        total += size;
    }
    return total;
}

/* What upstream's reconstruct-trace writes has an id and no uid. */
static void suggest_import(const ttops_db *db, const ttops_corpus *corpus)
{
    for (size_t i = 0; i < corpus->runs.count; i++) {
        const ttops_corpus_run *run = &corpus->runs.items[i];
        int64_t id = run->anonymous ? ttops_header_run_id(&run->header) : 0;

        if (id != 0) {
            ttops_notify(db->notices, TTOPS_NOTE,
                         "this is an export of trace %" PRId64 ", but load numbers runs anew; "
                         "to keep the ids that a manifest pins, use 'ttops import' instead",
                         id);
            return;
        }
    }
}

static ttops_status read_and_store(ttops_db *db, const ttops_load_options *options, ttops_corpus *corpus,
                                   ttops_config_store *store, ttops_load_summary *summary, ttops_error *err)
{
    ttops_corpus_watcher watcher = ttops_config_store_watcher(store);
    const ttops_stored_configs *configs = NULL;

    for (size_t i = 0; i < options->path_count; i++)
        if (ttops_corpus_add_file(corpus, options->paths[i], &options->reading, &watcher, err) != TTOPS_OK)
            return err->status;
    if (ttops_corpus_finish(corpus, err) != TTOPS_OK || ttops_config_store_finish(store, &configs, err) != TTOPS_OK)
        return err->status;
    if (!options->before_runs)
        suggest_import(db, corpus);
    else if (options->before_runs(options->reading.ctx, corpus, err) != TTOPS_OK)
        return err->status;

    summary->configurations = corpus->configs.count;
    summary->new_configurations = configs->added;
    memcpy(summary->recorded, corpus->recorded, sizeof summary->recorded);
    return ttops_store_runs(db, corpus, configs, options, summary, err);
}

ttops_status ttops_load(ttops_db *db, const ttops_load_options *options, ttops_load_summary *summary, ttops_error *err)
{
    ttops_corpus corpus = {0};
    ttops_config_store *store = NULL;
    ttops_status status = ttops_config_store_open(db, &corpus, total_size(options), &store, err);

    if (status == TTOPS_OK)
        status = read_and_store(db, options, &corpus, store, summary, err);
    ttops_config_store_close(store);
    ttops_corpus_free(&corpus);
    if (status != TTOPS_OK)
        ttops_db_abandon(db);
    return status;
}

void ttops_load_summary_free(ttops_load_summary *summary)
{
    ttops_table_free(&summary->runs);
}
