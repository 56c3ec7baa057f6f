/* The arguments of a `go` command. */
#ifndef SIT_TOOLS_UCI_GO_H
#define SIT_TOOLS_UCI_GO_H

#include "tools/uci/position.h"
#include "tools/uci/queue.h"

#define UCI_NO_DEADLINE INT64_MAX

typedef struct {
    bool infinite;
    bool ponder;
    bool perft;   /* Fairy-Stockfish's, which ends without a `bestmove` */
    bool limited; /* some limit ends the search without a `stop` */
    /* How long choosing the move may take, and that with its lines; or UCI_NO_DEADLINE. */
    int64_t move_budget_ms, line_budget_ms;
    bool names_moves;
    sit_setup_move_list named; /* the legal ones of `searchmoves` */
} uci_go;

/* `arguments` is what follows "go". The position may have a fault. */
void uci_go_read(uci_go *go, const char *arguments, const uci_position *position);

/* Every move is allowed if `searchmoves` named no legal one. */
bool uci_go_allows(const uci_go *go, sit_setup_move move);

/* Writes the command again, with `spent_ms` less for the mover. `moves`, unless NULL, become its
 * `searchmoves`. They go last, since Fairy-Stockfish takes all that follows for moves. */
void uci_go_write(const char *arguments, const sit_move_list *moves, sit_color mover,
                  int64_t spent_ms, uci_queue *out);

#endif
