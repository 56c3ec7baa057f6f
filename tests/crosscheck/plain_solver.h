/* A small solver that visits one position at a time, to check the real one against. It shares
 * nothing with gen/ or tables/. It is made for three and four men. */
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

/* At fresh clocks. Distances are plies, or -1 where the rules define none. */
typedef struct {
    plain_result result;
    int dtm;
    int dtz;
} plain_value;

plain_solver *plain_solver_new(const sit_rules *rules);
void plain_solver_free(plain_solver *solver);

/* Solves a canonical ending after all that it leads to. The solver keeps every table. */
const plain_table *plain_solve(plain_solver *solver, sit_material material);

/* Steps through the legal positions with white's king on files a to d, so through one of each
 * mirrored pair. `*cursor` starts at 0. Returns false after the last. */
bool plain_next(const plain_table *table, uint32_t *cursor, sit_position *position,
                plain_value *value);

#endif
