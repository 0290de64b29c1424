/* Stores configurations while the files are still being read.
 *
 * They go in a fixed number of batches, so round trips do not grow with the input. A batch asks which of its hashes are
 * known and copies the rest straight in, which the writers' lock makes safe. It runs on a second thread, so that the
 * parser and the server each have a core; a batch owns a copy of all that it reads, and only one runs at a time. */
#ifndef TTOPS_LOADER_STORE_CONFIGS_H
#define TTOPS_LOADER_STORE_CONFIGS_H

#include "loader/db/db.h"
#include "tracer/corpus/corpus.h"

typedef struct ttops_config_store ttops_config_store;

typedef struct {
    ttops_ids ids;      /* numbered as the corpus's configurations */
    int64_t last_known; /* ids above this one are new */
    size_t added;
} ttops_stored_configs;

/* `input_size` is that of all files, or 0 if reading them might stall: then nothing starts, and no lock is held, until
 * they have been read. */
ttops_status ttops_config_store_open(ttops_db *db, ttops_corpus *corpus, uint64_t input_size, ttops_config_store **out,
                                     ttops_error *err);
/* For ttops_corpus_add_file(). */
ttops_corpus_watcher ttops_config_store_watcher(ttops_config_store *store);
/* Stores the rest, after the corpus is finished. Leaves the transaction open; *stored belongs to the store. */
ttops_status ttops_config_store_finish(ttops_config_store *store, const ttops_stored_configs **stored,
                                       ttops_error *err);
/* Waits for any batch that is running. Accepts NULL. */
void ttops_config_store_close(ttops_config_store *store);

#endif
