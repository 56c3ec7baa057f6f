#include "tools/uci/go.h"

#include <stdlib.h>

enum {
    /* Lines are only for show, so they get a small share of the game's clock. */
    CLOCK_SHARE = 20,
    /* Enough for a whole line as a rule, however short the `movetime`. */
    LEAST_MOVETIME_MS = 50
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

static void read_limit(uci_go *go, uci_word word, sit_color mover) {
    int64_t value = strtoll(uci_next_word(word).text, NULL, 10);
    int64_t budget = UCI_NO_DEADLINE;
    if (uci_word_is(word, "movetime"))
        budget = value / 2 > LEAST_MOVETIME_MS ? value / 2 : LEAST_MOVETIME_MS;
    else if (uci_word_is(word, mover == SIT_WHITE ? "wtime" : "btime"))
        budget = value / CLOCK_SHARE;
    if (budget < go->budget_ms)
        go->budget_ms = budget;
    go->limited = true;
}

void uci_go_read(uci_go *go, const char *arguments, const uci_position *position) {
    *go = (uci_go){.budget_ms = UCI_NO_DEADLINE};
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

void uci_go_write(const char *arguments, const sit_move_list *moves, uci_queue *out) {
    uci_queue_print(out, "go");
    bool listing = false;
    for (uci_word word = uci_first_word(arguments); word.length; word = uci_next_word(word)) {
        listing = in_move_list(word, listing);
        if (!listing)
            uci_queue_print(out, " %.*s", (int)word.length, word.text);
    }
    uci_queue_print(out, " searchmoves");
    char text[SIT_MOVE_TEXT_BYTES];
    for (int i = 0; i < moves->count; i++)
        uci_queue_print(out, " %s", sit_move_uci(moves->moves[i], text));
    uci_queue_print(out, "\n");
}
