/* Runs a model as upstream's tracer does. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io/io.h"
#include "base/text.h"
#include "base/time.h"
#include "cli/output/output.h"
#include "cli/trace/tracing.h"

#define OWN_PYTHON "python_env/bin/python"

enum { COLLECTION_SECONDS = 60, LONGEST_NAME = 120, MOST_TRIES = 1000, MOST_OWN_WORDS = 10 };

/* models/demo.py::test_one[a/b] gives demo_test_one[a_b]. */
static void add_name(ttops_buf *path, const char *test)
{
    const char *file_end = strstr(test, "::") ? strstr(test, "::") : test + strlen(test);
    const char *slash = memrchr(test, '/', (size_t)(file_end - test));
    size_t limit = path->size + LONGEST_NAME;

    for (const char *next = slash ? slash + 1 : test; *next != '\0' && path->size < limit;) {
        if (ttops_starts_with(next, ".py")) {
            next += strlen(".py");
            continue;
        }
        next += ttops_starts_with(next, "::");
        ttops_buf_add_char(path, (char)(*next > ' ' && *next <= '~' && !strchr("/:", *next) ? *next : '_'));
        next++;
    }
}

ttops_status cli_make_raw_folder(cli_tracing *trace, ttops_error *err)
{
    const char *parent =
        ttops_path_in(&trace->arena, trace->checkout.root, "generated/ttnn/reports/operation_parameters");
    ttops_buf path = {.failed = trace->arena.failed};

    if (ttops_make_folders(parent, err) != TTOPS_OK)
        return err->status;
    ttops_buf_printf(&path, "%s/", parent);
    add_name(&path, trace->checkout.test);
    ttops_buf_printf(&path, "_%s", ttops_local_time(TTOPS_TIME_COMPACT).text);

    size_t size = path.size;
    ttops_status status = TTOPS_OK;
    for (int attempt = 2; status == TTOPS_OK && !path.failed && mkdir(ttops_buf_text(&path), 0777) != 0; attempt++) {
        if (errno != EEXIST || attempt > MOST_TRIES)
            status = ttops_fail_errno(err, TTOPS_IO, "cannot create '%s'", ttops_buf_text(&path));
        path.size = size;
        ttops_buf_printf(&path, "_%d", attempt);
    }
    if (status == TTOPS_OK &&
        (path.failed || !(trace->folder.path = ttops_arena_text(&trace->arena, ttops_buf_text(&path)))))
        status = ttops_fail_memory(err);
    ttops_buf_free(&path);
    return status;
}

static const char *find_python(cli_tracing *trace)
{
    if (ttops_checkout_has(trace->checkout.root, OWN_PYTHON))
        return ttops_path_in(&trace->arena, trace->checkout.root, OWN_PYTHON);
    return ttops_is_on_path("python3") || !ttops_is_on_path("python") ? "python3" : "python";
}

/* pytest's status is 0 only if it finds tests. */
static ttops_status is_for_pytest(cli_tracing *trace, const char *python, bool *answer, ttops_error *err)
{
    const char *test = trace->checkout.test;
    const char *const argv[] = {python, "-m", "pytest", test, "--collect-only", "-q", NULL};
    ttops_buf listing = {0};

    *answer = strstr(test, "::") != NULL;
    if (*answer)
        return TTOPS_OK;

    ttops_status status = ttops_process_ask(&(ttops_command){argv, trace->checkout.root}, COLLECTION_SECONDS * 1000,
                                            &listing, &trace->ending, err);
    ttops_buf_free(&listing);
    *answer = trace->ending.status == 0;
    if (trace->ending.timed_out)
        ttops_notify(&cli_notices, TTOPS_WARNING,
                     "pytest did not collect %s within %d s, so it runs as a script; FILE::TEST always goes to pytest",
                     test, COLLECTION_SECONDS);
    return status;
}

static void list_words(const cli_tracing *trace, const char *python, bool uses_pytest, const char **words)
{
    *words++ = python;
    if (uses_pytest) {
        *words++ = "-m";
        *words++ = "pytest";
    }
    *words++ = trace->checkout.test;
    if (uses_pytest) {
        *words++ = "-v";
        *words++ = "-s";
        *words++ = "--timeout=0";
    }
    /* In older trees the root conftest has the option. */
    if (uses_pytest && ttops_checkout_has(trace->checkout.root, "model_tracer/tracer_pytest_plugin.py")) {
        *words++ = "-p";
        *words++ = "model_tracer.tracer_pytest_plugin";
    }
    *words++ = "--trace-params";
    for (size_t i = 0; i < trace->args->passed_count; i++)
        *words++ = trace->args->passed[i];
    *words = NULL;
}

ttops_status cli_run_model(cli_tracing *trace, ttops_error *err)
{
    const char *python = find_python(trace);
    const char **argv =
        ttops_arena_alloc(&trace->arena, (MOST_OWN_WORDS + trace->args->passed_count + 1) * sizeof *argv);
    bool output_is_taken = cli_has(trace->args, OPT_JSON) || !trace->master_folder;
    bool uses_pytest = false;
    ttops_buf folder = {0};

    if (!argv || trace->arena.failed)
        return ttops_fail_memory(err);
    if (!strchr(python, '/') && !ttops_is_on_path(python)) {
        ttops_error_set(err, TTOPS_IO, "there is no Python on PATH to run the model with");
        ttops_error_hint(err, "activate the environment that has ttnn, or install python3");
        return TTOPS_IO;
    }
    if (is_for_pytest(trace, python, &uses_pytest, err) != TTOPS_OK)
        return err->status;
    if (trace->ending.interruption) {
        trace->ending = (ttops_ending){.interruption = trace->ending.interruption};
        return TTOPS_OK;
    }
    list_words(trace, python, uses_pytest, argv);
    ttops_notify(&cli_notices, TTOPS_NOTE, "running %s %s", trace->checkout.test,
                 uses_pytest ? "with pytest" : "as a script");

    ttops_buf_printf(&folder, "TTNN_OPERATION_TRACE_DIR=%s", trace->folder.path);
    const char *const settings[] = {ttops_buf_text(&folder),
                                    "TTNN_CONFIG_OVERRIDES={\"enable_fast_runtime_mode\": false}", NULL};
    ttops_status status = ttops_buf_status(&folder, err);
    if (status == TTOPS_OK)
        status = ttops_process_run(&(ttops_command){argv, trace->checkout.root, settings},
                                   output_is_taken ? STDERR_FILENO : STDOUT_FILENO, &trace->ending, err);
    ttops_buf_free(&folder);
    return status;
}
