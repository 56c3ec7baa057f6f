/* What a rule set's draws cost, as the object that `sitb audit --json` prints. Its figures come
 * from gen/study/audit.h. The findings, the text and the page are made from that object alone.
 * docs/audit.md gives its fields. */
#ifndef SIT_TOOLS_AUDIT_REPORT_H
#define SIT_TOOLS_AUDIT_REPORT_H

#include "tools/audit/request.h"

#include <jansson.h>

/* Makes the tables that are missing, with progress on standard error. */
sit_status audit_report_make(const audit_request *request, json_t **report, sit_error *error);

#endif
