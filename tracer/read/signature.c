#include <strings.h>

#include "tracer/read/read.h"

enum { TENSORS_SHOWN = 2, EXTENTS_SHOWN = 8, WORD_BYTES_SHOWN = 16, VALUES_SHOWN = 2, VALUE_BYTES_SHOWN = 32 };

/* The first tensors of a call, in the order of its parameters. */
typedef struct {
    struct {
        ttops_layout layout;
        int32_t position;
    } first[TENSORS_SHOWN];
    size_t count;     /* of all */
    int32_t position; /* of the argument being visited */
} tensor_list;

static void note_tensor(void *ctx, const ttops_layout *layout)
{
    tensor_list *tensors = ctx;

    if (!layout->is_tensor)
        return;

    size_t place = tensors->count < TENSORS_SHOWN ? tensors->count : TENSORS_SHOWN;
    tensors->count++;
    for (; place > 0 && tensors->first[place - 1].position > tensors->position; place--)
        if (place < TENSORS_SHOWN)
            tensors->first[place] = tensors->first[place - 1];
    if (place < TENSORS_SHOWN) {
        tensors->first[place].layout = *layout;
        tensors->first[place].position = tensors->position;
    }
}

/* Names whose position is not known come last. */
static int32_t position_of(const char *operation, const ttops_json *arguments, const ttops_json *argument)
{
    int32_t position = ttops_argument_index(argument->key);

    if (position < 0 && (ttops_is_tensor(argument) || ttops_is_tensor_list(argument))) {
        ttops_aliases aliases = ttops_aliases_of(operation, arguments);
        for (size_t i = 0; i < aliases.count; i++)
            if (aliases.items[i].argument == argument && aliases.items[i].is_position)
                position = ttops_argument_index(aliases.items[i].key);
    }
    return position < 0 ? INT32_MAX : position;
}

/* The BFLOAT16 of DataType.BFLOAT16 or of DataType::BFLOAT16; NULL for what is no short word. */
static const char *enum_word(const ttops_json *value)
{
    const char *word = ttops_json_string(value);

    for (const char *next = word; next && *next != '\0'; next++)
        if (*next == '.' || *next == ':')
            word = next + 1;
    return word && word[0] != '\0' && strlen(word) <= WORD_BYTES_SHOWN ? word : NULL;
}

static void add_dtype(ttops_buf *out, const char *dtype)
{
    static const char *const short_names[][2] = {
        {"bfloat16", "bf16"}, {"bfloat8_b", "bfp8"}, {"bfloat4_b", "bfp4"}, {"float32", "fp32"}, {"float16", "fp16"},
    };

    for (size_t i = 0; i < TTOPS_COUNT(short_names); i++)
        if (strcasecmp(dtype, short_names[i][0]) == 0)
            dtype = short_names[i][1];
    for (; *dtype != '\0'; dtype++)
        ttops_buf_add_char(out, ttops_lower(*dtype));
}

static void add_shape(ttops_buf *out, const ttops_json *shape)
{
    size_t first = 0;

    while (shape->size - first > 2 && strcmp(shape->items[first].text, "1") == 0)
        first++;
    ttops_buf_add_char(out, '[');
    if (shape->size - first > EXTENTS_SHOWN) {
        first = shape->size - EXTENTS_SHOWN;
        ttops_buf_add_text(out, "...,");
    }
    for (size_t i = first; i < shape->size; i++) {
        if (i > first)
            ttops_buf_add_char(out, ',');
        ttops_buf_add_text(out, shape->items[i].text);
    }
    ttops_buf_add_char(out, ']');
}

static void add_tensor(ttops_buf *out, const ttops_layout *tensor)
{
    const char *dtype = enum_word(tensor->dtype);
    const char *storage = enum_word(tensor->storage_type);
    const char *memory = storage && strcasecmp(storage, "host") == 0 ? "host" : enum_word(tensor->buffer_type);

    if (tensor->shape)
        add_shape(out, tensor->shape);
    else
        ttops_buf_add_text(out, "[?]");
    if (dtype) {
        ttops_buf_add_char(out, ' ');
        add_dtype(out, dtype);
    }
    if (memory) {
        ttops_buf_add_char(out, ' ');
        ttops_buf_add_text(out, memory);
    }
}

/* A call without tensors is known by its first short values. */
static void add_values(ttops_buf *out, ttops_arena *arena, const ttops_json *arguments)
{
    size_t shown = 0;

    for (size_t i = 0; i < ttops_json_count(arguments) && shown < VALUES_SHOWN; i++) {
        const ttops_json *argument = &arguments->items[i];
        const char *text = ttops_spelled(arena, argument, TTOPS_JSON_COMPACT);

        if (argument->type != TTOPS_JSON_NULL && argument->key_size + strlen(text) <= VALUE_BYTES_SHOWN)
            ttops_buf_printf(out, "%s%s=%s", shown++ > 0 ? ", " : "", argument->key, text);
    }
    if (shown == 0)
        ttops_buf_add_text(out, "no tensors");
}

void ttops_write_signature(ttops_buf *out, ttops_arena *arena, const char *operation, const ttops_json *arguments)
{
    tensor_list tensors = {0};
    ttops_buf path = {0};

    if (!ttops_json_is(arguments, TTOPS_JSON_OBJECT))
        arguments = NULL;
    for (size_t i = 0; arguments && i < arguments->size; i++) {
        tensors.position = position_of(operation, arguments, &arguments->items[i]);
        ttops_each_layout(arena, &path, &arguments->items[i], note_tensor, &tensors);
    }
    ttops_buf_free(&path);
    for (size_t i = 0; i < tensors.count && i < TENSORS_SHOWN; i++) {
        if (i > 0)
            ttops_buf_add_text(out, " x ");
        add_tensor(out, &tensors.first[i].layout);
    }
    if (tensors.count > TENSORS_SHOWN)
        ttops_buf_printf(out, " +%zu", tensors.count - TENSORS_SHOWN);
    if (tensors.count == 0)
        add_values(out, arena, arguments);
}
