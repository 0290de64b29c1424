#include "sweep/report/report.h"

#include <openssl/evp.h>

#include "base/digest.h"
#include "ttops_page.h"

typedef enum { STYLE, STYLE_HASH, SCRIPT, SCRIPT_HASH, DATA, SLOTS } slot;

/* What stands for each in page.html. */
static const char *const markers[SLOTS] = {
    [STYLE] = "{{style}}",   [STYLE_HASH] = "{{style_hash}}",   [DATA] = "{{data}}",
    [SCRIPT] = "{{script}}", [SCRIPT_HASH] = "{{script_hash}}",
};

/* Inline modules cannot import each other, so the files become one script. Each follows those that it uses. */
static const char *const scripts[] = {
    ttops_page_dom,      ttops_page_format,  ttops_page_explore,        ttops_page_table,
    ttops_page_outcomes, ttops_page_summary, ttops_page_trend,          ttops_page_heat_map,
    ttops_page_changes,  ttops_page_errors,  ttops_page_configurations, ttops_page_main,
};

/* The page's policy admits a script or a style by this hash alone. */
static void add_policy_hash(ttops_buf *out, const ttops_buf *source)
{
    unsigned char base64[(TTOPS_DIGEST_SIZE + 2) / 3 * 4 + 1];
    ttops_digest digest = ttops_sha256(source->data, source->size);

    ttops_buf_add(out, base64, (size_t)EVP_EncodeBlock(base64, digest.bytes, TTOPS_DIGEST_SIZE));
}

/* Only "<" can end a script element or start a comment in it. JSON has it only in strings, where it can be escaped. */
static void add_inert_json(ttops_buf *out, const char *json)
{
    for (const char *bracket; (bracket = strchr(json, '<')); json = bracket + 1) {
        ttops_buf_add(out, json, (size_t)(bracket - json));
        ttops_buf_add_text(out, "\\u003c");
    }
    ttops_buf_add_text(out, json);
}

static void add_data(ttops_buf *out, const ttops_correlation *correlation, const ttops_report_selection *selection)
{
    ttops_json_writer json = {0};

    ttops_json_begin_object(&json, NULL);
    ttops_json_begin_object(&json, "selection");
    ttops_json_add_string(&json, "manifest", selection->manifest);
    ttops_json_add_string(&json, "scope", selection->scope);
    ttops_json_add_string(&json, "expected", selection->expected);
    ttops_json_end(&json);
    ttops_correlation_add_members(&json, correlation);
    add_inert_json(out, ttops_json_finish(&json));
    ttops_buf_free(&json.text);
}

/* One pass over the template, so that a marker in users' text is never taken for one. */
static void fill_in(ttops_buf *page, const char *html, const ttops_buf contents[SLOTS])
{
    while (*html != '\0') {
        slot found = 0;

        while (found < SLOTS && !ttops_starts_with(html, markers[found]))
            found++;
        if (found == SLOTS) {
            ttops_buf_add_char(page, *html++);
        } else {
            ttops_buf_add(page, contents[found].data, contents[found].size);
            html += strlen(markers[found]);
        }
    }
}

void ttops_report_write(ttops_buf *page, const ttops_correlation *correlation, const ttops_report_selection *selection)
{
    ttops_buf contents[SLOTS] = {{0}};

    ttops_buf_add_text(&contents[STYLE], ttops_page_style);
    for (size_t i = 0; i < TTOPS_COUNT(scripts); i++)
        ttops_buf_printf(&contents[SCRIPT], "\n%s", scripts[i]);
    add_data(&contents[DATA], correlation, selection);
    add_policy_hash(&contents[STYLE_HASH], &contents[STYLE]);
    add_policy_hash(&contents[SCRIPT_HASH], &contents[SCRIPT]);
    fill_in(page, ttops_page_page, contents);
    for (slot each = 0; each < SLOTS; each++)
        ttops_buf_free(&contents[each]);
}
