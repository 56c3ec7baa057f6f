/* As tools/verify/files.h, for files of parts. */
#ifndef SIT_TOOLS_VERIFY_PART_FILES_H
#define SIT_TOOLS_VERIFY_PART_FILES_H

#include "tools/verify/files.h"

/* The whole tables have been checked. Returns the exit status. */
int verify_part_files_check(const verify_scope *scope, sit_pool *pool, verify_files *files);

/* `each` adds a line for each ending that is asked for. */
void verify_part_files_print(const verify_files *files, bool each, FILE *out);

#endif
