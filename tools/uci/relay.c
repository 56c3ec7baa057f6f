#include "tools/uci/relay.h"

static bool is_choice(const uci_reply *reply, uci_word word) {
    char text[SIT_MOVE_TEXT_BYTES];
    for (int i = 0; i < reply->choices.count; i++)
        if (uci_word_is_like(word, sit_move_uci(reply->choices.moves[i], text)))
            return true;
    return false;
}

static bool accept_bestmove(uci_session *session, uci_word move) {
    if (session->turn.activity != UCI_ENGINE_SEARCHES)
        return !session->settings.sittuyin;
    session->turn.activity = UCI_IDLE;
    if (session->turn.reply.decider != UCI_BY_ENGINE_AMONG || is_choice(&session->turn.reply, move))
        return true;
    char excerpt[SIT_EXCERPT_BYTES];
    uci_queue_remark(&session->to_gui, "the engine's move '%s' is not among its searchmoves",
                     sit_excerpt(move.text, move.length, excerpt));
    uci_reply_write_bestmove(&session->turn.reply, &session->to_gui);
    return false;
}

/* Returns whether the line should go to the GUI. */
static bool hear(uci_session *session, uci_word word) {
    uci_word second = uci_next_word(word);
    if (uci_word_is(word, "bestmove"))
        return accept_bestmove(session, second);
    if (uci_word_is(word, "info"))
        return session->turn.activity != UCI_WE_SEARCH || uci_word_is(second, "string");
    if (uci_word_is(word, "uciok") && session->uciok_owed) {
        session->uciok_owed--;
        uci_settings_declare(&session->settings, &session->to_gui);
    }
    if (uci_word_is(word, "readyok") && session->readyok_owed)
        return --session->readyok_owed || !session->own_isready;
    if (uci_word_is(word, "option"))
        uci_settings_hear(&session->settings, word);
    return true;
}

bool uci_relay_line(uci_session *session) {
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
