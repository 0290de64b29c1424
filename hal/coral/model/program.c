#include "hal/coral/model/model.h"

/* Field ids. */
enum { EXECUTABLE_BATCH = 3, EXECUTABLE_SCRATCH = 4, EXECUTABLE_BITSTREAMS = 5, EXECUTABLE_HINTS = 7 };
enum { BITSTREAM_BYTES = 0, HINTS_LIST = 0, HINTS_DETERMINISTIC = 1, HINT_KIND = 0, HINT_DETAIL = 1 };
enum { DESCRIPTOR_META = 0, DESCRIPTOR_OFFSET = 1, DESCRIPTOR_SIZE = 2, META_BUFFER = 0, INSTRUCTION_CHUNK = 0 };

enum { KIND_DESCRIPTOR = 1, KIND_INSTRUCTION = 2, KIND_INTERRUPT = 3, KIND_FENCE = 4 };
enum { BUFFER_OUTPUT = 0, BUFFER_INPUT = 1, BUFFER_PARAMETERS = 2 };

/* Far beyond any Dense layer that fits the chip. */
enum { MAX_HINTS = 4096, MAX_BUFFER = 32 << 20 };

static ttops_status add_step(ttops_coral_program *program, ttops_coral_step step, ttops_error *err)
{
    return ttops_list_push(&program->steps, step) ? TTOPS_OK : ttops_fail_memory(err);
}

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
    return add_step(
        program, (ttops_coral_step){is_output ? TTOPS_CORAL_OUTPUT : sends, NULL, (size_t)offset, (size_t)size}, err);
}

static ttops_status add_instructions(ttops_coral_program *program, ttops_fb_table executable, uint64_t chunk,
                                     ttops_error *err)
{
    ttops_fb_table bitstream = ttops_fb_table_at(ttops_fb_list(executable, EXECUTABLE_BITSTREAMS), chunk);
    ttops_bytes bytes = ttops_fb_bytes(bitstream, BITSTREAM_BYTES, 1);

    if (bytes.size == 0)
        return ttops_fail(err, TTOPS_INPUT, "a chunk of its instructions is empty");
    return add_step(program, (ttops_coral_step){TTOPS_CORAL_INSTRUCTIONS, bytes.data, 0, bytes.size}, err);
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
        return add_step(program, (ttops_coral_step){TTOPS_CORAL_COMPLETION}, err);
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

ttops_status ttops_coral_program_read(ttops_fb_table executable, ttops_coral_tag sends, ttops_coral_program *program,
                                      ttops_error *err)
{
    ttops_fb_table hints = ttops_fb_child(executable, EXECUTABLE_HINTS);
    ttops_fb_vector list = ttops_fb_list(hints, HINTS_LIST);
    ttops_status status;

    if (ttops_fb_number(executable, EXECUTABLE_BATCH, 4) > 1)
        return ttops_fail(err, TTOPS_INPUT, "it takes a batch of inputs, and those are known to come out wrong");
    if (ttops_fb_number(executable, EXECUTABLE_SCRATCH, 4) != 0)
        return ttops_fail(err, TTOPS_INPUT, "it needs scratch memory on the host");
    if (!ttops_fb_number(hints, HINTS_DETERMINISTIC, 1))
        return ttops_fail(err, TTOPS_INPUT, "the order of its transfers is not fully deterministic");
    if (list.count > MAX_HINTS)
        return ttops_fail(err, TTOPS_INPUT, "it has %zu DMA hints, where a Dense layer has a few", list.count);
    for (size_t i = 0; i < list.count; i++)
        if ((status = add_hint(program, executable, ttops_fb_table_at(list, i), sends, err)) != TTOPS_OK)
            return status;
    if (!is_well_ordered(program))
        return ttops_fail(err, TTOPS_INPUT, "its DMA hints do not start with instructions and end with one interrupt");
    return TTOPS_OK;
}
