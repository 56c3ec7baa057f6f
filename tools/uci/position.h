/* The game that a `position` command gives: its set-up, its clocks and its history. */
#ifndef SIT_TOOLS_UCI_POSITION_H
#define SIT_TOOLS_UCI_POSITION_H

#include "core/setup.h"
#include "probe/game.h"
#include "tools/uci/queue.h"
#include "tools/uci/words.h"

#define UCI_MAX_PLIES 10000

/* Starts as zeros. Free it with sit_game_free(&position->game). */
typedef struct {
    sit_game game;
    sit_material hands;
    sit_error fault; /* unless its status is SIT_OK, why there is no position */
} uci_position;

static inline sit_setup uci_position_setup(const uci_position *position) {
    return (sit_setup){position->game.state, position->hands};
}

/* `arguments` is what follows "position". A failure leaves no position, so that no later `go` is
 * answered for the one before. On success `plain` has got the same arguments in the letters and
 * notation that any engine reads. */
sit_status uci_position_read(uci_position *position, const char *arguments, const sit_rules *rules,
                             uci_queue *plain);

/* Reads one word as a legal move or drop. `error` may be NULL. */
sit_status uci_position_read_move(const uci_position *position, uci_word word, sit_setup_move *move,
                                  sit_error *error);

#endif
