/* CSV: any text comes back out of a quoted field, and a file of names that is taken has whole rows. */
#include "base/formats/formats.h"
#include "sweep/manifest/manifest.h"
#include "tests/fuzz/fuzz.h"

static void check_as_field(const char *text)
{
    ttops_text_file file = {.name = "quoted"};
    ttops_csv csv = {&file, fuzz_arena(), ';'};
    ttops_error err;

    ttops_buf_add_char(&file.text, '"');
    for (const char *next = text; *next != '\0'; next++)
        ttops_buf_add_repeated(&file.text, *next, *next == '"' ? 2 : 1);
    ttops_buf_add_text(&file.text, "\";last\r\n");
    (void)ttops_buf_text(&file.text); /* for the terminator */

    require_ok(ttops_csv_read(&csv, &err), &err);
    require(csv.fields.count == 2 && !ttops_csv_has_more(&csv));
    require(ttops_span_is(ttops_span_trim(ttops_span_of(text)), ttops_csv_field(&csv, 0)));
    ttops_csv_free(&csv);
    ttops_text_file_free(&file);
}

void fuzz(ttops_span input)
{
    ttops_model_names names = {0};
    ttops_error err;

    check_as_field(fuzz_text(input));
    if (fuzz_accepted(ttops_model_names_read(fuzz_file(input), &names, &err), &err)) {
        require(ttops_intern_count(&names.models) == names.rows.count);
        require(ttops_intern_count(&names.names) == names.rows.count);
        for (size_t i = 0; i < names.rows.count; i++)
            require(names.rows.items[i].source_file[0] != '\0' && names.rows.items[i].name[0] != '\0');
    }
    ttops_model_names_free(&names);
}
