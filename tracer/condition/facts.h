/* The table that conditions are searched in. A fact is a field with one of its values, and a row lists its facts. */
#ifndef TTOPS_TRACER_CONDITION_FACTS_H
#define TTOPS_TRACER_CONDITION_FACTS_H

#include "tracer/condition/private.h"

typedef struct {
    const char *text; /* NULL for the mark of a row that has several values, or one that is not fit to be shown */
    const char *field_name;
    double number;
    uint32_t field;
    uint32_t arrival; /* its number before sorting */
    uint32_t last_row;
    bool is_number;
} ttops_fact;

typedef struct {
    const char *name;
    uint32_t first, end; /* its facts: any mark, then numbers in their order, then texts in theirs */
    uint32_t last_row;
} ttops_fact_field;

typedef struct {
    uint32_t *facts;
    uint32_t count, family;
} ttops_fact_row;

struct ttops_facts {
    const ttops_intern *operations;
    uint32_t *family_of;   /* for each operation */
    ttops_intern families; /* in byte order, each as a condition names it */
    TTOPS_LIST(ttops_fact_row) rows;
    TTOPS_LIST(ttops_fact) facts;
    TTOPS_LIST(ttops_fact_field) fields;
    double *log_factorials; /* to the base 2, up to the number of rows; NULL until the table is sorted */

    ttops_intern fact_keys, field_names;
    ttops_buf key;
    TTOPS_LIST(uint32_t) row; /* the one being added */
    ttops_arena arena;
};

/* Puts fields and facts in order, once. */
void ttops_facts_sort(ttops_facts *facts);

#endif
