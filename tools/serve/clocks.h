/* What the page shows of the count and the move rule. page/types.js describes each value. */
#ifndef SIT_TOOLS_SERVE_CLOCKS_H
#define SIT_TOOLS_SERVE_CLOCKS_H

#include "probe/answer.h"

#include <jansson.h>

/* In the attacker's moves. Null where no count could run. */
json_t *count_json(const sit_rules *rules, const sit_state *state);
/* Null where none applies. */
json_t *move_rule_json(const sit_rules *rules, const sit_state *state, const sitb_answer *answer);
/* The longest mate that is in time at these clocks. Null where length decides nothing. */
json_t *mate_limit_json(const sit_rules *rules, const sit_state *state, const sitb_answer *answer);

#endif
