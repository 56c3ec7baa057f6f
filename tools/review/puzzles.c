#include "tools/review/puzzles.h"

#include "core/notation.h"
#include "tools/answer/words.h"
#include "tools/pgn/line.h"
#include "tools/pgn/outcome.h"

enum { EVENT_BYTES = 2 * PGN_NAME_BYTES + 64 };

static void name_source(unsigned long long number, const pgn_game *game,
                        const review_mistake *mistake, char event[EVENT_BYTES]) {
    char white[PGN_NAME_BYTES];
    char black[PGN_NAME_BYTES];
    snprintf(event, EVENT_BYTES, "Game %llu, move %d", number, mistake->state.fullmove);
    if (*pgn_game_tag_value(game, "White", white, sizeof white) &&
        *pgn_game_tag_value(game, "Black", black, sizeof black))
        words_append(event, EVENT_BYTES, ": %s - %s", white, black);
}

/* 0 unless the side to move mates just as DTM has it. */
static int mate_moves(const sit_rules *rules, const sit_state *state, const sitb_root *root) {
    int plies = root->answer.dtm_plies;
    bool mates = root->answer.result == SITB_WIN && plies > 0 &&
                 sit_mate_fits(rules, &state->clocks, plies) &&
                 root->moves[0].after.dtm_plies == plies - 1;
    return mates ? (plies + 1) / 2 : 0;
}

static void set_task(const sit_rules *rules, const review_mistake *mistake, const sitb_root *root,
                     char text[WORDS_BYTES]) {
    const sit_state *state = &mistake->state;
    sitb_result outcome = outcome_of(root->answer.result);
    int keeping = 0;
    for (int i = 0; i < root->move_count; i++)
        keeping += outcome_of(root->moves[i].result) == outcome;
    const char *aim = outcome == SITB_WIN ? "win" : "draw";
    char san[SIT_MOVE_TEXT_BYTES];
    snprintf(text, WORDS_BYTES, "%s to move and %s. In the game, %s threw that away.",
             side_words(state->position.to_move), aim,
             sit_move_san(&state->position, mistake->move, san));
    char count[WORDS_BYTES];
    if (state->clocks.count_limit_plies)
        words_append(text, WORDS_BYTES, " %s", count_words(rules, state, count));
    words_append(text, WORDS_BYTES, " %s",
                 grade_words(mate_moves(rules, state, root), keeping, root->move_count,
                             outcome == SITB_WIN, count));
}

sit_status puzzles_write(FILE *stream, sit_set *set, unsigned long long number,
                         const pgn_game *game, const game_review *review, sit_error *error) {
    for (int i = 0; i < review->mistake_count; i++) {
        const review_mistake *mistake = &review->mistakes[i];
        if (mistake->claim_draw || mistake->drawn_by == SITB_BY_REPETITION)
            continue;
        sit_prober prober;
        sit_prober_init(&prober, set, error);
        const sit_game start = {.state = mistake->state};
        sitb_root root;
        sit_status status = sit_probe_root(&prober, &start, &root);
        if (status != SIT_OK)
            return status;
        char event[EVENT_BYTES];
        char task[WORDS_BYTES];
        name_source(number, game, mistake, event);
        set_task(&set->rules, mistake, &root, task);
        /* For want of a table, a solution may stop short. */
        status = pgn_best_line_write(stream, &prober, &start, event, task);
        if (status != SIT_OK && status != SIT_MISSING)
            return status;
    }
    return SIT_OK;
}
