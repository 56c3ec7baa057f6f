/* The mate distance of a running count at every halfmove clock, worked out from the moves.
 *
 * A list of delays stands for a function from the plies left on the move rule to the distance: that
 * of the last delay that needs no more plies, or no mate before the first. In a list the plies
 * needed rise, the distances fall, no delay needs more plies than the move rule has, and
 * SIT_LAST_DELAY ends it. So equal functions have equal lists.
 *
 * With no ply left only a checkmate stands. Otherwise a quiet move leads to one ply fewer, and a
 * zeroing move to the whole move rule; the attacker takes the least distance, and the lone king the
 * greatest. No line of play comes round in that, so lists that all follow from their moves are
 * right, even where they say that there is no mate. */
#ifndef SIT_GEN_VERIFY_DELAYS_H
#define SIT_GEN_VERIFY_DELAYS_H

#include "tables/values/score.h"

typedef struct {
    uint16_t needs; /* plies left on the move rule */
    uint16_t plies; /* to mate */
} sit_clock_delay;

/* A list's room includes its end. */
enum { SIT_MATELESS = UINT16_MAX, SIT_DELAY_LIST_ROOM = 512 };
#define SIT_LAST_DELAY ((sit_clock_delay){SIT_MATELESS, SIT_MATELESS})

/* The list of a position where nothing restarts the move rule. Returns `list`. */
static inline const sit_clock_delay *sit_delays_of_dtm(sit_score dtm, int move_rule_plies,
                                                       sit_clock_delay list[2]) {
    uint16_t plies = (uint16_t)sit_score_plies(dtm);
    bool fits = (sit_is_win(dtm) || sit_is_loss(dtm)) && plies <= move_rule_plies;
    list[0] = fits ? (sit_clock_delay){plies, plies} : SIT_LAST_DELAY;
    list[1] = SIT_LAST_DELAY;
    return list;
}

static inline int sit_delays_plies(const sit_clock_delay *list, int plies_left) {
    int plies = SIT_MATELESS;
    for (; list->needs != SIT_MATELESS && list->needs <= plies_left; list++)
        plies = list->plies;
    return plies;
}

static inline size_t sit_delays_count(const sit_clock_delay *list) {
    size_t count = 0;
    while (list[count].needs != SIT_MATELESS)
        count++;
    return count;
}

static inline bool sit_delays_equal(const sit_clock_delay *a, const sit_clock_delay *b) {
    for (; a->needs == b->needs && a->plies == b->plies; a++, b++)
        if (a->needs == SIT_MATELESS)
            return true;
    return false;
}

/* The best of the moves seen so far. */
typedef struct {
    bool attacker;
    int move_rule_plies;
    int zeroing_plies, promotion_plies; /* after the move */
    int fresh_plies; /* once finished: with a halfmove clock of 0, and promotions left aside */
    /* The best after a quiet move is in one of these, and the other takes the next merge. */
    sit_clock_delay *best;
    sit_clock_delay lists[2][SIT_DELAY_LIST_ROOM];
} sit_delay_merge;

void sit_delays_start(sit_delay_merge *merge, bool attacker, int move_rule_plies);
/* These take the list of the position after a move. */
void sit_delays_add_quiet(sit_delay_merge *merge, const sit_clock_delay *after);
void sit_delays_add_zeroing(sit_delay_merge *merge, const sit_clock_delay *after, bool promotes);
/* The list that is due, given the DTM that is. It lasts until the next start. */
const sit_clock_delay *sit_delays_finish(sit_delay_merge *merge, sit_score dtm);

#endif
