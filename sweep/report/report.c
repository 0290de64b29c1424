#include "sweep/report/report.h"

#include <openssl/evp.h>

#include "base/digest.h"
#include "base/json/json.h"
#include "ttops_page.h"

typedef enum { STYLE, STYLE_HASH, SCRIPT, SCRIPT_HASH, DATA, SLOTS } slot;

/* What stands for each in page.html. */
static const char *const markers[SLOTS] = {
    [STYLE] = "{{style}}",   [STYLE_HASH] = "{{style_hash}}",   [DATA] = "{{data}}",
    [SCRIPT] = "{{script}}", [SCRIPT_HASH] = "{{script_hash}}",
};

/* Inline modules cannot import each other, so the files become one script. Each follows those that it uses. */
static void add_script(ttops_buf *out)
{
    static const char *const files[] = {
        ttops_page_dom,      ttops_page_format,  ttops_page_explore,        ttops_page_table,
        ttops_page_outcomes, ttops_page_summary, ttops_page_trend,          ttops_page_heat_map,
        ttops_page_changes,  ttops_page_errors,  ttops_page_configurations, ttops_page_main,
    };

    for (size_t i = 0; i < TTOPS_COUNT(files); i++) {
        ttops_buf_add_char(out, '\n');
        ttops_buf_add_text(out, files[i]);
    }
}

/* The page's policy admits a script or a style by this hash alone. */
static ttops_status add_policy_hash(ttops_buf *out, const ttops_buf *source, ttops_error *err)
{
    unsigned char base64[(TTOPS_DIGEST_SIZE + 2) / 3 * 4 + 1];
    ttops_digest digest;

    if (ttops_buf_status(source, err) != TTOPS_OK ||
        ttops_digest_of(source->data, source->size, &digest, err) != TTOPS_OK)
        return err->status;
    ttops_buf_add(out, base64, (size_t)EVP_EncodeBlock(base64, digest.bytes, TTOPS_DIGEST_SIZE));
    return TTOPS_OK;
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
    ttops_buf json = {0};

    ttops_buf_add_char(&json, '{');
    ttops_json_put_raw(&json, "selection", "{");
    ttops_json_put_string(&json, "manifest", selection->manifest);
    ttops_json_put_string(&json, "scope", selection->scope);
    ttops_json_put_string(&json, "expected", selection->expected);
    ttops_buf_add_char(&json, '}');
    ttops_correlation_put_members(&json, correlation);
    ttops_buf_add_char(&json, '}');

    add_inert_json(out, ttops_buf_text(&json));
    out->failed |= json.failed;
    ttops_buf_free(&json);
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
            page->failed |= contents[found].failed;
            html += strlen(markers[found]);
        }
    }
}

ttops_status ttops_report_write(ttops_buf *page, const ttops_correlation *correlation,
                                const ttops_report_selection *selection, ttops_error *err)
{
    ttops_buf contents[SLOTS] = {{0}};

    ttops_buf_add_text(&contents[STYLE], ttops_page_style);
    add_script(&contents[SCRIPT]);
    add_data(&contents[DATA], correlation, selection);

    ttops_status status = add_policy_hash(&contents[STYLE_HASH], &contents[STYLE], err);
    if (status == TTOPS_OK)
        status = add_policy_hash(&contents[SCRIPT_HASH], &contents[SCRIPT], err);
    if (status == TTOPS_OK) {
        fill_in(page, ttops_page_page, contents);
        status = ttops_buf_status(page, err);
    }
    for (slot each = 0; each < SLOTS; each++)
        ttops_buf_free(&contents[each]);
    return status;
}
