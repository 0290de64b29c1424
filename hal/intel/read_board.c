/* What the GPU is, what it carries, and who uses it. */
#include <inttypes.h>

#include "hal/device/device.h"
#include "hal/intel/groups.h"

enum { MAX_PROCESSES = 1024, PROCESSES_LISTED = 32, MAX_TESTS = 64 };

#define IDENTIFY(part, name, array) ttops_ze_identify(part, name, array, sizeof(array))

void ttops_ze_read_inventory(ttops_ze_part *part)
{
    zes_device_properties_t is = {ZES_STRUCTURE_TYPE_DEVICE_PROPERTIES, .core = {ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES}};
    ttops_device *device = part->gpu->device;
    char pci_id[24];

    (void)TTOPS_ZE_ASK(part, zesDeviceGetProperties, &is);
    if (part->result == ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS)
        ttops_device_set_trouble(device, TTOPS_STATE_FORBIDDEN, "no permission to read it; join the group render");
    TTOPS_FIT(pci_id, "%04" PRIx32 ":%04" PRIx32, is.core.vendorId, is.core.deviceId);
    IDENTIFY(part, "pci.id", pci_id);
    IDENTIFY(part, "board.vendor", is.vendorName);
    IDENTIFY(part, "board.brand", is.brandName);
    IDENTIFY(part, "board.model", is.modelName);
    IDENTIFY(part, "board.number", is.boardNumber);
    IDENTIFY(part, "board.serial", is.serialNumber);
    IDENTIFY(part, "driver.version", is.driverVersion);
    ttops_ze_number(part, "tiles", TTOPS_UNIT_NONE, is.numSubdevices);

    const ttops_reading *model = ttops_device_find(device, "board.model");
    ttops_device_set_model(device, "%.*s", (int)sizeof device->model, model ? model->text : is.core.name);
}

void ttops_ze_read_condition(ttops_ze_part *part)
{
    static ttops_ze_names reasons = {"wedged", "repair", NULL};
    static ttops_ze_names repairs = {"unsupported", "not_performed", "performed", NULL};
    zes_device_state_t state = {ZES_STRUCTURE_TYPE_DEVICE_STATE};

    if (TTOPS_ZE_ASK(part, zesDeviceGetState, &state) && state.reset != 0)
        ttops_device_set_trouble(part->gpu->device, TTOPS_STATE_FAULTY, "the driver says that it needs a reset");
    ttops_ze_bits(part, "reset.reasons", state.reset, reasons);
    ttops_ze_choice(part, "repair", state.repaired, repairs);
}

void ttops_ze_read_processes(ttops_ze_part *part)
{
    static ttops_ze_names engines = {"other", "compute", "3d", "media", "dma", "render", NULL};
    static zes_process_state_t processes[MAX_PROCESSES];
    uint32_t count = MAX_PROCESSES; /* not asked first, since more could start in between */

    for (size_t i = 0; i < MAX_PROCESSES; i++)
        processes[i] = (zes_process_state_t){ZES_STRUCTURE_TYPE_PROCESS_STATE};

    bool are_known = TTOPS_ZE_ASK(part, zesDeviceProcessesGetState, &count, processes);
    ttops_ze_number(part, "processes", TTOPS_UNIT_NONE, count);
    for (size_t i = 0; are_known && i < count && i < PROCESSES_LISTED; i++) {
        TTOPS_FIT(part->prefix, "process.%" PRIu32, processes[i].processId);
        ttops_ze_number(part, "memory", TTOPS_UNIT_BYTES, (double)processes[i].memSize);
        ttops_ze_number(part, "shared_memory", TTOPS_UNIT_BYTES, (double)processes[i].sharedSize);
        ttops_ze_bits(part, "engines", processes[i].engines, engines);
    }
}

void ttops_ze_read_firmware(ttops_ze_part *part)
{
    zes_firmware_properties_t is = {ZES_STRUCTURE_TYPE_FIRMWARE_PROPERTIES};

    (void)TTOPS_ZE_ASK(part, zesFirmwareGetProperties, &is);
    if (!ttops_ze_name(part, is.onSubdevice, is.subdeviceId, NULL))
        return;
    IDENTIFY(part, "name", is.name);
    IDENTIFY(part, "version", is.version);
}

/* Only the names: running a test would disturb the device. */
void ttops_ze_read_diagnostics(ttops_ze_part *part)
{
    zes_diag_properties_t is = {ZES_STRUCTURE_TYPE_DIAG_PROPERTIES};
    zes_diag_test_t tests[MAX_TESTS] = {0};
    uint32_t count = MAX_TESTS;
    char name[24];

    (void)TTOPS_ZE_ASK(part, zesDiagnosticsGetProperties, &is);
    if (!ttops_ze_name(part, is.onSubdevice, is.subdeviceId, NULL))
        return;
    IDENTIFY(part, "name", is.name);
    if (!is.haveTests)
        return;
    if (!TTOPS_ZE_ASK(part, zesDiagnosticsGetTests, &count, tests))
        IDENTIFY(part, "test", "");
    for (size_t i = 0; part->result == ZE_RESULT_SUCCESS && i < count && i < MAX_TESTS; i++) {
        TTOPS_FIT(name, "test.%" PRIu32, tests[i].index);
        IDENTIFY(part, name, tests[i].name);
    }
}

void ttops_ze_read_led(ttops_ze_part *part)
{
    zes_led_properties_t is = {ZES_STRUCTURE_TYPE_LED_PROPERTIES};
    zes_led_state_t state = {ZES_STRUCTURE_TYPE_LED_STATE};

    (void)TTOPS_ZE_ASK(part, zesLedGetProperties, &is);
    if (!ttops_ze_name(part, is.onSubdevice, is.subdeviceId, NULL))
        return;
    (void)TTOPS_ZE_ASK(part, zesLedGetState, &state);
    ttops_ze_flag(part, "on", state.isOn);
    if (is.haveRGB) {
        ttops_ze_number(part, "red", TTOPS_UNIT_PERCENT, state.color.red * 100);
        ttops_ze_number(part, "green", TTOPS_UNIT_PERCENT, state.color.green * 100);
        ttops_ze_number(part, "blue", TTOPS_UNIT_PERCENT, state.color.blue * 100);
    }
}
