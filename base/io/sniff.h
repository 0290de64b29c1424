/* Tells what a file is from its first bytes. Its name is never asked. */
#ifndef TTOPS_BASE_IO_SNIFF_H
#define TTOPS_BASE_IO_SNIFF_H

#include "base/io/layer.h"

ttops_compression ttops_sniff_compression(ttops_span head);
ttops_encoding ttops_sniff_encoding(ttops_span head);

/* Both refuse, by name, what often stands where data was meant to. The first takes bytes that have been decompressed,
 * and the second UTF-8 without a mark. */
ttops_status ttops_refuse_foreign_bytes(const char *name, ttops_span head, ttops_error *err);
ttops_status ttops_refuse_foreign_text(const char *name, ttops_span head, ttops_error *err);

#endif
