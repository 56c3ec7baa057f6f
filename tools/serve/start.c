#include "tools/serve/start.h"

enum { NOT_GIVEN = -1 };

static sit_status read_number(const char *name, const char *text, int least, int most, int *number,
                              sit_error *error) {
    return text ? cli_parse_number(name, text, least, most, number, error) : SIT_OK;
}

static char *write_without_clocks(sit_state state, char fen[SIT_FEN_BYTES]) {
    state.clocks = (sit_clocks){0};
    return sit_fen_write(&state, fen);
}

/* A plain FEN has a 0 there whether or not its writer knew the clock. */
static int written_halfmove(const sit_clocks *clocks) {
    bool given = !clocks->halfmove_unknown && (clocks->count_limit_plies || clocks->halfmove);
    return given ? clocks->halfmove : NOT_GIVEN;
}

int halfmove_apart(const sit_state *state) {
    return state->clocks.count_limit_plies ? written_halfmove(&state->clocks) : NOT_GIVEN;
}

/* The count that was given, completed by the rules; or fresh clocks. */
static sit_status read_count(const serve_query *query, game_start *start, sit_clocks *clocks,
                             sit_error *error) {
    const sit_rules *rules = &query->chosen->rules;
    const sit_position *position = &start->written.position;
    const sit_clocks *written = &start->written.clocks;
    int limit = NOT_GIVEN;
    int used = NOT_GIVEN;
    if (read_number("the limit", query->limit, 1, SIT_MAX_LIMIT_MOVES, &limit, error) != SIT_OK ||
        read_number("the moves used", query->used, 0, SIT_MAX_LIMIT_MOVES, &used, error) != SIT_OK)
        return SIT_BAD_INPUT;
    *clocks = (sit_clocks){0};
    if (limit == NOT_GIVEN && used == NOT_GIVEN && !written->count_limit_plies)
        return SIT_OK;

    sit_material material = sit_position_material(position);
    int limit_plies = limit != NOT_GIVEN           ? 2 * limit
                      : written->count_limit_plies ? written->count_limit_plies
                                                   : sit_rules_count_limit_plies(rules, material);
    /* The lone king has the count's first ply. */
    int first_ply = !sit_is_lone_king(position, position->to_move);
    int plies = used != NOT_GIVEN            ? 2 * used + first_ply
                : written->count_limit_plies ? written->count_plies
                                             : first_ply;
    bool can_run = limit_plies && sit_rules_count_can_run(rules, material);
    start->count_unused = !can_run || !rules->count_rows;
    if (can_run)
        *clocks = sit_clocks_counting(limit_plies, plies);
    return SIT_OK;
}

sit_status start_read(const serve_query *query, game_start *start, sit_error *error) {
    const sit_rules *rules = &query->chosen->rules;
    const char *fen = query->game.fen;
    *start = (game_start){.halfmove = NOT_GIVEN};
    if (!fen)
        return sit_fail(error, SIT_BAD_INPUT, "give a position as fen=...");
    if (sit_fen_read_unchecked(fen, &start->written, &start->setup.hands, error) != SIT_OK)
        return SIT_BAD_INPUT;
    if (!sit_setup_is_over(&start->setup))
        return sit_setup_parse_fen(fen, rules, &start->setup, error);

    sit_state given = start->written;
    int halfmove = written_halfmove(&given.clocks);
    sit_state *state = &start->setup.state;
    if (sit_fen_parse(write_without_clocks(given, start->fen), rules, state, error) != SIT_OK ||
        sit_clocks_check(&given.clocks, NULL, &given.position, error) != SIT_OK ||
        read_count(query, start, &given.clocks, error) != SIT_OK ||
        (query->game.halfmove &&
         game_text_read_halfmove(query->game.halfmove, &halfmove, error) != SIT_OK))
        return SIT_BAD_INPUT;
    if (halfmove != NOT_GIVEN)
        sit_clocks_set_halfmove(&given.clocks, halfmove);
    sit_fen_write(&given, start->fen);
    start->halfmove = halfmove_apart(&given);
    state->clocks = given.clocks;
    sit_clocks_settle(&state->clocks, rules, &state->position);
    return SIT_OK;
}

static json_t *given_json(int number) {
    return number == NOT_GIVEN ? json_string("") : json_sprintf("%d", number);
}

json_t *start_written_json(const game_start *start) {
    const sit_clocks *clocks = &start->written.clocks;
    bool counts = clocks->count_limit_plies != 0;
    char fen[SIT_FEN_BYTES];
    return json_pack("{ss so so so}", "fen", write_without_clocks(start->written, fen), "used",
                     given_json(counts ? clocks->count_plies / 2 : NOT_GIVEN), "limit",
                     given_json(counts ? (clocks->count_limit_plies + 1) / 2 : NOT_GIVEN),
                     "halfmove", given_json(written_halfmove(clocks)));
}
