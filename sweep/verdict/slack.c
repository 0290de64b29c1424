/* A verdict as a Slack message. Slack's mrkdwn has no escape for its own marks, so users' text stands only in code,
 * where they mean nothing, and in `verbatim` text, where no link or mention is looked for. */
#include "sweep/verdict/verdict.h"

/* Slack takes 50 blocks, 150 characters in a header and 3,000 in a text. A text here has at most four pieces. */
enum { MOST_FINDINGS = 40, HEADER_BYTES = 150, PIECE_BYTES = 600 };
/* It also refuses a message that is long as a whole, without saying how long one may be. */
enum { ENOUGH_BYTES = 9000 };

#define CODE "```"

static void add_piece(ttops_buf *out, const char *text)
{
    size_t end = out->size + PIECE_BYTES;

    while (*text != '\0' && out->size < end) {
        uint32_t code = 0;
        size_t length = ttops_utf8_decode(text, strnlen(text, 4), &code);

        if (length == 0 || ttops_is_control(code))
            ttops_buf_add_char(out, ' ');
        else if (code == '<' || code == '>' || code == '&')
            ttops_buf_add_text(out, code == '<' ? "&lt;" : code == '>' ? "&gt;" : "&amp;");
        else if (code == '`')
            ttops_buf_add_text(out, "\u02cb"); /* it looks the same, and ends no code */
        else
            ttops_buf_add(out, text, length);
        text += length > 0 ? length : 1;
    }
    ttops_buf_add_text(out, *text != '\0' ? "..." : "");
}

/* Frees the text. */
static void add_section(ttops_json_writer *out, ttops_buf *text)
{
    ttops_json_begin_object(out, NULL);
    ttops_json_add_string(out, "type", "section");
    ttops_json_begin_object(out, "text");
    ttops_json_add_string(out, "type", "mrkdwn");
    ttops_json_add_string(out, "text", ttops_buf_text(text));
    ttops_json_add_boolean(out, "verbatim", true);
    ttops_json_end(out);
    ttops_json_end(out);
    ttops_buf_free(text);
}

/* A headline is ASCII, and holds no users' text. If it is too long, what does not count goes first. */
static void add_header(ttops_json_writer *out, const char *headline, ttops_arena *arena)
{
    size_t size = strlen(headline) <= HEADER_BYTES ? strlen(headline) : strcspn(headline, "(");

    ttops_json_begin_object(out, NULL);
    ttops_json_add_string(out, "type", "header");
    ttops_json_begin_object(out, "text");
    ttops_json_add_string(out, "type", "plain_text");
    ttops_json_add_string(out, "text", ttops_arena_copy(arena, headline, size < HEADER_BYTES ? size : HEADER_BYTES));
    ttops_json_end(out);
    ttops_json_end(out);
}

static void add_finding(ttops_json_writer *out, const ttops_finding *finding, ttops_arena *arena)
{
    ttops_finding_words words = ttops_describe_finding(arena, finding);
    const char *const pieces[][2] = {{words.scope, "\n"}, {words.gist, "\n"}, {words.since, "; "}, {words.cost, ""}};
    const char *joint = "";
    ttops_buf text = {0};

    ttops_buf_printf(&text, "*%s* `%s` %s, %s\n" CODE, ttops_finding_state_name(finding->state), finding->id.text,
                     ttops_finding_kind_name(finding->kind), words.extent);
    for (size_t i = 0; i < TTOPS_COUNT(pieces); i++) {
        if (pieces[i][0]) {
            ttops_buf_add_text(&text, joint);
            add_piece(&text, pieces[i][0]);
            joint = pieces[i][1];
        }
    }
    ttops_buf_add_text(&text, CODE);
    add_section(out, &text);
}

static void add_findings(ttops_json_writer *out, const ttops_bulletin *bulletin, ttops_arena *arena)
{
    const ttops_verdict *verdict = bulletin->verdict;
    const ttops_finding *findings = verdict->findings.items; /* those that lead come first */
    size_t shown = 0;
    ttops_buf text = {0};

    while (shown < verdict->findings.count && ttops_finding_leads(verdict, &findings[shown]) &&
           shown < bulletin->limit && shown < MOST_FINDINGS && out->text.size < ENOUGH_BYTES)
        add_finding(out, &findings[shown++], arena);

    const char *rest = ttops_bulletin_rest(arena, bulletin, shown);
    if (!rest && shown == 0)
        return;
    if (rest)
        ttops_buf_printf(&text, "%s\n", rest);
    ttops_buf_add_text(&text, "To look into one: `");
    add_piece(&text, ttops_bulletin_command(arena, bulletin, "show", findings));
    ttops_buf_add_text(&text, "`\nTo take it off the gate: `");
    add_piece(&text, ttops_bulletin_command(arena, bulletin, "accept", findings));
    ttops_buf_add_char(&text, '`');
    add_section(out, &text);
}

void ttops_write_slack(ttops_json_writer *out, const ttops_bulletin *bulletin)
{
    ttops_arena arena = {0};
    ttops_buf text = {0};

    ttops_verdict_headline(&text, bulletin->verdict);
    ttops_json_begin_object(out, NULL);
    ttops_json_add_string(out, "text", ttops_buf_text(&text));
    ttops_json_add_boolean(out, "unfurl_links", false);
    ttops_json_add_boolean(out, "unfurl_media", false);
    ttops_json_begin_array(out, "blocks");
    add_header(out, ttops_buf_text(&text), &arena);
    add_findings(out, bulletin, &arena);

    ttops_buf_clear(&text);
    ttops_buf_add_text(&text, "Sweep run `");
    add_piece(&text, bulletin->run);
    ttops_buf_add_char(&text, '`');
    for (const ttops_gate *gate = bulletin->gates; gate < bulletin->gates + bulletin->gate_count; gate++) {
        ttops_buf_printf(&text, "\n`--%s` %s: ", gate->name, gate->passed ? "passed" : "*FAILED*");
        add_piece(&text, gate->message);
    }
    add_section(out, &text);
    ttops_json_end(out);
    ttops_json_end(out);
    ttops_arena_free(&arena);
}
