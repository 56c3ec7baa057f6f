/* The limits that the audit proposes, and the wins that would still be drawn under each. */
#ifndef SIT_TOOLS_AUDIT_PROPOSALS_H
#define SIT_TOOLS_AUDIT_PROPOSALS_H

#include "gen/machine/pool.h"
#include "tools/audit/request.h"

#include <jansson.h>

/* Fills the report's "proposals" from its "counted" and "no_limit". It may make tables. */
sit_status audit_propose(const audit_request *request, sit_pool *pool, json_t *report,
                         sit_error *error);

/* The proposal that covers an ending, for all its wins or just the quiet ones; or NULL. */
const json_t *audit_proposal_for(const json_t *report, const char *material, bool quiet_only);

#endif
