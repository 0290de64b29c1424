/* The tables that the loader asks a driver for. */
#include <string.h>

#include "tests/fakes/level_zero/fake.h"

typedef void function(void);

/* Every slot starts as this, so whatever could change a setting, reset, flash or run a test is caught. */
static ze_result_t forbidden(void)
{
    return fake_violation("a function that does more than read was called");
}

static void set_slot(void *table, size_t slot, function *pointer)
{
    memcpy((char *)table + slot * sizeof pointer, &pointer, sizeof pointer);
}

/* `slots` is how many the table had in API 1.4, which any loader has room for. */
static void forbid_all(void *table, size_t slots)
{
    for (size_t slot = 0; slot < slots; slot++)
        set_slot(table, slot, (function *)forbidden);
}

#define DEFINE_TABLE(prefix, Name, ...)                                          \
    ze_result_t prefix##Get##Name##ProcAddrTable(uint32_t version, void *table); \
    ze_result_t prefix##Get##Name##ProcAddrTable(uint32_t version, void *table)  \
    {                                                                            \
        __VA_ARGS__;                                                             \
        return ZE_RESULT_SUCCESS;                                                \
    }
#define SLOT(slot, name) set_slot(table, slot, (function *)(name))
#define SLOT_SINCE_1_5(slot, name) (version >= ZE_MAKE_VERSION(1, 5) ? SLOT(slot, name) : (void)0)

DEFINE_TABLE(ze, Global, SLOT(0, zeInit))
DEFINE_TABLE(ze, Driver, SLOT(0, zeDriverGet))
DEFINE_TABLE(ze, Device, SLOT(0, zeDeviceGet))
DEFINE_TABLE(zes, Global, SLOT(0, fake_zes_init))
DEFINE_TABLE(zes, Driver, forbid_all(table, 2), SLOT(0, zesDriverEventListen), SLOT_SINCE_1_5(2, fake_zes_driver_get))
DEFINE_TABLE(zes, Device, forbid_all(table, 29), SLOT(0, zesDeviceGetProperties), SLOT(1, zesDeviceGetState),
             SLOT(3, zesDeviceProcessesGetState), SLOT(4, zesDevicePciGetProperties), SLOT(5, zesDevicePciGetState),
             SLOT(6, zesDevicePciGetBars), SLOT(7, zesDevicePciGetStats), SLOT(8, zesDeviceEnumDiagnosticTestSuites),
             SLOT(9, zesDeviceEnumEngineGroups), SLOT(10, zesDeviceEventRegister), SLOT(11, zesDeviceEnumFabricPorts),
             SLOT(12, zesDeviceEnumFans), SLOT(13, zesDeviceEnumFirmwares), SLOT(14, zesDeviceEnumFrequencyDomains),
             SLOT(15, zesDeviceEnumLeds), SLOT(16, zesDeviceEnumMemoryModules), SLOT(18, zesDeviceEnumPowerDomains),
             SLOT(20, zesDeviceEnumPsus), SLOT(21, zesDeviceEnumRasErrorSets), SLOT(23, zesDeviceEnumStandbyDomains),
             SLOT(24, zesDeviceEnumTemperatureSensors), SLOT(27, zesDeviceGetEccState),
             SLOT_SINCE_1_5(29, fake_zes_device_get))
DEFINE_TABLE(zes, Scheduler, forbid_all(table, 8))
DEFINE_TABLE(zes, PerformanceFactor, forbid_all(table, 3))
DEFINE_TABLE(zes, Power, forbid_all(table, 8), SLOT(0, zesPowerGetProperties), SLOT(1, zesPowerGetEnergyCounter),
             SLOT(6, zesPowerGetLimitsExt))
DEFINE_TABLE(zes, Frequency, forbid_all(table, 17), SLOT(0, zesFrequencyGetProperties),
             SLOT(1, zesFrequencyGetAvailableClocks), SLOT(2, zesFrequencyGetRange), SLOT(4, zesFrequencyGetState),
             SLOT(5, zesFrequencyGetThrottleTime))
DEFINE_TABLE(zes, Engine, forbid_all(table, 2), SLOT(0, zesEngineGetProperties), SLOT(1, zesEngineGetActivity))
DEFINE_TABLE(zes, Standby, forbid_all(table, 3), SLOT(0, zesStandbyGetProperties), SLOT(1, zesStandbyGetMode))
DEFINE_TABLE(zes, Firmware, forbid_all(table, 2), SLOT(0, zesFirmwareGetProperties))
DEFINE_TABLE(zes, Memory, forbid_all(table, 3), SLOT(0, zesMemoryGetProperties), SLOT(1, zesMemoryGetState),
             SLOT(2, zesMemoryGetBandwidth))
DEFINE_TABLE(zes, FabricPort, forbid_all(table, 6), SLOT(0, zesFabricPortGetProperties), SLOT(4, zesFabricPortGetState),
             SLOT(5, zesFabricPortGetThroughput))
DEFINE_TABLE(zes, Temperature, forbid_all(table, 4), SLOT(0, zesTemperatureGetProperties),
             SLOT(3, zesTemperatureGetState))
DEFINE_TABLE(zes, Psu, forbid_all(table, 2), SLOT(0, zesPsuGetProperties), SLOT(1, zesPsuGetState))
DEFINE_TABLE(zes, Fan, forbid_all(table, 6), SLOT(0, zesFanGetProperties), SLOT(1, zesFanGetConfig),
             SLOT(5, zesFanGetState))
DEFINE_TABLE(zes, Led, forbid_all(table, 4), SLOT(0, zesLedGetProperties), SLOT(1, zesLedGetState))
DEFINE_TABLE(zes, Ras, forbid_all(table, 4), SLOT(0, zesRasGetProperties), SLOT(3, zesRasGetState))
DEFINE_TABLE(zes, Diagnostics, forbid_all(table, 3), SLOT(0, zesDiagnosticsGetProperties),
             SLOT(1, zesDiagnosticsGetTests))

/* Old loaders refuse a driver that lacks any of these. */
#define EMPTY_TABLE(prefix, Name) DEFINE_TABLE(prefix, Name, (void)table)

EMPTY_TABLE(ze, CommandList)
EMPTY_TABLE(ze, CommandQueue)
EMPTY_TABLE(ze, Context)
EMPTY_TABLE(ze, DeviceExp)
EMPTY_TABLE(ze, EventExp)
EMPTY_TABLE(ze, EventPool)
EMPTY_TABLE(ze, Event)
EMPTY_TABLE(ze, FabricEdgeExp)
EMPTY_TABLE(ze, FabricVertexExp)
EMPTY_TABLE(ze, Fence)
EMPTY_TABLE(ze, ImageExp)
EMPTY_TABLE(ze, Image)
EMPTY_TABLE(ze, KernelExp)
EMPTY_TABLE(ze, Kernel)
EMPTY_TABLE(ze, Mem)
EMPTY_TABLE(ze, ModuleBuildLog)
EMPTY_TABLE(ze, Module)
EMPTY_TABLE(ze, PhysicalMem)
EMPTY_TABLE(ze, Sampler)
EMPTY_TABLE(ze, VirtualMem)
EMPTY_TABLE(zet, CommandList)
EMPTY_TABLE(zet, Context)
EMPTY_TABLE(zet, Debug)
EMPTY_TABLE(zet, Device)
EMPTY_TABLE(zet, Kernel)
EMPTY_TABLE(zet, MetricGroupExp)
EMPTY_TABLE(zet, MetricGroup)
EMPTY_TABLE(zet, Metric)
EMPTY_TABLE(zet, MetricQueryPool)
EMPTY_TABLE(zet, MetricQuery)
EMPTY_TABLE(zet, MetricStreamer)
EMPTY_TABLE(zet, Module)
EMPTY_TABLE(zet, TracerExp)
