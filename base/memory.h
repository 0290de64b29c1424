/* The one allocator, and giving up.
 *
 * No caller checks an allocation: a failure ends the process through the handler. That is safe because a transaction
 * rolls back by itself, and an output has no name until it is whole. Anything else that must be undone is a last act.
 */
#ifndef TTOPS_BASE_MEMORY_H
#define TTOPS_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>
#include <sys/types.h>

/* Release all of these with free(). */
#define TTOPS_NEVER_NULL __attribute__((returns_nonnull, warn_unused_result))
TTOPS_NEVER_NULL void *ttops_alloc(size_t count, size_t size); /* zeroed */
TTOPS_NEVER_NULL void *ttops_resize(void *memory, size_t count, size_t size);

/* For what a library has allocated: gives up if it is NULL. */
TTOPS_NEVER_NULL void *ttops_allocated(void *memory);

/* The handler must not return, nor allocate. */
void ttops_set_give_up_handler(void (*handler)(const char *reason));
/* For a fault that no caller could mend: a mistake in ttops, or the end of memory. */
_Noreturn void ttops_give_up(const char *reason);
_Noreturn void ttops_out_of_memory(void);

/* Something to do before giving up, such as stopping a device. Set the first two members. */
typedef struct ttops_last_act {
    void (*run)(void *ctx);
    void *ctx;
    pid_t process; /* a child does not do its parent's */
    struct ttops_last_act *earlier;
} ttops_last_act;

/* It must stay where it is until it is withdrawn. Withdrawing one that was never promised does nothing. */
void ttops_promise(ttops_last_act *act);
void ttops_withdraw(ttops_last_act *act);

#endif
