/* Checks that the database holds a trace, and agrees with itself about it. */
#ifndef TTOPS_LOADER_READ_AUDIT_H
#define TTOPS_LOADER_READ_AUDIT_H

#include "loader/db/db.h"
#include "tracer/compare/verify.h"

/* Compares `original` as a subset of the database. For each of its configurations it also rehashes the stored text and
 * checks the hardware, mesh and argument rows against that. Call inside a reading transaction. */
ttops_status ttops_audit(ttops_db *db, const ttops_corpus *original, const ttops_difference_sink *sink,
                         ttops_error *err);

#endif
