#include <errno.h>
#include <sys/stat.h>

#include "base/time.h"
#include "cli/output/output.h"
#include "cli/trace/model.h"

#define OWN_PYTHON "python_env/bin/python"

enum { COLLECTION_SECONDS = 60, LONGEST_NAME = 120, MOST_TRIES = 1000, MOST_OWN_WORDS = 10 };

/* models/demo.py::test_one[a/b] gives demo_test_one[a_b]. */
static const char *name_after(const char *test, ttops_arena *arena)
{
    const char *file_end = strstr(test, "::") ? strstr(test, "::") : test + strlen(test);
    const char *slash = memrchr(test, '/', (size_t)(file_end - test));
    char name[LONGEST_NAME];
    size_t size = 0;

    for (const char *next = slash ? slash + 1 : test; *next != '\0' && size < sizeof name;) {
        if (ttops_starts_with(next, ".py")) {
            next += strlen(".py");
            continue;
        }
        next += ttops_starts_with(next, "::");
        name[size++] = (char)(*next > ' ' && *next <= '~' && !strchr("/:", *next) ? *next : '_');
        next++;
    }
    return ttops_arena_copy(arena, name, size);
}

ttops_status cli_make_raw_folder(const ttops_checkout *checkout, ttops_arena *arena, const char **path,
                                 ttops_error *err)
{
    const char *parent = ttops_path_in(arena, checkout->root, "generated/ttnn/reports/operation_parameters");
    const char *first = ttops_arena_printf(arena, "%s/%s_%s", parent, name_after(checkout->test, arena),
                                           ttops_local_time(TTOPS_TIME_COMPACT).text);

    if (ttops_make_folders(parent, err) != TTOPS_OK)
        return err->status;
    *path = first;
    for (int attempt = 2; mkdir(*path, 0777) != 0; attempt++) {
        if (errno != EEXIST || attempt > MOST_TRIES)
            return ttops_fail_errno(err, TTOPS_IO, "cannot create '%s'", *path);
        *path = ttops_arena_printf(arena, "%s_%d", first, attempt);
    }
    return TTOPS_OK;
}

static const char *find_python(const ttops_checkout *checkout, ttops_arena *arena)
{
    if (ttops_checkout_has(checkout->root, OWN_PYTHON))
        return ttops_path_in(arena, checkout->root, OWN_PYTHON);
    return ttops_is_on_path("python3") || !ttops_is_on_path("python") ? "python3" : "python";
}

/* pytest's status is 0 only if it finds tests. */
static ttops_status is_for_pytest(const ttops_checkout *checkout, const char *python, bool *answer,
                                  ttops_ending *ending, ttops_error *err)
{
    const char *test = checkout->test;
    const char *const argv[] = {python, "-m", "pytest", test, "--collect-only", "-q", NULL};
    ttops_buf listing = {0};

    *answer = strstr(test, "::") != NULL;
    if (*answer)
        return TTOPS_OK;

    ttops_status status =
        ttops_process_ask(&(ttops_command){argv, checkout->root}, COLLECTION_SECONDS * 1000, &listing, ending, err);
    ttops_buf_free(&listing);
    *answer = ending->status == 0;
    if (ending->timed_out)
        ttops_notify(&cli_notices, TTOPS_WARNING,
                     "pytest did not collect %s within %d s, so it runs as a script; FILE::TEST always goes to pytest",
                     test, COLLECTION_SECONDS);
    return status;
}

static void list_words(const cli_args *args, const ttops_checkout *checkout, const char *python, bool uses_pytest,
                       const char **words)
{
    *words++ = python;
    if (uses_pytest) {
        *words++ = "-m";
        *words++ = "pytest";
    }
    *words++ = checkout->test;
    if (uses_pytest) {
        *words++ = "-v";
        *words++ = "-s";
        *words++ = "--timeout=0";
    }
    /* In older trees the root conftest has the option. */
    if (uses_pytest && ttops_checkout_has(checkout->root, "model_tracer/tracer_pytest_plugin.py")) {
        *words++ = "-p";
        *words++ = "model_tracer.tracer_pytest_plugin";
    }
    *words++ = "--trace-params";
    for (size_t i = 0; i < args->passed_count; i++)
        *words++ = args->passed[i];
    *words = NULL;
}

ttops_status cli_run_model(const cli_args *args, const ttops_checkout *checkout, const char *folder, int output,
                           ttops_ending *ending, ttops_error *err)
{
    const char *python = find_python(checkout, args->arena);
    const char **argv = ttops_arena_alloc(args->arena, (MOST_OWN_WORDS + args->passed_count + 1) * sizeof *argv);
    bool uses_pytest = false;

    if (!strchr(python, '/') && !ttops_is_on_path(python)) {
        ttops_error_set(err, TTOPS_IO, "there is no Python on PATH to run the model with");
        ttops_error_hint(err, "activate the environment that has ttnn, or install python3");
        return TTOPS_IO;
    }
    if (is_for_pytest(checkout, python, &uses_pytest, ending, err) != TTOPS_OK)
        return err->status;
    if (ending->interruption) {
        *ending = (ttops_ending){.interruption = ending->interruption};
        return TTOPS_OK;
    }
    list_words(args, checkout, python, uses_pytest, argv);
    ttops_notify(&cli_notices, TTOPS_NOTE, "running %s %s", checkout->test,
                 uses_pytest ? "with pytest" : "as a script");

    const char *const settings[] = {ttops_arena_printf(args->arena, "TTNN_OPERATION_TRACE_DIR=%s", folder),
                                    "TTNN_CONFIG_OVERRIDES={\"enable_fast_runtime_mode\": false}", NULL};
    return ttops_process_run(&(ttops_command){argv, checkout->root, settings}, output, ending, err);
}
