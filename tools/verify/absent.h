/* With no list to go by, an ending that nothing depends on may be lost or may never have been made.
 * So it is named, and is no failure. */
#ifndef SIT_TOOLS_VERIFY_ABSENT_H
#define SIT_TOOLS_VERIFY_ABSENT_H

#include "tools/verify/files.h"

/* A line for each number of men, up to the most that a complete ending has, that lacks some ending.
 * False if memory is short. */
bool verify_print_absent(const verify_files *files, FILE *out);

#endif
