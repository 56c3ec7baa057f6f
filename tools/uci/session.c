#include "tools/uci/session.h"

#include "tools/uci/xboard.h"

#include <stdlib.h>

/* How long `quit` waits to say what tables there are. */
enum { LAST_SURVEY_MS = 1000 };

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

static uci_tables *first_tables(const uci_context *context) {
    if (!context->set)
        return uci_tables_new(context->arguments, context->cache_bytes, NULL);
    cli_arguments arguments = {.rules = context->set->rules,
                               .rules_argument = context->set->rules.name,
                               .dir_given = true};
    snprintf(arguments.path_list, SIT_PATH_BYTES, "%s", context->set->path);
    return uci_tables_new(&arguments, context->cache_bytes, context->set);
}

static const sit_rules *rules_of(const uci_session *session) {
    return &session->settings.tables->arguments.rules;
}

uci_session *uci_session_new(const uci_context *context) {
    uci_session *session = calloc(1, sizeof *session);
    uci_tables *tables = session ? first_tables(context) : NULL;
    if (!tables) {
        free(session);
        return NULL;
    }
    session->context = *context;
    uci_settings_init(&session->settings, tables, context->has_engine);
    session->survey_due = !context->set;
    session->line_due_ms = UCI_NO_DEADLINE;
    session->turn.now_ms = context->now_ms;
    session->turn.wake = context->threaded ? context->wake : -1;
    session->turn.to_gui = &session->to_gui;
    session->turn.to_engine = &session->to_engine;
    uci_queue plain = {0};
    uci_position_read(&session->position, "startpos", rules_of(session), &plain);
    uci_queue_free(&plain);
    return session;
}

void uci_session_free(uci_session *session) {
    if (!session)
        return;
    uci_turn_free(&session->turn);
    uci_job_drop(session->survey);
    uci_settings_free(&session->settings);
    uci_queue_free(&session->from_gui);
    uci_queue_free(&session->from_engine);
    uci_queue_free(&session->to_gui);
    uci_queue_free(&session->to_engine);
    uci_queue_free(&session->position_text);
    sit_game_free(&session->position.game);
    free(session);
}

void uci_session_end_input(uci_session *session) {
    uci_queue_print(&session->from_gui, "\nquit\n");
}

bool uci_session_wants_to_quit(const uci_session *session) {
    return session->quit || (session->waiting && uci_queue_has_line(&session->from_gui, "quit"));
}

void uci_session_stop_engine(uci_session *session) {
    if (session->turn.activity != UCI_ENGINE_SEARCHES || session->turn.stopped)
        return;
    uci_queue_print(&session->to_engine, "stop\n");
    uci_turn_stop(&session->turn);
}

bool uci_session_failed(const uci_session *session) {
    return session->from_gui.failed || session->from_engine.failed || session->to_gui.failed ||
           session->to_engine.failed;
}

/* ---- Saying what tables there are ---- */

static bool advance_survey(uci_session *session) {
    if (session->survey_due) {
        session->survey_due = false;
        uci_job_drop(session->survey);
        session->survey = uci_tables_survey(session->settings.tables, session->turn.wake);
        session->survey_started_ms = session->context.now_ms();
        return true;
    }
    bool done = false;
    if (!session->survey || !uci_job_look(session->survey, &session->to_gui, &done, NULL, NULL))
        return false;
    uci_job_drop(session->survey);
    session->survey = NULL;
    return true;
}

/* ---- Lines from the GUI ---- */

static void identify(uci_session *session) {
    uci_queue_print(&session->to_gui, "id name sitb %s\nid author the sitb authors\n",
                    sitb_version());
    uci_settings_declare(&session->settings, &session->to_gui);
    uci_queue_print(&session->to_gui, "uciok\n");
}

static void forget_other_variant(uci_session *session) {
    sit_fail(&session->position.fault, SIT_BAD_INPUT, "it is not of the variant sittuyin");
}

/* Returns whether it was read, and then writes it plainly to `to_engine` unless that is NULL. */
static bool read_position(uci_session *session, const char *arguments, uci_queue *to_engine) {
    uci_queue plain = {0};
    if (!session->settings.sittuyin)
        forget_other_variant(session);
    else if (uci_position_read(&session->position, arguments, rules_of(session), &plain))
        uci_queue_remark(&session->to_gui, "error: %s", session->position.fault.message);
    bool read = session->position.fault.status == SIT_OK && !plain.failed;
    if (read && to_engine)
        uci_queue_print(to_engine, "position %.*s\n", (int)uci_queue_size(&plain),
                        uci_queue_front(&plain));
    uci_queue_free(&plain);
    return read;
}

/* Returns whether the line should go to the engine as it came. */
static bool set_position(uci_session *session, const char *arguments) {
    session->position_withheld = false;
    uci_queue_free(&session->position_text);
    if (session->settings.sittuyin)
        uci_queue_add(&session->position_text, arguments, strlen(arguments) + 1);
    return !read_position(session, arguments,
                          session->context.has_engine ? &session->to_engine : NULL);
}

/* Returns whether the line should go to the engine. */
static bool set_option(uci_session *session, uci_word word) {
    uci_tables *before = uci_tables_hold(session->settings.tables);
    bool for_engine = uci_settings_set(&session->settings, word, &session->to_gui);
    if (session->settings.tables != before)
        session->survey_due = true;
    /* The rules say how the clocks ran. */
    if (!sit_rules_equal(rules_of(session), &before->arguments.rules) &&
        uci_queue_size(&session->position_text))
        read_position(session, uci_queue_front(&session->position_text), NULL);
    uci_tables_release(before);
    return for_engine;
}

/* Answers a `go` that neither we nor the engine can search. */
static void answer_with_no_move(uci_session *session, const char *arguments) {
    uci_queue_remark(&session->to_gui, "cannot search after a line that was too long");
    uci_turn_begin_without_move(&session->turn, arguments, &session->position);
}

static void start_go(uci_session *session, const char *arguments) {
    const uci_settings *settings = &session->settings;
    if (!settings->sittuyin) {
        forget_other_variant(session);
    } else if (uci_settings_weaken_engine(settings) && !session->told_of_weakening) {
        uci_queue_remark(&session->to_gui,
                         "the engine's strength is turned down, so it plays alone");
        session->told_of_weakening = true;
    }
    if (session->position_withheld)
        answer_with_no_move(session, arguments);
    else
        uci_turn_begin(&session->turn, arguments, &session->position, settings);
}

/* Returns whether the line should go to the engine, if there is one. */
static bool obey(uci_session *session, command what, uci_word word) {
    bool alone = !session->context.has_engine;
    bool ours = session->turn.activity == UCI_WE_SEARCH;
    switch (what) {
    case UCI:
        if (alone)
            identify(session);
        else
            session->relay.uciok_owed++;
        return true;
    case ISREADY:
        if (alone)
            uci_queue_print(&session->to_gui, "readyok\n");
        else
            session->relay.readyok_owed++;
        return true;
    case SETOPTION:
        return set_option(session, word);
    case UCINEWGAME:
        session->told_of_weakening = false;
        return true;
    case POSITION:
        return set_position(session, word.text + word.length);
    case GO:
        start_go(session, word.text + word.length);
        return false;
    case STOP:
        uci_turn_stop(&session->turn);
        return !ours;
    case PONDERHIT:
        uci_turn_hit_ponder(&session->turn);
        return !ours;
    case QUIT:
        session->quit = true;
        /* An engine may quit without its `bestmove`. This tells that from one that has died. */
        if (session->turn.activity == UCI_ENGINE_SEARCHES) {
            uci_queue_print(&session->to_engine, "isready\n");
            session->relay.readyok_owed++;
            session->relay.own_isready = true;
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
        uci_queue_free(&session->position_text);
        session->position_withheld = true;
    } else if (what == GO) {
        answer_with_no_move(session, "");
    }
}

static bool wait_until(uci_session *session, int64_t due_ms) {
    if (session->context.now_ms() >= due_ms)
        return false;
    session->line_due_ms = due_ms;
    return true;
}

/* A search that would never end is stopped rather than waited for. */
static bool waits_for_our_search(uci_session *session, command what) {
    uci_turn *turn = &session->turn;
    if ((what == QUIT || what == GO) && uci_turn_waits_for_gui(turn))
        uci_turn_stop(turn);
    if (what == STOP || what == PONDERHIT || what == UNKNOWN)
        return false;
    if (what == ISREADY)
        return !uci_turn_waits_for_gui(turn) &&
               wait_until(session, turn->reply.started_ms + UCI_GRACE_MS);
    /* The engine may yet get this `go`, and must not first get the lines that came after it. */
    turn->awaited = !uci_turn_waits_for_gui(turn) || turn->reply.decider == UCI_UNDECIDED;
    return turn->awaited;
}

static bool waits_for_engine(uci_session *session, command what) {
    const uci_turn *turn = &session->turn;
    if (what == GO && turn->activity == UCI_ENGINE_SEARCHES) {
        if (uci_turn_waits_for_gui(turn) || !turn->go.limited)
            uci_session_stop_engine(session);
        return true;
    }
    /* The engine's default variant is known only at its `uciok`. */
    return ((what == GO || what == POSITION) && session->relay.uciok_owed) ||
           (what == GO && session->relay.readyok_owed);
}

/* Whether the command must wait for an earlier answer. */
static bool must_wait(uci_session *session, command what) {
    if (session->turn.activity == UCI_WE_SEARCH)
        return waits_for_our_search(session, what);
    if (what == UCI || what == ISREADY || what == QUIT) {
        int64_t patience_ms = what == QUIT ? LAST_SURVEY_MS : UCI_GRACE_MS;
        if (session->survey_due ||
            (session->survey && wait_until(session, session->survey_started_ms + patience_ms)))
            return true;
    }
    return session->waiting = waits_for_engine(session, what);
}

/* Some GUIs try one protocol and then the other, so `uci` is still obeyed. */
static bool speaks_xboard(uci_session *session, uci_word first) {
    if (uci_word_is(first, "uci") || uci_word_is(first, "xboard"))
        session->xboard = uci_word_is(first, "xboard");
    return session->xboard && !uci_word_is(first, "quit");
}

static bool take_gui_line(uci_session *session) {
    uci_line *line = &session->gui_line;
    session->waiting = false;
    session->line_due_ms = UCI_NO_DEADLINE;
    if (session->quit || !uci_line_fill(line, &session->from_gui))
        return false;
    uci_word word = uci_first_word(line->text);
    if (speaks_xboard(session, word)) {
        uci_answer_xboard(word, &session->to_gui);
        uci_line_release(line);
        return true;
    }
    /* UCI has unknown words skipped. Fairy-Stockfish would refuse the line, so it gets the rest. */
    bool untouched = session->context.has_engine && !session->settings.sittuyin;
    while (!untouched && word.length && command_of(word) == UNKNOWN)
        word = uci_next_word(word);
    command what = command_of(word);
    if (must_wait(session, what))
        return false;
    if (line->too_long)
        refuse_long_line(session, what);
    else if (obey(session, what, word) && session->context.has_engine && line->length)
        uci_queue_print(&session->to_engine, "%s\n", what == UNKNOWN ? line->text : word.text);
    uci_line_release(line);
    session->lines_taken++;
    return true;
}

static bool take_engine_line(uci_session *session) {
    return uci_relay_line(&session->relay, &session->from_engine, &session->turn,
                          &session->settings);
}

void uci_session_end_engine(uci_session *session) {
    session->quit = true;
    while (take_engine_line(session))
        continue;
    if (session->relay.line.length)
        uci_queue_print(&session->from_engine, "\n");
    take_engine_line(session);
}

bool uci_session_advance(uci_session *session) {
    uci_turn *turn = &session->turn;
    bool searching = turn->activity == UCI_WE_SEARCH;
    bool busy = take_engine_line(session) || take_gui_line(session) || advance_survey(session) ||
                uci_turn_advance(turn);
    if ((searching || turn->activity != UCI_IDLE) && turn->reply.failure.status != SIT_OK)
        session->failure = turn->reply.failure;
    return busy;
}

int64_t uci_session_deadline_ms(const uci_session *session) {
    int64_t turn_ms = uci_turn_deadline_ms(&session->turn);
    return turn_ms < session->line_due_ms ? turn_ms : session->line_due_ms;
}
