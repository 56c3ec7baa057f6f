#include "tools/uci/turn.h"

enum {
    /* A search with no clock is given up after this long in one task, if a command waits for it. */
    STALL_MS = 3000,
    /* Less than this is not taken off the engine's clock. */
    LEAST_SPENT_MS = 10
};

void uci_turn_free(uci_turn *turn) {
    uci_job_drop(turn->search);
    uci_queue_free(&turn->arguments);
}

static void shorten(int64_t *deadline_ms, int64_t now_ms, int64_t ms) {
    if (ms != UCI_NO_DEADLINE && ms < *deadline_ms - now_ms)
        *deadline_ms = now_ms + ms;
}

static void start_clock(uci_turn *turn) {
    int64_t now = turn->now_ms();
    shorten(&turn->move_deadline_ms, now, turn->go.move_budget_ms);
    shorten(&turn->line_deadline_ms, now, turn->go.line_budget_ms);
}

static void read_go(uci_turn *turn, const char *arguments, const uci_position *position) {
    uci_go_read(&turn->go, arguments, position);
    uci_queue_drop(&turn->arguments, uci_queue_size(&turn->arguments));
    uci_queue_add(&turn->arguments, arguments, strlen(arguments) + 1);
    turn->activity = UCI_WE_SEARCH;
    turn->stopped = turn->ponder_hit = turn->awaited = false;
    turn->move_deadline_ms = turn->line_deadline_ms = UCI_NO_DEADLINE;
    turn->progress_ms = turn->now_ms();
    if (!uci_turn_waits_for_gui(turn))
        start_clock(turn);
}

/* The engine also gets what the GUI has said of this search while we held it. */
static void hand_over(uci_turn *turn) {
    const uci_reply *reply = &turn->reply;
    const char *arguments = turn->arguments.failed ? "" : uci_queue_front(&turn->arguments);
    int64_t spent_ms = turn->now_ms() - reply->started_ms;
    if (spent_ms < LEAST_SPENT_MS || turn->go.ponder || turn->ponder_hit)
        spent_ms = 0;
    uci_go_write(arguments, reply->decider == UCI_BY_ENGINE_AMONG ? &reply->choices : NULL,
                 reply->state.position.to_move, spent_ms, turn->to_engine);
    uci_queue_print(turn->to_engine, "%s%s", turn->ponder_hit ? "ponderhit\n" : "",
                    turn->stopped ? "stop\n" : "");
    turn->activity = turn->go.perft ? UCI_IDLE : UCI_ENGINE_SEARCHES;
}

static void conclude(uci_turn *turn, const char *cause) {
    uci_reply_conclude(&turn->reply, cause, turn->now_ms(), turn->to_gui);
    uci_job_drop(turn->search);
    turn->search = NULL;
    if (turn->reply.decider != UCI_BY_TABLES)
        hand_over(turn);
}

/* Returns whether the search had got further. */
static bool look_at_search(uci_turn *turn) {
    bool done = false;
    if (!uci_search_look(turn->search, &turn->reply, turn->to_gui, &done))
        return false;
    if (done)
        conclude(turn, "a table cannot be read");
    return true;
}

void uci_turn_begin(uci_turn *turn, const char *arguments, const uci_position *position,
                    const uci_settings *settings) {
    read_go(turn, arguments, position);
    uci_reply *reply = &turn->reply;
    if (settings->has_engine && (turn->go.perft || uci_settings_weaken_engine(settings)))
        *reply = (uci_reply){.decider = UCI_BY_ENGINE};
    else
        uci_reply_begin(reply, &settings->tables->arguments.rules, position, &turn->go,
                        settings->most_men, settings->has_engine, turn->to_gui);
    reply->started_ms = turn->progress_ms;
    if (reply->decider == UCI_UNDECIDED)
        turn->search = uci_search_start(&(uci_question){settings->tables, reply, &position->game,
                                                        &turn->go, settings->multipv, turn->now_ms},
                                        turn->wake);
    if (!turn->search)
        conclude(turn, "they cannot be searched now");
    while (turn->search && !turn->search->threaded && reply->decider == UCI_UNDECIDED)
        look_at_search(turn);
}

void uci_turn_begin_without_move(uci_turn *turn, const char *arguments,
                                 const uci_position *position) {
    read_go(turn, arguments, position);
    turn->reply = (uci_reply){.decider = UCI_BY_TABLES, .started_ms = turn->progress_ms};
}

int64_t uci_turn_deadline_ms(const uci_turn *turn) {
    if (!turn->search)
        return UCI_NO_DEADLINE;
    int64_t deadline_ms = turn->move_deadline_ms;
    if (turn->reply.decider != UCI_UNDECIDED && turn->line_deadline_ms < deadline_ms)
        deadline_ms = turn->line_deadline_ms;
    if (turn->awaited)
        shorten(&deadline_ms, turn->progress_ms, STALL_MS);
    return deadline_ms;
}

bool uci_turn_advance(uci_turn *turn) {
    if (turn->activity != UCI_WE_SEARCH)
        return false;
    if (!turn->search) {
        if (uci_turn_waits_for_gui(turn))
            return false;
        uci_reply_write_bestmove(&turn->reply, turn->to_gui);
        turn->activity = UCI_IDLE;
        return true;
    }
    bool further = look_at_search(turn);
    int64_t now = turn->now_ms();
    if (further)
        turn->progress_ms = now;
    if (now < uci_turn_deadline_ms(turn))
        return further;
    conclude(turn, "the tables were too slow");
    return true;
}

void uci_turn_stop(uci_turn *turn) {
    turn->go.infinite = turn->go.ponder = false;
    turn->go.limited = turn->stopped = true;
    shorten(&turn->move_deadline_ms, turn->now_ms(), UCI_GRACE_MS);
    start_clock(turn);
}

void uci_turn_hit_ponder(uci_turn *turn) {
    turn->ponder_hit |= turn->go.ponder;
    turn->go.ponder = false;
    if (!turn->go.infinite)
        start_clock(turn);
}
