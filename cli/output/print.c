#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>
#include <wchar.h>

#include "cli/output/output.h"

enum { LABEL_WIDTH = 16 };

static bool results_to_stderr;
static int failure; /* the errno of the first */

void cli_print_to_stderr(void)
{
    results_to_stderr = true;
}

const char *cli_make_way_for(const char *path)
{
    if (!path || !ttops_output_is_standard(path))
        return path;
    cli_print_to_stderr();
    return "standard output";
}

static FILE *results(void)
{
    return results_to_stderr ? stderr : stdout;
}

bool cli_prints_to_terminal(void)
{
    return isatty(fileno(results()));
}

static void put(FILE *stream, ttops_buf *text)
{
    if (text->size > 0 && fwrite(text->data, 1, text->size, stream) != text->size && stream == stdout && failure == 0)
        failure = errno;
    ttops_buf_free(text);
}

void cli_print_raw(ttops_buf *text)
{
    put(results(), text);
}

size_t cli_add_visible(ttops_buf *out, const char *text)
{
    size_t width = 0;

    for (size_t left = strlen(text); left > 0;) {
        uint32_t code = 0;
        size_t length = ttops_utf8_decode(text, left, &code);
        size_t before = out->size;

        if (length > 0 && !ttops_is_control(code)) {
            int columns = code < 0x80 ? 1 : wcwidth((wchar_t)code);
            ttops_buf_add(out, text, length);
            width += columns >= 0 ? (size_t)columns : 1;
        } else {
            if (length == 0)
                ttops_buf_printf(out, "\\x%02x", (unsigned char)*text);
            else if (code == '\n' || code == '\t')
                ttops_buf_add_text(out, code == '\n' ? "\\n" : "\\t");
            else
                ttops_buf_printf(out, "\\u%04" PRIx32, code);
            width += out->size - before;
        }
        length += length == 0;
        text += length;
        left -= length;
    }
    return width;
}

/* Ends `line` with the formatted text, and prints it. */
TTOPS_PRINTF(2, 0) static void finish_line(ttops_buf *line, const char *format, va_list arguments)
{
    ttops_buf text = {0};

    ttops_buf_vprintf(&text, format, arguments);
    (void)cli_add_visible(line, ttops_buf_text(&text));
    ttops_buf_add_char(line, '\n');
    ttops_buf_free(&text);
    cli_print_raw(line);
}

void cli_line(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    finish_line(&(ttops_buf){0}, format, arguments);
    va_end(arguments);
}

void cli_print_line(ttops_buf *text)
{
    cli_line("%s", ttops_buf_text(text));
    ttops_buf_free(text);
}

void cli_blank_line(void)
{
    cli_line("%s", "");
}

void cli_heading(const char *format, ...)
{
    va_list arguments;

    cli_blank_line();
    va_start(arguments, format);
    finish_line(&(ttops_buf){0}, format, arguments);
    va_end(arguments);
}

void cli_field(const char *label, const char *format, ...)
{
    ttops_buf line = {0};
    va_list arguments;

    ttops_buf_printf(&line, "  %-*s ", LABEL_WIDTH, label);
    va_start(arguments, format);
    finish_line(&line, format, arguments);
    va_end(arguments);
}

void cli_print_json(ttops_json_writer *json)
{
    ttops_buf text = {0};

    ttops_json_lay_out(json, &text);
    cli_print_raw(&text);
}

/* A URL that was typed in the wrong place ends up in a message, and the message in a CI log. */
static void hide_passwords(ttops_buf *out, const char *text)
{
    while (*text != '\0') {
        size_t kept = 1;
        size_t hidden = 0;

        if (ttops_starts_with(text, "://")) {
            const char *at = memrchr(text, '@', strcspn(text, " "));
            const char *colon = at ? memchr(text + 1, ':', (size_t)(at - text - 1)) : NULL;
            kept = colon ? (size_t)(colon - text) + 1 : 1;
            hidden = colon ? (size_t)(at - colon) - 1 : 0;
        } else if (ttops_starts_with(text, "password=")) {
            kept = strlen("password=");
            hidden = strcspn(text + kept, " &");
        }
        ttops_buf_add(out, text, kept);
        ttops_buf_add_text(out, hidden > 0 ? "***" : "");
        text += kept + hidden;
    }
}

static void remark(const char *label, const char *message)
{
    ttops_buf text = {0};
    ttops_buf line = {0};

    hide_passwords(&text, message);
    ttops_buf_add_text(&line, label);
    (void)cli_add_visible(&line, ttops_buf_text(&text));
    ttops_buf_free(&text);
    ttops_buf_add_char(&line, '\n');
    if (fflush(stdout) != 0 && failure == 0) /* so that a log of both streams is in order */
        failure = errno;
    put(stderr, &line);
}

static void print_notice(void *ctx, ttops_severity severity, const char *message)
{
    remark(severity == TTOPS_WARNING ? "ttops: warning: " : "ttops: ", message);
}

const ttops_notices cli_notices = {.receive = print_notice};

void cli_print_error(const ttops_error *err)
{
    remark("ttops: error: ", err->message);
    if (err->hint[0] != '\0')
        remark("ttops: hint: ", err->hint);
}

ttops_status cli_finish_printing(ttops_error *err)
{
    if (fflush(stdout) == 0 && failure == 0)
        return TTOPS_OK;
    if (failure != 0)
        errno = failure;
    return ttops_fail_errno(err, TTOPS_IO, "cannot write to standard output");
}

void cli_print_defect(void *ctx, const ttops_defect *finding)
{
    const char *rule = ttops_rule_name(finding->rule);

    if (finding->position.line > 0)
        cli_line("%s:%" PRIu64 ":%" PRIu64 ": %s [%s]", finding->file, finding->position.line, finding->position.column,
                 finding->cause, rule);
    else
        cli_line("%s: %s [%s]", finding->file, finding->cause, rule);
    if (finding->path[0] != '\0')
        cli_line("  at %s", finding->path);
    cli_line("  hint: %s", finding->remedy);
}

ttops_status cli_confirm(ttops_error *err, const char *question, ...)
{
    char line[64];
    va_list arguments;

    (void)fflush(stdout);
    va_start(arguments, question);
    (void)vfprintf(stderr, question, arguments);
    va_end(arguments);
    (void)fputs(" [y/N] ", stderr);

    bool answered = fgets(line, sizeof line, stdin) != NULL;
    if (!answered || !isatty(STDIN_FILENO))
        (void)fputc('\n', stderr);
    if (!answered) {
        ttops_error_set(err, TTOPS_USAGE, "there was no answer, so nothing was deleted");
        ttops_error_hint(err, "in a script, pass --yes");
        return TTOPS_USAGE;
    }

    ttops_span answer = ttops_span_trim(ttops_span_of(line));
    if ((answer.size == 1 || answer.size == 3) && strncasecmp(answer.data, "yes", answer.size) == 0)
        return TTOPS_OK;
    ttops_notify(&cli_notices, TTOPS_NOTE, "nothing was deleted");
    return TTOPS_UNMET;
}

ttops_status cli_fail_more_than_agreed(ttops_error *err)
{
    ttops_error_set(err, TTOPS_DATABASE, "the database changed meanwhile, and more would go than you agreed to");
    ttops_error_hint(err, "nothing was deleted; run the command again");
    return TTOPS_DATABASE;
}
