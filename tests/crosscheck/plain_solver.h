/* A small solver that visits one position at a time, to check the real one against. It takes the
 * legal moves from core/, and nothing else from the product: it reads a rule set's fields for
 * itself. It is made for three and four men. */
#ifndef SIT_TESTS_CROSSCHECK_PLAIN_SOLVER_H
#define SIT_TESTS_CROSSCHECK_PLAIN_SOLVER_H

#include "core/position.h"
#include "core/rules.h"

typedef struct plain_solver plain_solver;
typedef struct plain_table plain_table;

typedef enum {
    PLAIN_WIN,
    PLAIN_CURSED_WIN,
    PLAIN_DRAW,
    PLAIN_BLESSED_LOSS,
    PLAIN_LOSS,
    PLAIN_RESULTS
} plain_result;

typedef struct {
    int halfmove;
    int count_limit_plies; /* 0 if no count has started */
    int count_plies;
} plain_clocks;

/* Distances are plies, or -1 where the rules define none. */
typedef struct {
    plain_result result;
    int dtm;
    int dtz; /* of the result at fresh clocks */
    int dtm_at_clocks;
} plain_value;

plain_solver *plain_solver_new(const sit_rules *rules);
void plain_solver_free(plain_solver *solver);

/* Solves a canonical ending after all that it leads to. The solver keeps every table. */
const plain_table *plain_solve(plain_solver *solver, sit_material material);

/* Whether a count can be running in the ending. */
bool plain_count_can_run(const plain_table *table);

/* Steps through the legal positions with white's king on files a to d, so through one of each
 * mirrored pair. `*cursor` starts at 0. Returns false after the last. */
bool plain_next(const plain_table *table, uint32_t *cursor, sit_position *position);

/* For a position of a solved ending, in either colours. */
plain_value plain_value_at(const plain_solver *solver, const sit_position *position,
                           plain_clocks clocks);

#endif
