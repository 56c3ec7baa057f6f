#include "tools/serve/line.h"

#include "core/notation.h"
#include "tools/review/review.h"

#include <stdlib.h>

sit_status line_read(const serve_query *query, move_line *line, sit_error *error) {
    sit_game game;
    sit_status status = serve_read_game(query, NULL, &game, error);
    if (status != SIT_OK)
        return status;
    line->start = game.state;
    sit_game_free(&game);
    sit_position position = line->start.position;
    const char *text = query->game.moves ? query->game.moves : "";
    for (line->length = 0;; line->length++) {
        sit_move move;
        bool found = false;
        line->stopped =
            sit_move_parse_next(&position, &text, &move, &found, &line->cause) != SIT_OK;
        if (line->stopped || !found)
            break;
        if (line->length == GAME_TEXT_MOST_PLIES)
            return sit_fail(error, SIT_BAD_INPUT, "a list of moves has at most %d plies",
                            GAME_TEXT_MOST_PLIES);
        sit_play(&position, move);
        line->moves[line->length] = move;
    }
    int ply = line->length;
    if (query->ply)
        status = cli_parse_number("ply", query->ply, 0,
                                  line->stopped ? GAME_TEXT_MOST_PLIES : line->length, &ply, error);
    line->shown_ply = ply < line->length ? ply : line->length;
    return status;
}

sit_status line_replay(const serve_query *query, const move_line *line, sit_game *game, int *ply,
                       sit_error *error) {
    const sit_rules *rules = &query->chosen->rules;
    sit_status status = serve_read_game(query, NULL, game, error);
    for (*ply = 0; status == SIT_OK && *ply < line->shown_ply && !sit_game_ended(game, rules, NULL);
         ++*ply)
        /* The line may have been read under rules that allow more promotions. */
        status =
            sit_is_legal(&game->state.position, line->moves[*ply])
                ? sit_game_play(game, rules, line->moves[*ply], error)
                : sit_fail(error, SIT_BAD_INPUT, "ply %d is illegal under these rules", *ply + 1);
    return status;
}

/* `result` is white's. */
static const char *outcome_name(sitb_result result, sit_color side) {
    if (side == SIT_BLACK)
        result = sit_result_negated(result);
    return sitb_result_name(result == SITB_WIN || result == SITB_LOSS ? result : SITB_DRAW);
}

static json_t *mistake_json(const review_mistake *mistake) {
    const sit_position *position = &mistake->state.position;
    json_t *best = json_array();
    char san[SIT_MOVE_TEXT_BYTES];
    for (int i = 0; i < mistake->best.count && !mistake->claim_draw; i++)
        json_array_append_new(best,
                              json_string(sit_move_san(position, mistake->best.moves[i], san)));
    return json_pack("{ss ss so}", "before", outcome_name(mistake->before, position->to_move),
                     "after", outcome_name(mistake->after, position->to_move), "best", best);
}

/* A damaged table ends the marks. It is reported once a position that needs it is shown. */
static bool mark_mistakes(const served_rule_set *chosen, const move_line *line, json_t *listed) {
    game_record *record = malloc(sizeof *record);
    if (!record)
        return false;
    record->start = (sit_setup){.state = line->start};
    record->result = "*";
    record->forfeit = PGN_NO_FORFEIT;
    record->plies = line->length;
    for (int i = 0; i < line->length; i++)
        record->moves[i] = (sit_setup_move){.dropped = SIT_PIECE_KINDS, .move = line->moves[i]};
    game_review review = {0};
    sit_error error;
    bool marked = review_game(chosen->set, record, &review, &error) != SIT_NO_MEMORY;
    for (int i = 0; i < review.mistake_count && marked; i++)
        marked = json_object_set_new(json_array_get(listed, (size_t)review.mistakes[i].ply - 1),
                                     "mistake", mistake_json(&review.mistakes[i])) == 0;
    review_free(&review);
    free(record);
    return marked;
}

json_t *line_moves_json(const served_rule_set *chosen, const move_line *line) {
    json_t *listed = json_array();
    sit_state state = line->start;
    for (int i = 0; i < line->length; i++) {
        char uci[SIT_MOVE_TEXT_BYTES];
        char san[SIT_MOVE_TEXT_BYTES];
        sit_move move = line->moves[i];
        json_array_append_new(listed, json_pack("{ss ss ss si}", "uci", sit_move_uci(move, uci),
                                                "san", sit_move_san(&state.position, move, san),
                                                "side", serve_side_letter(state.position.to_move),
                                                "number", state.fullmove));
        sit_state_play(&state, &chosen->rules, move);
    }
    if (mark_mistakes(chosen, line, listed))
        return listed;
    json_decref(listed);
    return NULL;
}
