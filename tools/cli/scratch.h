/* A directory that is removed however the work in it ends. */
#ifndef SIT_TOOLS_CLI_SCRATCH_H
#define SIT_TOOLS_CLI_SCRATCH_H

#include "tables/file/paths.h"

/* Makes a directory under `parent`, or if that is NULL under $TMPDIR, and forks. Returns true in
 * the child, which does the work. The parent waits for it and its children, removes the directory,
 * and returns false with the status to exit with. Call it before any thread starts. */
bool cli_enter_scratch(const char *parent, char dir[SIT_PATH_BYTES], int *exit_status);

/* Removes a directory with all in it, if it is there. */
sit_status cli_remove_tree(const char *dir, sit_error *error);

#endif
