/* The halfmove clock is part of the position: there is a layer of scores for each number of plies
 * left on the move rule. With none left, only a checkmate stands. In any other layer a score is the
 * best of its moves': a quiet move leads to the layer below, and a zeroing move to the top layer of
 * what is already solved, which is another ending or this one with the pawns further on. A layer is
 * kept as its differences from the one below. With no move rule, layers go on until two are equal.
 *
 * Whether a count runs is part of the position too. Once it does, the scores are distances, and a
 * count with n plies to go allows the mates of up to n plies. */
#include "tests/crosscheck/plain_table.h"

#include <string.h>

static void *checked(void *block) {
    if (!block)
        abort();
    return block;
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
    if (!at.table)
        abort();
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

/* More plies only help the winner. So a position can change only if this move now betters it, or if
 * it may be lost. */
static void mark_those_before(stage *work, game g, uint32_t index) {
    const int16_t *top = work->table->games[g].top;
    int worth = one_ply_before(g, top[index]);
    uint32_t before[MAX_NEIGHBOURS];
    for (int i = neighbours_of(work->table, index, true, before); i-- > 0;)
        if (worth > 0 ? top[before[i]] < worth : top[before[i]] <= 0)
            work->is_due[before[i]] = true;
}

static void solve_game(const sit_rules *rules, stage *work, game g) {
    layers *all = &work->table->games[g];
    const uint8_t *states = work->table->states;
    for (size_t i = 0; i < work->member_count; i++) {
        uint32_t index = work->members[i];
        int best = work->best_zeroing[g][index];
        /* Where scores have no distance, a zeroing move that loses looks like no such move. */
        if (states[index] == MATED)
            set_score(all, index, 0, -MATE);
        else if (best && (best != -MATE || g == BOTH_LIMITS))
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
    table->may_attack = solver->rules.may_attack;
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
