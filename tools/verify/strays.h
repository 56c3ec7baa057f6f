/* Tables that lie in a rule set's folder under a name that is never read. */
#ifndef SIT_TOOLS_VERIFY_STRAYS_H
#define SIT_TOOLS_VERIFY_STRAYS_H

#include "tools/cli/options.h"

/* Reports each one on the path, adds their number to `*count`, and returns the exit status. */
int verify_strays(const cli_arguments *arguments, size_t *count);

#endif
