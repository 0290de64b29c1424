/* What the host must send and read, and in which order, for the chip to run one executable: its DMA hints. */
#ifndef TTOPS_HAL_CORAL_MODEL_PROGRAM_H
#define TTOPS_HAL_CORAL_MODEL_PROGRAM_H

#include "base/list.h"
#include "hal/coral/model/flatbuffer.h"

/* Each value is the tag that goes with such data on the wire. */
typedef enum {
    TTOPS_CORAL_INSTRUCTIONS = 0,
    TTOPS_CORAL_INPUT = 1,
    TTOPS_CORAL_PARAMETERS = 2,
    TTOPS_CORAL_OUTPUT = 3,
    TTOPS_CORAL_COMPLETION = 4,
} ttops_coral_tag;

typedef struct {
    ttops_coral_tag tag;
    const uint8_t *instructions; /* in the template's file, and never altered */
    size_t offset, size;         /* for the other tags, in the buffer that is sent or received */
} ttops_coral_step;

/* It starts with instructions, ends with its one completion, and leaves no gap in either buffer. */
typedef struct {
    TTOPS_LIST(ttops_coral_step) steps;
    size_t sent_size, received_size; /* of the buffers that the steps reach into */
} ttops_coral_program;

/* `sends` is TTOPS_CORAL_INPUT or TTOPS_CORAL_PARAMETERS. The caller frees the steps, after a failure too. */
ttops_status ttops_coral_program_read(ttops_fb_table executable, ttops_coral_tag sends, ttops_coral_program *program,
                                      ttops_error *err);

#endif
