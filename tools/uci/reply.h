/* What is known so far of the answer to one `go`, and how it is told. It is a plain value that a
 * search hands over after each task, so the answer can be given at any moment with no disk. */
#ifndef SIT_TOOLS_UCI_REPLY_H
#define SIT_TOOLS_UCI_REPLY_H

#include "probe/root.h"
#include "tools/uci/go.h"
#include "tools/uci/lookahead.h"

#define UCI_MAX_PV_PLIES 2048

typedef enum {
    UCI_UNDECIDED,
    UCI_BY_TABLES,
    UCI_BY_ENGINE,
    UCI_BY_ENGINE_AMONG /* the engine, among `choices` */
} uci_decider;

typedef struct {
    sitb_move moves[UCI_MAX_PV_PLIES]; /* the first is in the root, and need not be here yet */
    size_t length;                     /* 0 before the line is begun */
    bool mates;
    bool repeats;
} uci_pv;

typedef struct {
    uci_decider decider;
    bool has_engine;
    sit_move_list choices;
    uci_candidates candidates;      /* those that the `go` allows, for when the tables pick none */
    char best[SIT_MOVE_TEXT_BYTES]; /* empty until there is a reason for a move */
    char ponder[SIT_MOVE_TEXT_BYTES]; /* may be empty */
    /* The position's result, once `best` is known to keep it. Until then `best` is only known to
     * keep the result that fresh clocks would give. */
    sitb_result kept;
    int64_t started_ms;
    int hits;
    sit_error failure; /* the first probe that failed, as on a damaged table */

    const sit_rules *rules;
    sit_state state;
    bool limit_passed; /* the game is drawn already; if by its clocks, `state` has fresh ones */
    sitb_root root;    /* with only the moves that the `go` allows */
    int line_count;
    int lines_written;
    uci_pv pv; /* of the next line to write */
} uci_reply;

/* Settles what needs no table, and writes remarks on it to `out`. If the reply stays undecided, it
 * needs a search. Positions of over `most_men` are not looked up. */
void uci_reply_begin(uci_reply *reply, const sit_rules *rules, const uci_position *position,
                     const uci_go *go, int most_men, bool has_engine, uci_queue *out);

/* Records what the tables say of a move, for the side that plays it. It may be unknown. */
void uci_reply_note_result(uci_reply *reply, sit_move move, sitb_result result);

/* Writes the next `info` line, with its pv as far as that has got. */
void uci_reply_write_line(uci_reply *reply, int64_t now_ms, uci_queue *out);

/* Decides with what is known, or else by looking ahead, and writes what is left to write. `cause`
 * says why the moves were not ranked, if they were not. */
void uci_reply_conclude(uci_reply *reply, const char *cause, int64_t now_ms, uci_queue *out);

void uci_reply_write_bestmove(const uci_reply *reply, uci_queue *out);

#endif
