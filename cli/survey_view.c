#include "cli/survey_view.h"

#include "base/json_write.h"

static const char *or_null(const char *text)
{
    return text[0] != '\0' ? text : NULL;
}

static void put_reading(ttops_buf *json, const ttops_reading *reading)
{
    ttops_json_put_raw(json, reading->name, "{");
    if (reading->kind == TTOPS_READING_NUMBER) {
        ttops_json_put_key(json, "value");
        ttops_buf_printf(json, "%.15g", reading->number);
    } else if (reading->kind == TTOPS_READING_FLAG) {
        ttops_json_put_boolean(json, "value", reading->number != 0);
    } else {
        ttops_json_put_string(json, "value", reading->kind == TTOPS_READING_TEXT ? reading->text : NULL);
    }
    ttops_json_put_string(json, "unit", ttops_unit_name(reading->unit));
    ttops_json_put_string(json, "source", or_null(reading->source));
    ttops_json_put_string(json, "unavailable", reading->kind == TTOPS_READING_UNAVAILABLE ? reading->text : NULL);
    ttops_buf_add_char(json, '}');
}

static void put_readings(ttops_buf *json, const char *key, const ttops_device *device, bool identity)
{
    ttops_json_put_raw(json, key, "{");
    for (size_t i = 0; i < device->count; i++)
        if (device->readings[i].is_identity == identity)
            put_reading(json, &device->readings[i]);
    ttops_buf_add_char(json, '}');
}

void cli_put_survey(ttops_buf *json, const ttops_survey *survey)
{
    ttops_json_put_raw(json, "devices", "[");
    for (const ttops_device *device = survey->devices; device < survey->devices + survey->count; device++) {
        ttops_json_put_raw(json, NULL, "{");
        ttops_json_put_string(json, "backend", device->backend);
        ttops_json_put_string(json, "id", device->id);
        ttops_json_put_string(json, "model", or_null(device->model));
        ttops_json_put_string(json, "state", ttops_state_name(device->state));
        ttops_json_put_string(json, "problem", or_null(device->problem));
        put_readings(json, "identity", device, true);
        put_readings(json, "readings", device, false);
        ttops_buf_add_char(json, '}');
    }
    ttops_buf_add_char(json, ']');
    ttops_json_put_raw(json, "remarks", "[");
    for (size_t i = 0; i < survey->remark_count; i++) {
        ttops_json_put_raw(json, NULL, "{");
        ttops_json_put_string(json, "backend", survey->remarks[i].backend);
        ttops_json_put_string(json, "text", survey->remarks[i].text);
        ttops_buf_add_char(json, '}');
    }
    ttops_buf_add_char(json, ']');
}
