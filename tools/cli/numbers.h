/* Numbers and sizes as users type them. */
#ifndef SIT_TOOLS_CLI_NUMBERS_H
#define SIT_TOOLS_CLI_NUMBERS_H

#include "core/error.h"

#include <stdint.h>

/* `name` is the option, for the message. */
sit_status cli_parse_number(const char *name, const char *text, int least, int most, int *number,
                            sit_error *error);
/* Reads 4096, 512M, 1.5g, 20GB or 20 GiB. Every unit is a power of 1024. */
sit_status cli_parse_size(const char *name, const char *text, uint64_t *bytes, sit_error *error);
/* Reads a time such as 90s, 10min or 1h30min, or else a size with its unit, and sets that one. A
 * plain "m" could be either, and is refused unless it is a capital or one of several units. */
sit_status cli_parse_time_or_size(const char *name, const char *text, double *seconds,
                                  double *bytes, sit_error *error);

#endif
