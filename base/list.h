/* A growing array of any element type. Start from {0}. */
#ifndef TTOPS_BASE_LIST_H
#define TTOPS_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#include "base/error.h"

#define TTOPS_LIST(type)        \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Returns the array, moved if need be, with room for one more than `count`. */
static inline void *ttops_list_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = count > 0 ? count * 2 : 16;
    return ttops_resize(items, *capacity, item_size);
}

/* `list` is evaluated more than once. */
#define ttops_list_push(list, ...)                                                                             \
    ((list)->items =                                                                                           \
         ttops_list_room((list)->items, (list)->count, &(list)->capacity, sizeof(__typeof__(*(list)->items))), \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)

/* qsort, for a list that may be empty. */
#define ttops_list_sort(list, compare) \
    ((list)->count > 1 ? qsort((list)->items, (list)->count, sizeof(__typeof__(*(list)->items)), compare) : (void)0)

#define ttops_list_free(list) (free((void *)(list)->items), (list)->items = NULL, (list)->count = (list)->capacity = 0)

/* -1, 0 or 1, for comparison functions. */
#define TTOPS_ORDER(left, right) (((left) > (right)) - ((left) < (right)))

#endif
