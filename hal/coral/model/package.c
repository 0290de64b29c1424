#include "hal/coral/model/package.h"

#include <inttypes.h>

#include "hal/coral/model/flexbuffer.h"

/* Field ids. */
enum { MODEL_OPERATOR_CODES = 1, MODEL_SUBGRAPHS = 2, SUBGRAPH_OPERATORS = 3, CODE_CUSTOM_NAME = 1 };
enum { OPERATOR_CODE_INDEX = 0, OPERATOR_CUSTOM_OPTIONS = 5 };
enum { PACKAGE_RUNTIME_VERSION = 0, PACKAGE_CONTENTS = 1, CONTENTS_EXECUTABLES = 0 };
enum { EXECUTABLE_CHIP = 10, EXECUTABLE_TYPE = 13, EXECUTABLE_CACHING_TOKEN = 14 };

enum { PARAMETER_CACHING = 1, EXECUTION_ONLY = 2 };
enum { NEWEST_RUNTIME = 14 };

static bool has_edge_tpu_code(ttops_fb_vector codes, uint64_t index)
{
    return ttops_bytes_are(ttops_fb_bytes(ttops_fb_table_at(codes, index), CODE_CUSTOM_NAME, 1), "edgetpu-custom-op");
}

static ttops_status find_options(ttops_fb_table model, ttops_bytes *options, ttops_error *err)
{
    ttops_fb_vector codes = ttops_fb_list(model, MODEL_OPERATOR_CODES);
    ttops_fb_table graph = ttops_fb_table_at(ttops_fb_list(model, MODEL_SUBGRAPHS), 0);
    ttops_fb_vector operators = ttops_fb_list(graph, SUBGRAPH_OPERATORS);

    for (size_t i = 0; i < operators.count; i++) {
        ttops_fb_table candidate = ttops_fb_table_at(operators, i);

        if (!has_edge_tpu_code(codes, ttops_fb_number(candidate, OPERATOR_CODE_INDEX, 4)))
            continue;
        if (operators.count > 1)
            return ttops_fail(err, TTOPS_INPUT, "it has %zu operators, not just the Edge TPU's", operators.count);
        *options = ttops_fb_bytes(candidate, OPERATOR_CUSTOM_OPTIONS, 1);
        return TTOPS_OK;
    }
    return ttops_fail(err, TTOPS_INPUT, "it has not been through edgetpu_compiler: it has no Edge TPU operator");
}

static ttops_status choose_executables(ttops_fb_vector all, bool *damaged, ttops_coral_package *package,
                                       ttops_error *err)
{
    *package = (ttops_coral_package){0};
    for (size_t i = 0; i < all.count; i++) {
        ttops_fb_table executable = ttops_fb_root(ttops_fb_string_at(all, i), damaged);
        uint64_t type = ttops_fb_number(executable, EXECUTABLE_TYPE, 2);

        if (!ttops_bytes_are(ttops_fb_bytes(executable, EXECUTABLE_CHIP, 1), "beagle"))
            return ttops_fail(err, TTOPS_INPUT, "it was compiled for another chip than the Coral's");
        if (type == PARAMETER_CACHING)
            package->caching = executable;
        else if (type == EXECUTION_ONLY)
            package->execution = executable;
    }
    if (package->caching.at == 0 || package->execution.at == 0)
        return ttops_fail(err, TTOPS_INPUT,
                          "its weights are not cached on the chip, which holds 2688 x 2688 of them at most");

    uint64_t token = ttops_fb_number(package->caching, EXECUTABLE_CACHING_TOKEN, 8);
    if (token == 0 || token != ttops_fb_number(package->execution, EXECUTABLE_CACHING_TOKEN, 8))
        return ttops_fail(err, TTOPS_INPUT, "its two executables do not share a caching token");
    return TTOPS_OK;
}

ttops_status ttops_coral_package_open(ttops_bytes file, bool *damaged, ttops_coral_package *package, ttops_error *err)
{
    ttops_bytes options;
    ttops_bytes bytes;
    ttops_status status;

    if (!ttops_fb_is(file, "TFL3"))
        return ttops_fail(err, TTOPS_INPUT, "it is not a TensorFlow Lite model");
    if ((status = find_options(ttops_fb_root(file, damaged), &options, err)) != TTOPS_OK)
        return status;
    if (!ttops_flex_find_string(options, "4", &bytes) || !ttops_fb_is(bytes, "DWN1"))
        return ttops_fail(err, TTOPS_INPUT, "its Edge TPU operator holds no DWN1 package");

    ttops_fb_table root = ttops_fb_root(bytes, damaged);
    uint64_t runtime = ttops_fb_number(root, PACKAGE_RUNTIME_VERSION, 4);
    if (runtime > NEWEST_RUNTIME)
        return ttops_fail(err, TTOPS_INPUT, "it needs runtime version %" PRIu64 ", and ttops follows %d", runtime,
                          NEWEST_RUNTIME);

    ttops_fb_table contents = ttops_fb_root(ttops_fb_bytes(root, PACKAGE_CONTENTS, 1), damaged);
    return choose_executables(ttops_fb_list(contents, CONTENTS_EXECUTABLES), damaged, package, err);
}
