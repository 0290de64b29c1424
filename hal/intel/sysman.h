/* Level Zero Sysman, loaded at run time. A process can start it only once, so this is for child processes. */
#ifndef TTOPS_HAL_INTEL_SYSMAN_H
#define TTOPS_HAL_INTEL_SYSMAN_H

#include <level_zero/zes_api.h>

#include "hal/device/device.h"

/* All that is ever asked of a device. None of these can change a setting. */
#define TTOPS_ZE_FUNCTIONS(X)            \
    X(zesDeviceEnumDiagnosticTestSuites) \
    X(zesDeviceEnumEngineGroups)         \
    X(zesDeviceEnumFabricPorts)          \
    X(zesDeviceEnumFans)                 \
    X(zesDeviceEnumFirmwares)            \
    X(zesDeviceEnumFrequencyDomains)     \
    X(zesDeviceEnumLeds)                 \
    X(zesDeviceEnumMemoryModules)        \
    X(zesDeviceEnumPowerDomains)         \
    X(zesDeviceEnumPsus)                 \
    X(zesDeviceEnumRasErrorSets)         \
    X(zesDeviceEnumStandbyDomains)       \
    X(zesDeviceEnumTemperatureSensors)   \
    X(zesDeviceEventRegister)            \
    X(zesDeviceGetEccState)              \
    X(zesDeviceGetProperties)            \
    X(zesDeviceGetState)                 \
    X(zesDevicePciGetBars)               \
    X(zesDevicePciGetProperties)         \
    X(zesDevicePciGetState)              \
    X(zesDevicePciGetStats)              \
    X(zesDeviceProcessesGetState)        \
    X(zesDiagnosticsGetProperties)       \
    X(zesDiagnosticsGetTests)            \
    X(zesDriverEventListen)              \
    X(zesEngineGetActivity)              \
    X(zesEngineGetProperties)            \
    X(zesFabricPortGetProperties)        \
    X(zesFabricPortGetState)             \
    X(zesFabricPortGetThroughput)        \
    X(zesFanGetConfig)                   \
    X(zesFanGetProperties)               \
    X(zesFanGetState)                    \
    X(zesFirmwareGetProperties)          \
    X(zesFrequencyGetAvailableClocks)    \
    X(zesFrequencyGetProperties)         \
    X(zesFrequencyGetRange)              \
    X(zesFrequencyGetState)              \
    X(zesFrequencyGetThrottleTime)       \
    X(zesLedGetProperties)               \
    X(zesLedGetState)                    \
    X(zesMemoryGetBandwidth)             \
    X(zesMemoryGetProperties)            \
    X(zesMemoryGetState)                 \
    X(zesPowerGetEnergyCounter)          \
    X(zesPowerGetLimitsExt)              \
    X(zesPowerGetProperties)             \
    X(zesPsuGetProperties)               \
    X(zesPsuGetState)                    \
    X(zesRasGetProperties)               \
    X(zesRasGetState)                    \
    X(zesStandbyGetMode)                 \
    X(zesStandbyGetProperties)           \
    X(zesTemperatureGetProperties)       \
    X(zesTemperatureGetState)

/* One GPU, and the functions that reach it. Those that the loader lacks are NULL. */
typedef struct {
    zes_driver_handle_t driver;
    zes_device_handle_t handle;
    const char *started_by;
#define MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses): it is a declarator */
    TTOPS_ZE_FUNCTIONS(MEMBER)
#undef MEMBER
} ttops_sysman;

#define TTOPS_ZE(sysman, function, ...) \
    ((sysman)->function ? (sysman)->function(__VA_ARGS__) : ZE_RESULT_ERROR_UNSUPPORTED_FEATURE)

/* Returns NULL, or why there may be more. Having no loader or no driver is no failure. */
const char *ttops_sysman_count(size_t *count);
/* The GPU of that number. */
ze_result_t ttops_sysman_open(size_t index, ttops_sysman *sysman);

/* Why a call failed. The text lasts until the next call. */
const char *ttops_ze_reason(ze_result_t result);

#endif
