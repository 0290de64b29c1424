#include "tracer/capture/capture.h"

#include <errno.h>
#include <stdio.h>

#include "base/io/io.h"
#include "base/text.h"
#include "tracer/identity/identity.h"

#define PREFIX "ttnn."

static const char *const never_taken[] = {
    "allocate_tensor_on_device",
    "as_tensor",
    "complex_tensor",
    "composite_example",
    "composite_example_multiple_return",
    "copy_device_to_host_tensor",
    "copy_host_to_device_tensor",
    "deallocate",
    "dram_prefetcher",
    "dump_tensor",
    "from_device",
    "from_torch",
    "load_tensor",
    "move",
    "pearson_correlation_coefficient",
    "prim.binary",
    "prim.example",
    "prim.example_multiple_return",
    "reallocate",
    "to_device",
    "to_dtype",
    "to_layout",
    "to_memory_config",
    "to_torch",
    "unary_chain",
    "view",
};

typedef struct {
    char text[TTOPS_MAX_NAME + 1];
} dotted_name;

/* With a dot for each "::". It is cut at the limit of a name. */
static dotted_name dotted(ttops_span name)
{
    dotted_name result = {{0}};

    for (size_t from = 0, to = 0; from < name.size && to < TTOPS_MAX_NAME; from++) {
        bool is_scope = from + 1 < name.size && name.data[from] == ':' && name.data[from + 1] == ':';
        result.text[to++] = (char)(is_scope ? '.' : name.data[from]);
        from += is_scope;
    }
    return result;
}

ttops_status ttops_raw_filter_read(ttops_raw_filter *filter, const char *path, ttops_error *err)
{
    FILE *file = fopen(path, "re");
    ttops_status status = TTOPS_OK;
    char *line = NULL;
    size_t capacity = 0;
    uint32_t number = 0;

    if (!file)
        return errno == ENOENT || errno == ENOTDIR ? TTOPS_OK
                                                   : ttops_fail_errno(err, TTOPS_IO, "cannot read '%s'", path);
    filter->has_list = true;
    while (status == TTOPS_OK && getline(&line, &capacity, file) >= 0) {
        const char *name = line + (ttops_starts_with(line, TTOPS_BYTE_ORDER_MARK) ? strlen(TTOPS_BYTE_ORDER_MARK) : 0);
        status =
            ttops_intern_add_text(&filter->listed, dotted(ttops_span_trim(ttops_span_of(name))).text, &number, err);
    }
    if (status == TTOPS_OK && !feof(file))
        status = ttops_fail_errno(err, TTOPS_IO, "cannot read '%s'", path);
    free(line);
    (void)fclose(file);
    return status;
}

ttops_raw_fate ttops_raw_filter_judge(const ttops_raw_filter *filter, const char *operation)
{
    dotted_name name = dotted(ttops_span_of(operation));
    bool is_of_ttnn = ttops_starts_with(name.text, PREFIX);

    for (size_t i = 0; is_of_ttnn && i < TTOPS_COUNT(never_taken); i++)
        if (strcmp(name.text + strlen(PREFIX), never_taken[i]) == 0)
            return TTOPS_RAW_UNWANTED;

    size_t size = strlen(name.text);
    bool is_listed =
        filter->has_list ? size > 0 && ttops_intern_find(&filter->listed, name.text, size) != TTOPS_NONE : is_of_ttnn;
    return is_listed ? TTOPS_RAW_TAKEN : TTOPS_RAW_UNLISTED;
}

void ttops_raw_filter_free(ttops_raw_filter *filter)
{
    ttops_intern_free(&filter->listed);
}
