/* The form in which a sweep's arguments are compared with the master's. docs/validate.md gives the rules. */
#ifndef TTOPS_SWEEP_VALIDATE_FORM_H
#define TTOPS_SWEEP_VALIDATE_FORM_H

#include "base/json/json.h"

/* Takes stored arguments. It drops what varies between runs of one call, and picks one spelling where ttnn has several.
 * Ask ttops_arena_status() afterwards. */
ttops_json ttops_compared_form(ttops_arena *arena, const char *operation, const ttops_json *arguments);

/* As in Python, where a boolean is a number too. */
static inline bool ttops_json_is_numeric(const ttops_json *value)
{
    return value->type == TTOPS_JSON_BOOLEAN || value->type == TTOPS_JSON_INTEGER || value->type == TTOPS_JSON_FLOAT;
}

#endif
