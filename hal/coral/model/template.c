/* Reads what edgetpu_compiler writes: a TFLite model whose one operator has, in a FlexBuffer, a DWN1 package. */
#include "hal/coral/model/model.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "hal/coral/model/flatbuffer.h"

/* Field ids. */
enum { MODEL_OPERATOR_CODES = 1, MODEL_SUBGRAPHS = 2, SUBGRAPH_OPERATORS = 3, CODE_CUSTOM_NAME = 1 };
enum { OPERATOR_CODE_INDEX = 0, OPERATOR_CUSTOM_OPTIONS = 5 };
enum { PACKAGE_RUNTIME_VERSION = 0, PACKAGE_CONTENTS = 1, CONTENTS_EXECUTABLES = 0 };
enum { EXECUTABLE_CHIP = 10, EXECUTABLE_TYPE = 13, EXECUTABLE_CACHING_TOKEN = 14 };
enum { EXECUTABLE_BATCH = 3, EXECUTABLE_SCRATCH = 4, EXECUTABLE_BITSTREAMS = 5, EXECUTABLE_HINTS = 7 };
enum { BITSTREAM_BYTES = 0, HINTS_LIST = 0, HINTS_DETERMINISTIC = 1, HINT_KIND = 0, HINT_DETAIL = 1 };
enum { DESCRIPTOR_META = 0, DESCRIPTOR_OFFSET = 1, DESCRIPTOR_SIZE = 2, META_BUFFER = 0, INSTRUCTION_CHUNK = 0 };
enum { EXECUTABLE_PARAMETERS = 6, EXECUTABLE_INPUTS = 8, EXECUTABLE_OUTPUTS = 9, NUMERICS_ZERO_POINT = 0 };
enum { LAYER_Y = 2, LAYER_X = 3, LAYER_Z = 4, LAYER_NUMERICS = 5, LAYER_TYPE = 6, LAYER_EXECUTIONS = 9 };

enum { PARAMETER_CACHING = 1, EXECUTION_ONLY = 2 };
enum { NEWEST_RUNTIME = 14 };

/* The two executables of a model whose weights stay on the chip. */
typedef struct {
    ttops_fb_table caching, execution;
} executables;

static ttops_status find_options(ttops_fb_table model, ttops_bytes *options, ttops_error *err)
{
    ttops_fb_vector codes = ttops_fb_list(model, MODEL_OPERATOR_CODES);
    ttops_fb_table graph = ttops_fb_table_at(ttops_fb_list(model, MODEL_SUBGRAPHS), 0);
    ttops_fb_vector operators = ttops_fb_list(graph, SUBGRAPH_OPERATORS);

    for (size_t i = 0; i < operators.count; i++) {
        ttops_fb_table candidate = ttops_fb_table_at(operators, i);
        ttops_fb_table code = ttops_fb_table_at(codes, ttops_fb_number(candidate, OPERATOR_CODE_INDEX, 4));

        if (!ttops_bytes_are(ttops_fb_bytes(code, CODE_CUSTOM_NAME, 1), "edgetpu-custom-op"))
            continue;
        if (operators.count > 1)
            return ttops_fail(err, TTOPS_INPUT, "it has %zu operators, not just the Edge TPU's", operators.count);
        *options = ttops_fb_bytes(candidate, OPERATOR_CUSTOM_OPTIONS, 1);
        return TTOPS_OK;
    }
    return ttops_fail(err, TTOPS_INPUT, "it has not been through edgetpu_compiler: it has no Edge TPU operator");
}

static ttops_status choose_executables(ttops_fb_vector all, bool *damaged, executables *package, ttops_error *err)
{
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

/* Once *damaged is set, neither the result nor the reason for a refusal is to be believed. */
static ttops_status open_package(ttops_bytes file, bool *damaged, executables *package, ttops_error *err)
{
    ttops_bytes options;
    ttops_bytes bytes;

    if (!ttops_fb_is(file, "TFL3"))
        return ttops_fail(err, TTOPS_INPUT, "it is not a TensorFlow Lite model");
    if (find_options(ttops_fb_root(file, damaged), &options, err) != TTOPS_OK)
        return TTOPS_INPUT;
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

enum { KIND_DESCRIPTOR = 1, KIND_INSTRUCTION = 2, KIND_INTERRUPT = 3, KIND_FENCE = 4 };
enum { BUFFER_OUTPUT = 0, BUFFER_INPUT = 1, BUFFER_PARAMETERS = 2 };

/* Far beyond any Dense layer that fits the chip. */
enum { MAX_HINTS = 4096, MAX_BUFFER = 32 << 20 };

static ttops_status add_data(ttops_coral_program *program, ttops_fb_table descriptor, ttops_coral_tag sends,
                             ttops_error *err)
{
    uint64_t buffer = ttops_fb_number(ttops_fb_child(descriptor, DESCRIPTOR_META), META_BUFFER, 2);
    uint64_t offset = ttops_fb_number(descriptor, DESCRIPTOR_OFFSET, 4);
    uint64_t size = ttops_fb_number(descriptor, DESCRIPTOR_SIZE, 4);
    bool is_output = buffer == BUFFER_OUTPUT;
    size_t *reach = is_output ? &program->received_size : &program->sent_size;

    if (buffer > BUFFER_PARAMETERS)
        return ttops_fail(err, TTOPS_INPUT, "it needs scratch memory on the host");
    if (buffer == BUFFER_PARAMETERS && sends == TTOPS_CORAL_INPUT)
        return ttops_fail(err, TTOPS_INPUT, "some of its weights are not cached on the chip, but sent with each input");
    if (buffer != BUFFER_PARAMETERS && sends == TTOPS_CORAL_PARAMETERS)
        return ttops_fail(err, TTOPS_INPUT, "it has an input or an output while it loads its weights");
    if (size == 0 || offset > *reach || offset + size > MAX_BUFFER)
        return ttops_fail(err, TTOPS_INPUT, "one of its transfers is empty, too large or out of order");
    if (offset + size > *reach)
        *reach = (size_t)(offset + size);
    ttops_list_push(&program->steps,
                    (ttops_coral_step){is_output ? TTOPS_CORAL_OUTPUT : sends, NULL, (size_t)offset, (size_t)size});
    return TTOPS_OK;
}

static ttops_status add_instructions(ttops_coral_program *program, ttops_fb_table executable, uint64_t chunk,
                                     ttops_error *err)
{
    ttops_fb_table bitstream = ttops_fb_table_at(ttops_fb_list(executable, EXECUTABLE_BITSTREAMS), chunk);
    ttops_bytes bytes = ttops_fb_bytes(bitstream, BITSTREAM_BYTES, 1);

    if (bytes.size == 0)
        return ttops_fail(err, TTOPS_INPUT, "a chunk of its instructions is empty");
    ttops_list_push(&program->steps, (ttops_coral_step){TTOPS_CORAL_INSTRUCTIONS, bytes.data, 0, bytes.size});
    return TTOPS_OK;
}

static ttops_status add_hint(ttops_coral_program *program, ttops_fb_table executable, ttops_fb_table hint,
                             ttops_coral_tag sends, ttops_error *err)
{
    ttops_fb_table detail = ttops_fb_child(hint, HINT_DETAIL);

    switch (ttops_fb_number(hint, HINT_KIND, 1)) {
    case KIND_DESCRIPTOR:
        return add_data(program, detail, sends, err);
    case KIND_INSTRUCTION:
        return add_instructions(program, executable, ttops_fb_number(detail, INSTRUCTION_CHUNK, 4), err);
    case KIND_INTERRUPT:
        ttops_list_push(&program->steps, (ttops_coral_step){TTOPS_CORAL_COMPLETION});
        return TTOPS_OK;
    case KIND_FENCE: /* each transfer ends before the next begins anyway */
        return TTOPS_OK;
    default:
        return ttops_fail(err, TTOPS_INPUT, "one of its DMA hints is of an unknown kind");
    }
}

static bool is_well_ordered(const ttops_coral_program *program)
{
    size_t count = program->steps.count;

    for (size_t i = 0; i < count; i++)
        if ((program->steps.items[i].tag == TTOPS_CORAL_COMPLETION) != (i == count - 1))
            return false;
    return count > 0 && program->steps.items[0].tag == TTOPS_CORAL_INSTRUCTIONS;
}

/* `sends` is TTOPS_CORAL_INPUT or TTOPS_CORAL_PARAMETERS. */
static ttops_status read_program(ttops_fb_table executable, ttops_coral_tag sends, ttops_coral_program *program,
                                 ttops_error *err)
{
    ttops_fb_table hints = ttops_fb_child(executable, EXECUTABLE_HINTS);
    ttops_fb_vector list = ttops_fb_list(hints, HINTS_LIST);

    if (ttops_fb_number(executable, EXECUTABLE_BATCH, 4) > 1)
        return ttops_fail(err, TTOPS_INPUT, "it takes a batch of inputs, and those are known to come out wrong");
    if (ttops_fb_number(executable, EXECUTABLE_SCRATCH, 4) != 0)
        return ttops_fail(err, TTOPS_INPUT, "it needs scratch memory on the host");
    if (!ttops_fb_number(hints, HINTS_DETERMINISTIC, 1))
        return ttops_fail(err, TTOPS_INPUT, "the order of its transfers is not fully deterministic");
    if (list.count > MAX_HINTS)
        return ttops_fail(err, TTOPS_INPUT, "it has %zu DMA hints, where a Dense layer has a few", list.count);
    for (size_t i = 0; i < list.count; i++)
        if (add_hint(program, executable, ttops_fb_table_at(list, i), sends, err) != TTOPS_OK)
            return TTOPS_INPUT;
    if (!is_well_ordered(program))
        return ttops_fail(err, TTOPS_INPUT, "its DMA hints do not start with instructions and end with one interrupt");
    return TTOPS_OK;
}

enum { TYPE_UINT8 = 0, TYPE_INT8 = 8 };

/* A prefix is made of arrays with a word for each row: multipliers and then zero points, with or without biases. */
enum { WORD = 4, ARRAY = WORD * TTOPS_CORAL_GROUP_ROWS };
enum { PREFIX_NONE = 0, PREFIX_BIAS = ARRAY, PREFIX_SCALES = 2 * ARRAY, PREFIX_SCALES_AND_BIAS = 3 * ARRAY };

/* Both signs need room on the wire. A fused ReLU leaves none. */
enum { LEAST_ROOM = 32 };

static ttops_status read_layer(ttops_fb_table layer, const char *role, size_t *size, int *zero, ttops_error *err)
{
    uint64_t type = ttops_fb_number(layer, LAYER_TYPE, 2);
    uint64_t depth = ttops_fb_number(layer, LAYER_Z, 4);
    uint64_t zero_point = ttops_fb_number(ttops_fb_child(layer, LAYER_NUMERICS), NUMERICS_ZERO_POINT, 4);

    if (type != TYPE_UINT8 && type != TYPE_INT8)
        return ttops_fail(err, TTOPS_INPUT, "its %s is not of 8-bit integers", role);
    if (ttops_fb_number(layer, LAYER_Y, 4) != 1 || ttops_fb_number(layer, LAYER_X, 4) != 1 ||
        ttops_fb_number(layer, LAYER_EXECUTIONS, 4) > 1)
        return ttops_fail(err, TTOPS_INPUT, "its %s is not a single vector", role);
    if (depth == 0 || depth % TTOPS_CORAL_GROUP_ROWS != 0 || depth > TTOPS_GEMM_MAX_K)
        return ttops_fail(err, TTOPS_INPUT, "its %s has %" PRIu64 " elements, and needs a multiple of 64 up to %d",
                          role, depth, TTOPS_GEMM_MAX_K);
    if (zero_point < LEAST_ROOM || zero_point > UINT8_MAX - LEAST_ROOM)
        return ttops_fail(err, TTOPS_INPUT,
                          "its %s has the zero point %" PRIu64 ", which leaves no room for both signs", role,
                          zero_point);
    *size = (size_t)depth;
    *zero = (int)zero_point;
    return TTOPS_OK;
}

static ttops_status read_layers(ttops_fb_table execution, ttops_coral_template *template, ttops_error *err)
{
    ttops_fb_vector inputs = ttops_fb_list(execution, EXECUTABLE_INPUTS);
    ttops_fb_vector outputs = ttops_fb_list(execution, EXECUTABLE_OUTPUTS);

    if (inputs.count != 1 || outputs.count != 1)
        return ttops_fail(err, TTOPS_INPUT, "it has %zu input%s and %zu output%s, where a Dense layer has one of each",
                          inputs.count, ttops_plural(inputs.count), outputs.count, ttops_plural(outputs.count));
    if (read_layer(ttops_fb_table_at(inputs, 0), "input", &template->k, &template->input_zero, err) != TTOPS_OK)
        return TTOPS_INPUT;
    return read_layer(ttops_fb_table_at(outputs, 0), "output", &template->n, &template->output_zero, err);
}

static ttops_status find_prefix_size(ttops_coral_template *template, ttops_error *err)
{
    size_t groups = template->n / TTOPS_CORAL_GROUP_ROWS;
    size_t size = template->parameters.size;

    template->prefix_size = size % groups == 0 ? size / groups - TTOPS_CORAL_GROUP_ROWS *template->k : SIZE_MAX;
    if (template->prefix_size == PREFIX_BIAS || template->prefix_size == PREFIX_SCALES_AND_BIAS)
        return ttops_fail(err, TTOPS_INPUT, "its layer has a bias");
    if (template->prefix_size != PREFIX_NONE && template->prefix_size != PREFIX_SCALES)
        return ttops_fail(err, TTOPS_INPUT, "its %zu bytes of parameters are not those of one %zu x %zu Dense layer",
                          size, template->n, template->k);
    return TTOPS_OK;
}

static ttops_status read_multipliers(ttops_coral_template *template, ttops_error *err)
{
    template->multipliers = ttops_alloc(template->n, sizeof *template->multipliers);
    for (size_t row = 0; row < template->n && template->prefix_size == PREFIX_SCALES; row++) {
        const uint8_t *word = template->parameters.data +
                              row / TTOPS_CORAL_GROUP_ROWS * ttops_coral_group_size(template) +
                              row % TTOPS_CORAL_GROUP_ROWS * WORD;
        float multiplier = ttops_le_float(word);

        if (!isnormal(multiplier) || multiplier < 0)
            return ttops_fail(err, TTOPS_INPUT, "the multiplier of its row %zu is not a positive number", row);
        if (ttops_le_get(word + ARRAY, WORD) != 128)
            return ttops_fail(err, TTOPS_INPUT, "the weights of its row %zu are not centred on zero", row);
        template->multipliers[row] = multiplier;
    }
    return TTOPS_OK;
}

static ttops_status read_parts(ttops_bytes file, bool *damaged, ttops_coral_template *template, ttops_error *err)
{
    ttops_coral_program *load = &template->load;
    ttops_coral_program *run = &template->run;
    executables package = {0};

    if (open_package(file, damaged, &package, err) != TTOPS_OK)
        return TTOPS_INPUT;
    template->parameters = ttops_fb_bytes(package.caching, EXECUTABLE_PARAMETERS, 1);
    if (read_layers(package.execution, template, err) != TTOPS_OK ||
        read_program(package.caching, TTOPS_CORAL_PARAMETERS, load, err) != TTOPS_OK ||
        read_program(package.execution, TTOPS_CORAL_INPUT, run, err) != TTOPS_OK ||
        find_prefix_size(template, err) != TTOPS_OK)
        return TTOPS_INPUT;
    if (load->sent_size != template->parameters.size || run->sent_size < template->k ||
        run->received_size < template->n)
        return ttops_fail(err, TTOPS_INPUT, "its transfers do not match the sizes of its weights, input and output");
    return read_multipliers(template, err);
}

ttops_status ttops_coral_template_read(ttops_bytes file, ttops_coral_template *template, ttops_error *err)
{
    bool damaged = false;

    *template = (ttops_coral_template){0};
    ttops_status status = read_parts(file, &damaged, template, err);
    if (damaged)
        status = ttops_fail(err, TTOPS_INPUT, "it is damaged or cut short");
    if (status != TTOPS_OK)
        ttops_coral_template_free(template);
    return status;
}

void ttops_coral_template_free(ttops_coral_template *template)
{
    ttops_list_free(&template->load.steps);
    ttops_list_free(&template->run.steps);
    free(template->multipliers);
    *template = (ttops_coral_template){0};
}
