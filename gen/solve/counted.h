/* The results of a counted ending that do not follow from the length of its mates alone. */
#ifndef SIT_GEN_SOLVE_COUNTED_H
#define SIT_GEN_SOLVE_COUNTED_H

#include "gen/solve/pass.h"

/* Fills a WDL pass's `solved` journals and counts, as the solver would. The ending's other files
 * must be finished. */
sit_status sit_counted_results(sit_pass *pass, sit_error *error);

#endif
