/* The almost-JSON that V1's C++ printers wrote. */
#ifndef TTOPS_TRACER_V1_TEXT_H
#define TTOPS_TRACER_V1_TEXT_H

#include "base/json/json.h"

enum { TTOPS_V1_MAX_DEPTH = 32 }; /* real values have 8 levels */

/* Both mend and parse the text of a string, and give every part of the result that string's place in the file.
 * False if it is past mending, or if the arena fails. */

TTOPS_MUST_CHECK bool ttops_v1_parse_value(ttops_arena *arena, const ttops_json *string, ttops_json *value);
/* Takes the `element_info` of an UnparsedElement, and gives an object such as {"arg0": ...}. */
TTOPS_MUST_CHECK bool ttops_v1_parse_element(ttops_arena *arena, const ttops_json *string, ttops_json *element);

/* The "argN" with which such an element's text opens, whether or not the rest can be mended; else NULL. */
const char *ttops_v1_element_name(ttops_arena *arena, const char *text);

#endif
