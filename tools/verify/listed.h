/* Holds each directory that has an index.json against it. */
#ifndef SIT_TOOLS_VERIFY_LISTED_H
#define SIT_TOOLS_VERIFY_LISTED_H

#include "tools/verify/files.h"

/* Both kinds of file have been checked, and what was reported then is not reported again. If
 * endings are named, only their files and those that they depend on are compared. Returns the exit
 * status. */
int verify_listed_check(const verify_scope *scope, sit_pool *pool, verify_files *files);

void verify_listed_print(const verify_files *files, FILE *out);

#endif
