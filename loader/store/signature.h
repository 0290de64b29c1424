/* What the views ttnn_argument and ttnn_layout need of a configuration: a definition that many share, and its extents.
 *
 * The definition is {"arguments": [...], "layouts": [...]}, with an array for each row of signature_argument and
 * signature_layout that holds the table's columns from the third on. */
#ifndef TTOPS_LOADER_STORE_SIGNATURE_H
#define TTOPS_LOADER_STORE_SIGNATURE_H

#include "base/buf.h"
#include "base/json/value.h"
#include "base/list.h"

/* Start from {0}, and reuse it. */
typedef struct {
    ttops_buf definition;
    TTOPS_LIST(int32_t) extents; /* the shapes of all tensors, one after another */
    ttops_buf path;
    size_t argument_ordinal;
} ttops_signature;

ttops_status ttops_signature_of(ttops_signature *signature, ttops_arena *arena, const ttops_json *arguments,
                                ttops_error *err);
void ttops_signature_free(ttops_signature *signature);

#endif
