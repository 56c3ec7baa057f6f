/* The halfmove clock is part of the position: there is a layer of scores for each number of plies
 * left on the move rule. With none left, only a checkmate stands. In any other layer a score is the
 * best of its moves': a quiet move leads to the layer below, and a zeroing move to the top layer of
 * what is already solved, which is another ending or this one with the pawns further on. A layer is
 * kept as its differences from the one below. With no move rule, layers go on until two are equal.
 *
 * Whether a count runs is part of the position too. Once it does, the scores are distances, and a
 * count with n plies to go allows the mates of up to n plies. */
#include "tests/crosscheck/plain_solver.h"

#include "core/moves.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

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

static void *checked(void *block) {
    if (!block)
        abort();
    return block;
}

/* ---- The index: the side to move, then six bits for each man. ---- */

static int shift_of(const plain_table *table, int man) { return 6 * (table->men - 1 - man); }

static sit_color side_of(const plain_table *table, uint32_t index) {
    return (sit_color)(index >> 6 * table->men);
}

static int square_of(const plain_table *table, uint32_t index, int man) {
    return (int)(index >> shift_of(table, man) & 63);
}

static uint32_t with_king_on_the_left(const plain_table *table, uint32_t index) {
    return square_of(table, index, 0) & 4 ? index ^ (007070707U & (table->size / 2 - 1)) : index;
}

static sit_position position_of(const plain_table *table, uint32_t index) {
    sit_position position = {.to_move = side_of(table, index)};
    for (int man = 0; man < table->men; man++)
        sit_put(&position, table->color[man], table->piece[man], square_of(table, index, man));
    return position;
}

static const plain_table *find_table(const plain_solver *solver, sit_material material) {
    for (int i = solver->table_count - 1; i >= 0; i--)
        if (sit_material_equal(solver->tables[i].material, material))
            return &solver->tables[i];
    return NULL;
}

static place place_of(const plain_solver *solver, sit_position position) {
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
static int neighbours_of(const plain_table *table, uint32_t index, bool before, uint32_t *found) {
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

static void read_rules(const sit_rules *rules, plain_table *table) {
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

static bool only_promotes_one_pawn(const sit_position *position, const sit_move_list *list) {
    for (int i = 0; i < list->count; i++)
        if (!list->moves[i].promotes)
            return false;
    return sit_count(sit_men(position, position->to_move, SIT_PAWN)) == 1;
}

static state state_of(const sit_rules *rules, const plain_table *table,
                      const sit_position *position, const sit_move_list *list) {
    if (!list->count)
        return sit_in_check(position) ? MATED : DRAWN;
    return table->drawn || (rules->promotion_stalemate == SIT_AUTOMATIC_PROMOTION_STALEMATE &&
                            only_promotes_one_pawn(position, list))
               ? DRAWN
               : PLAYS_ON;
}

/* What a side that plays on has before it looks at its moves. */
static int least_score(const sit_rules *rules, const sit_position *position,
                       const sit_move_list *list) {
    bool may_claim = rules->promotion_stalemate == SIT_CLAIMED_PROMOTION_STALEMATE &&
                     only_promotes_one_pawn(position, list) && !sit_in_check(position) &&
                     sit_count(position->by_color[position->to_move]) == 2;
    return may_claim ? 0 : -MATE;
}

static int plies_of(int score) { return score ? MATE - abs(score) : -1; }
static int greater(int a, int b) { return a > b ? a : b; }

/* The worth of a move to a position with this score. */
static int one_ply_before(game g, int score) {
    return g == BOTH_LIMITS ? -score : (score > 0) - (score < 0) - score;
}

static int top_layer(const sit_rules *rules, game g) {
    bool applies = g == BOTH_LIMITS || (g == MOVE_RULE_ONLY && !rules->stops_move_rule);
    return applies && rules->move_rule_plies ? rules->move_rule_plies : NO_MOVE_RULE;
}

static int layer_of(const sit_rules *rules, game g, int halfmove) {
    int top = top_layer(rules, g);
    return top == NO_MOVE_RULE ? top : greater(top - halfmove, 0);
}

/* The game that has the same scores as `g` under these rules, and is played in its stead. */
static game played_as(const sit_rules *rules, game g) {
    if (g == BOTH_LIMITS && !rules->move_rule_plies)
        g = COUNT_ONLY;
    if (g == MOVE_RULE_ONLY ? top_layer(rules, g) == NO_MOVE_RULE
                            : g == COUNT_ONLY && !rules->count_rows)
        g = NO_LIMITS;
    return g;
}

/* ---- Scores at any clock ---- */

static int score_at(const plain_solver *solver, place at, game g, int halfmove);

/* The game goes on at a count equal to its limit, and one ply later only a checkmate stands. */
static int within_count(int score, int plies_to_limit) {
    return plies_of(score) <= greater(plies_to_limit + 1, 0) ? score : 0;
}

/* In a counted ending, the count starts as soon as the lone king is to move. */
static int score_before_count(const plain_solver *solver, place at, game g, int halfmove) {
    if (side_of(at.table, at.index) == SIT_BLACK) {
        int score = within_count(
            score_at(solver, at, g == COUNT_ONLY ? NO_LIMITS : MOVE_RULE_ONLY, halfmove),
            at.table->count_limit_plies);
        return g == COUNT_ONLY ? score : MATE * ((score > 0) - (score < 0));
    }
    sit_position position = position_of(at.table, at.index);
    sit_move_list list;
    sit_legal_moves(&position, &list);
    int best = least_score(&solver->rules, &position, &list);
    for (int i = 0; i < list.count; i++) {
        sit_position after = position;
        sit_play(&after, list.moves[i]);
        int clock = sit_is_zeroing(&position, list.moves[i]) ? 0 : halfmove + 1;
        best =
            greater(best, one_ply_before(g, score_at(solver, place_of(solver, after), g, clock)));
    }
    return best;
}

static int score_at(const plain_solver *solver, place at, game g, int halfmove) {
    if (!at.table)
        return 0;
    g = played_as(&solver->rules, g);
    int layer = layer_of(&solver->rules, g, halfmove);
    if (at.table->states[at.index] != PLAYS_ON || !layer)
        return at.table->states[at.index] == MATED ? -MATE : 0;
    const layers *all = &at.table->games[g];
    if (!all->top)
        return score_before_count(solver, at, g, halfmove);
    if (layer == top_layer(&solver->rules, g))
        return all->top[at.index];
    for (uint32_t i = all->last_change[at.index]; i; i = all->changes[i].earlier)
        if (all->changes[i].plies_left <= layer)
            return all->changes[i].score;
    return 0;
}

/* The fewest plies on the move rule that are enough for the result. */
static int dtz_at(place at) {
    const layers *all = &at.table->games[BOTH_LIMITS];
    return all->top && all->top[at.index] ? all->changes[all->last_change[at.index]].plies_left
                                          : -1;
}

plain_value plain_value_at(const plain_solver *solver, const sit_position *position,
                           plain_clocks clocks) {
    place at = place_of(solver, *position);
    if (!clocks.count_limit_plies && side_of(at.table, at.index) == SIT_BLACK &&
        (!solver->rules.stops_move_rule || layer_of(&solver->rules, BOTH_LIMITS, clocks.halfmove)))
        clocks = (plain_clocks){clocks.halfmove, at.table->count_limit_plies, 0};
    int ideal = score_at(solver, at, NO_LIMITS, 0);
    plain_value value = {PLAIN_DRAW, plies_of(ideal), dtz_at(at), -1};
    int score;
    if (clocks.count_limit_plies) {
        score = score_at(solver, at, MOVE_RULE_ONLY, clocks.halfmove);
        value.dtm_at_clocks = plies_of(score);
        score = within_count(score, clocks.count_limit_plies - clocks.count_plies);
    } else {
        score = score_at(solver, at, BOTH_LIMITS, clocks.halfmove);
        if (!at.table->count_limit_plies)
            value.dtm = plies_of(score_at(solver, at, COUNT_ONLY, 0));
    }
    if (score)
        value.result = score > 0 ? PLAIN_WIN : PLAIN_LOSS;
    else if (ideal)
        value.result = ideal > 0 ? PLAIN_CURSED_WIN : PLAIN_BLESSED_LOSS;
    return value;
}

/* ---- Solving ---- */

/* The positions whose pawns have the same number of steps left. */
typedef struct {
    plain_table *table;
    uint32_t *members, *due; /* `due` are those whose score may differ in the next layer */
    size_t member_count, due_count;
    int16_t *due_scores;
    bool *is_due;                 /* by index */
    int16_t *best_zeroing[GAMES]; /* by index */
} stage;

static void add_member(const plain_solver *solver, stage *work, uint32_t index) {
    plain_table *table = work->table;
    sit_position position = position_of(table, index);
    if (sit_count(sit_occupied(&position)) != table->men ||
        sit_position_check(&position, NULL) != SIT_OK)
        return;
    sit_move_list list;
    sit_legal_moves(&position, &list);
    table->states[index] = (uint8_t)state_of(&solver->rules, table, &position, &list);
    work->members[work->member_count++] = index;
    int least = least_score(&solver->rules, &position, &list);
    for (game g = NO_LIMITS; g < GAMES; g++)
        if (table->games[g].top)
            work->best_zeroing[g][index] = (int16_t)least;
    for (int i = 0; i < list.count; i++) {
        if (!sit_is_zeroing(&position, list.moves[i]))
            continue;
        sit_position after = position;
        sit_play(&after, list.moves[i]);
        place there = place_of(solver, after);
        for (game g = NO_LIMITS; g < GAMES; g++)
            if (table->games[g].top)
                work->best_zeroing[g][index] = (int16_t)greater(
                    work->best_zeroing[g][index], one_ply_before(g, score_at(solver, there, g, 0)));
    }
}

static int score_from_layer_below(const stage *work, game g, uint32_t index) {
    uint32_t after[MAX_NEIGHBOURS];
    int best = work->best_zeroing[g][index];
    for (int i = neighbours_of(work->table, index, false, after); i-- > 0;)
        best = greater(best, one_ply_before(g, work->table->games[g].top[after[i]]));
    return best;
}

static void set_score(layers *all, uint32_t index, int layer, int score) {
    all->top[index] = (int16_t)score;
    if (!all->last_change)
        return;
    if (++all->count >= all->capacity) {
        all->capacity = 2 * all->capacity + 64;
        all->changes = checked(realloc(all->changes, all->capacity * sizeof(change)));
    }
    all->changes[all->count] = (change){all->last_change[index], (int16_t)layer, (int16_t)score};
    all->last_change[index] = (uint32_t)all->count;
}

/* More plies only help the winner, so a side that wins looks again only for a better move. */
static void mark_those_before(stage *work, game g, uint32_t index) {
    const int16_t *top = work->table->games[g].top;
    int worth = one_ply_before(g, top[index]);
    uint32_t before[MAX_NEIGHBOURS];
    for (int i = neighbours_of(work->table, index, true, before); i-- > 0;)
        if (top[before[i]] <= 0 || top[before[i]] < worth)
            work->is_due[before[i]] = true;
}

static void solve_game(const sit_rules *rules, stage *work, game g) {
    layers *all = &work->table->games[g];
    const uint8_t *states = work->table->states;
    for (size_t i = 0; i < work->member_count; i++) {
        uint32_t index = work->members[i];
        if (states[index] == MATED)
            set_score(all, index, 0, -MATE);
        else if (work->best_zeroing[g][index] && work->best_zeroing[g][index] != -MATE)
            work->is_due[index] = true;
    }
    for (size_t i = 0; i < work->member_count; i++)
        if (states[work->members[i]] == MATED)
            mark_those_before(work, g, work->members[i]);
    const bool *end = work->is_due + work->table->size;
    for (int layer = 1; layer <= top_layer(rules, g); layer++) {
        work->due_count = 0;
        for (bool *due = work->is_due; (due = memchr(due, true, (size_t)(end - due)));) {
            uint32_t index = (uint32_t)(due - work->is_due);
            *due = false;
            if (states[index] != PLAYS_ON)
                continue;
            work->due[work->due_count] = index;
            work->due_scores[work->due_count] = (int16_t)score_from_layer_below(work, g, index);
            work->due_count += work->due_scores[work->due_count] != all->top[index];
        }
        if (!work->due_count)
            break;
        for (size_t i = 0; i < work->due_count; i++)
            set_score(all, work->due[i], layer, work->due_scores[i]);
        for (size_t i = 0; i < work->due_count; i++)
            mark_those_before(work, g, work->due[i]);
    }
    memset(work->is_due, false, work->table->size);
}

static int pawn_steps_left(const plain_table *table, uint32_t index) {
    int steps = 0;
    for (int man = 0; man < table->men; man++) {
        int rank = square_of(table, index, man) / 8;
        if (table->piece[man] == SIT_PAWN)
            steps += table->color[man] == SIT_WHITE ? 7 - rank : rank;
    }
    return steps;
}

static void solve_table(const plain_solver *solver, plain_table *table) {
    stage work = {.table = table,
                  .members = checked(calloc(table->size, sizeof(uint32_t))),
                  .due = checked(calloc(table->size, sizeof(uint32_t))),
                  .due_scores = checked(calloc(table->size, sizeof(int16_t))),
                  .is_due = checked(calloc(table->size, sizeof(bool)))};
    for (game g = NO_LIMITS; g < GAMES; g++)
        work.best_zeroing[g] = checked(calloc(table->size, sizeof(int16_t)));
    for (int steps = 0; steps <= 5 * sit_material_pawns(table->material); steps++) {
        work.member_count = 0;
        for (uint32_t index = 0; index < table->size; index++)
            if (with_king_on_the_left(table, index) == index &&
                pawn_steps_left(table, index) == steps)
                add_member(solver, &work, index);
        for (game g = NO_LIMITS; g < GAMES; g++)
            if (table->games[g].top)
                solve_game(&solver->rules, &work, g);
    }
    for (game g = NO_LIMITS; g < GAMES; g++)
        free(work.best_zeroing[g]);
    free(work.members);
    free(work.due);
    free(work.due_scores);
    free(work.is_due);
}

const plain_table *plain_solve(plain_solver *solver, sit_material material) {
    if (find_table(solver, material))
        return find_table(solver, material);
    if (sit_material_men(material) > MAX_MEN)
        abort();
    sit_material successors[SIT_MAX_SUCCESSORS];
    for (int i = sit_material_successors(material, successors) - 1; i >= 0; i--)
        plain_solve(solver, successors[i]);

    plain_table *table = &solver->tables[solver->table_count++];
    table->material = material;
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++) {
        for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++) {
            for (int i = 0; i < material.men[color][piece]; i++) {
                table->color[table->men] = color;
                table->piece[table->men++] = piece;
            }
        }
    }
    read_rules(&solver->rules, table);
    table->size = 2U << 6 * table->men;
    table->states = checked(calloc(table->size, 1));
    for (game g = NO_LIMITS; g < GAMES; g++) {
        bool arises = g == MOVE_RULE_ONLY ? table->count_can_run
                                          : g == NO_LIMITS || !table->count_limit_plies;
        if (!arises || played_as(&solver->rules, g) != g)
            continue;
        table->games[g].top = checked(calloc(table->size, sizeof(int16_t)));
        if (top_layer(&solver->rules, g) != NO_MOVE_RULE)
            table->games[g].last_change = checked(calloc(table->size, sizeof(uint32_t)));
    }
    solve_table(solver, table);
    return table;
}

bool plain_count_can_run(const plain_table *table) { return table->count_can_run; }

bool plain_next(const plain_table *table, uint32_t *cursor, sit_position *position) {
    while (*cursor < table->size && table->states[*cursor] == ILLEGAL)
        ++*cursor;
    if (*cursor == table->size)
        return false;
    *position = position_of(table, (*cursor)++);
    return true;
}

plain_solver *plain_solver_new(const sit_rules *rules) {
    plain_solver *solver = checked(calloc(1, sizeof *solver));
    solver->rules = *rules;
    return solver;
}

void plain_solver_free(plain_solver *solver) {
    for (plain_table *table = solver->tables; table < solver->tables + solver->table_count;
         table++) {
        free(table->states);
        for (game g = NO_LIMITS; g < GAMES; g++) {
            free(table->games[g].top);
            free(table->games[g].last_change);
            free(table->games[g].changes);
        }
    }
    free(solver);
}
