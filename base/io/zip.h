/* The files in a zip archive, such as a CI artifact. */
#ifndef TTOPS_BASE_IO_ZIP_H
#define TTOPS_BASE_IO_ZIP_H

#include "base/io/input.h"

typedef struct {
    const char *path; /* within the archive */
    const char *name; /* for messages: the archive's path, then that */
    struct zip *archive;
    uint64_t index;
} ttops_zip_member;

typedef ttops_status ttops_zip_member_fn(void *ctx, const ttops_zip_member *member, ttops_error *err);

/* Whether this is a regular file that starts as a zip does. */
bool ttops_is_zip(const char *path);
/* Visits the files in their stored order. An archive without any is bad input. */
ttops_status ttops_zip_each(const char *path, ttops_zip_member_fn *visit, void *ctx, ttops_error *err);
/* As ttops_input_open(). Close the input before the visit ends. */
ttops_status ttops_zip_open_member(const ttops_zip_member *member, ttops_input **out, ttops_error *err);

#endif
