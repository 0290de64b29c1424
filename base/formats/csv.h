/* CSV in, as RFC 4180 has it and as spreadsheets save it. */
#ifndef TTOPS_BASE_FORMATS_CSV_H
#define TTOPS_BASE_FORMATS_CSV_H

#include "base/arena.h"
#include "base/io/text_file.h"
#include "base/list.h"

/* Set the first three members and zero the rest. */
typedef struct {
    const ttops_text_file *file;
    ttops_arena *arena; /* receives the fields */
    char separator;
    size_t start, next;              /* offsets of the record that was read, and of the one after */
    TTOPS_LIST(const char *) fields; /* without the space around them */
} ttops_csv;

static inline bool ttops_csv_has_more(const ttops_csv *csv)
{
    return csv->next < csv->file->text.size;
}

/* Reads the record at csv->next. */
ttops_status ttops_csv_read(ttops_csv *csv, ttops_error *err);
/* "" for a field that the record does not have. */
const char *ttops_csv_field(const ttops_csv *csv, size_t column);
/* The field that has this name, whatever its case and with spaces for underscores; SIZE_MAX if there is none. */
size_t ttops_csv_column(const ttops_csv *csv, const char *name);
/* Looks through the first lines, with each usual separator, for one that has a column of that name. Reads it. */
ttops_status ttops_csv_find_header(ttops_csv *csv, const char *name, ttops_error *err);
void ttops_csv_free(ttops_csv *csv);

#endif
