/* For LD_PRELOAD: fails one allocation, whoever makes it, and creates the file that FAIL_MARK names when it does.
 *
 * FAIL_NUMBER says which. Only the first allocation from each chain of callers is counted, unless FAIL_REPEATS is set.
 */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *memory, size_t size) __asm__("__libc_realloc");

enum { CALLERS = 6, SLOTS = 1 << 16 };

static atomic_long countdown;
static bool counts_repeats;
static const char *mark;

__attribute__((constructor)) static void begin(void)
{
    const char *number = getenv("FAIL_NUMBER");
    void *caller = NULL;

    (void)backtrace(&caller, 1); /* its first call allocates */
    mark = getenv("FAIL_MARK");
    counts_repeats = getenv("FAIL_REPEATS") != NULL;
    countdown = number && mark ? strtol(number, NULL, 10) : 0;
    (void)unsetenv("LD_PRELOAD");
}

/* OpenSSL starts up by thousands of chains, which all end in the allocator that ttops gave it. */
static bool is_another_of_openssl(void *const *callers, int count)
{
    static atomic_int earlier;
    Dl_info place;

    for (int i = 0; i < count; i++)
        if (dladdr(callers[i], &place) && strstr(place.dli_fname, "libcrypto"))
            return earlier++ > 0;
    return false;
}

static bool has_new_callers(void)
{
    static _Atomic uintptr_t seen[SLOTS];
    void *callers[CALLERS];
    int count = backtrace(callers, CALLERS);
    uintptr_t chain = 0;

    for (int i = 0; i < count; i++)
        chain = chain * 1000003 + (uintptr_t)callers[i];
    for (size_t slot = chain % SLOTS;; slot = (slot + 1) % SLOTS) {
        uintptr_t found = 0;

        if (atomic_compare_exchange_strong(&seen[slot], &found, chain) || found == chain)
            return found == 0 && !is_another_of_openssl(callers, count);
    }
}

static bool is_to_fail(void)
{
    if (countdown <= 0 || !(counts_repeats || has_new_callers()) || --countdown != 0)
        return false;
    (void)close(creat(mark, 0666));
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return is_to_fail() ? NULL : libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return is_to_fail() ? NULL : libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return is_to_fail() ? NULL : libc_realloc(ptr, size);
}
