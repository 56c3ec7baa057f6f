/* The findings on the lone-king endings. */
#ifndef SIT_TOOLS_AUDIT_LIMIT_FINDINGS_H
#define SIT_TOOLS_AUDIT_LIMIT_FINDINGS_H

#include "tools/audit/finding.h"

/* One for each limit of the count, and one for the forces that have none. */
void audit_judge_limits(finding_writer *out);

#endif
