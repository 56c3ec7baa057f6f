/* Usage: make_games N. Prints N whole games, the same in every run, for timing `sitb review`. The
 * sides move at random, but capture when they can until four men are left, and then play on for 40
 * plies. So they make far more mistakes than players do. */
#include "core/setup.h"

#include <stdio.h>
#include <stdlib.h>

enum { TABLE_MEN = 4, PLIES_IN_TABLES = 40, MOST_PLIES = 400 };

static int random_below(uint64_t *seed, int bound) {
    *seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (int)((*seed >> 33) % (uint64_t)bound);
}

static bool is_in_tables(const sit_setup *setup) {
    return sit_setup_is_over(setup) && sit_count(sit_occupied(&setup->state.position)) <= TABLE_MEN;
}

static bool choose_move(const sit_setup *setup, uint64_t *seed, sit_setup_move *move) {
    sit_move_list captures;
    if (sit_setup_is_over(setup) && !is_in_tables(setup) &&
        sit_legal_captures(&setup->state.position, &captures)) {
        *move =
            (sit_setup_move){SIT_PIECE_KINDS, captures.moves[random_below(seed, captures.count)]};
        return true;
    }
    sit_setup_move_list list;
    if (!sit_setup_legal_moves(setup, &list))
        return false;
    *move = list.moves[random_below(seed, list.count)];
    return true;
}

static void print_game(long round, uint64_t *seed) {
    const sit_rules *rules = sit_rules_builtin("unlimited");
    sit_setup setup;
    sit_setup_parse_fen(SIT_START_FEN, rules, &setup, NULL);
    printf("[Event \"Random moves\"]\n[Round \"%ld\"]\n[White \"A\"]\n[Black \"B\"]\n"
           "[Result \"*\"]\n[Variant \"sittuyin\"]\n",
           round);
    sit_setup_move move;
    for (int ply = 0, in_tables = 0;
         ply < MOST_PLIES && in_tables < PLIES_IN_TABLES && choose_move(&setup, seed, &move);
         ply++) {
        char san[SIT_MOVE_TEXT_BYTES];
        if (ply % 2 == 0)
            printf("\n%d.", setup.state.fullmove);
        printf(" %s {+0.00/1 0.001s}", sit_setup_move_san(&setup, move, san));
        in_tables += is_in_tables(&setup);
        sit_setup_play(&setup, rules, move);
    }
    puts(" *\n");
}

int main(int argc, char **argv) {
    long games = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (games <= 0) {
        fputs("Usage: make_games N\n", stderr);
        return 2;
    }
    uint64_t seed = 1;
    for (long round = 1; round <= games; round++)
        print_game(round, &seed);
    return fflush(stdout) != 0;
}
