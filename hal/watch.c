#include "hal/watch.h"

/* Keeps the events in order of time, and those of one moment in the order in which they are added. */
static void add_event(ttops_watch *watch, const ttops_event *event)
{
    ttops_list_push(&watch->events, *event);

    ttops_event *place = &watch->events.items[watch->events.count - 1];
    for (; place > watch->events.items; place--) {
        int by_seconds = TTOPS_ORDER(place[-1].time.tv_sec, event->time.tv_sec);
        if (by_seconds < 0 || (by_seconds == 0 && place[-1].time.tv_nsec <= event->time.tv_nsec))
            break;
        place[0] = place[-1];
    }
    *place = *event;
}

static void add_changes(ttops_watch *watch, const ttops_survey *earlier)
{
    const ttops_survey *survey = watch->survey;

    for (const ttops_device *before = earlier->devices; before < earlier->devices + earlier->count; before++) {
        ttops_event event = ttops_event_now(before->backend, before->id, "disappeared");

        if (!ttops_survey_find(survey, before->backend, before->id))
            add_event(watch, &event);
    }
    for (const ttops_device *now = survey->devices; now < survey->devices + survey->count; now++) {
        const ttops_device *before = ttops_survey_find(earlier, now->backend, now->id);
        ttops_event event = ttops_event_now(now->backend, now->id, before ? "state_changed" : "appeared");

        TTOPS_FIT(event.detail, "%s%s%s%s%s", before ? ttops_state_name(before->state) : "", before ? " to " : "",
                  ttops_state_name(now->state), now->problem[0] != '\0' ? ": " : "", now->problem);
        if (!before || before->state != now->state)
            add_event(watch, &event);
    }
}

static void add_heard(ttops_watch *watch, ttops_listener *listener)
{
    bool was_running = listener->is_running;
    ttops_event event;

    while (ttops_listener_next(listener, &event))
        add_event(watch, &event);
    if (was_running && !listener->is_running) {
        event = ttops_event_now(listener->backend, listener->id, "events_interrupted");
        TTOPS_FIT(event.detail, "%s", listener->problem);
        add_event(watch, &event);
    }
}

/* One that is dropped is started afresh. One that never worked stays, so as not to be tried at every sample. */
static bool is_spent(const ttops_listener *listener, const ttops_survey *survey)
{
    const ttops_device *device = ttops_survey_find(survey, listener->backend, listener->id);

    return !device || (!listener->is_running && (listener->was_ready || ttops_device_is_troubled(device)));
}

static void drop_spent_listeners(ttops_watch *watch)
{
    size_t kept = 0;

    for (size_t i = 0; i < watch->listeners.count; i++) {
        if (is_spent(&watch->listeners.items[i], watch->survey))
            ttops_listener_stop(&watch->listeners.items[i]);
        else
            watch->listeners.items[kept++] = watch->listeners.items[i];
    }
    watch->listeners.count = kept;
}

static ttops_status listen_to(ttops_watch *watch, const ttops_device *device, ttops_error *err)
{
    const ttops_backend *backend = ttops_backend_named(device->backend);
    size_t index = 0;

    if (!backend || !backend->listen || ttops_device_is_troubled(device))
        return TTOPS_OK;
    while (index < watch->listeners.count && (strcmp(watch->listeners.items[index].backend, device->backend) != 0 ||
                                              strcmp(watch->listeners.items[index].id, device->id) != 0))
        index++;

    bool is_new = index == watch->listeners.count;
    if (is_new)
        ttops_list_push(&watch->listeners, (ttops_listener){0});

    ttops_listener *listener = &watch->listeners.items[index];
    if (is_new && ttops_listener_start(listener, backend->listen, device, watch->options->limit_ms, err) != TTOPS_OK)
        return err->status;
    if (!listener->is_running)
        ttops_survey_remark(watch->survey, device->backend, "no events from %s: %s", device->id, listener->problem);
    return TTOPS_OK;
}

static void stop_listeners(void *ctx)
{
    ttops_watch *watch = ctx;

    for (size_t i = 0; i < watch->listeners.count; i++)
        ttops_listener_stop(&watch->listeners.items[i]);
}

ttops_status ttops_watch_sample(ttops_watch *watch, ttops_error *err)
{
    ttops_survey *earlier = watch->survey;

    if (!earlier) {
        watch->last_act = (ttops_last_act){stop_listeners, watch};
        ttops_promise(&watch->last_act);
    }
    watch->events.count = 0;
    watch->survey = ttops_survey_new();

    ttops_status status = ttops_probe(watch->options, watch->survey, err);
    if (status == TTOPS_OK && earlier)
        add_changes(watch, earlier);
    ttops_survey_free(earlier);
    if (status != TTOPS_OK)
        return status;
    for (size_t i = 0; i < watch->listeners.count; i++)
        add_heard(watch, &watch->listeners.items[i]);
    drop_spent_listeners(watch);
    for (size_t i = 0; status == TTOPS_OK && i < watch->survey->count; i++)
        status = listen_to(watch, &watch->survey->devices[i], err);
    (void)clock_gettime(CLOCK_REALTIME, &watch->time);
    return status;
}

void ttops_watch_free(ttops_watch *watch)
{
    ttops_withdraw(&watch->last_act);
    stop_listeners(watch);
    ttops_list_free(&watch->listeners);
    ttops_list_free(&watch->events);
    ttops_survey_free(watch->survey);
    watch->survey = NULL;
}
