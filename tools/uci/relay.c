#include "tools/uci/relay.h"

#include "tools/uci/xboard.h"

static bool is_choice(const uci_reply *reply, uci_word word) {
    char text[SIT_MOVE_TEXT_BYTES];
    for (int i = 0; i < reply->choices.count; i++)
        if (uci_word_is_like(word, sit_move_uci(reply->choices.moves[i], text)))
            return true;
    return false;
}

static bool accept_bestmove(uci_turn *turn, const uci_settings *settings, uci_word move) {
    if (turn->activity != UCI_ENGINE_SEARCHES)
        return !settings->sittuyin;
    turn->activity = UCI_IDLE;
    if (turn->reply.decider != UCI_BY_ENGINE_AMONG || is_choice(&turn->reply, move))
        return true;
    char excerpt[SIT_EXCERPT_BYTES];
    uci_queue_remark(turn->to_gui, "the engine's move '%s' is not among its searchmoves",
                     sit_excerpt(move.text, move.length, excerpt));
    uci_reply_write_bestmove(&turn->reply, turn->to_gui);
    return false;
}

static bool describes_sittuyin(uci_word second) {
    uci_word third = uci_next_word(second);
    return uci_word_is(second, "string") && uci_word_is(third, "variant") &&
           uci_word_is(uci_next_word(third), "sittuyin");
}

/* Returns whether the line should go to the GUI. */
static bool note_engine_line(uci_relay *relay, uci_turn *turn, uci_settings *settings,
                             uci_word word) {
    uci_word second = uci_next_word(word);
    if (uci_word_is(word, "bestmove"))
        return accept_bestmove(turn, settings, second);
    if (uci_word_is(word, "info") && describes_sittuyin(second)) {
        uci_describe_variant(turn->to_gui);
        return false;
    }
    if (uci_word_is(word, "info"))
        return turn->activity != UCI_WE_SEARCH || uci_word_is(second, "string");
    if (uci_word_is(word, "uciok") && relay->uciok_owed) {
        relay->uciok_owed--;
        uci_settings_declare(settings, turn->to_gui);
    }
    if (uci_word_is(word, "readyok") && relay->readyok_owed)
        return --relay->readyok_owed || !relay->own_isready;
    if (uci_word_is(word, "option"))
        uci_settings_hear(settings, word);
    return true;
}

bool uci_relay_line(uci_relay *relay, uci_queue *from_engine, uci_turn *turn,
                    uci_settings *settings) {
    uci_line *line = &relay->line;
    if (!uci_line_fill(line, from_engine))
        return false;
    if (line->too_long)
        uci_queue_remark(turn->to_gui, "left out an engine's line of over %d bytes",
                         UCI_MAX_LINE_BYTES);
    else if (note_engine_line(relay, turn, settings, uci_first_word(line->text)))
        uci_queue_print(turn->to_gui, "%s\n", line->text);
    uci_line_release(line);
    return true;
}
