/* A UCI conversation, on memory alone: add bytes to the two `from` queues, call uci_session_step()
 * until it returns false, and take what is in the two `to` queues.
 *
 * Answers come in the order of the questions. A `go` waits, and all that follows it, until the
 * engine has answered everything before it, so at most one search is ever open, ours or the
 * engine's, and a `bestmove` can belong to no other. */
#ifndef SIT_TOOLS_UCI_SESSION_H
#define SIT_TOOLS_UCI_SESSION_H

#include "tools/uci/reply.h"

typedef enum { UCI_IDLE, UCI_WE_SEARCH, UCI_ENGINE_SEARCHES } uci_activity;

typedef struct {
    uci_queue from_gui, from_engine;
    uci_queue to_gui, to_engine;
    uci_context context;
    bool quit;        /* nothing more is taken from the GUI */
    bool waiting;     /* the GUI's next line waits for the engine */
    int uciok_owed;   /* by the engine */
    int readyok_owed; /* by the engine */

    uci_line gui_line, engine_line;
    bool own_isready; /* the last `readyok` owed is ours, not the GUI's */
    bool sittuyin;
    bool variant_chosen; /* by the GUI, so the engine's default no longer counts */
    int multipv;
    uci_position position;
    bool position_withheld; /* its line was too long, so the engine still has the one before */
    uci_activity activity;
    uci_go go;
    uci_reply reply;
    int64_t deadline_ms;
} uci_session;

/* NULL without memory. The set and the arguments must outlast the session. */
uci_session *uci_session_new(const uci_context *context);
/* Takes NULL too. */
void uci_session_free(uci_session *session);

/* Handles one line or writes one. Returns false if there was nothing to do. */
bool uci_session_step(uci_session *session);

/* The end of the GUI's input ends its last line, and counts as `quit`. */
void uci_session_end_input(uci_session *session);

/* Whether `quit` has come, even if it is still behind a line that waits for the engine. */
bool uci_session_wants_to_quit(const uci_session *session);

/* The end of the engine's output ends its last line, and the session. */
void uci_session_end_engine(uci_session *session);

/* Whether a queue has lost bytes for lack of memory. */
bool uci_session_failed(const uci_session *session);

#endif
