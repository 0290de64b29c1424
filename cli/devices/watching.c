#include "cli/devices/watching.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "base/json/json.h"
#include "base/time.h"
#include "cli/args/args.h"
#include "cli/devices/survey_view.h"
#include "cli/host/host.h"
#include "cli/output/output.h"
#include "hal/watch.h"

enum { EVENTS_ON_SCREEN = 12 };

typedef struct {
    bool is_json, shows_all, redraws;
    int64_t samples;                      /* so far */
    size_t events;                        /* so far, if it redraws */
    ttops_event latest[EVENTS_ON_SCREEN]; /* a ring */
} display;

/* In short naps, since a signal that comes just before one does not end it. */
static void wait_until(double moment)
{
    while (!cli_is_interrupted() && ttops_clock_now() < moment)
        ttops_clock_sleep(fmin(fmax(moment - ttops_clock_now(), 0), 0.25));
}

typedef struct {
    char text[48];
} iso_time;

static iso_time in_utc(struct timespec time)
{
    iso_time iso = {0};
    struct tm fields = {0};
    size_t length = gmtime_r(&time.tv_sec, &fields) ? strftime(iso.text, sizeof iso.text, "%FT%T", &fields) : 0;

    (void)snprintf(iso.text + length, sizeof iso.text - length, ".%03ldZ", time.tv_nsec / 1000000);
    return iso;
}

/* As all JSON is printed, so that nothing in it can act on a terminal. Frees it. */
static void print_in_ascii(ttops_buf *json)
{
    ttops_buf line = {.failed = json->failed};

    for (size_t at = 0; at < json->size;) {
        if ((unsigned char)json->data[at] < 0x80)
            ttops_buf_add_char(&line, json->data[at++]);
        else
            at += ttops_json_write_character(&line, json->data + at, json->size - at, TTOPS_JSON_PYTHON);
    }
    ttops_buf_add_char(&line, '\n');
    ttops_buf_free(json);
    cli_print_raw(&line);
}

static void print_json_line(const ttops_watch *watch)
{
    ttops_buf json = {0};

    ttops_buf_add_char(&json, '{');
    ttops_json_put_string(&json, "time", in_utc(watch->time).text);
    cli_put_survey(&json, watch->survey);
    ttops_json_put_raw(&json, "events", "[");
    for (size_t i = 0; i < watch->events.count; i++) {
        const ttops_event *event = &watch->events.items[i];
        ttops_json_put_raw(&json, NULL, "{");
        ttops_json_put_string(&json, "time", in_utc(event->time).text);
        ttops_json_put_string(&json, "backend", event->backend);
        ttops_json_put_string(&json, "id", event->id);
        ttops_json_put_string(&json, "event", event->name);
        ttops_json_put_string(&json, "detail", event->detail[0] != '\0' ? event->detail : NULL);
        ttops_buf_add_char(&json, '}');
    }
    ttops_buf_add_text(&json, "]}");
    print_in_ascii(&json);
}

static void print_event(const ttops_event *event)
{
    cli_line("%s  %s %s: %s%s%s", in_utc(event->time).text, event->backend, event->id, event->name,
             event->detail[0] != '\0' ? ", " : "", event->detail);
}

/* What is redrawn must show earlier samples' events again. */
static void print_latest_events(display *screen, const ttops_watch *watch)
{
    for (size_t i = 0; i < watch->events.count; i++)
        screen->latest[screen->events++ % EVENTS_ON_SCREEN] = watch->events.items[i];

    size_t first = screen->events > EVENTS_ON_SCREEN ? screen->events - EVENTS_ON_SCREEN : 0;
    if (first > 0)
        cli_heading("The last %d of %zu events", EVENTS_ON_SCREEN, screen->events);
    else if (screen->events > 0)
        cli_heading("Events");
    for (size_t i = first; i < screen->events; i++)
        print_event(&screen->latest[i % EVENTS_ON_SCREEN]);
}

static ttops_status print_text(display *screen, const ttops_watch *watch, ttops_error *err)
{
    ttops_buf start = {0};

    ttops_buf_add_text(&start, screen->redraws ? "\033[H\033[J" : screen->samples > 0 ? "\n" : "");
    cli_print_raw(&start);
    for (size_t i = 0; !screen->redraws && i < watch->events.count; i++)
        print_event(&watch->events.items[i]);
    cli_line("%s", in_utc(watch->time).text);

    ttops_status status = cli_print_survey(watch->survey, screen->shows_all, err);
    if (screen->redraws)
        print_latest_events(screen, watch);
    return status;
}

static ttops_status show_sample(display *screen, ttops_watch *watch, ttops_error *err)
{
    if (ttops_watch_sample(watch, err) != TTOPS_OK)
        return err->status;
    if (cli_is_interrupted()) /* the signal reached the children too, and may have cut their work short */
        return TTOPS_OK;
    if (screen->is_json)
        print_json_line(watch);
    else if (print_text(screen, watch, err) != TTOPS_OK)
        return err->status;
    screen->samples++;
    return cli_finish_printing(err);
}

static bool can_redraw(void)
{
    return isatty(STDOUT_FILENO) && ttops_text_order(getenv("TERM"), "dumb") != 0;
}

ttops_status cli_watch(const cli_args *args, ttops_error *err)
{
    display screen = {.is_json = cli_has(args, OPT_JSON), .shows_all = cli_has(args, OPT_ALL), .redraws = can_redraw()};
    ttops_probe_options options;
    ttops_watch watch = {.options = &options};
    int64_t samples = INT64_MAX;
    double interval = 1;
    ttops_status status = TTOPS_OK;

    if (cli_seconds(args, OPT_INTERVAL, &interval, err) != TTOPS_OK ||
        cli_integer(args, OPT_SAMPLES, 1, INT32_MAX, &samples, err) != TTOPS_OK ||
        cli_probe_options(args, &options, err) != TTOPS_OK)
        return err->status;
    cli_defer_interrupts(); /* a sample that has begun is finished, so that no device is left halfway */
    while (status == TTOPS_OK && !cli_is_interrupted() && screen.samples < samples) {
        double next = ttops_clock_now() + interval;
        if ((status = show_sample(&screen, &watch, err)) == TTOPS_OK && screen.samples < samples)
            wait_until(next);
    }
    ttops_watch_free(&watch);
    return status;
}
