#include "base/list.h"

enum { FIRST_CAPACITY = 16 };

void *ttops_list_grow(void *items, size_t *capacity, size_t item_size)
{
    size_t wanted = *capacity > 0 ? *capacity * 2 : FIRST_CAPACITY;
    void *grown = reallocarray(items, wanted, item_size);

    if (!grown)
        return items;
    *capacity = wanted;
    return grown;
}
