/* The manifest: `targets` says which models to sweep, and `registry` lists the traces there are. See docs/runs.md. */
#ifndef TTOPS_SWEEP_MANIFEST_MANIFEST_H
#define TTOPS_SWEEP_MANIFEST_MANIFEST_H

#include "base/formats/yaml_tree.h"
#include "base/intern.h"

#define TTOPS_LEAD_SCOPE "lead_models"

/* A model's name, or a trace's id. */
typedef struct {
    const char *text;
    int64_t id;   /* of a trace */
    size_t place; /* here and below: an offset into the file, for messages */
} ttops_mention;

typedef struct {
    const ttops_mention *items;
    size_t count;
} ttops_mentions;

typedef struct {
    const char *scope;
    ttops_mentions models; /* none means all that the traces have */
    ttops_mentions traces; /* none means the latest active ones */
    const char *series;    /* or NULL */
} ttops_target;

typedef struct {
    int64_t id;
    bool is_active;
    ttops_mentions models;
    const char *series, *uid, *sha; /* each may be NULL */
    int64_t config_count;           /* -1 if not given */
    size_t place;
} ttops_registry_entry;

/* Start from {0}. */
typedef struct {
    ttops_text_file file;
    const ttops_yaml *root;
    const ttops_yaml *scopes; /* the map under `targets`, or NULL */
    TTOPS_LIST(ttops_target) targets;
    TTOPS_LIST(ttops_registry_entry) registry;
    ttops_intern ids; /* numbered as `registry` */
    ttops_arena arena;
} ttops_manifest;

/* Warns of what is probably mistyped. `path` must outlive the manifest. */
ttops_status ttops_manifest_read(const char *path, const ttops_notices *notices, ttops_manifest *manifest,
                                 ttops_error *err);
/* The same for text that is already in manifest->file. */
ttops_status ttops_manifest_parse(ttops_manifest *manifest, const ttops_notices *notices, ttops_error *err);
void ttops_manifest_free(ttops_manifest *manifest);

/* Each gives NULL if there is none. */
const ttops_registry_entry *ttops_manifest_entry(const ttops_manifest *manifest, int64_t id);
const ttops_mention *ttops_mentions_find(ttops_mentions mentions, const char *text);

/* The path of the manifest that is meant when none is named, in `arena`; NULL if there is no such file. */
const char *ttops_default_manifest(ttops_arena *arena);
#define TTOPS_DEFAULT_MANIFEST "model_tracer/trace_selection_registry.yaml"

#endif
