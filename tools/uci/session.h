/* A UCI conversation, on memory alone: add bytes to the two `from` queues, call
 * uci_session_advance() until it returns false, and take what is in the two `to` queues. With
 * threads, call it again also when `wake` is signalled, and at uci_session_deadline_ms().
 *
 * Answers come in the order of the questions. A `go` waits, and all that follows it, until the
 * engine has answered everything before it, so at most one search is ever open, ours or the
 * engine's, and a `bestmove` can belong to no other. */
#ifndef SIT_TOOLS_UCI_SESSION_H
#define SIT_TOOLS_UCI_SESSION_H

#include "tools/uci/relay.h"

typedef struct {
    /* Either says which tables to start with. A set is used as it is, and must outlast the
     * session. */
    const cli_arguments *arguments;
    sit_set *set;
    uint64_t cache_bytes;
    int64_t (*now_ms)(void); /* a clock that never goes back, and that any thread may read */
    bool has_engine;
    bool threaded; /* else the tables are read inside uci_session_advance() */
    int wake;      /* if so, an eventfd that is never closed */
} uci_context;

typedef struct {
    uci_queue from_gui, from_engine;
    uci_queue to_gui, to_engine;
    uci_context context;
    long lines_taken;  /* from the GUI */
    sit_error failure; /* the latest probe that failed, as on a damaged table */
    bool quit;         /* nothing more is taken from the GUI */
    bool waiting;      /* the GUI's next line waits for the engine */

    bool xboard; /* the GUI has chosen that protocol */
    bool survey_due;
    bool told_of_weakening; /* in this game */
    bool position_withheld; /* its line was too long, so the engine still has the one before */
    uci_line gui_line;
    int64_t line_due_ms; /* when that stops waiting for the tables */
    uci_relay relay;
    uci_settings settings;
    uci_job *survey;
    int64_t survey_started_ms;
    uci_queue position_text;
    uci_position position;
    uci_turn turn;
} uci_session;

/* NULL without memory. */
uci_session *uci_session_new(const uci_context *context);
/* Takes NULL too. */
void uci_session_free(uci_session *session);

/* Handles one line or one task of a job. Returns false if there was nothing to do. */
bool uci_session_advance(uci_session *session);
/* When there will be something to do with no new input, or UCI_NO_DEADLINE. */
int64_t uci_session_deadline_ms(const uci_session *session);

/* The end of the GUI's input ends its last line, and counts as `quit`. */
void uci_session_end_input(uci_session *session);

/* Whether `quit` has come, even if it is still behind a line that waits for the engine. */
bool uci_session_wants_to_quit(const uci_session *session);
/* Tells the engine to end the search that it is in, unless it has been told. */
void uci_session_stop_engine(uci_session *session);

/* The end of the engine's output ends its last line, and the session. */
void uci_session_end_engine(uci_session *session);

/* Whether a queue has lost bytes for lack of memory. */
bool uci_session_failed(const uci_session *session);

#endif
