/* Retrograde analysis with a counter of unsettled moves for each position.
 *
 * Zeroing moves leave for positions that are already solved: another ending, or this one with the
 * pawns further on. All other moves are followed backwards from settled positions, nearest first.
 * The same search runs for up to three games, which differ only in what a zeroing move is worth. */
#include "tests/crosscheck/plain_solver.h"

#include "core/clocks.h"

#include <stdlib.h>

enum { MAX_MEN = 4, MAX_TABLES = 34, MAX_PLIES = 1024, MATE = 30000 };

typedef enum {
    NO_LIMITS,  /* plies to mate, with the count and the move rule dropped */
    COUNT_ONLY, /* plies to mate, with the count to come; not in counted endings */
    ALL_LIMITS, /* plies to a zeroing move; only where there is DTZ */
    GAMES
} game;

/* A score is 0 for a draw, MATE - n for a win in n plies, and n - MATE for a loss. */
typedef struct {
    int16_t score[GAMES];
    uint8_t quiet_moves; /* and one more, so that 0 marks an index that is no legal position */
    uint8_t unsettled;
} entry;

struct plain_table {
    const sit_rules *rules;
    sit_material material;
    int count_limit_plies;
    int men;
    sit_color color[MAX_MEN]; /* white's king is first, and like men are neighbours */
    sit_piece piece[MAX_MEN];
    uint32_t size;
    entry *entries;
};

typedef struct {
    uint32_t *items;
    size_t count, capacity;
} index_list;

struct plain_solver {
    sit_rules rules;
    int table_count;
    plain_table tables[MAX_TABLES];
    index_list stage;
    index_list settled_at[MAX_PLIES];
};

static void *checked(void *block) {
    if (!block)
        abort();
    return block;
}

static void append(index_list *list, uint32_t index) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 64;
        list->items = checked(realloc(list->items, list->capacity * sizeof index));
    }
    list->items[list->count++] = index;
}

static int plies_of(int score) { return MATE - abs(score); }

/* The worth of a move to a position with this score. */
static int one_ply_before(int score) { return score > 0 ? 1 - score : score < 0 ? -1 - score : 0; }

/* The index has the side to move, the king's rank and file (a to d), then six bits for each man. */
static uint32_t index_of(const plain_table *table, const int squares[MAX_MEN], sit_color to_move) {
    int mirror = squares[0] & 4 ? 7 : 0;
    uint32_t index = 32 * to_move + (squares[0] >> 3) * 4 + ((squares[0] ^ mirror) & 3);
    for (int man = 1; man < table->men; man++) {
        uint32_t square = (uint32_t)(squares[man] ^ mirror);
        bool twin = table->piece[man] == table->piece[man - 1];
        if (twin && table->color[man] == table->color[man - 1] && square < index % 64)
            index = (index / 64 * 64 + square) * 64 + index % 64;
        else
            index = index * 64 + square;
    }
    return index;
}

static sit_color squares_of(const plain_table *table, uint32_t index, int squares[MAX_MEN]) {
    for (int man = table->men - 1; man > 0; man--, index /= 64)
        squares[man] = (int)(index % 64);
    squares[0] = (int)(index % 32 / 4 * 8 + index % 4);
    return (sit_color)(index / 32);
}

static sit_position position_of(const plain_table *table, uint32_t index, int squares[MAX_MEN]) {
    sit_position position = {.to_move = squares_of(table, index, squares)};
    for (int man = 0; man < table->men; man++)
        sit_put(&position, table->color[man], table->piece[man], squares[man]);
    return position;
}

static plain_value value_of(const plain_table *table, const entry *at) {
    int move_rule = table->rules->move_rule_plies;
    int ideal = at->score[NO_LIMITS];
    plain_value value = {PLAIN_DRAW, -1, -1};
    if (!ideal)
        return value;
    bool decisive;
    if (table->count_limit_plies) {
        value.dtm = plies_of(ideal);
        decisive = value.dtm <= table->count_limit_plies + (ideal > 0) &&
                   (!move_rule || value.dtm <= move_rule);
    } else {
        decisive = at->score[move_rule ? ALL_LIMITS : COUNT_ONLY];
        if (at->score[COUNT_ONLY])
            value.dtm = plies_of(at->score[COUNT_ONLY]);
        if (move_rule && decisive)
            value.dtz = plies_of(at->score[ALL_LIMITS]);
    }
    if (ideal > 0)
        value.result = decisive ? PLAIN_WIN : PLAIN_CURSED_WIN;
    else
        value.result = decisive ? PLAIN_LOSS : PLAIN_BLESSED_LOSS;
    return value;
}

static const plain_table *find_table(const plain_solver *solver, sit_material material) {
    for (int i = solver->table_count - 1; i >= 0; i--)
        if (sit_material_equal(solver->tables[i].material, material))
            return &solver->tables[i];
    return NULL;
}

/* What the zeroing move that led to `after` is worth in each game. */
static void score_exit(const plain_solver *solver, sit_position after, int scores[GAMES]) {
    sit_material material = sit_position_material(&after);
    const plain_table *table = find_table(solver, material);
    if (!table) {
        after = sit_position_color_swapped(&after);
        table = find_table(solver, sit_material_swapped(material));
    }
    if (!table) /* KvK */
        return;
    int squares[MAX_MEN] = {0};
    sit_bitboard left = sit_occupied(&after);
    for (int man = 0; man < table->men; man++) {
        squares[man] = sit_first(sit_men(&after, table->color[man], table->piece[man]) & left);
        left ^= sit_bit(squares[man]);
    }
    const entry *at = &table->entries[index_of(table, squares, after.to_move)];
    int ideal = at->score[NO_LIMITS];
    scores[NO_LIMITS] = one_ply_before(ideal);
    if (!table->count_limit_plies)
        scores[COUNT_ONLY] = one_ply_before(at->score[COUNT_ONLY]);
    else if (plies_of(ideal) <= table->count_limit_plies + (ideal > 0))
        scores[COUNT_ONLY] = one_ply_before(ideal);
    plain_result result = value_of(table, at).result;
    if (result == PLAIN_WIN || result == PLAIN_LOSS)
        scores[ALL_LIMITS] = result == PLAIN_LOSS ? MATE - 1 : 1 - MATE;
}

/* Gives a position the best that it has without a quiet move. */
static void start_entry(const plain_solver *solver, const sit_position *position, entry *at) {
    sit_move_list list;
    bool drawn = sit_rules_drawn_by_material(&solver->rules, sit_position_material(position));
    int moves = sit_legal_moves(position, &list);
    if (moves ? drawn : !sit_in_check(position)) {
        *at = (entry){.quiet_moves = 1};
        return;
    }
    int16_t least = sit_may_claim_draw(&solver->rules, position) ? 0 : -MATE;
    *at = (entry){.score = {least, least, least}, .quiet_moves = 1};
    for (int i = 0; i < moves; i++) {
        if (!sit_is_zeroing(position, list.moves[i])) {
            at->quiet_moves++;
            continue;
        }
        int scores[GAMES] = {0};
        sit_position after = *position;
        sit_play(&after, list.moves[i]);
        score_exit(solver, after, scores);
        for (game g = NO_LIMITS; g < GAMES; g++)
            if (scores[g] > at->score[g])
                at->score[g] = (int16_t)scores[g];
    }
}

static void schedule(plain_solver *solver, uint32_t index, int score) {
    if (plies_of(score) >= MAX_PLIES)
        abort();
    append(&solver->settled_at[plies_of(score)], index);
}

/* Passes a settled score on to every position that has a quiet move to this one. */
static void pass_back(plain_solver *solver, plain_table *table, game g, uint32_t index) {
    int squares[MAX_MEN] = {0};
    sit_position position = position_of(table, index, squares);
    sit_color mover = sit_opponent(position.to_move);
    sit_bitboard occupied = sit_occupied(&position);
    int score = one_ply_before(table->entries[index].score[g]);
    for (int man = 0; man < table->men; man++) {
        if (table->color[man] != mover || table->piece[man] == SIT_PAWN)
            continue;
        int to = squares[man];
        sit_bitboard origins = sit_attack_sources(mover, table->piece[man], to, occupied);
        for (origins &= ~occupied; origins;) {
            squares[man] = sit_pop(&origins);
            uint32_t before = index_of(table, squares, mover);
            entry *at = &table->entries[before];
            if (at->quiet_moves <= 1)
                continue;
            bool better = score > at->score[g];
            if (better)
                at->score[g] = (int16_t)score;
            if (score > 0 ? better : --at->unsettled == 0 && at->score[g] < 0)
                schedule(solver, before, at->score[g]);
        }
        squares[man] = to;
    }
}

static void solve_game(plain_solver *solver, plain_table *table, game g, int most_plies) {
    const index_list *stage = &solver->stage;
    for (size_t i = 0; i < stage->count; i++) {
        entry *at = &table->entries[stage->items[i]];
        at->unsettled = at->quiet_moves - 1;
        if (at->score[g] > 0 || (at->score[g] < 0 && !at->unsettled))
            schedule(solver, stage->items[i], at->score[g]);
    }
    for (int plies = 0; plies < MAX_PLIES; plies++) {
        index_list *list = &solver->settled_at[plies];
        /* A win by a zeroing move is still listed after a quicker one has been found. */
        for (size_t i = 0; i < list->count && plies < most_plies; i++)
            if (plies_of(table->entries[list->items[i]].score[g]) == plies)
                pass_back(solver, table, g, list->items[i]);
        list->count = 0;
    }
    for (size_t i = 0; i < stage->count; i++) {
        entry *at = &table->entries[stage->items[i]];
        if ((at->score[g] < 0 && at->unsettled) || plies_of(at->score[g]) > most_plies)
            at->score[g] = 0;
    }
}

static int pawn_steps_left(const plain_table *table, uint32_t index) {
    int squares[MAX_MEN] = {0};
    int steps = 0;
    squares_of(table, index, squares);
    for (int man = 0; man < table->men; man++)
        if (table->piece[man] == SIT_PAWN)
            steps += table->color[man] == SIT_WHITE ? 7 - squares[man] / 8 : squares[man] / 8;
    return steps;
}

static void solve_stage(plain_solver *solver, plain_table *table, int pawn_steps) {
    solver->stage.count = 0;
    for (uint32_t index = 0; index < table->size; index++) {
        if (pawn_steps_left(table, index) != pawn_steps)
            continue;
        int squares[MAX_MEN] = {0};
        sit_position position = position_of(table, index, squares);
        if (sit_count(sit_occupied(&position)) != table->men ||
            index_of(table, squares, position.to_move) != index ||
            sit_position_check(&position, NULL) != SIT_OK)
            continue;
        start_entry(solver, &position, &table->entries[index]);
        append(&solver->stage, index);
    }
    solve_game(solver, table, NO_LIMITS, MAX_PLIES);
    if (!table->count_limit_plies)
        solve_game(solver, table, COUNT_ONLY, MAX_PLIES);
    if (!table->count_limit_plies && solver->rules.move_rule_plies)
        solve_game(solver, table, ALL_LIMITS, solver->rules.move_rule_plies);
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
    table->rules = &solver->rules;
    table->material = material;
    table->count_limit_plies = sit_rules_count_limit_plies(&solver->rules, material);
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++) {
        for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++) {
            for (int i = 0; i < material.men[color][piece]; i++) {
                table->color[table->men] = color;
                table->piece[table->men++] = piece;
            }
        }
    }
    table->size = 1U << 6 * table->men;
    table->entries = checked(calloc(table->size, sizeof(entry)));
    for (int steps = 0; steps <= 5 * sit_material_pawns(material); steps++)
        solve_stage(solver, table, steps);
    return table;
}

bool plain_next(const plain_table *table, uint32_t *cursor, sit_position *position,
                plain_value *value) {
    while (*cursor < table->size && !table->entries[*cursor].quiet_moves)
        ++*cursor;
    if (*cursor == table->size)
        return false;
    int squares[MAX_MEN] = {0};
    *position = position_of(table, *cursor, squares);
    *value = value_of(table, &table->entries[(*cursor)++]);
    return true;
}

plain_solver *plain_solver_new(const sit_rules *rules) {
    plain_solver *solver = checked(calloc(1, sizeof *solver));
    solver->rules = *rules;
    return solver;
}

void plain_solver_free(plain_solver *solver) {
    for (int i = 0; i < solver->table_count; i++)
        free(solver->tables[i].entries);
    for (int plies = 0; plies < MAX_PLIES; plies++)
        free(solver->settled_at[plies].items);
    free(solver->stage.items);
    free(solver);
}
