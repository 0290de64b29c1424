#include "tracer/capture/capture.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/io/io.h"

bool ttops_checkout_has(const char *root, const char *path)
{
    char whole[PATH_MAX];

    return snprintf(whole, sizeof whole, "%s/%s", root, path) < PATH_MAX && access(whole, F_OK) == 0;
}

/* The output folder would not do as a sign here: `trace` makes one wherever it is run. */
static bool find_above(const char *start, char root[PATH_MAX])
{
    if (!realpath(start, root))
        return false;
    for (char *end = root + strlen(root); end && end > root; end = strrchr(root, '/')) {
        *end = '\0';
        if (ttops_checkout_has(root, "model_tracer/generic_ops_tracer.py"))
            return true;
    }
    return false;
}

static bool find_in_variable(ttops_arena *arena, const char *name, char separator, char root[PATH_MAX])
{
    const char *value = getenv(name);
    ttops_span rest = ttops_span_of(value ? value : "");
    ttops_span entry;

    while (ttops_span_split(&rest, separator, &entry)) {
        const char *path = ttops_arena_copy(arena, entry.data, entry.size);
        if (realpath(path, root) && ttops_checkout_has(root, "model_tracer/traced_operations"))
            return true;
    }
    return false;
}

/* The model runs in the root, so a test that was named from elsewhere gets a name that holds there. Its own name is
 * kept even if it is a link. */
static ttops_status name_test(ttops_arena *arena, const char *test, const char *file, ttops_checkout *checkout,
                              ttops_error *err)
{
    const char *slash = strrchr(file, '/');
    size_t folder_size = slash ? (size_t)(slash - file) + 1 : 0;
    const char *folder = slash ? ttops_arena_copy(arena, file, folder_size) : ".";
    char real[PATH_MAX];

    checkout->test = test;
    if (access(file, F_OK) != 0) {
        if (file[0] != '/' && file[0] != '\0' && ttops_checkout_has(checkout->root, file))
            return TTOPS_OK;
        return ttops_fail(err, TTOPS_INPUT, "there is no test or script '%s', here or in %s", file, checkout->root);
    }
    bool holds_there = file[0] == '/' || (realpath(".", real) && strcmp(real, checkout->root) == 0);
    if (!holds_there && realpath(folder, real))
        checkout->test = ttops_path_from(checkout->root, ttops_path_in(arena, real, test + folder_size));
    return TTOPS_OK;
}

ttops_status ttops_checkout_find(ttops_arena *arena, const char *test, ttops_checkout *checkout, ttops_error *err)
{
    const char *node = test ? strstr(test, "::") : NULL;
    const char *file = node ? ttops_arena_copy(arena, test, (size_t)(node - test)) : test;
    char root[PATH_MAX];

    if (!(file && find_above(file, root)) && !find_above(".", root) &&
        !find_in_variable(arena, "TT_METAL_HOME", '\0', root) && !find_in_variable(arena, "PYTHONPATH", ':', root) &&
        !realpath(".", root))
        return ttops_fail_errno(err, TTOPS_IO, "cannot find the current folder");
    *checkout = (ttops_checkout){ttops_arena_text(arena, root)};
    return file ? name_test(arena, test, file, checkout, err) : TTOPS_OK;
}
