/* A position as `sitb find --json` prints it. docs/find.md gives the fields. */
#ifndef SIT_TOOLS_FIND_FOUND_JSON_H
#define SIT_TOOLS_FIND_FOUND_JSON_H

#include "gen/study/label.h"

#include <stdio.h>

/* The label's DTM must be known. The caller checks the stream. */
void found_write_json(FILE *out, const sit_label *label);

#endif
