/* What the tables make of one `go`: who should answer it, and our own lines and move. */
#ifndef SIT_TOOLS_UCI_REPLY_H
#define SIT_TOOLS_UCI_REPLY_H

#include "probe/root.h"
#include "tools/cli/options.h"
#include "tools/uci/go.h"

/* What lasts from one `go` to the next. */
typedef struct {
    sit_set *set;
    const cli_arguments *arguments; /* for the command that makes a missing table; may be NULL */
    int64_t (*now_ms)(void);        /* a clock that never goes back */
    bool has_engine;
    sit_error failure; /* the latest probe that failed, as on a damaged table */
} uci_context;

typedef enum {
    UCI_BY_TABLES,
    UCI_BY_ENGINE,
    UCI_BY_ENGINE_AMONG /* the engine, among `choices` */
} uci_decider;

/* Starts as zeros, and can be planned again and again. Free it with sit_game_free(&reply->game). */
typedef struct {
    uci_decider decider;
    sit_move_list choices;
    char best[SIT_MOVE_TEXT_BYTES];   /* "(none)" without a legal move */
    char ponder[SIT_MOVE_TEXT_BYTES]; /* may be empty */
    int line_count;
    int lines_written;
    int64_t started_ms;

    sit_game game;
    sitb_root root;    /* with only the moves that the `go` allows */
    bool limit_passed; /* the game is drawn already, and `game` has fresh clocks */
} uci_reply;

/* Probes the root, and writes remarks on it to `out`. Without an engine the decider is always
 * UCI_BY_TABLES, and `best` is legal even where they know nothing. */
void uci_reply_plan(uci_reply *reply, uci_context *context, const uci_position *position,
                    const uci_go *go, int multipv, uci_queue *out);

/* Writes the next `info` line. Its pv is cut short once the clock passes the deadline. */
void uci_reply_write_line(uci_reply *reply, uci_context *context, int64_t deadline_ms,
                          uci_queue *out);

void uci_reply_write_bestmove(const uci_reply *reply, uci_queue *out);

#endif
