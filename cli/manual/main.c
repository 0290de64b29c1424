/* Writes the manual's files into the working directory. Only the build runs it. */
#include "cli/manual/manual.h"
#include "cli/output/output.h"
#include "loader/read/read.h"

static ttops_status list_queries(ttops_buf *names, ttops_error *err)
{
    ttops_arena arena = {0};
    ttops_query query;
    ttops_status status = TTOPS_OK;

    for (size_t i = 0; i < ttops_query_count() && (status = ttops_query_at(i, &arena, &query, err)) == TTOPS_OK; i++)
        ttops_buf_printf(names, "%s%s", i > 0 ? " " : "", query.name);
    ttops_arena_free(&arena);
    return status;
}

int main(void)
{
    static const struct {
        const char *path;
        cli_manual_fn *write;
    } files[] = {{"ttops.1", cli_write_man_page},
                 {"ttops.bash", cli_write_bash_completion},
                 {"ttops.zsh", cli_write_zsh_completion}};
    ttops_buf queries = {0};
    ttops_buf text = {0};
    ttops_error err = {0};
    ttops_status status = list_queries(&queries, &err);

    for (size_t i = 0; status == TTOPS_OK && i < TTOPS_COUNT(files); i++) {
        ttops_buf_clear(&text);
        files[i].write(&text, ttops_buf_text(&queries));
        status = ttops_output_save(files[i].path, &text, &err);
    }
    if (status != TTOPS_OK)
        cli_print_error(&err);
    ttops_buf_free(&queries);
    ttops_buf_free(&text);
    return (int)status;
}
