/* A win to practise on. Short mates are too rare to be met by chance, so the men are scattered
 * until the mate is long enough, and the best line then brings it to the length wanted. */
#include "core/fen.h"
#include "tools/serve/routes.h"

#include <string.h>
#include <xxhash.h>

enum { MOST_TRIES = 3000, NO_WIN = -1 };

/* False if that made no legal position. */
static bool scatter(const sit_position *men, uint64_t seed, sit_position *scattered) {
    *scattered = (sit_position){.to_move = men->to_move, .may_attack = men->may_attack};
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++)
            for (int n = sit_count(sit_men(men, color, piece)); n > 0; n--) {
                seed = XXH3_64bits(&seed, sizeof seed);
                if (sit_occupied(scattered) >> seed % 64 & 1)
                    return false;
                sit_put(scattered, color, piece, (int)(seed % 64));
            }
    sit_error error;
    return sit_position_check(scattered, &error) == SIT_OK;
}

/* At fresh clocks, for the side to move. */
static sit_status probe_win(sit_prober *prober, const sit_position *position, int *plies) {
    sit_clocks clocks = {0};
    sit_clocks_settle(&clocks, &prober->set->rules, position);
    sitb_answer answer;
    sit_status status = sit_probe_answer(prober, position, &clocks, &answer);
    bool wins = status == SIT_OK && answer.result == SITB_WIN && answer.dtm_plies > 0;
    *plies = wins ? answer.dtm_plies : NO_WIN;
    return status;
}

/* Stays at the last win that is not too short. */
static sit_status shorten(sit_prober *prober, int wanted, sit_position *position, int *plies) {
    sit_game game = {.state = {.position = *position, .fullmove = 1}};
    sit_status status = SIT_OK;
    for (int left = *plies; status == SIT_OK && left > wanted;) {
        sitb_move moves[2];
        size_t length = 0;
        status = sit_probe_line(prober, &game, moves, 2, &length);
        if (status != SIT_OK || length < 2)
            break;
        status = probe_win(prober, &game.state.position, &left);
        if (left >= wanted && left < *plies) {
            *position = game.state.position;
            *plies = left;
        }
    }
    sit_game_free(&game);
    return status == SIT_MISSING ? SIT_OK : status;
}

sit_status serve_practice(const serve_query *query, json_t **body, sit_error *error) {
    const char *fen = query->game.fen;
    if (!fen || !query->length)
        return sit_fail(error, SIT_BAD_INPUT, "give the men and a mate as fen=...&length=...");
    int moves = 0;
    sit_state men = {0};
    if (cli_parse_number("length", query->length, 1, SIT_MAX_LIMIT_MOVES, &moves, error) ||
        sit_fen_read_unchecked(fen, &men, NULL, error) != SIT_OK)
        return SIT_BAD_INPUT;
    men.position = sit_position_under(&query->chosen->rules, men.position);

    sit_prober prober;
    sit_prober_init(&prober, query->chosen->set, error);
    int wanted = 2 * moves - 1;
    sit_position best = men.position;
    int best_plies = NO_WIN;
    sit_status status = SIT_OK;
    for (uint64_t i = 0; i < MOST_TRIES && best_plies < wanted && status == SIT_OK; i++) {
        sit_position position;
        int plies = NO_WIN;
        if (scatter(&men.position, XXH3_64bits_withSeed(fen, strlen(fen), i), &position))
            status = probe_win(&prober, &position, &plies);
        if (plies > best_plies) {
            best = position;
            best_plies = plies;
        }
    }
    if (status == SIT_OK)
        status = shorten(&prober, wanted, &best, &best_plies);
    char found[SIT_FEN_BYTES];
    if (status == SIT_OK)
        *body = json_pack("{ss? si}", "fen",
                          best_plies == NO_WIN ? NULL : sit_fen_write_position(&best, found),
                          "moves", (best_plies + 1) / 2);
    return status;
}
