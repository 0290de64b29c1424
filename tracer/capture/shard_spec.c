/* The string that ttnn prints for a shard spec, such as
 * ShardSpec{grid=[{"start":{"x":0,"y":0},"end":{"x":7,"y":3}}], shape=[32, 64],
 * orientation=ShardOrientation::ROW_MAJOR} */
#include "tracer/capture/calls.h"

#define WORD_CHARACTERS TTOPS_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"

static bool parse(ttops_arena *arena, ttops_span text, ttops_json *value)
{
    ttops_error ignored;

    return ttops_json_parse(arena, "a shard spec", text, value, &ignored) == TTOPS_OK;
}

static const char *after(const char *text, const char *marker)
{
    const char *found = strstr(text, marker);

    return found ? found + strlen(marker) : NULL;
}

static size_t count_unclosed(ttops_span text)
{
    size_t opened = 0;
    size_t closed = 0;

    for (size_t i = 0; i < text.size; i++) {
        opened += text.data[i] == '{';
        closed += text.data[i] == '}';
    }
    return opened > closed ? opened - closed : 0;
}

/* The size of a "y":N} at `text`, if the next range or the end of the grid follows it; else 0. */
static size_t last_corner_size(const char *text)
{
    static const char key[] = "\"y\":";
    size_t digits = ttops_starts_with(text, key) ? strspn(text + strlen(key), TTOPS_DIGITS) : 0;

    if (digits == 0 || text[strlen(key) + digits] != '}')
        return 0;

    size_t size = strlen(key) + digits + 1;
    const char *next = text + size + strspn(text + size, TTOPS_SPACES);
    return *next == ']' || (*next == ',' && next[1 + strspn(next + 1, TTOPS_SPACES)] == '{') ? size : 0;
}

/* ttnn often leaves out the brace that closes each range. `grid` ends with its bracket. */
static bool parse_grid(ttops_arena *arena, ttops_span grid, ttops_json *value)
{
    size_t unclosed = count_unclosed(grid);
    ttops_buf mended = {0};

    if (unclosed == 0)
        return parse(arena, grid, value);

    for (size_t i = 0; i < grid.size;) {
        size_t corner = last_corner_size(grid.data + i);
        size_t size = corner > 0 ? corner : 1;
        ttops_buf_add(&mended, grid.data + i, size);
        ttops_buf_add_repeated(&mended, '}', corner > 0);
        i += size;
    }
    bool is_parsed = parse(arena, ttops_buf_span(&mended), value);
    if (!is_parsed) {
        ttops_buf_clear(&mended);
        ttops_buf_add(&mended, grid.data, grid.size - 1);
        ttops_buf_add_repeated(&mended, '}', unclosed);
        ttops_buf_add_char(&mended, ']');
        is_parsed = parse(arena, ttops_buf_span(&mended), value);
    }
    ttops_buf_free(&mended);
    return is_parsed;
}

static bool read_grid(ttops_arena *arena, const char *text, ttops_json *value)
{
    const char *start = after(text, "grid=");
    const char *last = start ? strstr(start, "], shape=") : NULL;

    return last && parse_grid(arena, (ttops_span){start, (size_t)(last - start) + 1}, value);
}

static bool read_shape(ttops_arena *arena, const char *text, ttops_json *value)
{
    const char *start = after(text, "shape=[");
    size_t size = start ? strspn(start, TTOPS_DIGITS ", ") : 0;

    return start && start[size] == ']' && parse(arena, (ttops_span){start - 1, size + 2}, value) && value->size == 2;
}

static bool read_orientation(ttops_arena *arena, const char *text, ttops_json *value)
{
    const char *start = after(text, "orientation=ShardOrientation::");
    size_t size = start ? strspn(start, WORD_CHARACTERS) : 0;

    if (size > 0)
        *value = ttops_json_make_string(ttops_arena_copy(arena, start, size));
    return size > 0;
}

bool ttops_shard_spec_parse(ttops_arena *arena, const char *text, ttops_json *spec)
{
    static const struct {
        const char *key;
        bool (*read)(ttops_arena *arena, const char *text, ttops_json *value);
    } parts[] = {{"grid", read_grid}, {"orientation", read_orientation}, {"shape", read_shape}};
    ttops_json value;

    *spec = (ttops_json){.type = TTOPS_JSON_OBJECT};
    for (size_t i = 0; ttops_starts_with(text, "ShardSpec{") && i < TTOPS_COUNT(parts); i++)
        if (parts[i].read(arena, text, &value))
            *spec = ttops_json_with(arena, spec, parts[i].key, value);
    return spec->size > 0;
}
