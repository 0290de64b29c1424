/* Streaming stored configurations as conditions see them. */
#ifndef TTOPS_LOADER_READ_SUBJECTS_H
#define TTOPS_LOADER_READ_SUBJECTS_H

#include "loader/read/read.h"
#include "tracer/condition/condition.h"

/* Set the first member and zero the rest. */
typedef struct {
    ttops_db *db;
    ttops_lookup operations; /* name, is_selected */
    ttops_lookup hardware, meshes, models;
    TTOPS_LIST(ttops_value) hardware_values, mesh_values; /* numbered as the rows */
    TTOPS_LIST(ttops_model) model_names;
    ttops_subject subject;
    ttops_arena arena;
} ttops_subjects;

typedef struct {
    int64_t id;
    const char *hash;
    uint32_t operation; /* its row */
    const ttops_row *row;
} ttops_stored;

typedef ttops_status ttops_stored_fn(void *ctx, const ttops_stored *stored, ttops_error *err);

/* Reads the names that configurations refer to. */
ttops_status ttops_subjects_prepare(ttops_subjects *subjects, const ttops_selection *selection, ttops_error *err);
/* In no order. Arguments and models are lacking unless they are wanted. */
ttops_status ttops_subjects_each(ttops_subjects *subjects, const ttops_selection *selection, bool wants_arguments,
                                 bool wants_models, ttops_stored_fn *receive, void *ctx, ttops_error *err);
/* Parses one into subjects->subject. */
ttops_status ttops_subjects_read(ttops_subjects *subjects, const ttops_stored *stored, ttops_error *err);
/* Lets a condition that still has doubts learn from all configurations: what a selection lacks may exist elsewhere. */
ttops_status ttops_subjects_teach(ttops_subjects *subjects, ttops_condition *condition, ttops_error *err);
void ttops_subjects_free(ttops_subjects *subjects);

/* Takes the next number off an array literal such as {{1,0,2},{3,0,4}}. */
static inline bool ttops_next_number(const char **text, int64_t *number)
{
    ttops_span digits = {*text + strspn(*text, "{},"), 0};

    digits.size = strcspn(digits.data, "{},");
    *text = digits.data + digits.size;
    return ttops_parse_integer(digits, number);
}

#endif
