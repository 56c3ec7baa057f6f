/* Making the tables that an audit needs. */
#ifndef SIT_TOOLS_AUDIT_MISSING_TABLES_H
#define SIT_TOOLS_AUDIT_MISSING_TABLES_H

#include "tables/values/metrics.h"
#include "tools/audit/request.h"

enum { AUDIT_WITH_DTM = 1U << SIT_WDL | 1U << SIT_DTM };

/* Tables in any directory of the path will do, and those that the audit does not read may be
 * absent. What is made is made with every metric, as `sitb generate` would. */
sit_status audit_make_missing(const audit_request *request, const sit_rules *rules,
                              const sit_material *endings, size_t count, unsigned metrics,
                              sit_error *error);

#endif
