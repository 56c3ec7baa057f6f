/* The page's routes for opening and saving a game as PGN. */
#include "core/fen.h"
#include "tools/answer/json.h"
#include "tools/pgn/line.h"
#include "tools/pgn/reader.h"
#include "tools/pgn/record.h"
#include "tools/serve/line.h"

#include <limits.h>
#include <stdlib.h>

/* The board has no men in hand, so the game starts where the last of them is placed. `stopped` is
 * why the record ends early, or NULL. */
static sit_status record_json(const sit_rules *rules, const game_record *record,
                              const char *stopped, json_t **body, sit_error *error) {
    sit_setup start = record->start;
    int ply = 0;
    while (ply < record->plies && !sit_setup_is_over(&start))
        sit_setup_play(&start, rules, record->moves[ply++]);
    if (!sit_setup_is_over(&start))
        return sit_fail(error, SIT_BAD_INPUT, "%s",
                        stopped ? stopped : "the game ends with men still in hand");
    json_t *moves = json_array();
    char text[SIT_FEN_BYTES];
    for (; ply < record->plies; ply++)
        json_array_append_new(moves, json_string(sit_setup_move_uci(record->moves[ply], text)));
    const sit_clocks *clocks = &start.state.clocks;
    bool apart = clocks->count_limit_plies && !clocks->halfmove_unknown;
    *body = json_pack("{ss so? so so?}", "fen", sit_fen_write(&start.state, text), "halfmove",
                      apart ? json_integer(clocks->halfmove) : NULL, "moves", moves, "stopped",
                      stopped ? text_json(stopped) : NULL);
    return SIT_OK;
}

static sit_status game_json(const sit_rules *rules, const pgn_game *game, json_t **body,
                            sit_error *error) {
    char variant[SIT_EXCERPT_BYTES];
    if (record_other_variant(game, variant))
        return sit_fail(error, SIT_BAD_INPUT, "that is a game of %s, not of Sittuyin", variant);
    game_record *record = malloc(sizeof *record);
    if (!record)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for the game");
    sit_error cause;
    bool whole = record_read(game, rules, record, &cause) == SIT_OK;
    sit_status status = record->plies < 0
                            ? sit_fail(error, SIT_BAD_INPUT, "%s", cause.message)
                            : record_json(rules, record, whole ? NULL : cause.message, body, error);
    free(record);
    return status;
}

sit_status serve_read_pgn(const serve_query *query, json_t **body, sit_error *error) {
    int wanted = 1;
    sit_status status = SIT_OK;
    if (query->game_number)
        status = cli_parse_number("game", query->game_number, 1, INT_MAX, &wanted, error);
    if (status != SIT_OK)
        return status;
    pgn_reader *reader = pgn_reader_of_bytes(query->body, query->body_bytes);
    if (!reader)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for the PGN");
    int games = 0;
    sit_status found = sit_fail(error, SIT_BAD_INPUT, "the PGN has no game %d", wanted);
    const pgn_game *game = NULL;
    while ((status = pgn_reader_next(reader, &game, error)) == SIT_OK && game)
        if (pgn_is_game(game) && ++games == wanted)
            found = game_json(&query->chosen->rules, game, body, error);
    pgn_reader_free(reader);
    /* Beside a refusal too, so that the other games can be chosen. */
    if (found != SIT_OK)
        *body = json_object();
    json_object_set_new(*body, "games", json_integer(games));
    return status == SIT_OK ? found : status;
}

/* For the side to move at the start, and unknown if the game goes on. */
static sitb_result result_of(const sit_rules *rules, const move_line *line, const sit_game *game) {
    const sit_position *last = &game->state.position;
    sit_game_end end;
    if (!sit_game_ended(game, rules, &end))
        return SITB_UNKNOWN;
    if (!end.checkmate)
        return SITB_DRAW;
    return last->to_move == line->start.position.to_move ? SITB_LOSS : SITB_WIN;
}

sit_status serve_write_pgn(const serve_query *query, json_t **body, sit_error *error) {
    move_line line;
    sit_game game = {0};
    int plies = 0;
    sit_status status = line_read(query, &line, error);
    if (status == SIT_OK)
        status = line_replay(query, &line, &game, &plies, error);
    sitb_result result = status == SIT_OK ? result_of(&query->chosen->rules, &line, &game) : 0;
    sit_game_free(&game);
    if (status != SIT_OK)
        return status;

    sitb_move moves[GAME_TEXT_MOST_PLIES];
    for (int i = 0; i < line.length; i++)
        moves[i] = sit_public_move(line.moves[i]);
    char *text = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&text, &bytes);
    if (!stream)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for the PGN");
    pgn_line_write(stream, &(pgn_line){.event = "Sittuyin endgame",
                                       .player = "?",
                                       .rules = &query->chosen->rules,
                                       .start = line.start,
                                       .result = result,
                                       .moves = moves,
                                       .length = (size_t)line.length});
    if (fclose(stream) == 0)
        *body = json_pack("{so}", "pgn", text_json(text));
    free(text);
    return SIT_OK;
}
