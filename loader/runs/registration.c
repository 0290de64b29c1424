#include "loader/runs/runs.h"

#include <errno.h>
#include <unistd.h>

#include "ttops_sql.h"

static ttops_status read_or_begin(const char *path, const ttops_notices *notices, ttops_manifest *manifest,
                                  ttops_error *err)
{
    uint64_t size = 0;

    if (access(path, F_OK) != 0 && errno == ENOENT) {
        ttops_notify(notices, TTOPS_NOTE, "%s does not exist, and starts out empty", path);
        manifest->file.name = path;
        ttops_buf_add_text(&manifest->file.text, "targets: {}\n");
        (void)ttops_buf_text(&manifest->file.text); /* for the terminator */
        return ttops_manifest_parse(manifest, notices, err);
    }
    if (!ttops_input_size(path, &size))
        return ttops_fail(err, TTOPS_INPUT, "cannot add to the manifest '%s': it is not a regular file", path);
    return ttops_manifest_read(path, notices, manifest, err);
}

/* Also gives the highest id that was not made by this load. */
static ttops_status describe_runs(ttops_db *db, const ttops_table *loaded, ttops_table *runs, int64_t *last_known,
                                  ttops_error *err)
{
    ttops_array ids = {0};

    for (size_t row = 0; row < ttops_table_rows(loaded); row++) {
        int64_t id = ttops_table_get_integer(loaded, row, "trace_run_id");
        ttops_array_add_integer(&ids, id);
        if (!ttops_table_is_true(loaded, row, "is_new") && id > *last_known)
            *last_known = id;
    }

    ttops_status status = ttops_db_query(db, ttops_sql_describe_runs, runs, err, ttops_array_text(&ids), NULL, NULL);
    ttops_arrays_free(&ids, 1);
    return status;
}

static ttops_status stage(const char *path, const ttops_manifest *manifest, const ttops_buf *edited,
                          ttops_registration *registration, ttops_error *err)
{
    if (ttops_output_open(path, &registration->output, err) != TTOPS_OK)
        return err->status;

    ttops_buf *text = ttops_output_buffer(registration->output);
    ttops_buf_add_text(text, manifest->file.had_mark ? TTOPS_BYTE_ORDER_MARK : "");
    ttops_buf_add(text, edited->data, edited->size);
    return ttops_output_drain(registration->output, err);
}

ttops_status ttops_registration_prepare(ttops_db *db, const char *path, const ttops_load_summary *load,
                                        ttops_registration *registration, ttops_error *err)
{
    ttops_manifest manifest = {0};
    ttops_table runs = {0};
    ttops_buf edited = {0};
    int64_t last_known = 0;
    /* The database's lock is not enough: it ends with the commit, before the file is in place. */
    ttops_status status = ttops_lock_file(path, ttops_db_notices(db), &registration->lock, err);

    if (status == TTOPS_OK)
        status = read_or_begin(path, ttops_db_notices(db), &manifest, err);
    if (status == TTOPS_OK)
        status = describe_runs(db, &load->runs, &runs, &last_known, err);
    if (status == TTOPS_OK)
        status = ttops_add_drafts(&manifest, &runs, last_known, &edited, &registration->drafts, err);
    if (status == TTOPS_OK)
        status = ttops_mark_lead_models(db, &manifest, err);
    if (status == TTOPS_OK && registration->drafts > 0)
        status = stage(path, &manifest, &edited, registration, err);
    ttops_buf_free(&edited);
    ttops_table_free(&runs);
    ttops_manifest_free(&manifest);
    return status;
}

ttops_status ttops_registration_commit(ttops_registration *registration, ttops_error *err)
{
    return registration->output ? ttops_output_commit(registration->output, err) : TTOPS_OK;
}

void ttops_registration_close(ttops_registration *registration)
{
    ttops_output_close(registration->output);
    ttops_lock_release(&registration->lock);
}
