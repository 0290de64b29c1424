/* A configuration in one of the V1 layouts, as V2 would have it. docs/v1.md gives the rules. */
#ifndef TTOPS_TRACER_V1_CONVERT_H
#define TTOPS_TRACER_V1_CONVERT_H

#include "tracer/read/scan.h"

typedef struct {
    size_t configurations;
    size_t repaired; /* UnparsedElements */
    size_t kept;     /* values that stay as written for want of a rule */
} ttops_v1_counts;

/* Lives in the record's arena. */
typedef struct {
    ttops_json value;            /* its parts have the places of those that they were made from */
    const ttops_json *arguments; /* the V1 array; NULL if they were V2's already */
    ttops_v1_counts counts;
    ttops_json first_kept; /* for its place, if any was */
} ttops_v1_conversion;

/* Whether an element of `configurations` has V1's arguments, or V1's way of saying who ran it where. */
bool ttops_is_v1(const ttops_json *configuration);
/* Leaves it to the reader of the result to check what V2 has too, such as sources and counts. */
ttops_status ttops_v1_convert(const ttops_record *record, ttops_v1_conversion *conversion, ttops_error *err);

#endif
