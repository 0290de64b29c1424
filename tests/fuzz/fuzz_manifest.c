/* Manifests: one that is taken can be resolved, and adding a draft to it changes nothing else. */
#include "sweep/manifest/manifest.h"
#include "tests/fuzz/fuzz.h"

enum { DRAFT_ID = 77 };

#define DRAFT_UID "it's #1: \"é\""

static void resolve(const ttops_manifest *manifest)
{
    ttops_catalog catalog = {0};
    ttops_table traces = {0};
    ttops_error err;

    ttops_catalog_of_registry(manifest, &catalog);
    (void)fuzz_accepted(
        ttops_resolve(manifest, &(ttops_resolve_options){.notices = &fuzz_notices}, &catalog, &traces, &err), &err);
    ttops_list_free(&catalog.holdings);
    ttops_table_free(&traces);
}

static ttops_table new_run(void)
{
    static const char *const cells[][2] = {{"trace_uid", DRAFT_UID},
                                           {"models", "[\"heron\",\"no\"]"},
                                           {"config_count", "3"},
                                           {"loaded_at", "2026-04-01"},
                                           {"board_type"},
                                           {"device_series"},
                                           {"card_count"},
                                           {"tt_metal_sha"},
                                           {"pytest_args"},
                                           {"tt_kmd"},
                                           {"tt_smi"},
                                           {"tt_firmware"}};
    ttops_table run = {0};

    ttops_table_add_column(&run, "trace_run_id", TTOPS_COLUMN_NUMBER);
    for (size_t i = 0; i < TTOPS_COUNT(cells); i++)
        ttops_table_add_column(&run, cells[i][0], TTOPS_COLUMN_TEXT);
    ttops_table_add_integer(&run, DRAFT_ID);
    for (size_t i = 0; i < TTOPS_COUNT(cells); i++)
        ttops_table_add(&run, cells[i][1]);
    return run;
}

/* A block of text that ends the file gains the line breaks that come before the draft. */
static bool same_text(const char *before, const char *after)
{
    if (!ttops_starts_with(after, before))
        return false;
    after += strlen(before);
    return after[strspn(after, "\n")] == '\0';
}

static bool same_value(const ttops_yaml *left, const ttops_yaml *right)
{
    if (!left || !right || left->type != right->type || left->count != right->count)
        return left == right;
    for (size_t i = 0; i < left->count; i++)
        if (!same_value(left->items[i], right->items[i]) ||
            (left->type == TTOPS_YAML_MAP && !same_value(left->keys[i], right->keys[i])))
            return false;
    return left->type != TTOPS_YAML_SCALAR || same_text(left->text, right->text);
}

static void require_only_draft_added(const ttops_manifest *before, const ttops_manifest *after)
{
    const ttops_registry_entry *draft = ttops_manifest_entry(after, DRAFT_ID);
    const ttops_yaml *old_entries = ttops_yaml_get(before->root, "registry");
    const ttops_yaml *new_entries = ttops_yaml_get(after->root, "registry");

    require(draft && !draft->is_active && draft->models.count == 2 && ttops_text_order(draft->uid, DRAFT_UID) == 0);
    require(same_value(before->scopes, after->scopes));
    for (size_t i = 0; i < before->registry.count; i++)
        require(same_value(old_entries->items[i], new_entries->items[i]));
}

static void add_draft(const ttops_manifest *manifest)
{
    ttops_table run = new_run();
    ttops_manifest edited = {.file.name = "edited"};
    ttops_error err;
    size_t added = 0;

    if (fuzz_accepted(ttops_add_drafts(manifest, &run, 0, &edited.file.text, &added, &err), &err) && added > 0) {
        require_ok(ttops_manifest_parse(&edited, NULL, &err), &err);
        require_only_draft_added(manifest, &edited);
    }
    ttops_manifest_free(&edited);
    ttops_table_free(&run);
}

void fuzz(ttops_span input)
{
    ttops_manifest manifest = {0};
    ttops_error err;

    if (fuzz_accepted(ttops_manifest_read(fuzz_file(input), &fuzz_notices, &manifest, &err), &err)) {
        resolve(&manifest);
        add_draft(&manifest);
    }
    ttops_manifest_free(&manifest);
}
