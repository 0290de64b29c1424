#include "loader/verdicts/verdicts.h"
#include "ttops_sql.h"

ttops_status ttops_accept(ttops_db *db, const ttops_chosen_findings *findings, const char *reason, const char *until,
                          ttops_error *err)
{
    enum { IDS, KINDS, SUMMARIES, GROWTHS, ARRAYS };
    ttops_array arrays[ARRAYS] = {{{0}}};
    ttops_buf text = {0};

    for (size_t i = 0; i < findings->count; i++) {
        const ttops_finding *each = findings->items[i];

        ttops_array_add(&arrays[IDS], each->id.text);
        ttops_array_add(&arrays[KINDS], ttops_finding_kind_name(each->kind));
        ttops_buf_clear(&text);
        ttops_finding_gist(&text, each);
        if (each->where)
            ttops_buf_printf(&text, "; %s", each->where);
        ttops_array_add(&arrays[SUMMARIES], ttops_buf_text(&text));
        ttops_buf_clear(&text);
        ttops_buf_printf(&text, "%.17g", each->growth);
        ttops_array_add(&arrays[GROWTHS], each->metric ? ttops_buf_text(&text) : NULL);
    }

    ttops_status status = ttops_db_query(db, ttops_sql_accept, NULL, err, ttops_array_text(&arrays[IDS]),
                                         ttops_array_text(&arrays[KINDS]), ttops_array_text(&arrays[SUMMARIES]),
                                         ttops_array_text(&arrays[GROWTHS]), reason, until);
    ttops_arrays_free(arrays, ARRAYS);
    ttops_buf_free(&text);
    return status;
}

ttops_status ttops_list_acceptances(ttops_db *db, ttops_table *acceptances, ttops_error *err)
{
    return ttops_db_script(db, ttops_sql_acceptances, acceptances, err);
}

ttops_status ttops_undo_acceptances(ttops_db *db, const char *const *ids, size_t count, ttops_error *err)
{
    ttops_array array = {0};

    for (size_t i = 0; i < count; i++)
        ttops_array_add(&array, ids[i]);
    return ttops_db_send_arrays(db, ttops_sql_undo_acceptances, NULL, &array, 1, err);
}
