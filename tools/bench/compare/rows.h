/* The rows that a comparison can report. Each sets a measure of two entrants side by side. */
#ifndef SIT_TOOLS_BENCH_COMPARE_ROWS_H
#define SIT_TOOLS_BENCH_COMPARE_ROWS_H

#include "tools/bench/compare/turns.h"

#include <stdbool.h>

typedef struct {
    const char *name, *title;
    compare_measure measure;
    compare_entrant ours, other;
    bool is_speed; /* the ratio is the other's time over ours, and not ours over the other's */
} compare_row;

/* Up to one with no name. A set of them has a bit for each. */
extern const compare_row compare_rows[];

/* The rows that a list of names and shell patterns asks for, or with no list all. A row of an
 * entrant that is not `able` is left out, or is an error if a name means only such rows. */
sit_status compare_choose_rows(const char *list, uint32_t able, uint64_t *rows, sit_error *error);

uint32_t compare_entrants_of(uint64_t rows);

#endif
