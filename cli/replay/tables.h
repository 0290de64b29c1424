/* The rows of a replay. */
#ifndef TTOPS_CLI_REPLAY_TABLES_H
#define TTOPS_CLI_REPLAY_TABLES_H

#include "base/formats/formats.h"
#include "replay/replay.h"

/* People get the columns that matter to what was done, and programs always get all. */
typedef enum {
    CLI_COLUMNS_OF_RUN = 1 << 0,
    CLI_COLUMNS_OF_PLAN = 1 << 1,
    CLI_COLUMNS_OF_DEVICE_RUN = 1 << 2,
    CLI_COLUMNS_OF_DEVICE_PLAN = 1 << 3,
    CLI_COLUMNS_OF_DATA = 1 << 4,
} cli_gemm_columns;

void cli_tabulate_gemms(const ttops_replay *replay, cli_gemm_columns wanted, ttops_table *table);
void cli_tabulate_configurations(const ttops_workload *workload, ttops_table *table);

#endif
