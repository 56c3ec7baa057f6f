#include "tools/uci/session.h"

#include <stdlib.h>

/* How long our lines may still take after `stop`, and may keep `isready` waiting. */
enum { STOP_GRACE_MS = 200 };

typedef enum {
    UCI,
    DEBUG,
    ISREADY,
    SETOPTION,
    REGISTER,
    UCINEWGAME,
    POSITION,
    GO,
    STOP,
    PONDERHIT,
    QUIT,
    UNKNOWN
} command;

static command command_of(uci_word word) {
    static const char *const names[UNKNOWN] = {"uci",      "debug",      "isready",  "setoption",
                                               "register", "ucinewgame", "position", "go",
                                               "stop",     "ponderhit",  "quit"};
    command found = UCI;
    while (found < UNKNOWN && !uci_word_is(word, names[found]))
        found++;
    return found;
}

uci_session *uci_session_new(const uci_context *context) {
    uci_session *session = calloc(1, sizeof *session);
    if (!session)
        return NULL;
    session->context = *context;
    session->sittuyin = true;
    session->multipv = 1;
    uci_position_read(&session->position, "startpos", &context->set->rules);
    return session;
}

void uci_session_free(uci_session *session) {
    if (!session)
        return;
    uci_queue_free(&session->from_gui);
    uci_queue_free(&session->from_engine);
    uci_queue_free(&session->to_gui);
    uci_queue_free(&session->to_engine);
    sit_game_free(&session->position.game);
    sit_game_free(&session->reply.game);
    free(session);
}

void uci_session_end_input(uci_session *session) {
    uci_queue_print(&session->from_gui, "\nquit\n");
}

bool uci_session_wants_to_quit(const uci_session *session) {
    const uci_queue *rest = &session->from_gui;
    if (session->quit || !session->waiting || !uci_queue_size(rest))
        return session->quit;
    return memmem(uci_queue_front(rest), uci_queue_size(rest), "quit", strlen("quit")) != NULL;
}

bool uci_session_failed(const uci_session *session) {
    return session->from_gui.failed || session->from_engine.failed || session->to_gui.failed ||
           session->to_engine.failed;
}

/* ---- Our own search ---- */

static void allow_at_most(uci_session *session, int64_t ms) {
    int64_t now = session->context.now_ms();
    if (ms != UCI_NO_DEADLINE && ms < session->deadline_ms - now)
        session->deadline_ms = now + ms;
}

static bool waits_for_gui(const uci_go *go) { return go->infinite || go->ponder; }

static void begin_search(uci_session *session) {
    session->activity = UCI_WE_SEARCH;
    session->deadline_ms = UCI_NO_DEADLINE;
    if (!waits_for_gui(&session->go))
        allow_at_most(session, session->go.budget_ms);
}

static bool advance_search(uci_session *session) {
    if (session->activity != UCI_WE_SEARCH)
        return false;
    if (session->reply.lines_written < session->reply.line_count) {
        uci_reply_write_line(&session->reply, &session->context, session->deadline_ms,
                             &session->to_gui);
        return true;
    }
    if (waits_for_gui(&session->go))
        return false;
    uci_reply_write_bestmove(&session->reply, &session->to_gui);
    session->activity = UCI_IDLE;
    return true;
}

/* Lets the open search end, whoever's it is. */
static void release_search(uci_session *session) {
    session->go.infinite = session->go.ponder = false;
    session->go.limited = true;
    allow_at_most(session, STOP_GRACE_MS);
}

/* ---- Lines from the GUI ---- */

static void identify(uci_session *session) {
    uci_queue_print(&session->to_gui,
                    "id name sitb %s\n"
                    "id author the sitb authors\n"
                    "option name UCI_Variant type combo default sittuyin var sittuyin\n"
                    "option name MultiPV type spin default 1 min 1 max %d\n"
                    "option name Ponder type check default false\n"
                    "uciok\n",
                    sitb_version(), SITB_MAX_MOVES);
}

static void set_option(uci_session *session, uci_word word) {
    uci_word name = uci_next_word(uci_find_word(word, "name"));
    uci_word value = uci_next_word(uci_find_word(name, "value"));
    bool alone = !session->context.has_engine;
    char excerpt[SIT_EXCERPT_BYTES];
    if (uci_word_is_like(name, "UCI_Variant") && value.length) {
        session->variant_chosen = true;
        session->sittuyin = uci_word_is_like(value, "sittuyin");
        if (alone && !session->sittuyin)
            uci_queue_remark(&session->to_gui, "the only variant is sittuyin, not '%s'",
                             sit_excerpt(value.text, value.length, excerpt));
    } else if (uci_word_is_like(name, "MultiPV")) {
        char *end = NULL;
        long lines = strtol(value.text, &end, 10);
        if (lines >= 1 && end == value.text + value.length)
            session->multipv = lines < SITB_MAX_MOVES ? (int)lines : SITB_MAX_MOVES;
        else if (alone)
            uci_queue_remark(&session->to_gui, "MultiPV is a number from 1 up, not '%s'",
                             sit_excerpt(value.text, value.length, excerpt));
    } else if (alone && !uci_word_is_like(name, "Ponder")) {
        uci_queue_remark(&session->to_gui, "there is no option '%s'",
                         sit_excerpt(name.text, name.length, excerpt));
    }
}

static void forget_other_variant(uci_session *session) {
    sit_fail(&session->position.fault, SIT_BAD_INPUT, "it is not of the variant sittuyin");
}

static void set_position(uci_session *session, const char *arguments) {
    session->position_withheld = false;
    if (!session->sittuyin)
        forget_other_variant(session);
    else if (uci_position_read(&session->position, arguments, &session->context.set->rules))
        uci_queue_remark(&session->to_gui, "error: %s", session->position.fault.message);
}

/* Answers a `go` that neither we nor the engine can search. */
static void answer_with_no_move(uci_session *session) {
    uci_queue_remark(&session->to_gui, "cannot search after a line that was too long");
    sit_game_free(&session->reply.game);
    session->reply = (uci_reply){.best = "(none)"};
    begin_search(session);
}

/* Returns whether the line should go to the engine as it is. */
static bool start_go(uci_session *session, const char *arguments) {
    if (!session->sittuyin)
        forget_other_variant(session);
    uci_go_read(&session->go, arguments, &session->position);
    if (session->position_withheld) {
        answer_with_no_move(session);
        return false;
    }
    if (session->go.perft && session->context.has_engine)
        return true;
    uci_reply *reply = &session->reply;
    uci_reply_plan(reply, &session->context, &session->position, &session->go, session->multipv,
                   &session->to_gui);
    if (reply->decider == UCI_BY_TABLES) {
        begin_search(session);
        return false;
    }
    session->activity = UCI_ENGINE_SEARCHES;
    if (reply->decider == UCI_BY_ENGINE_AMONG)
        uci_go_write(arguments, &reply->choices, &session->to_engine);
    return reply->decider == UCI_BY_ENGINE;
}

/* Returns whether the line should go to the engine, if there is one. */
static bool obey(uci_session *session, command what, uci_word word) {
    bool alone = !session->context.has_engine;
    bool ours = session->activity == UCI_WE_SEARCH;
    switch (what) {
    case UCI:
        if (alone)
            identify(session);
        else
            session->uciok_owed++;
        return true;
    case ISREADY:
        if (alone)
            uci_queue_print(&session->to_gui, "readyok\n");
        else
            session->readyok_owed++;
        return true;
    case SETOPTION:
        set_option(session, word);
        return true;
    case POSITION:
        set_position(session, word.text + word.length);
        return true;
    case GO:
        return start_go(session, word.text + word.length);
    case STOP:
        release_search(session);
        return !ours;
    case PONDERHIT:
        session->go.ponder = false;
        if (!session->go.infinite)
            allow_at_most(session, session->go.budget_ms);
        return !ours;
    case QUIT:
        session->quit = true;
        /* An engine may quit without its `bestmove`. This tells that from one that has died. */
        if (session->activity == UCI_ENGINE_SEARCHES) {
            uci_queue_print(&session->to_engine, "isready\n");
            session->readyok_owed++;
            session->own_isready = true;
        }
        return true;
    default:
        return true;
    }
}

static void refuse_long_line(uci_session *session, command what) {
    uci_queue_remark(&session->to_gui, "error: a line may have at most %d bytes",
                     UCI_MAX_LINE_BYTES);
    if (what == POSITION) {
        sit_fail(&session->position.fault, SIT_BAD_INPUT, "its line was too long");
        session->position_withheld = true;
    } else if (what == GO) {
        session->go = (uci_go){0};
        answer_with_no_move(session);
    }
}

/* Whether the command must wait for an earlier answer. A search that would never end is stopped
 * rather than waited for. */
static bool must_wait(uci_session *session, command what) {
    const uci_go *go = &session->go;
    if (session->activity == UCI_WE_SEARCH) {
        if ((what == QUIT || what == GO) && waits_for_gui(go))
            release_search(session);
        bool slow = session->context.now_ms() - session->reply.started_ms > STOP_GRACE_MS;
        return !waits_for_gui(go) && what != STOP && !(what == ISREADY && slow);
    }
    if (what == GO && session->activity == UCI_ENGINE_SEARCHES) {
        if (waits_for_gui(go) || !go->limited)
            uci_queue_print(&session->to_engine, "stop\n");
        release_search(session);
        return true;
    }
    /* The engine's default variant is known only at its `uciok`. */
    return ((what == GO || what == POSITION) && session->uciok_owed) ||
           (what == GO && session->readyok_owed);
}

static bool take_gui_line(uci_session *session) {
    uci_line *line = &session->gui_line;
    session->waiting = false;
    if (session->quit || !uci_line_fill(line, &session->from_gui))
        return false;
    /* UCI has unknown words skipped. Fairy-Stockfish would refuse the line, so it gets the rest. */
    bool untouched = session->context.has_engine && !session->sittuyin;
    uci_word word = uci_first_word(line->text);
    while (!untouched && word.length && command_of(word) == UNKNOWN)
        word = uci_next_word(word);
    command what = command_of(word);
    if (must_wait(session, what)) {
        session->waiting = session->activity != UCI_WE_SEARCH;
        return false;
    }
    if (line->too_long)
        refuse_long_line(session, what);
    else if (obey(session, what, word) && session->context.has_engine && line->length)
        uci_queue_print(&session->to_engine, "%s\n", what == UNKNOWN ? line->text : word.text);
    uci_line_release(line);
    return true;
}

/* ---- Lines from the engine ---- */

static bool is_choice(const uci_reply *reply, uci_word word) {
    char text[SIT_MOVE_TEXT_BYTES];
    for (int i = 0; i < reply->choices.count; i++)
        if (uci_word_is_like(word, sit_move_uci(reply->choices.moves[i], text)))
            return true;
    return false;
}

static bool accept_bestmove(uci_session *session, uci_word move) {
    if (session->activity != UCI_ENGINE_SEARCHES)
        return !session->sittuyin;
    session->activity = UCI_IDLE;
    if (session->reply.decider != UCI_BY_ENGINE_AMONG || is_choice(&session->reply, move))
        return true;
    char excerpt[SIT_EXCERPT_BYTES];
    uci_queue_remark(&session->to_gui, "the engine's move '%s' is not among its searchmoves",
                     sit_excerpt(move.text, move.length, excerpt));
    uci_reply_write_bestmove(&session->reply, &session->to_gui);
    return false;
}

/* Returns whether the line should go to the GUI. */
static bool hear(uci_session *session, uci_word word) {
    uci_word second = uci_next_word(word);
    if (uci_word_is(word, "bestmove"))
        return accept_bestmove(session, second);
    if (uci_word_is(word, "info"))
        return session->activity != UCI_WE_SEARCH || uci_word_is(second, "string");
    if (uci_word_is(word, "uciok") && session->uciok_owed)
        session->uciok_owed--;
    if (uci_word_is(word, "readyok") && session->readyok_owed)
        return --session->readyok_owed || !session->own_isready;
    if (uci_word_is(word, "option") && uci_word_is_like(uci_next_word(second), "UCI_Variant") &&
        !session->variant_chosen)
        session->sittuyin =
            uci_word_is_like(uci_next_word(uci_find_word(second, "default")), "sittuyin");
    return true;
}

static bool take_engine_line(uci_session *session) {
    uci_line *line = &session->engine_line;
    if (!uci_line_fill(line, &session->from_engine))
        return false;
    if (line->too_long)
        uci_queue_remark(&session->to_gui, "left out an engine's line of over %d bytes",
                         UCI_MAX_LINE_BYTES);
    else if (hear(session, uci_first_word(line->text)))
        uci_queue_print(&session->to_gui, "%s\n", line->text);
    uci_line_release(line);
    return true;
}

void uci_session_end_engine(uci_session *session) {
    session->quit = true;
    while (take_engine_line(session))
        continue;
    if (session->engine_line.length)
        uci_queue_print(&session->from_engine, "\n");
    take_engine_line(session);
}

bool uci_session_step(uci_session *session) {
    return take_engine_line(session) || take_gui_line(session) || advance_search(session);
}
