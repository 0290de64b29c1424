/* Temperatures and fans. */
#include "hal/intel/groups.h"

void ttops_ze_read_temperature(ttops_ze_part *part)
{
    static ttops_ze_names kinds = {"global", "gpu", "memory", "global_min", "gpu_min", "memory_min", NULL};
    zes_temp_properties_t is = {ZES_STRUCTURE_TYPE_TEMP_PROPERTIES};
    double celsius = 0;

    (void)TTOPS_ZE_ASK(part, zesTemperatureGetProperties, &is);
    if (!ttops_ze_name(part, is.onSubdevice, is.subdeviceId, ttops_ze_name_of(is.type, kinds)))
        return;
    ttops_ze_number(part, "limit", TTOPS_UNIT_CELSIUS, is.maxTemperature > 0 ? is.maxTemperature : -1);
    (void)TTOPS_ZE_ASK(part, zesTemperatureGetState, &celsius);
    ttops_ze_number(part, "", TTOPS_UNIT_CELSIUS, celsius);
}

void ttops_ze_read_fan(ttops_ze_part *part)
{
    static ttops_ze_names modes = {"default", "fixed", "table", NULL};
    zes_fan_properties_t is = {ZES_STRUCTURE_TYPE_FAN_PROPERTIES};
    zes_fan_config_t config = {ZES_STRUCTURE_TYPE_FAN_CONFIG};
    int32_t speed = -1;

    (void)TTOPS_ZE_ASK(part, zesFanGetProperties, &is);
    if (!ttops_ze_name(part, is.onSubdevice, is.subdeviceId, NULL))
        return;
    ttops_ze_number(part, "max_speed", TTOPS_UNIT_RPM, is.maxRPM);
    (void)TTOPS_ZE_ASK(part, zesFanGetState, ZES_FAN_SPEED_UNITS_RPM, &speed);
    ttops_ze_number(part, "speed", TTOPS_UNIT_RPM, speed);
    (void)TTOPS_ZE_ASK(part, zesFanGetState, ZES_FAN_SPEED_UNITS_PERCENT, &speed);
    ttops_ze_number(part, "duty", TTOPS_UNIT_PERCENT, speed);
    (void)TTOPS_ZE_ASK(part, zesFanGetConfig, &config);
    ttops_ze_choice(part, "mode", config.mode, modes);
}
