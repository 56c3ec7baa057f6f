/* The report's answers in plain words: one for each limit, each drawn ending and each other rule.
 * Each gives its quiet figures first, and ends by saying which endings it covers. */
#ifndef SIT_TOOLS_AUDIT_FINDINGS_H
#define SIT_TOOLS_AUDIT_FINDINGS_H

#include <jansson.h>

/* The report's "findings", from its other fields. NULL if memory is short. */
json_t *audit_findings(const json_t *report);

#endif
