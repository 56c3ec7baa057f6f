#include "tools/serve/line.h"

#include "tools/answer/json.h"
#include "tools/pgn/outcome.h"
#include "tools/review/review.h"

#include <stdlib.h>
#include <string.h>

sit_status line_read(const serve_query *query, move_line *line, sit_error *error) {
    const sit_rules *rules = &query->chosen->rules;
    sit_status status = start_read(query, &line->start, error);
    if (status != SIT_OK)
        return status;
    sit_setup setup = line->start.setup;
    line->length = 0;
    line->stopped = false;
    for (sit_token token = sit_token_at(query->game.moves ? query->game.moves : "");
         token.kind != SIT_TOKEN_END; token = sit_token_after(token)) {
        if (token.kind != SIT_TOKEN_MOVE)
            continue;
        if (line->length == GAME_TEXT_MOST_PLIES)
            return sit_fail(error, SIT_BAD_INPUT, "a list of moves has at most %d plies",
                            GAME_TEXT_MOST_PLIES);
        sit_setup_move *move = &line->moves[line->length];
        line->stopped = sit_setup_move_parse_word(&setup, token.text, token.length, move,
                                                  &line->cause) != SIT_OK;
        if (line->stopped)
            break;
        sit_setup_play(&setup, rules, *move);
        line->length++;
    }
    int ply = line->length;
    if (query->ply)
        status = cli_parse_number("ply", query->ply, 0,
                                  line->stopped ? GAME_TEXT_MOST_PLIES : line->length, &ply, error);
    line->shown_ply = ply < line->length ? ply : line->length;
    line->shown = line->start.setup;
    for (int i = 0; i < line->shown_ply; i++)
        sit_setup_play(&line->shown, rules, line->moves[i]);
    return status;
}

/* Returns the plies that it took. */
static int play_set_up(const sit_rules *rules, const move_line *line, sit_setup *setup) {
    int ply = 0;
    while (ply < line->length && !sit_setup_is_over(setup))
        sit_setup_play(setup, rules, line->moves[ply++]);
    return ply;
}

sit_status line_replay(const serve_query *query, const move_line *line, sit_game *game, int *ply,
                       sit_error *error) {
    const sit_rules *rules = &query->chosen->rules;
    *game = (sit_game){0};
    game_start start;
    sit_status status = start_read(query, &start, error);
    if (status != SIT_OK)
        return status;
    *ply = play_set_up(rules, line, &start.setup);
    game->state = start.setup.state;
    for (; status == SIT_OK && *ply < line->shown_ply && !sit_game_ended(game, rules, NULL); ++*ply)
        /* The line may have been read under rules that allow more promotions. */
        status =
            sit_is_legal(&game->state.position, line->moves[*ply].move)
                ? sit_game_play(game, rules, line->moves[*ply].move, error)
                : sit_fail(error, SIT_BAD_INPUT, "ply %d is illegal under these rules", *ply + 1);
    return status;
}

json_t *line_origin_json(const served_rule_set *chosen, const move_line *line) {
    sit_setup setup = line->start.setup;
    int ply = play_set_up(&chosen->rules, line, &setup);
    if (!sit_setup_is_over(&setup))
        return json_null();
    char fen[SIT_FEN_BYTES];
    int halfmove = ply ? halfmove_apart(&setup.state) : line->start.halfmove;
    return json_pack("{si ss so}", "ply", ply, "fen",
                     ply ? sit_fen_write(&setup.state, fen) : line->start.fen, "halfmove",
                     halfmove < 0 ? json_string("") : json_sprintf("%d", halfmove));
}

json_t *line_moves_json(const served_rule_set *chosen, const move_line *line) {
    json_t *listed = json_array();
    sit_setup setup = line->start.setup;
    for (int i = 0; i < line->length; i++) {
        char uci[SIT_MOVE_TEXT_BYTES];
        char san[SIT_MOVE_TEXT_BYTES];
        json_append(&listed, json_pack("{ss ss}", "uci", sit_setup_move_uci(line->moves[i], uci),
                                       "san", sit_setup_move_san(&setup, line->moves[i], san)));
        sit_setup_play(&setup, &chosen->rules, line->moves[i]);
    }
    return listed;
}

/* `result` is white's. */
static const char *outcome_name(sitb_result result, sit_color side) {
    return sitb_result_name(outcome_of(result_for_white(result, side)));
}

static json_t *mistake_json(const review_mistake *mistake) {
    const sit_position *position = &mistake->state.position;
    json_t *best = json_array();
    char san[SIT_MOVE_TEXT_BYTES];
    for (int i = 0; i < mistake->best.count && !mistake->claim_draw; i++)
        json_append(&best, json_string(sit_move_san(position, mistake->best.moves[i], san)));
    return json_pack("{si ss ss ss ss so}", "ply", mistake->ply, "side",
                     serve_side_letter(position->to_move), "san",
                     sit_move_san(position, mistake->move, san), "before",
                     outcome_name(mistake->before, position->to_move), "after",
                     outcome_name(mistake->after, position->to_move), "best", best);
}

static json_t *ended_json(const game_review *review) {
    if (review->ended_ply == REVIEW_NEVER)
        return json_null();
    /* Either the winner has completed the repetition, or has let the loser do so. */
    const review_mistake *last =
        review->mistake_count ? &review->mistakes[review->mistake_count - 1] : NULL;
    sitb_result result =
        last && last->ply == review->ended_ply ? last->before : review->last_result;
    bool won = result == SITB_WIN || result == SITB_LOSS;
    bool repeated = review->end.drawn_by == SIT_BY_REPETITION;
    sit_color winner = result == SITB_WIN ? SIT_WHITE : SIT_BLACK;
    return json_pack("{si ss ss?}", "ply", review->ended_ply, "by", review_ended_by(review),
                     "could_win", won && repeated ? serve_side_letter(winner) : NULL);
}

/* A damaged table ends the review. It is reported once a position that needs it is shown. */
json_t *line_review_json(const served_rule_set *chosen, const move_line *line) {
    game_record *record = malloc(sizeof *record);
    if (!record)
        return NULL;
    record->start = line->start.setup;
    record->result = "*";
    record->forfeit = PGN_NO_FORFEIT;
    record->plies = line->length;
    memcpy(record->moves, line->moves, (size_t)line->length * sizeof *line->moves);
    game_review review = {0};
    sit_error error;
    json_t *mistakes =
        review_game(chosen->set, record, &review, &error) == SIT_NO_MEMORY ? NULL : json_array();
    for (int i = 0; i < review.mistake_count; i++)
        json_append(&mistakes, mistake_json(&review.mistakes[i]));
    json_t *object =
        json_pack("{so so si so}", "mistakes", mistakes, "table_ply",
                  review.table_ply == REVIEW_NEVER ? json_null() : json_integer(review.table_ply),
                  "judged_plies", review.judged_plies, "ended", ended_json(&review));
    review_free(&review);
    free(record);
    return object;
}
