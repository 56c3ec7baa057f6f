/* By how many moves the move rule spoils a win: the least that it would have to be longer.
 *
 * No table tells that, and it cannot be solved from the spoiled positions alone, since a longer
 * rule also opens quicker ways through positions that are won already. So the ending is solved
 * under longer rules, each when it is first needed. */
#ifndef SIT_TOOLS_FIND_RULE_MARGINS_H
#define SIT_TOOLS_FIND_RULE_MARGINS_H

#include "probe/set.h"
#include "tools/cli/progress.h"

/* For one ending. Fill all but the last field, and clear that. */
typedef struct {
    const sit_rules *rules;
    const char *dir; /* for the tables; the caller removes it */
    int threads;     /* 0 for as many as suit the machine */
    int most_moves;  /* no longer margin is looked for */
    cli_progress *progress;
    sit_set **sets; /* by the moves added */
} rule_margins;

/* For a cursed win or a blessed loss that the count alone would not spoil.
 * `*moves` is 0 if the margin is above the most. */
sit_status rule_margin_find(rule_margins *margins, const sit_position *position, int *moves,
                            sit_error *error);
void rule_margins_close(rule_margins *margins);

#endif
