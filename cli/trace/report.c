/* What `trace` says of a run. */
#include "base/io/io.h"
#include "base/json/json.h"
#include "cli/output/output.h"
#include "cli/trace/tracing.h"

static void warn_of_unlisted(const cli_tracing *trace)
{
    const ttops_raw_tally *tally = &trace->folder.tally;

    for (size_t i = 0; i < tally->unlisted.count; i++) {
        const ttops_raw_unlisted *unlisted = &tally->unlisted.items[i];
        ttops_notify(&cli_notices, TTOPS_WARNING, "left out: %zu call%s of '%s', which is not %s", unlisted->files,
                     ttops_plural(unlisted->files), unlisted->operation,
                     tally->filter->has_list ? "in " TTOPS_OPERATION_LIST : "an operation of ttnn");
    }
    if (tally->unlisted.count > 0 && tally->filter->has_list)
        ttops_notify(&cli_notices, TTOPS_NOTE,
                     "to take them, add them to that list; then: ttops trace --load '%s' -o '%s'", trace->folder.path,
                     trace->master);
}

void cli_warn_of_raw_files(const cli_tracing *trace)
{
    const ttops_raw_folder *folder = &trace->folder;
    const ttops_raw_tally *tally = &folder->tally;
    size_t more = tally->unreadable - tally->problems.count;

    for (size_t i = 0; i < tally->problems.count; i++)
        ttops_notify(&cli_notices, TTOPS_WARNING, "left out: %s", tally->problems.items[i]);
    if (more > 0)
        ttops_notify(&cli_notices, TTOPS_WARNING, "left out: %zu more unreadable file%s", more, ttops_plural(more));
    if (folder->of_failed_tests > 0)
        ttops_notify(&cli_notices, TTOPS_WARNING,
                     "left out: %zu call%s of tests that failed or never finished; --include-failed takes them",
                     folder->of_failed_tests, ttops_plural(folder->of_failed_tests));
    if (folder->of_skipped_tests > 0)
        ttops_notify(&cli_notices, TTOPS_NOTE, "left out: %zu call%s of tests that were skipped",
                     folder->of_skipped_tests, ttops_plural(folder->of_skipped_tests));
    if (folder->of_no_test > 0)
        ttops_notify(&cli_notices, TTOPS_NOTE, "left out: %zu call%s made outside any test", folder->of_no_test,
                     ttops_plural(folder->of_no_test));
    if (folder->in_other_folders > 0)
        ttops_notify(&cli_notices, TTOPS_NOTE, "left out: %zu file%s in subfolders of no test",
                     folder->in_other_folders, ttops_plural(folder->in_other_folders));
    warn_of_unlisted(trace);
    if (tally->filtered > 0 && tally->taken == 0 && tally->unlisted.count == 0)
        ttops_notify(&cli_notices, TTOPS_WARNING, "every call was filtered out, since it only moves data");
}

ttops_status cli_save_test_results(const cli_tracing *trace, ttops_error *err)
{
    int64_t passed = (int64_t)trace->folder.tests[TTOPS_TEST_PASSED];
    int64_t failed = (int64_t)trace->folder.tests[TTOPS_TEST_FAILED];
    ttops_buf json = {0};

    if (!trace->master_folder)
        return TTOPS_OK;
    ttops_buf_add_char(&json, '{');
    ttops_json_put_string(&json, "test_path", trace->run.test);
    ttops_json_put_integer(&json, "exit_code", trace->ending.status);
    ttops_json_put_integer(&json, "passed", passed);
    ttops_json_put_integer(&json, "failed", failed);
    ttops_json_put_integer(&json, "total", passed + failed);
    ttops_buf_add_char(&json, '}');
    return ttops_json_save(trace->master_folder, "_test_results.json", &json, err);
}

static void put_count(ttops_buf *json, const char *key, bool is_known, size_t count)
{
    if (is_known)
        ttops_json_put_integer(json, key, (int64_t)count);
    else
        ttops_json_put(json, key, NULL);
}

static void print_json(const cli_tracing *trace)
{
    const ttops_raw_tally *tally = &trace->folder.tally;
    ttops_buf json = {0};

    ttops_buf_add_char(&json, '{');
    ttops_json_put_string(&json, "path", trace->master);
    ttops_json_put(&json, "source", ttops_json_get(&trace->execution, "source"));
    ttops_json_put_string(&json, "trace_uid", trace->run.uid);
    ttops_json_put(&json, "machine_info", &trace->host);
    put_count(&json, "exit_code", !cli_has(trace->args, OPT_LOAD), (size_t)trace->ending.status);
    ttops_json_put_string(&json, "raw_folder", trace->folder.path);
    put_count(&json, "files", true, trace->folder.files);
    put_count(&json, "taken", true, tally->taken);
    put_count(&json, "filtered", true, tally->filtered);
    ttops_json_put_raw(&json, "unlisted", "{");
    for (size_t i = 0; i < tally->unlisted.count; i++)
        put_count(&json, tally->unlisted.items[i].operation, true, tally->unlisted.items[i].files);
    ttops_buf_add_char(&json, '}');
    put_count(&json, "unreadable", true, tally->unreadable);
    put_count(&json, "new_configurations", true, trace->merged.added);
    put_count(&json, "configurations", trace->is_merged, trace->merged.configurations);
    put_count(&json, "operations", trace->is_merged, trace->merged.operations);
    ttops_buf_add_char(&json, '}');
    cli_print_json(&json);
}

static void print_hardware(const ttops_json *host)
{
    const ttops_json *series = ttops_json_get(host, "device_series");
    const char *name = ttops_json_string(ttops_json_item(series, 0) ? ttops_json_item(series, 0) : series);
    const ttops_json *cards = ttops_json_get(host, "card_count");
    const char *board = ttops_json_get_string(host, "board_type");

    cli_field("hardware", "%s %s x%s", board ? board : "?", name ? name : "?", cards ? cards->text : "1");
}

void cli_report_tracing(const cli_tracing *trace)
{
    const ttops_raw_tally *tally = &trace->folder.tally;
    const ttops_master_summary *merged = &trace->merged;
    bool to_stdout = ttops_output_is_standard(trace->master);
    const char *master = to_stdout ? "standard output" : trace->master;

    if (to_stdout)
        cli_print_to_stderr();
    if (cli_has(trace->args, OPT_JSON)) {
        print_json(trace);
        return;
    }
    if (trace->is_merged)
        cli_line("Merged %zu call%s into %s: %zu configuration%s of %zu operation%s, %zu new", tally->taken,
                 ttops_plural(tally->taken), master, merged->configurations, ttops_plural(merged->configurations),
                 merged->operations, ttops_plural(merged->operations), merged->added);
    else
        cli_line("No calls to merge into %s", master);
    cli_field("source", "%s", ttops_json_get_string(&trace->execution, "source"));
    if (trace->run.uid)
        cli_field("trace_uid", "%s", trace->run.uid);
    print_hardware(&trace->host);
    cli_field("raw files", "%zu, of which %zu filtered out and %zu unreadable", trace->folder.files, tally->filtered,
              tally->unreadable);
    if (trace->folder.path && !cli_has(trace->args, OPT_LOAD))
        cli_field("kept in", "%s", trace->folder.path);
    if (trace->ending.status != 0)
        cli_field("failed", "with status %d%s%s", trace->ending.status, trace->ending.signal ? ": " : "",
                  trace->ending.signal ? strsignal(trace->ending.signal) : "");
}
