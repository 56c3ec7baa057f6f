/* `sitb publish`: lists the tables of the first directory. */
#ifndef SIT_TOOLS_PUBLISH_PUBLISH_H
#define SIT_TOOLS_PUBLISH_PUBLISH_H

#include "gen/machine/pool.h"
#include "tools/cli/arguments.h"

/* Reports what it finds, and returns the exit status. */
int publish_set(const cli_arguments *arguments, sit_pool *pool);

#endif
