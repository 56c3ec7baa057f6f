/* What a rule set's draws cost, as the object that `sitb audit --json` prints. The text and the
 * page are made from that object alone. docs/audit.md gives its fields. */
#ifndef SIT_TOOLS_AUDIT_REPORT_H
#define SIT_TOOLS_AUDIT_REPORT_H

#include "core/rules.h"

#include <jansson.h>
#include <stdio.h>

typedef struct {
    const char *path_list;
    const char *dir; /* where missing tables are made */
    const sit_rules *rules;
    const sit_rules *against; /* may be NULL */
    const sit_material *endings;
    size_t count;
    int threads; /* 0 leaves it to the machine */
} audit_request;

/* Makes the tables that are missing, with progress on standard error. */
sit_status audit_report_make(const audit_request *request, json_t **report, sit_error *error);

/* The report's "findings", from its other fields. NULL if memory is short. */
json_t *audit_findings(const json_t *report);

void audit_write_text(FILE *out, const json_t *report);
void audit_write_html(FILE *out, const json_t *report);

#endif
