#include "tools/review/remarks.h"

#include "tools/answer/words.h"
#include "tools/pgn/outcome.h"

#define say(text, ...) words_append(text, REMARKS_BYTES, __VA_ARGS__)

static const char *better_side(sitb_result for_white) {
    return side_words(for_white > SITB_DRAW ? SIT_WHITE : SIT_BLACK);
}

static void say_entry(char *text, const sit_rules *rules, sitb_result result) {
    say(text, " Under %s rules ", rules->name);
    if (outcome_of(result) != SITB_DRAW)
        say(text, "%s wins.", better_side(result));
    else if (result == SITB_DRAW)
        say(text, "it is a draw.");
    else
        say(text, "it is a draw: %s can force mate, but not in time.", better_side(result));
}

static void say_count(char *text, const sit_rules *rules, const sit_state *state) {
    const sit_clocks *clocks = &state->clocks;
    char words[WORDS_BYTES];
    if (clocks->count_plies)
        say(text, " %s", count_words(rules, state, words));
    else
        say(text, " The count starts here, with a limit of %d moves.",
            clocks->count_limit_plies / 2);
}

static void say_mistake(char *text, const review_mistake *mistake) {
    const sit_position *position = &mistake->state.position;
    bool was_won = outcome_of(mistake->before) != SITB_DRAW;
    sitb_result after = result_for_white(mistake->after, position->to_move);
    say(text, " %s", was_won ? REMARK_WIN_LOST : REMARK_DRAW_LOST);
    if (after == SITB_CURSED_WIN)
        say(text, ": mate is still forced, but %s draws first", draw_rule_words(mistake->drawn_by));
    else if (was_won && after == SITB_LOSS)
        say(text, ", and loses");
    if (mistake->claim_draw) {
        say(text, ". Claiming a promotion stalemate kept the draw.");
        return;
    }
    for (int i = 0; i < mistake->best.count; i++) {
        char san[SIT_MOVE_TEXT_BYTES];
        const char *between = i + 1 < mistake->best.count ? "," : " or";
        say(text, "%s %s", i ? between : ".", sit_move_san(position, mistake->best.moves[i], san));
    }
    say(text, " kept the %s.", was_won ? "win" : "draw");
}

static void say_end(char *text, const game_record *record, const game_review *review) {
    if (review->end.checkmate) {
        say(text, " Checkmate.");
        return;
    }
    say(text, " The game is drawn here by %s",
        draw_rule_words((sitb_draw_rule)review->end.drawn_by));
    if (review->last_result == SITB_WIN || review->last_result == SITB_LOSS)
        say(text, ", in a position that %s could win", better_side(review->last_result));
    say(text, ".%s", review->ended_ply < record->plies ? " Later moves are not judged." : "");
}

static void say_verdict(char *text, const game_record *record, const game_review *review) {
    const char *adjudicated = review_adjudicated(record, review);
    review_agreement agreement = review_compare(record, review);
    if (review_is_forfeit(record, review))
        say(text, " The game was forfeited%s, so its result, %s, stands.",
            record->forfeit == PGN_FORFEIT_ON_TIME ? " on time" : "", record->result);
    else if (!adjudicated)
        say(text, " Not adjudicated: the tables at hand do not settle the last position.");
    else if (agreement == REVIEW_NO_COMPARISON)
        say(text, " Adjudicated %s.", adjudicated);
    else if (agreement == REVIEW_AGREES)
        say(text, " Adjudicated %s, and the game's result agrees.", adjudicated);
    else
        say(text, " Adjudicated %s, and the game's result, %s, does not agree.", adjudicated,
            record->result);
}

char *remarks_at(const sit_rules *rules, const game_record *record, const game_review *review,
                 int ply, const review_mistake *mistake, bool was_marked,
                 char text[REMARKS_BYTES]) {
    *text = '\0';
    if (ply == review->entered_ply && ply != review->table_ply)
        say_entry(text, rules, review->entered_result);
    if (mistake)
        say_mistake(text, mistake);
    if (mistake && was_marked)
        say(text, " " REMARK_WAS_MARKED);
    if (ply == review->table_ply) {
        say(text, " The tables start here.");
        say_entry(text, rules, review->table_result);
    }
    if (ply == review->count_ply)
        say_count(text, rules, &review->count_start);
    if (ply == review->ended_ply)
        say_end(text, record, review);
    if (ply == record->plies)
        say_verdict(text, record, review);
    return text;
}
