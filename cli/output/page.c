#include "cli/output/output.h"

enum { INDENT = 2 };

static void add_block(cli_page *page, cli_block block, const char *format, va_list arguments) TTOPS_PRINTF(3, 0);

static void add_block(cli_page *page, cli_block block, const char *format, va_list arguments)
{
    ttops_buf_vprintf(&block.text, format, arguments);
    ttops_list_push(page, block);
}

void cli_page_add(cli_page *page, cli_block_kind kind, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_block(page, (cli_block){kind}, format, arguments);
    va_end(arguments);
}

void cli_page_add_field(cli_page *page, const char *label, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_block(page, (cli_block){CLI_BLOCK_FIELD, label}, format, arguments);
    va_end(arguments);
}

void cli_page_add_table(cli_page *page, ttops_table *table)
{
    ttops_list_push(page, (cli_block){CLI_BLOCK_TABLE, .table = *table});
    *table = (ttops_table){0};
}

static void print_as_text(cli_block *block, cli_block_kind before)
{
    bool is_under_caption = before == CLI_BLOCK_CAPTION;

    if (block->kind == CLI_BLOCK_HEADING || block->kind == CLI_BLOCK_CAPTION || before == CLI_BLOCK_TABLE ||
        (block->kind == CLI_BLOCK_TABLE && !is_under_caption))
        cli_blank_line();
    if (block->kind == CLI_BLOCK_TABLE)
        cli_print_table(&block->table, is_under_caption ? INDENT : 0);
    else if (block->kind == CLI_BLOCK_FIELD)
        cli_field(block->label, "%s", ttops_buf_text(&block->text));
    else
        cli_line("%s", ttops_buf_text(&block->text));
}

static void print_as_markdown(cli_block *block, cli_block_kind before)
{
    static const char *const marks[] = {
        [CLI_BLOCK_TITLE] = "## ", [CLI_BLOCK_HEADING] = "### ", [CLI_BLOCK_CAPTION] = "#### ", [CLI_BLOCK_LINE] = ""};
    ttops_buf out = {0};

    if (block->kind != CLI_BLOCK_TITLE && (block->kind != CLI_BLOCK_FIELD || before != CLI_BLOCK_FIELD))
        ttops_buf_add_char(&out, '\n');
    if (block->kind == CLI_BLOCK_TABLE) {
        ttops_markdown_table(&out, &block->table);
    } else {
        if (block->kind == CLI_BLOCK_FIELD)
            ttops_buf_printf(&out, "- **%s:** ", block->label);
        else
            ttops_buf_add_text(&out, marks[block->kind]);
        ttops_markdown_text(&out, ttops_buf_text(&block->text));
        ttops_buf_add_char(&out, '\n');
    }
    cli_print_raw(&out);
}

void cli_print_page(cli_page *page, bool as_markdown)
{
    for (size_t i = 0; i < page->count; i++)
        (as_markdown ? print_as_markdown : print_as_text)(&page->items[i],
                                                          i > 0 ? page->items[i - 1].kind : CLI_BLOCK_TITLE);
}

void cli_page_free(cli_page *page)
{
    for (size_t i = 0; i < page->count; i++) {
        ttops_buf_free(&page->items[i].text);
        ttops_table_free(&page->items[i].table);
    }
    ttops_list_free(page);
}
