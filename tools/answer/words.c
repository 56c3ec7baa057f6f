#include "tools/answer/words.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *side_words(sit_color color) { return color == SIT_WHITE ? "White" : "Black"; }

const char *draw_rule_words(sitb_draw_rule rule) {
    static const char *const reasons[] = {
        [SITB_NO_DRAW_RULE] = "the count or the move rule",
        [SITB_BY_COUNT] = "the count",
        [SITB_BY_MOVE_RULE] = "the move rule",
        [SITB_BY_MATERIAL] = "material",
        [SITB_BY_PROMOTION_STALEMATE] = "promotion stalemate",
        [SITB_BY_STALEMATE] = "stalemate",
        [SITB_BY_REPETITION] = "repetition",
    };
    return reasons[rule];
}

static const char *plural(int number) { return number == 1 ? "" : "s"; }

#define say(text, ...) words_append(text, WORDS_BYTES, __VA_ARGS__)

void words_append(char *text, size_t room, const char *format, ...) {
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, room - length, format, arguments);
    va_end(arguments);
}

static void say_mate(char *text, int plies) {
    int moves = (plies + 1) / 2;
    say(text, "mate");
    if (plies > 0)
        say(text, " in %d move%s (%d %s)", moves, plural(moves), plies,
            plies == 1 ? "ply" : "plies");
}

/* What `winner` can do to restart the halfmove clock. */
static const char *restart_words(const sit_position *position, sit_color winner) {
    bool has_pawn = sit_men(position, winner, SIT_PAWN);
    if (!sit_is_lone_king(position, sit_opponent(winner)))
        return position->by_piece[SIT_PAWN] ? "a capture, a pawn move or a promotion" : "a capture";
    return has_pawn ? "pushing or promoting a pawn, or giving up a man" : "giving up a man";
}

static void say_win(char *text, const sit_rules *rules, const sit_state *state,
                    const sitb_answer *answer, sit_color winner) {
    const sit_clocks *clocks = &state->clocks;
    int left = sit_move_rule_plies_left(rules, clocks, sit_clocks_least_halfmove(clocks));
    int at_clocks = answer->dtm_at_clocks_plies;
    say(text, "%s wins, and can force ", side_words(winner));
    say_mate(text, at_clocks >= 0 ? at_clocks : answer->dtm_plies);
    if (at_clocks < 0 &&
        answer->dtm_plies > sit_move_rule_plies_left(rules, clocks, clocks->halfmove))
        say(text, " with the move rule left aside");
    if (answer->dtm_plies > left)
        say(text, ". The halfmove clock must be restarted on the way, by %s",
            restart_words(&state->position, winner));
    if (answer->dtm_plies >= 0 && at_clocks > answer->dtm_plies) {
        say(text, "; with no move rule it would be ");
        say_mate(text, answer->dtm_plies);
    }
    say(text, ".");
}

static void say_cursed_win(char *text, const sit_state *state, const sitb_answer *answer,
                           sit_color winner) {
    bool to_come = answer->drawn_by == SITB_BY_COUNT && !state->clocks.count_limit_plies;
    say(text, "%s could force ", side_words(winner));
    say_mate(text, answer->dtm_plies);
    say(text, ", but %s%s draws first (a cursed win).", draw_rule_words(answer->drawn_by),
        to_come ? " to come" : "");
    if (answer->dtm_plies >= 0 && answer->dtm_at_clocks_plies > answer->dtm_plies) {
        say(text, " Restarting the halfmove clock by %s makes it ",
            restart_words(&state->position, winner));
        say_mate(text, answer->dtm_at_clocks_plies);
        say(text, ", which is too late for the count.");
    }
}

char *verdict_words(const sit_rules *rules, const sit_state *state, const sitb_answer *answer,
                    bool lacks_file, char text[WORDS_BYTES]) {
    sit_color mover = state->position.to_move;
    sit_color stronger = sit_answer_outlook(answer) < SITB_DRAW ? sit_opponent(mover) : mover;
    sitb_result result =
        answer->result < SITB_DRAW ? sit_result_negated(answer->result) : answer->result;
    *text = '\0';
    if (answer->checkmate) {
        say(text, "Checkmate: %s has won.", side_words(stronger));
    } else if (answer->game_over) {
        say(text, "The game is over, drawn by %s.", draw_rule_words(answer->drawn_by));
    } else if (answer->claim_draw) {
        say(text, "A draw, if %s claims it by promotion stalemate: every move is worse.",
            side_words(mover));
    } else if (result == SITB_DRAW) {
        say(text, "A draw: neither side can force mate.");
    } else if (result == SITB_UNKNOWN) {
        say(text, "The result is unknown: a table is missing.");
    } else if (result == SITB_WIN) {
        say_win(text, rules, state, answer, stronger);
    } else if (result == SITB_CURSED_WIN) {
        say_cursed_win(text, state, answer, stronger);
    } else {
        say(text, "%s could force ", side_words(stronger));
        say_mate(text, answer->dtm_plies);
        say(text, ", but the move rule may draw first: that rests on %s.",
            lacks_file || !state->clocks.halfmove_unknown
                ? "a table that is missing"
                : "the halfmove clock, which --halfmove gives");
    }
    return text;
}

static int limit_moves(const sit_rules *rules, sit_material material) {
    return sit_rules_count_limit_plies(rules, material) / 2;
}

static bool has_promotion(const sit_position *position) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    for (int i = 0; i < list.count; i++)
        if (list.moves[i].promotes)
            return true;
    return false;
}

/* For a counted ending, with the attacker to move. */
static void say_count_is_next(char *text, const sit_rules *rules, const sit_position *position) {
    sit_material material = sit_position_material(position);
    int moves = limit_moves(rules, material);
    say(text, "The count starts after this move, and gives %s %d more move%s to mate.",
        side_words(position->to_move), moves, plural(moves));
    if (!has_promotion(position))
        return;
    int promoted = limit_moves(rules, sit_material_promoted(material, position->to_move));
    if (!promoted)
        say(text, " If this move is a promotion, it does not start.");
    else if (promoted != moves)
        say(text, " If this move is a promotion, it gives %d.", promoted);
}

/* For a lone king against men that start no count as they are. */
static void say_count_waits(char *text, const sit_rules *rules, sit_material material,
                            sit_color attacker) {
    int pawns = material.men[attacker][SIT_PAWN];
    sit_material pawnless = material;
    pawnless.men[attacker][SIT_PAWN] = 0;
    int if_taken = pawns ? limit_moves(rules, pawnless) : 0;
    int if_promoted = sit_material_can_promote(material, attacker)
                          ? limit_moves(rules, sit_material_promoted(material, attacker))
                          : 0;
    say(text, pawns && !rules->with_pawns ? "No count runs while a pawn is on the board."
                                          : "No count runs against these men.");
    if (if_promoted)
        say(text, " One starts when %s pawn promotes, and gives %s %d move%s to mate.",
            pawns == 1 ? "the" : "a", side_words(attacker), if_promoted, plural(if_promoted));
    if (if_taken)
        say(text, " If the lone king takes %s, one of %d move%s starts after %s's reply.",
            pawns == 1 ? "the pawn" : "every pawn", if_taken, plural(if_taken),
            side_words(attacker));
    if (!if_promoted && !if_taken)
        say(text, " One may start after %s.", pawns ? "captures or a promotion" : "a capture");
}

char *count_words(const sit_rules *rules, const sit_state *state, char text[WORDS_BYTES]) {
    const sit_position *position = &state->position;
    const sit_clocks *clocks = &state->clocks;
    sit_material material = sit_position_material(position);
    sit_color attacker = sit_is_lone_king(position, SIT_WHITE) ? SIT_BLACK : SIT_WHITE;
    *text = '\0';
    if (!rules->count_rows)
        return text;
    if (clocks->count_limit_plies) {
        int moves = sit_attacker_moves(clocks->count_limit_plies - clocks->count_plies,
                                       position->to_move == attacker);
        say(text, "The count stands at %d of %d plies: %s has %d move%s left to mate.",
            clocks->count_plies, clocks->count_limit_plies, side_words(attacker), moves,
            plural(moves));
    } else if (limit_moves(rules, material)) {
        say_count_is_next(text, rules, position);
    } else if (!sit_rules_count_may_come(rules, material)) {
        say(text, "No count is running, and none can start with these men.");
    } else if (sit_material_is_lone_king(material)) {
        say_count_waits(text, rules, material, attacker);
    } else {
        say(text, "No count is running. One can start once a king is alone%s.",
            position->by_piece[SIT_PAWN] && !rules->with_pawns ? " and no pawn is on the board"
                                                               : "");
    }
    return text;
}

char *move_rule_words(const sit_rules *rules, const sit_state *state, const sitb_answer *answer,
                      char text[WORDS_BYTES]) {
    const sit_clocks *clocks = &state->clocks;
    *text = '\0';
    if (!rules->move_rule_plies)
        return text;
    if (sit_move_rule_plies_left(rules, clocks, 0) == SIT_NO_LIMIT) {
        say(text, "The count has stopped the move rule.");
    } else if (clocks->halfmove_unknown) {
        say(text, "The move rule stands at %d to %d of %d plies; the FEN does not tell.",
            clocks->least_halfmove, clocks->halfmove, rules->move_rule_plies);
    } else {
        say(text, "The move rule stands at %d of %d plies", clocks->halfmove,
            rules->move_rule_plies);
        if (answer->dtz_plies > 0)
            say(text, "; a capture, pawn move, promotion or mate is %d away", answer->dtz_plies);
        say(text, ".");
    }
    return text;
}

char *grade_words(int mate_moves, int keeping_moves, int legal_moves, bool wins,
                  char text[WORDS_BYTES]) {
    snprintf(text, WORDS_BYTES, "Grade: ");
    if (mate_moves)
        words_append(text, WORDS_BYTES, "mate in %d, and ", mate_moves);
    words_append(text, WORDS_BYTES, "%d of %d move%s keep%s the %s.", keeping_moves, legal_moves,
                 legal_moves == 1 ? "" : "s", keeping_moves == 1 ? "s" : "", wins ? "win" : "draw");
    return text;
}
