/* Operations on the text of well-formed JSON, several times faster than parsing it and writing it again.
 * Malformed text gives malformed output, but is safe. */
#ifndef TTOPS_BASE_JSON_TEXT_H
#define TTOPS_BASE_JSON_TEXT_H

#include "base/buf.h"
#include "base/text.h"

/* Lays `json` out as json.dumps(indent=2) would at that depth of nesting, in ASCII. */
void ttops_json_indent(ttops_buf *out, ttops_span json, size_t depth);
/* Writes the union of two compact objects whose keys are sorted, keeping them so. `second` wins a tie. */
void ttops_json_join_objects(ttops_buf *out, ttops_span first, ttops_span second);

#endif
