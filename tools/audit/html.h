/* The audit's report as one page that needs no other file and no script. */
#ifndef SIT_TOOLS_AUDIT_HTML_H
#define SIT_TOOLS_AUDIT_HTML_H

#include <jansson.h>
#include <stdio.h>

/* `board` is the address of `sitb serve`, with no query, for the examples to link to. */
void audit_write_html(FILE *out, const json_t *report, const char *board);

#endif
