#include "tools/uci/go.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* This leaves room, inside half of the clock, for the answer to reach the GUI. */
    MOVE_CLOCK_SHARE = 3,
    /* Lines are only for show, so they get a small share of the game's clock. */
    LINE_CLOCK_SHARE = 20,
    /* Enough for a whole line as a rule, however short the `movetime`. */
    LEAST_MOVETIME_MS = 50,
    /* For the move, from a GUI that plays on with no time left and so does not keep it. */
    EMPTY_CLOCK_MS = 2000
};

static bool is_limit(uci_word word) {
    static const char *const limits[] = {"wtime", "btime", "movetime", "depth", "nodes", "mate"};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        if (uci_word_is(word, limits[i]))
            return true;
    return false;
}

static bool ends_move_list(uci_word word) {
    return is_limit(word) || uci_word_is(word, "winc") || uci_word_is(word, "binc") ||
           uci_word_is(word, "movestogo") || uci_word_is(word, "infinite") ||
           uci_word_is(word, "ponder");
}

/* Whether the word is `searchmoves` or one of its moves, given the same of the word before. */
static bool in_move_list(uci_word word, bool before) {
    return uci_word_is(word, "searchmoves") || (before && !ends_move_list(word));
}

static bool is_named(const uci_go *go, sit_setup_move move) {
    for (int i = 0; i < go->named.count; i++)
        if (go->named.moves[i].dropped == move.dropped &&
            sit_move_equal(go->named.moves[i].move, move.move))
            return true;
    return false;
}

bool uci_go_allows(const uci_go *go, sit_setup_move move) {
    return !go->named.count || is_named(go, move);
}

static bool is_clock_of(uci_word word, sit_color mover) {
    return uci_word_is(word, mover == SIT_WHITE ? "wtime" : "btime");
}

static void allow_at_most(int64_t *budget_ms, int64_t ms, int64_t least_ms) {
    ms = ms > least_ms ? ms : least_ms;
    *budget_ms = ms < *budget_ms ? ms : *budget_ms;
}

static void read_limit(uci_go *go, uci_word word, sit_color mover) {
    int64_t value = strtoll(uci_next_word(word).text, NULL, 10);
    if (uci_word_is(word, "movetime")) {
        allow_at_most(&go->move_budget_ms, value - value / 4, LEAST_MOVETIME_MS);
        allow_at_most(&go->line_budget_ms, value / 2, LEAST_MOVETIME_MS);
    } else if (is_clock_of(word, mover)) {
        allow_at_most(&go->move_budget_ms, value > 0 ? value / MOVE_CLOCK_SHARE : EMPTY_CLOCK_MS,
                      0);
        allow_at_most(&go->line_budget_ms, value / LINE_CLOCK_SHARE, 0);
    }
    go->limited = true;
}

void uci_go_read(uci_go *go, const char *arguments, const uci_position *position) {
    *go = (uci_go){.move_budget_ms = UCI_NO_DEADLINE, .line_budget_ms = UCI_NO_DEADLINE};
    bool listing = false;
    for (uci_word word = uci_first_word(arguments); word.length; word = uci_next_word(word)) {
        listing = in_move_list(word, listing);
        go->names_moves |= listing;
        go->infinite |= uci_word_is(word, "infinite");
        go->ponder |= uci_word_is(word, "ponder");
        go->perft |= !listing && uci_word_is(word, "perft");
        if (is_limit(word))
            read_limit(go, word, position->game.state.position.to_move);
        sit_setup_move move;
        if (listing && position->fault.status == SIT_OK &&
            uci_position_read_move(position, word, &move, NULL) == SIT_OK && !is_named(go, move))
            go->named.moves[go->named.count++] = move;
    }
}

void uci_go_write(const char *arguments, const sit_move_list *moves, sit_color mover,
                  int64_t spent_ms, uci_queue *out) {
    uci_queue_print(out, "go");
    bool listing = false;
    bool is_time = false;
    for (uci_word word = uci_first_word(arguments); word.length; word = uci_next_word(word)) {
        listing = moves && in_move_list(word, listing);
        int64_t ms = is_time && spent_ms ? strtoll(word.text, NULL, 10) : 0;
        /* Engines take a time of 0 for none given. */
        if (ms > 0)
            uci_queue_print(out, " %" PRId64, ms > spent_ms ? ms - spent_ms : 1);
        else if (!listing)
            uci_queue_print(out, " %.*s", (int)word.length, word.text);
        is_time = is_clock_of(word, mover) || uci_word_is(word, "movetime");
    }
    uci_queue_print(out, "%s", moves ? " searchmoves" : "");
    char text[SIT_MOVE_TEXT_BYTES];
    for (int i = 0; moves && i < moves->count; i++)
        uci_queue_print(out, " %s", sit_move_uci(moves->moves[i], text));
    uci_queue_print(out, "\n");
}
