#include "tools/review/review_json.h"

#include "core/fen.h"
#include "tools/answer/json.h"
#include "tools/answer/position_report.h"
#include "tools/pgn/outcome.h"
#include "tools/review/unknown.h"

static json_t *entered_json(const game_review *review) {
    char fen[SIT_FEN_BYTES];
    if (review->entered_ply == REVIEW_NEVER)
        return json_null();
    return json_pack("{si ss ss}", "ply", review->entered_ply, "fen",
                     sit_fen_write(&review->entered, fen), "category",
                     sitb_result_name(review->entered_result));
}

static json_t *count_json(const game_review *review) {
    const sit_clocks *clocks = &review->count_start.clocks;
    if (review->count_ply == REVIEW_NEVER)
        return json_null();
    return json_pack("{si si si}", "ply", review->count_ply, "limit", clocks->count_limit_plies,
                     "counted", clocks->count_plies);
}

static json_t *mistake_json(const review_mistake *mistake) {
    const sit_position *position = &mistake->state.position;
    char san[SIT_MOVE_TEXT_BYTES];
    char fen[SIT_FEN_BYTES];
    json_t *best = json_array();
    for (int i = 0; i < mistake->best.count; i++)
        json_append(&best,
                    json_string_nocheck(sit_move_san(position, mistake->best.moves[i], san)));
    return json_pack(
        "{si ss ss ss ss so ss* so*}", "ply", mistake->ply, "fen",
        sit_fen_write(&mistake->state, fen), "san", sit_move_san(position, mistake->move, san),
        "before", sitb_result_name(outcome_of(mistake->before)), "after",
        sitb_result_name(outcome_of(mistake->after)), "best", best, "drawn_by",
        draw_rule_name(mistake->drawn_by), "claim_draw", mistake->claim_draw ? json_true() : NULL);
}

static json_t *ended_json(const game_review *review) {
    if (review->ended_ply == REVIEW_NEVER)
        return json_null();
    return json_pack("{si ss}", "ply", review->ended_ply, "by", review_ended_by(review));
}

static json_t *player_json(const pgn_game *game, const char *tag) {
    char name[PGN_NAME_BYTES];
    return game && *pgn_game_tag_value(game, tag, name, sizeof name) ? text_json(name)
                                                                     : json_null();
}

json_t *review_json(unsigned long long number, const pgn_game *game, const game_record *record,
                    const game_review *review) {
    json_t *mistakes = json_array();
    for (int i = 0; i < review->mistake_count; i++)
        json_append(&mistakes, mistake_json(&review->mistakes[i]));
    review_agreement agreement = review_compare(record, review);
    json_t *agrees =
        agreement == REVIEW_NO_COMPARISON ? json_null() : json_boolean(agreement == REVIEW_AGREES);
    json_t *object = json_pack(
        "{sI si ss so so si so ss? so sb so so so}", "game", (json_int_t)number, "plies",
        record->plies, "result", record->result, "entered", entered_json(review), "mistakes",
        mistakes, "judged_plies", review->judged_plies, "ended", ended_json(review), "adjudicated",
        review_adjudicated(record, review), "agrees", agrees, "forfeit",
        review_is_forfeit(record, review), "count_started", count_json(review), "white",
        player_json(game, "White"), "black", player_json(game, "Black"));
    unknown_put_endings(&object, &review->unknown);
    return object;
}
