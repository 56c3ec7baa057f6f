/* What `sitb plan` prints. */
#ifndef SIT_TOOLS_GENERATE_LISTING_H
#define SIT_TOOLS_GENERATE_LISTING_H

#include "gen/jobs/goal_run.h"
#include "tools/generate/request.h"

typedef struct {
    const generate_request *request;
    sit_goal_run run;
    const sit_chooser *chooser; /* NULL without a limit */
    sit_error memory, disk;     /* why generate would refuse, where their status is not SIT_OK */
} plan_listing;

void listing_print_text(const plan_listing *listing);
sit_status listing_print_json(const plan_listing *listing, sit_error *error);

#endif
