/* The plain solver's tables, their index, and its own reading of the rules. */
#ifndef SIT_TESTS_CROSSCHECK_PLAIN_TABLE_H
#define SIT_TESTS_CROSSCHECK_PLAIN_TABLE_H

#include "core/moves.h"
#include "tests/crosscheck/plain_solver.h"

#include <limits.h>
#include <stdlib.h>

enum { MAX_MEN = 4, MAX_TABLES = 34, MAX_NEIGHBOURS = 48, MATE = 30000, NO_MOVE_RULE = INT_MAX };

typedef enum {
    NO_LIMITS,      /* plies to mate, with the count and the move rule dropped */
    COUNT_ONLY,     /* plies to mate, with a count to come and no move rule */
    MOVE_RULE_ONLY, /* plies to mate, while a count runs */
    BOTH_LIMITS,    /* the result alone, with a count to come */
    GAMES
} game;

typedef enum { ILLEGAL, PLAYS_ON, DRAWN, MATED } state;

/* A score is 0 for a draw, MATE - n for a win in n plies, and n - MATE for a loss. */
typedef struct {
    uint32_t earlier; /* the same position's change in a lower layer, or 0 */
    int16_t plies_left;
    int16_t score;
} change;

typedef struct {
    int16_t *top;          /* by index; NULL for a game that is not played in the ending */
    uint32_t *last_change; /* by index; only under a move rule */
    change *changes;       /* from 1 */
    size_t count, capacity;
} layers;

struct plain_table {
    sit_material material;
    sit_may_attack may_attack;
    bool count_can_run;
    int count_limit_plies; /* of the count that starts here, or 0 */
    bool drawn;
    int men;
    sit_color color[MAX_MEN]; /* white's king is first */
    sit_piece piece[MAX_MEN];
    uint32_t size;
    uint8_t *states;
    layers games[GAMES];
};

struct plain_solver {
    sit_rules rules;
    int table_count;
    plain_table tables[MAX_TABLES];
};

typedef struct {
    const plain_table *table; /* NULL for two bare kings */
    uint32_t index;
} place;

/* ---- The index: the side to move, then six bits for each man. ---- */

static inline int shift_of(const plain_table *table, int man) { return 6 * (table->men - 1 - man); }

static inline sit_color side_of(const plain_table *table, uint32_t index) {
    return (sit_color)(index >> 6 * table->men);
}

static inline int square_of(const plain_table *table, uint32_t index, int man) {
    return (int)(index >> shift_of(table, man) & 63);
}

static inline uint32_t with_king_on_the_left(const plain_table *table, uint32_t index) {
    return square_of(table, index, 0) & 4 ? index ^ (007070707U & (table->size / 2 - 1)) : index;
}

static inline sit_position position_of(const plain_table *table, uint32_t index) {
    sit_position position = {.to_move = side_of(table, index), .may_attack = table->may_attack};
    for (int man = 0; man < table->men; man++)
        sit_put(&position, table->color[man], table->piece[man], square_of(table, index, man));
    return position;
}

static inline const plain_table *find_table(const plain_solver *solver, sit_material material) {
    for (int i = solver->table_count - 1; i >= 0; i--)
        if (sit_material_equal(solver->tables[i].material, material))
            return &solver->tables[i];
    return NULL;
}

static inline place place_of(const plain_solver *solver, sit_position position) {
    sit_material material = sit_position_material(&position);
    const plain_table *table = find_table(solver, material);
    if (!table) {
        position = sit_position_color_swapped(&position);
        table = find_table(solver, sit_material_swapped(material));
    }
    if (!table)
        return (place){0};
    uint32_t index = position.to_move;
    sit_bitboard left = sit_occupied(&position);
    for (int man = 0; man < table->men; man++) {
        int square = sit_first(sit_men(&position, table->color[man], table->piece[man]) & left);
        left ^= sit_bit(square);
        index = index << 6 | (uint32_t)square;
    }
    return (place){table, with_king_on_the_left(table, index)};
}

/* The legal positions one quiet move after this one, or one before it. */
static inline int neighbours_of(const plain_table *table, uint32_t index, bool before,
                                uint32_t *restrict found) {
    sit_color mover = side_of(table, index) ^ before;
    sit_bitboard occupied = 0;
    for (int man = 0; man < table->men; man++)
        occupied |= sit_bit(square_of(table, index, man));
    int count = 0;
    for (int man = 0; man < table->men; man++) {
        if (table->color[man] != mover || table->piece[man] == SIT_PAWN)
            continue;
        int square = square_of(table, index, man);
        sit_bitboard squares = before
                                   ? sit_attack_sources(mover, table->piece[man], square, occupied)
                                   : sit_attacks(mover, table->piece[man], square, occupied);
        for (squares &= ~occupied; squares;) {
            uint32_t step = (uint32_t)(square ^ sit_pop(&squares)) << shift_of(table, man);
            found[count] = with_king_on_the_left(table, index ^ step ^ table->size / 2);
            count += table->states[found[count]] != ILLEGAL;
        }
    }
    return count;
}

/* ---- The rules ---- */

static inline void read_rules(const sit_rules *rules, plain_table *table) {
    const uint8_t *attacker = table->material.men[SIT_WHITE];
    table->count_can_run = rules->count_rows && table->color[table->men - 2] == SIT_WHITE &&
                           (rules->with_pawns || !attacker[SIT_PAWN]);
    for (int row = rules->count_rows - 1; row >= 0 && table->count_can_run; row--) {
        bool matches = true;
        for (sit_piece piece = SIT_ROOK; piece < SIT_PIECE_KINDS; piece++) {
            int spare = attacker[piece] - rules->count[row].force[piece];
            matches &= spare == 0 || (spare > 0 && !rules->exact_forces);
        }
        if (matches)
            table->count_limit_plies = 2 * rules->count[row].limit_moves;
    }
    for (int i = 0; i < rules->drawn_endings; i++)
        table->drawn |= sit_material_equal(rules->drawn[i], table->material);
}

static inline bool only_promotes_one_pawn(const sit_position *position, const sit_move_list *list) {
    for (int i = 0; i < list->count; i++)
        if (!list->moves[i].promotes)
            return false;
    return sit_count(sit_men(position, position->to_move, SIT_PAWN)) == 1;
}

static inline state state_of(const sit_rules *rules, const plain_table *table,
                             const sit_position *position, const sit_move_list *list) {
    if (!list->count)
        return sit_in_check(position) ? MATED : DRAWN;
    return table->drawn || (rules->promotion_stalemate == SIT_AUTOMATIC_PROMOTION_STALEMATE &&
                            only_promotes_one_pawn(position, list))
               ? DRAWN
               : PLAYS_ON;
}

/* What a side that plays on has before it looks at its moves. */
static inline int least_score(const sit_rules *rules, const sit_position *position,
                              const sit_move_list *list) {
    bool may_claim = rules->promotion_stalemate == SIT_CLAIMED_PROMOTION_STALEMATE &&
                     only_promotes_one_pawn(position, list) && !sit_in_check(position) &&
                     sit_count(position->by_color[position->to_move]) == 2;
    return may_claim ? 0 : -MATE;
}

static inline int plies_of(int score) { return score ? MATE - abs(score) : -1; }
static inline int greater(int a, int b) { return a > b ? a : b; }

/* The worth of a move to a position with this score. */
static inline int one_ply_before(game g, int score) {
    return g == BOTH_LIMITS ? -score : (score > 0) - (score < 0) - score;
}

static inline int top_layer(const sit_rules *rules, game g) {
    bool applies = g == BOTH_LIMITS || (g == MOVE_RULE_ONLY && !rules->stops_move_rule);
    return applies && rules->move_rule_plies ? rules->move_rule_plies : NO_MOVE_RULE;
}

static inline int layer_of(const sit_rules *rules, game g, int halfmove) {
    int top = top_layer(rules, g);
    return top == NO_MOVE_RULE ? top : greater(top - halfmove, 0);
}

/* The game that has the same scores as `g` under these rules, and is played in its stead. */
static inline game played_as(const sit_rules *rules, game g) {
    if (g == BOTH_LIMITS && !rules->move_rule_plies)
        g = COUNT_ONLY;
    if (g == MOVE_RULE_ONLY ? top_layer(rules, g) == NO_MOVE_RULE
                            : g == COUNT_ONLY && !rules->count_rows)
        g = NO_LIMITS;
    return g;
}

#endif
