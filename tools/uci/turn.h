/* One `go`, from its arrival until we have answered it or handed it to the engine. It keeps the
 * time: no call here waits for the disk. */
#ifndef SIT_TOOLS_UCI_TURN_H
#define SIT_TOOLS_UCI_TURN_H

#include "tools/uci/search.h"
#include "tools/uci/settings.h"

/* How long the tables may still take after `stop`, and may keep `isready` waiting. */
#define UCI_GRACE_MS 200

typedef enum { UCI_IDLE, UCI_WE_SEARCH, UCI_ENGINE_SEARCHES } uci_activity;

/* Starts as zeros but for the first four. */
typedef struct {
    int64_t (*now_ms)(void);
    int wake; /* as for uci_job_start() */
    uci_queue *to_gui, *to_engine;

    uci_activity activity;
    uci_go go;
    uci_queue arguments; /* of the `go`, as a string */
    uci_reply reply;
    uci_job *search; /* NULL once the reply is concluded */
    bool stopped, ponder_hit;
    int64_t move_deadline_ms, line_deadline_ms;
    int64_t progress_ms; /* when the search began, or last ended a task */
    bool awaited;        /* a command waits for the answer */
} uci_turn;

void uci_turn_free(uci_turn *turn);

/* `arguments` is what follows "go". The turn before must be over. */
void uci_turn_begin(uci_turn *turn, const char *arguments, const uci_position *position,
                    const uci_settings *settings);
/* Begins a turn whose answer is that there is no move. */
void uci_turn_begin_without_move(uci_turn *turn, const char *arguments,
                                 const uci_position *position);

/* Returns false if there was nothing to do. */
bool uci_turn_advance(uci_turn *turn);
/* When there will be something to do even if the search stands still, or UCI_NO_DEADLINE. */
int64_t uci_turn_deadline_ms(const uci_turn *turn);

/* Let the open search end, whoever's it is. */
void uci_turn_stop(uci_turn *turn);
void uci_turn_hit_ponder(uci_turn *turn);

static inline bool uci_turn_waits_for_gui(const uci_turn *turn) {
    return turn->go.infinite || turn->go.ponder;
}

#endif
