/* Exits are the moves that leave an ending without pawns: its captures. */
#ifndef SIT_GEN_SOLVE_EXITS_H
#define SIT_GEN_SOLVE_EXITS_H

#include "gen/solve/pass.h"

/* Fills the pass's `exits` journals, each in rising order of plies, and counts the legal positions.
 * The sources must be loaded. */
sit_status sit_exits_find(sit_pass *pass, sit_error *error);

#endif
