/* The audit's report as plain text. */
#ifndef SIT_TOOLS_AUDIT_TEXT_H
#define SIT_TOOLS_AUDIT_TEXT_H

#include <jansson.h>
#include <stdio.h>

void audit_write_text(FILE *out, const json_t *report);

#endif
