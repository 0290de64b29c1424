/* Enters the runs of a load in a manifest.
 *
 * All that can be refused is done inside the load's transaction. The new file takes the old one's place only after the
 * commit, so the manifest never lists a run that was not stored; the next load adds any that it missed. */
#ifndef TTOPS_LOADER_RUNS_REGISTRATION_H
#define TTOPS_LOADER_RUNS_REGISTRATION_H

#include "base/io/lock.h"
#include "base/io/output.h"
#include "loader/store/load.h"

/* Start from {0}. */
typedef struct {
    size_t drafts;
    ttops_output *output; /* NULL if there are none */
    ttops_lock lock;
} ttops_registration;

/* Call after ttops_load(). It also marks the lead models. A manifest that does not exist will be created.
 * Other registrations in the manifest's folder wait until this one is closed. */
ttops_status ttops_registration_prepare(ttops_db *db, const char *path, const ttops_load_summary *load,
                                        ttops_registration *registration, ttops_error *err);
/* Call after the transaction is committed. */
ttops_status ttops_registration_commit(ttops_registration *registration, ttops_error *err);
void ttops_registration_close(ttops_registration *registration);

#endif
