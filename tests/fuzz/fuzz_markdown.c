/* Markdown: no text can end its line or cell, or become markup. */
#include "base/formats/formats.h"
#include "tests/fuzz/fuzz.h"

static void require_one_line(ttops_span text)
{
    uint32_t code = 0;

    for (size_t i = 0, length = 0; i < text.size; i += length)
        require((length = ttops_utf8_decode(text.data + i, text.size - i, &code)) > 0 && !ttops_is_control(code));
}

static void require_no_markup(const char *text)
{
    require(!strpbrk(text, "<>") && !strstr(text, "://"));
    for (const char *next = text; *next != '\0'; next++) {
        require(!strchr("`*[]|~$!", *next));
        if (*next == '\\')
            require(*++next != '\0');
        if (*next == '@')
            require(ttops_starts_with(next + 1, "&#8203;"));
    }
}

void fuzz(ttops_span input)
{
    const char *text = fuzz_text(input);
    ttops_buf out = {0};

    ttops_markdown_text(&out, text);
    ttops_span escaped = fuzz_take(&out);
    require_one_line(escaped);
    require_no_markup(escaped.data);

    ttops_markdown_code(&out, text);
    ttops_span code = fuzz_take(&out);
    require_one_line(code);
    require(fuzz_same(code, escaped) || (code.data[0] == '`' && 1 + strcspn(code.data + 1, "`|") == code.size - 1));
}
