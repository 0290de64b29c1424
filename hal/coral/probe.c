/* Lists Coral USB Accelerators. Nothing is sent to one, so none is ever more than listed. */
#include "hal/coral/coral.h"

#include "hal/coral/engine.h"
#include "hal/coral/usb/usb.h"
#include "hal/device/device.h"

static const char backend[] = "coral";

static void add_speed(ttops_device *device, int speed)
{
    static const double megabits[] = {[LIBUSB_SPEED_LOW] = 1.5,
                                      [LIBUSB_SPEED_FULL] = 12,
                                      [LIBUSB_SPEED_HIGH] = 480,
                                      [LIBUSB_SPEED_SUPER] = 5000,
                                      [LIBUSB_SPEED_SUPER_PLUS] = 10000};

    if (speed >= LIBUSB_SPEED_LOW && speed <= LIBUSB_SPEED_SUPER_PLUS)
        ttops_device_number(device, "usb.speed", TTOPS_UNIT_MEGABITS, megabits[speed]);
    else
        ttops_device_unavailable(device, "usb.speed", TTOPS_UNIT_MEGABITS, "libusb does not know it");
}

static void try_opening(ttops_device *device, libusb_device *usb)
{
    libusb_device_handle *handle = NULL;
    int result = libusb_open(usb, &handle);

    ttops_device_flag(device, "usb.accessible", result == LIBUSB_SUCCESS);
    if (result == LIBUSB_SUCCESS)
        libusb_close(handle);
    else if (result == LIBUSB_ERROR_ACCESS)
        ttops_device_set_trouble(device, TTOPS_STATE_FORBIDDEN,
                                 "no permission to open /dev/bus/usb/%03d/%03d; copy 70-ttops-coral.rules to "
                                 "/etc/udev/rules.d/, join the group plugdev, and plug it in again",
                                 libusb_get_bus_number(usb), libusb_get_device_address(usb));
    else
        ttops_device_set_trouble(device, result == LIBUSB_ERROR_NO_DEVICE ? TTOPS_STATE_VANISHED : TTOPS_STATE_FAULTY,
                                 "cannot open /dev/bus/usb/%03d/%03d: %s", libusb_get_bus_number(usb),
                                 libusb_get_device_address(usb), libusb_strerror(result));
}

/* Returns NULL for any other device. */
static ttops_device *add_if_coral(ttops_survey *survey, libusb_device *usb)
{
    ttops_coral_identity identity = ttops_coral_identity_of(usb);
    bool is_running = identity == TTOPS_CORAL_RUNNING;
    struct libusb_device_descriptor is = {0};

    if (identity == TTOPS_CORAL_NONE || libusb_get_device_descriptor(usb, &is) != LIBUSB_SUCCESS)
        return NULL;

    ttops_device *device = ttops_survey_add(survey, backend, ttops_coral_port_of(usb).name);
    if (!device)
        return NULL;
    ttops_device_set_model(device, "Coral USB Accelerator");
    ttops_device_set_source(device, "usb");
    ttops_device_identify(device, "usb.id", "%04x:%04x", is.idVendor, is.idProduct);
    ttops_device_flag(device, "firmware.loaded", is_running);
    add_speed(device, libusb_get_device_speed(usb));
    TTOPS_FIT(device->problem, "%s; being listed does not show that it works",
              is_running ? "its firmware is loaded" : "it waits for its firmware");
    return device;
}

/* Runs in a child. All are listed before any is opened, in case that never returns. */
static void list_corals(void *ctx)
{
    ttops_survey *survey = ctx;
    libusb_device *corals[TTOPS_MAX_DEVICES];
    libusb_context *context = NULL;
    libusb_device **all = NULL;
    size_t first = survey->count;
    size_t found = 0;
    int result = libusb_init(&context);
    ssize_t count = result == LIBUSB_SUCCESS ? libusb_get_device_list(context, &all) : result;

    if (count < 0)
        ttops_survey_remark(survey, backend, "cannot list USB devices: %s", libusb_strerror((int)count));
    for (ssize_t i = 0; all && i < count; i++)
        if (add_if_coral(survey, all[i]))
            corals[found++] = all[i];
    for (size_t i = 0; i < found; i++)
        try_opening(&survey->devices[first + i], corals[i]);
    libusb_free_device_list(all, 1);
    if (result == LIBUSB_SUCCESS)
        libusb_exit(context);
}

static ttops_status probe(const ttops_probe_options *options, ttops_survey *survey, ttops_error *err)
{
    ttops_isolated outcome;
    ttops_status status = ttops_isolate(list_corals, survey, options->limit_ms, &outcome, err);

    ttops_isolated_remark(&outcome, survey, backend, "listing USB devices");
    return status;
}

const ttops_backend ttops_backend_coral = {
    .name = backend,
    .needs_real_host = true,
    .headlines = {[TTOPS_HEADLINE_LINK] = "usb.speed"},
    .probe = probe,
    .engine = &ttops_engine_coral,
};
