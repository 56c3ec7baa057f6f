/* What a rule set's draws cost, as the object that `sitb audit --json` prints. Its figures come
 * from gen/study/audit.h. The findings, the text and the page are made from that object alone.
 * docs/audit.md gives its fields. */
#ifndef SIT_TOOLS_AUDIT_REPORT_H
#define SIT_TOOLS_AUDIT_REPORT_H

#include "core/rules.h"

#include <jansson.h>

typedef struct {
    const char *path_list;
    const char *dir; /* where missing tables are made */
    const sit_rules *rules;
    const sit_rules *against; /* may be NULL */
    const sit_material *endings;
    size_t count;
    int men;     /* if the endings are all those of up to so many men; else 0 */
    int threads; /* 0 leaves it to the machine */
} audit_request;

/* Makes the tables that are missing, with progress on standard error. */
sit_status audit_report_make(const audit_request *request, json_t **report, sit_error *error);

#endif
