#include "sweep/manifest/manifest.h"

#include <inttypes.h>

typedef struct {
    int64_t trace;
    const char *model; /* NULL stands for the trace itself */
} choice;

typedef struct {
    const ttops_manifest *manifest;
    const ttops_resolve_options *options;
    ttops_catalog *catalog;
    ttops_intern filter;
    TTOPS_LIST(choice) choices; /* each once, a trace before its models */
} resolver;

void ttops_catalog_of_registry(const ttops_manifest *manifest, ttops_catalog *catalog)
{
    catalog->name = "the registry";
    for (size_t i = 0; i < manifest->registry.count; i++) {
        const ttops_registry_entry *entry = &manifest->registry.items[i];
        for (size_t j = 0; j == 0 || j < entry->models.count; j++) {
            const char *model = j < entry->models.count ? entry->models.items[j].text : NULL;
            ttops_list_push(&catalog->holdings, (ttops_holding){entry->id, entry->uid, model});
        }
    }
    /* With no registry at all there is nothing to doubt a pin with. */
    for (size_t i = 0; manifest->registry.count == 0 && i < manifest->targets.count; i++) {
        ttops_mentions pins = manifest->targets.items[i].traces;
        for (size_t j = 0; j < pins.count; j++)
            ttops_list_push(&catalog->holdings, (ttops_holding){.trace = pins.items[j].id});
    }
}

static bool is_in_scope(const resolver *state, const ttops_target *target)
{
    return !state->options->scope || strcmp(target->scope, state->options->scope) == 0;
}

static bool has_filter(const resolver *state)
{
    return ttops_intern_count(&state->filter) > 0;
}

static bool passes_filter(const resolver *state, const char *model)
{
    return !has_filter(state) || ttops_intern_find(&state->filter, model, strlen(model)) != TTOPS_NONE;
}

static ttops_status check_scope(const resolver *state, ttops_error *err)
{
    const ttops_yaml *scopes = state->manifest->scopes;
    ttops_suggestion suggestion = {.typed = state->options->scope};
    ttops_buf known = {0};

    if (!suggestion.typed || ttops_yaml_get(scopes, suggestion.typed))
        return TTOPS_OK;
    for (size_t i = 0; scopes && i < scopes->count; i++) {
        ttops_suggestion_offer(&suggestion, scopes->keys[i]->text);
        ttops_buf_printf(&known, "%s%s", i > 0 ? ", " : "its scopes are ", scopes->keys[i]->text);
    }
    ttops_error_set(err, TTOPS_INPUT, "%s has no scope '%s'", state->manifest->file.name, suggestion.typed);
    ttops_suggestion_hint(&suggestion, known.size > 0 ? ttops_buf_text(&known) : "it has no targets at all", err);
    ttops_buf_free(&known);
    return TTOPS_INPUT;
}

/* Offers the suggestion every model that a target in scope lists, until one is what was typed. */
static bool is_listed_in_scope(const resolver *state, ttops_suggestion *suggestion)
{
    for (size_t i = 0; i < state->manifest->targets.count; i++) {
        const ttops_target *target = &state->manifest->targets.items[i];
        if (!is_in_scope(state, target))
            continue;
        if (ttops_mentions_find(target->models, suggestion->typed))
            return true;
        for (size_t j = 0; j < target->models.count; j++)
            ttops_suggestion_offer(suggestion, target->models.items[j].text);
    }
    return false;
}

/* One filter may serve several scopes, so a model that this one lacks is only a warning. */
static ttops_status check_filter(const resolver *state, ttops_error *err)
{
    const char *scope = state->options->scope;
    size_t count = ttops_intern_count(&state->filter);
    size_t unlisted = 0;

    for (size_t i = 0; i < count; i++) {
        ttops_suggestion suggestion = {.typed = ttops_intern_text(&state->filter, i)};
        if (is_listed_in_scope(state, &suggestion))
            continue;
        ttops_error_set(err, TTOPS_INPUT, "%s: no target%s%s lists the model '%s'", state->manifest->file.name,
                        scope ? " of " : "", scope ? scope : "", suggestion.typed);
        ttops_suggestion_hint(&suggestion, "--models-filter takes the names that stand after 'model:'", err);
        if (++unlisted == count)
            return TTOPS_INPUT;
        ttops_notify(state->options->notices, TTOPS_WARNING, "%s; %s", err->message, err->hint);
    }
    return TTOPS_OK;
}

static ttops_status read_filter(resolver *state, ttops_error *err)
{
    const char *list = state->options->models_filter;
    ttops_span name;

    for (ttops_span rest = ttops_span_of(list ? list : ""); ttops_span_split(&rest, ',', &name);) {
        name = ttops_span_trim(name);
        if (name.size > 0)
            (void)ttops_intern_bytes(&state->filter, name.data, name.size);
    }
    return check_filter(state, err);
}

/* That the trace exists, and is the one that the registry means. */
static ttops_status check_trace(const resolver *state, int64_t id, size_t place, ttops_error *err)
{
    const ttops_catalog *catalog = state->catalog;
    const ttops_registry_entry *entry = ttops_manifest_entry(state->manifest, id);

    for (size_t i = 0; i < catalog->holdings.count; i++) {
        const ttops_holding *holding = &catalog->holdings.items[i];
        if (holding->trace != id)
            continue;
        if (!entry || !entry->uid || ttops_text_order(entry->uid, holding->uid) == 0)
            return TTOPS_OK;
        ttops_text_file_error(&state->manifest->file, entry->place, err,
                              "trace %" PRId64 " has the uid '%s' here, but '%s' in %s", id, entry->uid, holding->uid,
                              catalog->name);
        ttops_error_hint(err, "the manifest is that of another database; check --db, or see 'ttops import --help'");
        return TTOPS_INPUT;
    }
    ttops_text_file_error(&state->manifest->file, place, err, "%s has no trace %" PRId64, catalog->name, id);
    ttops_error_hint(err, entry ? "check --db, or bring the trace over with 'ttops import'"
                                : "correct the id; 'ttops list-traces' lists those in the database");
    return TTOPS_INPUT;
}

static void record(resolver *state, int64_t trace, const char *model)
{
    for (size_t i = 0; i < state->choices.count; i++)
        if (state->choices.items[i].trace == trace && ttops_text_order(state->choices.items[i].model, model) == 0)
            return;
    ttops_list_push(&state->choices, (choice){trace, model});
}

/* Chooses one model of a trace, or all for NULL. Returns whether the trace has it. */
static bool choose(resolver *state, int64_t trace, const char *model)
{
    bool found = false;

    for (size_t i = 0; i < state->catalog->holdings.count; i++) {
        ttops_holding *holding = &state->catalog->holdings.items[i];
        if (holding->trace != trace || (model && holding->model && strcmp(model, holding->model) != 0))
            continue;
        holding->is_chosen = found = true;
        record(state, trace, NULL);
        record(state, trace, model ? model : holding->model);
    }
    return found;
}

/* Reports a model that none of the traces meant for it has. */
static ttops_status fail_missing_model(const resolver *state, const ttops_mention *model, ttops_error *err)
{
    const ttops_catalog *catalog = state->catalog;
    const ttops_holding *elsewhere = NULL;
    ttops_suggestion suggestion = {.typed = model->text};

    for (size_t i = 0; i < catalog->holdings.count; i++) {
        const ttops_holding *holding = &catalog->holdings.items[i];
        if (ttops_text_order(holding->model, model->text) == 0)
            elsewhere = holding;
        if (holding->model)
            ttops_suggestion_offer(&suggestion, holding->model);
    }
    if (elsewhere) {
        ttops_text_file_error(&state->manifest->file, model->place, err,
                              "in %s, the model '%s' is not in the traces that this target takes", catalog->name,
                              model->text);
        ttops_error_hint(err, "trace %" PRId64 " has it", elsewhere->trace);
    } else {
        ttops_text_file_error(&state->manifest->file, model->place, err, "%s has no model '%s'", catalog->name,
                              model->text);
        ttops_suggestion_hint(&suggestion, "'ttops list-traces' shows the models of each trace", err);
    }
    return TTOPS_INPUT;
}

static bool has_model(const resolver *state, int64_t trace, const char *model)
{
    for (size_t i = 0; i < state->catalog->holdings.count; i++) {
        const ttops_holding *holding = &state->catalog->holdings.items[i];
        if (holding->trace == trace && (!holding->model || strcmp(holding->model, model) == 0))
            return true;
    }
    return false;
}

static bool is_in_a_pin(const resolver *state, const ttops_target *target, const char *model)
{
    for (size_t i = 0; i < target->traces.count; i++)
        if (has_model(state, target->traces.items[i].id, model))
            return true;
    return false;
}

/* Under a filter, a trace whose registry entry lists only other models need not exist. */
static bool is_filtered_out(const resolver *state, const ttops_target *target, int64_t trace)
{
    const ttops_registry_entry *entry = ttops_manifest_entry(state->manifest, trace);

    if (!has_filter(state))
        return false;
    for (size_t i = 0; i < target->models.count; i++) {
        const char *model = target->models.items[i].text;
        if (passes_filter(state, model) &&
            (!entry || entry->models.count == 0 || ttops_mentions_find(entry->models, model) ||
             has_model(state, trace, model)))
            return false;
    }
    return true;
}

static ttops_status resolve_pin(resolver *state, const ttops_target *target, const ttops_mention *pin, ttops_error *err)
{
    bool found = false;

    if (check_trace(state, pin->id, pin->place, err) != TTOPS_OK)
        return err->status;
    if (target->models.count == 0)
        found = choose(state, pin->id, NULL);
    for (size_t i = 0; i < target->models.count; i++)
        if (passes_filter(state, target->models.items[i].text))
            found |= choose(state, pin->id, target->models.items[i].text);
    if (found || has_filter(state))
        return TTOPS_OK;
    ttops_text_file_warn(&state->manifest->file, pin->place, state->options->notices,
                         "trace %" PRId64 " has none of this target's models", pin->id);
    record(state, pin->id, NULL);
    return TTOPS_OK;
}

typedef TTOPS_LIST(const ttops_registry_entry *) entry_list;

/* Keeps the highest id of each series. */
static void offer_latest(entry_list *latest, const ttops_registry_entry *entry)
{
    for (size_t i = 0; i < latest->count; i++) {
        if (ttops_text_order(latest->items[i]->series, entry->series) != 0)
            continue;
        if (entry->id > latest->items[i]->id)
            latest->items[i] = entry;
        return;
    }
    ttops_list_push(latest, entry);
}

static ttops_status find_latest(const resolver *state, const ttops_target *target, const ttops_mention *model,
                                entry_list *latest, ttops_error *err)
{
    const ttops_manifest *manifest = state->manifest;
    ttops_suggestion suggestion = {.typed = model->text};
    bool is_listed = false;

    for (size_t i = 0; i < manifest->registry.count; i++) {
        const ttops_registry_entry *entry = &manifest->registry.items[i];
        if (!ttops_mentions_find(entry->models, model->text))
            continue;
        is_listed = true;
        if (entry->is_active && (!target->series || ttops_text_order(entry->series, target->series) == 0))
            offer_latest(latest, entry);
    }
    if (is_listed)
        return TTOPS_OK;
    for (size_t i = 0; i < manifest->registry.count; i++)
        for (size_t j = 0; j < manifest->registry.items[i].models.count; j++)
            ttops_suggestion_offer(&suggestion, manifest->registry.items[i].models.items[j].text);
    ttops_text_file_error(&manifest->file, model->place, err, "the registry has no model '%s'", model->text);
    ttops_suggestion_hint(&suggestion, "pin a trace, or add the model to the 'models' of an entry", err);
    return TTOPS_INPUT;
}

static ttops_status resolve_latest(resolver *state, const ttops_target *target, const ttops_mention *model,
                                   ttops_error *err)
{
    entry_list latest = {0};
    ttops_status status = find_latest(state, target, model, &latest, err);

    if (status == TTOPS_OK && latest.count == 0)
        ttops_text_file_warn(&state->manifest->file, model->place, state->options->notices,
                             "no trace of '%s'%s%s has 'status: active'", model->text, target->series ? " on " : "",
                             target->series ? target->series : "");
    for (size_t i = 0; status == TTOPS_OK && i < latest.count; i++) {
        status = check_trace(state, latest.items[i]->id, latest.items[i]->place, err);
        if (status == TTOPS_OK && !choose(state, latest.items[i]->id, model->text))
            status = fail_missing_model(state, model, err);
    }
    ttops_list_free(&latest);
    return status;
}

static ttops_status resolve_target(resolver *state, const ttops_target *target, ttops_error *err)
{
    for (size_t i = 0; i < target->traces.count; i++) {
        const ttops_mention *pin = &target->traces.items[i];
        if (!is_filtered_out(state, target, pin->id) && resolve_pin(state, target, pin, err) != TTOPS_OK)
            return err->status;
    }
    for (size_t i = 0; i < target->models.count; i++) {
        const ttops_mention *model = &target->models.items[i];
        if (!passes_filter(state, model->text))
            continue;
        if (target->traces.count > 0 && !is_in_a_pin(state, target, model->text))
            return fail_missing_model(state, model, err);
        if (target->traces.count == 0 && resolve_latest(state, target, model, err) != TTOPS_OK)
            return err->status;
    }
    return TTOPS_OK;
}

static void tabulate(const resolver *state, ttops_table *traces)
{
    const choice *choices = state->choices.items;

    ttops_table_add_column(traces, "trace_run_id", TTOPS_COLUMN_NUMBER);
    ttops_table_add_column(traces, "models", TTOPS_COLUMN_JSON);
    for (size_t i = 0; i < state->choices.count; i++) {
        ttops_json_writer models = {0};
        if (choices[i].model)
            continue;
        ttops_json_begin_array(&models, NULL);
        for (size_t j = i + 1; j < state->choices.count; j++)
            if (choices[j].trace == choices[i].trace)
                ttops_json_add_string(&models, NULL, choices[j].model);
        ttops_json_end(&models);
        ttops_table_add_integer(traces, choices[i].trace);
        ttops_table_add_buf(traces, &models.text);
    }
}

ttops_status ttops_resolve(const ttops_manifest *manifest, const ttops_resolve_options *options, ttops_catalog *catalog,
                           ttops_table *traces, ttops_error *err)
{
    resolver state = {manifest, options, catalog};
    ttops_status status = check_scope(&state, err);

    if (status == TTOPS_OK)
        status = read_filter(&state, err);
    for (size_t i = 0; status == TTOPS_OK && i < manifest->targets.count; i++)
        if (is_in_scope(&state, &manifest->targets.items[i]))
            status = resolve_target(&state, &manifest->targets.items[i], err);
    if (status == TTOPS_OK && state.choices.count == 0) {
        status = ttops_fail(err, TTOPS_INPUT, "%s%s%s resolves to no trace", manifest->file.name,
                            options->scope ? ": the scope " : "", options->scope ? options->scope : "");
        ttops_error_hint(err,
                         "under 'targets', pin a trace, or list a model whose registry entry has 'status: active'");
    }
    if (status == TTOPS_OK && traces)
        tabulate(&state, traces);
    ttops_intern_free(&state.filter);
    ttops_list_free(&state.choices);
    return status;
}
