/* What must be said beside a limit, so that nobody is misled by it: how often the force wins at
 * all, and which wins the limit would not save. */
#ifndef SIT_TOOLS_AUDIT_ADVICE_H
#define SIT_TOOLS_AUDIT_ADVICE_H

#include "tools/audit/words.h"

#define AUDIT_LEAD_MEANS                                                                           \
    "A side leads if the forces differ and it can match each enemy man with one of its own that "  \
    "is at least as strong, in the order rook, knight, elephant, general, pawn."

/* "3.4% of quiet positions (4.0% of all)", of an ending with White to move. */
phrase phrase_share_won(const json_t *ending);
/* Of its quiet positions, under one of its "builtin_counts". */
phrase phrase_won_under(const json_t *ending, const json_t *count);
/* Whether White, with the move, wins fewer than half of its quiet positions. */
bool is_seldom_won(const json_t *ending);

/* Whether one of the "proposals" leaves wins drawn. It may be NULL. */
bool leaves_wins(const json_t *proposal);
/* Each of these is sentences with a blank in front, or is empty. */
/* What a proposal leaves to the move rule and to other rows. */
phrase phrase_left_by(const json_t *report, const json_t *proposal);
/* That a lone king's figures by limit leave the move rule aside, where that matters. */
phrase phrase_move_rule_aside(const json_t *report, const json_t *ending);

#endif
