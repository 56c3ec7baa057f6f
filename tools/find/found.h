/* The positions that `sitb find` has found, as EPD or PGN. docs/find.md gives the forms. */
#ifndef SIT_TOOLS_FIND_FOUND_H
#define SIT_TOOLS_FIND_FOUND_H

#include "gen/study/label.h"
#include "gen/study/margins.h"
#include "gen/study/search.h"
#include "tools/find/rule_margins.h"

#include <stdio.h>

typedef enum { FOUND_EPD, FOUND_PGN, FOUND_JSON } found_form;

/* For one ending's positions. Fill the first four fields, and clear the rest. */
typedef struct {
    FILE *out; /* the caller checks it */
    const sit_search *search;
    found_form form;
    rule_margins rule_margins;
    uint64_t written;
    sit_margins *margins;
} found_writer;

/* Not for JSON, which tools/find/found_json.h writes. */
sit_status found_write(found_writer *writer, const sit_label *label, sit_error *error);
void found_writer_close(found_writer *writer);

#endif
