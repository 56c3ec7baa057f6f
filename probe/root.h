/* The moves of a game's position, best first, and the line of best moves. sitb.h gives the promises
 * that the order keeps. */
#ifndef SIT_PROBE_ROOT_H
#define SIT_PROBE_ROOT_H

#include "probe/answer.h"
#include "probe/game.h"

/* Never fails with SIT_MISSING: what needs a missing file is unknown in `root`. Any other failure
 * leaves `root` untouched. */
sit_status sit_probe_root(sit_prober *prober, const sit_game *game, sitb_root *root);

/* Narrows a list of legal moves to those of them that rank first, in a game with no history.
 * `answer` is the position's. */
sit_status sit_keep_first_moves(sit_prober *prober, const sit_state *state,
                                const sitb_answer *answer, sit_move_list *list);

/* Plays the line of sitb_probe_line() in `game`. Where a step is not guided it fails with
 * SIT_MISSING, and `moves` and `*length` hold the line so far. */
sit_status sit_probe_line(sit_prober *prober, sit_game *game, sitb_move *moves, size_t capacity,
                          size_t *length);

/* Whether a line with this result has come back to a position twice. With no mate to make for it
 * could do so for ever, so it stops there whatever the rules say of repetition. */
bool sit_line_goes_round(const sit_game *game, sitb_result result);

static inline sit_move sit_move_of(sitb_move move) {
    return (sit_move){.from = move.from, .to = move.to, .promotes = move.promotes};
}

static inline sitb_move sit_public_move(sit_move move) {
    return (sitb_move){.from = move.from, .to = move.to, .promotes = move.promotes};
}

#endif
