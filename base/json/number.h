/* Numbers spelled as Python's json module writes them. */
#ifndef TTOPS_BASE_JSON_NUMBER_H
#define TTOPS_BASE_JSON_NUMBER_H

#include "base/json/value.h"

/* Takes a well-formed JSON number. Like the other builders, gives null when the arena fails. */
ttops_json ttops_json_make_number(ttops_arena *arena, const char *text, size_t size);
ttops_json ttops_json_make_double(ttops_arena *arena, double number);

#endif
