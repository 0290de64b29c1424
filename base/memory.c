#include "base/memory.h"

#include <openssl/crypto.h>
#include <pthread.h>
#include <unistd.h>

static void (*give_up)(const char *reason);
static ttops_last_act *latest_act;
/* Recursive, since a last act may itself run out of memory. */
static pthread_mutex_t acts_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void *ttops_allocated(void *memory)
{
    if (!memory)
        ttops_out_of_memory();
    return memory;
}

void *ttops_alloc(size_t count, size_t size)
{
    return ttops_allocated(calloc(count > 0 ? count : 1, size));
}

void *ttops_resize(void *memory, size_t count, size_t size)
{
    return ttops_allocated(reallocarray(memory, count > 0 ? count : 1, size));
}

static void *resize_for_openssl(void *memory, size_t size, const char *file, int line)
{
    return ttops_resize(memory, size, 1);
}

static void *allocate_for_openssl(size_t size, const char *file, int line)
{
    return ttops_resize(NULL, size, 1);
}

void ttops_set_give_up_handler(void (*handler)(const char *reason))
{
    give_up = handler;
    /* It does not survive every failed allocation of its own. Refused only if it has begun, and then it keeps malloc.
     */
    (void)CRYPTO_set_mem_functions(allocate_for_openssl, resize_for_openssl, NULL);
}

void ttops_give_up(const char *reason)
{
    (void)pthread_mutex_lock(&acts_lock); /* for good, so that only one thread gives up */
    while (latest_act && latest_act->process == getpid()) {
        ttops_last_act *act = latest_act;

        latest_act = act->earlier;
        act->run(act->ctx);
    }
    if (give_up)
        give_up(reason);
    __builtin_trap();
}

void ttops_out_of_memory(void)
{
    ttops_give_up("out of memory");
}

void ttops_promise(ttops_last_act *act)
{
    (void)pthread_mutex_lock(&acts_lock);
    act->process = getpid();
    act->earlier = latest_act;
    latest_act = act;
    (void)pthread_mutex_unlock(&acts_lock);
}

void ttops_withdraw(ttops_last_act *act)
{
    ttops_last_act **link = &latest_act;

    (void)pthread_mutex_lock(&acts_lock);
    while (*link && *link != act)
        link = &(*link)->earlier;
    if (*link)
        *link = act->earlier;
    (void)pthread_mutex_unlock(&acts_lock);
}
