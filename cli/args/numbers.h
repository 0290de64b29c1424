/* Options whose values are numbers. Each function leaves the number alone if the option was not given. */
#ifndef TTOPS_CLI_ARGS_NUMBERS_H
#define TTOPS_CLI_ARGS_NUMBERS_H

#include <stdint.h>

#include "cli/args/options.h"

ttops_status cli_integer(const cli_args *args, cli_option_id option, int64_t least, int64_t most, int64_t *integer,
                         ttops_error *err);
/* From 1 up. K, M, G and T after it are the powers of 1000, as in 1.5G. */
ttops_status cli_amount(const cli_args *args, cli_option_id option, int64_t *amount, ttops_error *err);
/* From 0 to `most`, with or without the sign. */
ttops_status cli_percent(const cli_args *args, cli_option_id option, double most, double *percent, ttops_error *err);
/* Whole days or weeks, as in 180d or 26w; the unit is needed. */
ttops_status cli_days(const cli_args *args, cli_option_id option, int64_t *days, ttops_error *err);
/* From a millisecond to a day. */
ttops_status cli_seconds(const cli_args *args, cli_option_id option, double *seconds, ttops_error *err);

#endif
