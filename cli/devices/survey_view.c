#include <math.h>

#include "cli/devices/survey_view.h"
#include "cli/output/output.h"
#include "hal/backend.h"

static const char *or_null(const char *text)
{
    return text[0] != '\0' ? text : NULL;
}

static void write_reading(ttops_json_writer *json, const ttops_reading *reading)
{
    ttops_json_begin_object(json, reading->name);
    if (reading->kind == TTOPS_READING_NUMBER)
        ttops_json_add_raw(json, "value", "%.15g", reading->number);
    else if (reading->kind == TTOPS_READING_FLAG)
        ttops_json_add_boolean(json, "value", reading->number != 0);
    else
        ttops_json_add_string(json, "value", reading->kind == TTOPS_READING_TEXT ? reading->text : NULL);
    ttops_json_add_string(json, "unit", ttops_unit_name(reading->unit));
    ttops_json_add_string(json, "source", or_null(reading->source));
    ttops_json_add_string(json, "unavailable", reading->kind == TTOPS_READING_UNAVAILABLE ? reading->text : NULL);
    ttops_json_end(json);
}

static void write_readings(ttops_json_writer *json, const char *key, const ttops_device *device, bool identity)
{
    ttops_json_begin_object(json, key);
    for (size_t i = 0; i < device->count; i++)
        if (device->readings[i].is_identity == identity)
            write_reading(json, &device->readings[i]);
    ttops_json_end(json);
}

void cli_add_survey(ttops_json_writer *json, const ttops_survey *survey)
{
    ttops_json_begin_array(json, "devices");
    for (const ttops_device *device = survey->devices; device < survey->devices + survey->count; device++) {
        ttops_json_begin_object(json, NULL);
        ttops_json_add_string(json, "backend", device->backend);
        ttops_json_add_string(json, "id", device->id);
        ttops_json_add_string(json, "model", or_null(device->model));
        ttops_json_add_string(json, "state", ttops_state_name(device->state));
        ttops_json_add_string(json, "problem", or_null(device->problem));
        write_readings(json, "identity", device, true);
        write_readings(json, "readings", device, false);
        ttops_json_end(json);
    }
    ttops_json_end(json);
    ttops_json_begin_array(json, "remarks");
    for (size_t i = 0; i < survey->remark_count; i++) {
        ttops_json_begin_object(json, NULL);
        ttops_json_add_string(json, "backend", survey->remarks[i].backend);
        ttops_json_add_string(json, "text", survey->remarks[i].text);
        ttops_json_end(json);
    }
    ttops_json_end(json);
}

/* Three digits or so, and large amounts of bytes or transfers in larger units. */
static void add_quantity(ttops_buf *out, double number, ttops_unit unit)
{
    static const struct {
        ttops_unit unit;
        double step;
        const char *larger[4];
    } ladders[] = {
        {TTOPS_UNIT_BYTES, 1024, {"KiB", "MiB", "GiB", "TiB"}},
        {TTOPS_UNIT_BYTES_PER_SECOND, 1000, {"kB/s", "MB/s", "GB/s", "TB/s"}},
        {TTOPS_UNIT_MEGATRANSFERS, 1000, {"GT/s"}},
        {TTOPS_UNIT_MEGABITS, 1000, {"Gbit/s"}},
    };
    const char *name = ttops_unit_name(unit);

    for (size_t i = 0; i < TTOPS_COUNT(ladders); i++) {
        for (size_t rung = 0; ladders[i].unit == unit && rung < TTOPS_COUNT(ladders[i].larger); rung++) {
            if (ladders[i].larger[rung] && fabs(number) >= ladders[i].step) {
                number /= ladders[i].step;
                name = ladders[i].larger[rung];
            }
        }
    }
    ttops_buf_printf(out, fabs(number) >= 100 ? "%.0f" : "%.3g", number);
    if (name)
        ttops_buf_printf(out, " %s", name);
}

static void add_reading(ttops_table *table, const ttops_reading *reading)
{
    ttops_buf text = {0};

    if (reading->kind == TTOPS_READING_NUMBER)
        add_quantity(&text, reading->number, reading->unit);
    else if (reading->kind == TTOPS_READING_FLAG)
        ttops_buf_add_text(&text, reading->number != 0 ? "yes" : "no");
    else
        ttops_buf_printf(&text, reading->kind == TTOPS_READING_TEXT ? "%s" : "(%s)", reading->text);
    ttops_table_add_buf(table, &text);
}

static void print_and_free(ttops_table *table, size_t indent)
{
    if (ttops_table_rows(table) > 0)
        cli_print_table(table, indent);
    ttops_table_free(table);
}

/* A column that no device has a value for is left out. */
static void print_overview(const ttops_survey *survey)
{
    static const char *const fixed[] = {"backend", "id", "model", "state"};
    static const char *const headings[TTOPS_HEADLINE_COUNT] = {[TTOPS_HEADLINE_TEMPERATURE] = "temperature",
                                                               [TTOPS_HEADLINE_POWER] = "power",
                                                               [TTOPS_HEADLINE_CLOCK] = "clock",
                                                               [TTOPS_HEADLINE_BUSY] = "busy",
                                                               [TTOPS_HEADLINE_MEMORY] = "memory",
                                                               [TTOPS_HEADLINE_LINK] = "link"};
    bool is_shown[TTOPS_HEADLINE_COUNT] = {0};
    ttops_table table = {0};

    for (size_t i = 0; i < TTOPS_COUNT(fixed); i++)
        ttops_table_add_column(&table, fixed[i], TTOPS_COLUMN_TEXT);
    for (ttops_headline headline = 0; headline < TTOPS_HEADLINE_COUNT; headline++) {
        for (size_t i = 0; i < survey->count; i++)
            is_shown[headline] |= ttops_device_headline(&survey->devices[i], headline) != NULL;
        if (is_shown[headline])
            ttops_table_add_column(&table, headings[headline], TTOPS_COLUMN_NUMBER);
    }
    for (const ttops_device *device = survey->devices; device < survey->devices + survey->count; device++) {
        ttops_table_add(&table, device->backend);
        ttops_table_add(&table, device->id);
        ttops_table_add(&table, or_null(device->model));
        ttops_table_add(&table, ttops_state_name(device->state));
        for (ttops_headline headline = 0; headline < TTOPS_HEADLINE_COUNT; headline++) {
            const ttops_reading *reading = ttops_device_headline(device, headline);
            if (reading)
                add_reading(&table, reading);
            else if (is_shown[headline])
                ttops_table_add(&table, NULL);
        }
    }
    print_and_free(&table, 0);
}

static void print_problems(const ttops_survey *survey)
{
    bool has_any = survey->remark_count > 0;

    for (size_t i = 0; i < survey->count; i++)
        has_any |= survey->devices[i].problem[0] != '\0';
    if (has_any)
        cli_blank_line();
    for (const ttops_device *device = survey->devices; device < survey->devices + survey->count; device++)
        if (device->problem[0] != '\0')
            cli_line("%s %s: %s", device->backend, device->id, device->problem);
    for (size_t i = 0; i < survey->remark_count; i++)
        cli_line("%s: %s", survey->remarks[i].backend, survey->remarks[i].text);
}

static int by_kind_and_name(const void *left, const void *right)
{
    const ttops_reading *first = *(const ttops_reading *const *)left;
    const ttops_reading *second = *(const ttops_reading *const *)right;

    return first->is_identity != second->is_identity ? TTOPS_ORDER(second->is_identity, first->is_identity)
                                                     : strverscmp(first->name, second->name);
}

static void print_readings(const ttops_device *device)
{
    const ttops_reading *sorted[TTOPS_MAX_READINGS];
    ttops_table table = {0};

    for (size_t i = 0; i < device->count; i++)
        sorted[i] = &device->readings[i];
    qsort((void *)sorted, device->count, sizeof *sorted, by_kind_and_name);
    ttops_table_add_column(&table, "reading", TTOPS_COLUMN_TEXT);
    ttops_table_add_column(&table, "source", TTOPS_COLUMN_TEXT);
    ttops_table_add_column(&table, "value", TTOPS_COLUMN_TEXT);
    for (size_t i = 0; i < device->count; i++) {
        ttops_table_add(&table, sorted[i]->name);
        ttops_table_add(&table, or_null(sorted[i]->source));
        add_reading(&table, sorted[i]);
    }
    cli_heading("%s %s", device->backend, device->id);
    print_and_free(&table, 2);
}

void cli_print_survey(const ttops_survey *survey, bool all)
{
    print_overview(survey);
    if (survey->count == 0)
        cli_line("No accelerator was found.");
    print_problems(survey);
    for (size_t i = 0; all && i < survey->count; i++)
        print_readings(&survey->devices[i]);
}
