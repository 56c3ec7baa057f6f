/* Which of a plan's endings are stored as parts, all of them, and which as whole tables. Those with
 * pawns are solved by parts either way. */
#ifndef SIT_GEN_JOBS_ROUTE_H
#define SIT_GEN_JOBS_ROUTE_H

#include "gen/jobs/plan.h"

/* Endings of up to so many men are stored whole. */
int sit_whole_men(const sit_generate_options *options);

/* Whether an ending is of the kind that goes by parts, whatever is on the disk. */
bool sit_suits_parts(const sit_rules *rules, sit_material material, int whole_men);

/* Sets a flag for each job. Such an ending is whole all the same if the options ask for a form, if
 * it has a whole table already, or if a whole table of the plan is built on it. One that has
 * all its parts already need not be of that kind, and
 * takes another form only by recoding. Fails if the system cannot read a file. */
sit_status sit_route(const sit_generate_options *options, const sit_plan *plan, bool *by_parts,
                     sit_error *error);

#endif
