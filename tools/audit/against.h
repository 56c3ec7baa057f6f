/* Where an ending's results differ between two rule sets. */
#ifndef SIT_TOOLS_AUDIT_AGAINST_H
#define SIT_TOOLS_AUDIT_AGAINST_H

#include "gen/machine/pool.h"
#include "tools/audit/report.h"

/* Compares every position, and appends the ending to `endings` if any differs. */
sit_status audit_compare(const audit_request *request, sit_pool *pool, sit_material material,
                         json_t *endings, sit_error *error);

#endif
