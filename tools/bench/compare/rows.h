/* The rows that a comparison can report: which figures each sets side by side, and its targets. */
#ifndef SIT_TOOLS_BENCH_COMPARE_ROWS_H
#define SIT_TOOLS_BENCH_COMPARE_ROWS_H

#include "tools/bench/compare/figures.h"

#include <stdint.h>

/* What a row may need to be given. */
enum { WITH_RTBGEN = 1, WITH_FATHOM = 2, WITH_EARLIER = 4, WITH_LIBRARY = 8 };

typedef enum {
    SPEED, /* the other's time over ours, which should be high */
    COST,  /* ours over the other's, which should be low */
    AMOUNT /* the same, but high */
} compare_ratio;

typedef struct {
    const char *name, *title, *unit;
    compare_figure ours, other;
    unsigned needs;
    compare_ratio kind;
    double target; /* for each subject's ratio; 0 for none */
    bool on_request;
} compare_row;

/* Up to one with no name. A set of them has a bit for each. */
extern const compare_row compare_rows[];

typedef struct {
    double bound;  /* 0 for none */
    bool absolute; /* it is for our figure, and not for the ratio */
} compare_target;

#define COMPARE_TOGETHER "together"

/* `subject` may be COMPARE_TOGETHER. */
compare_target compare_target_of(const compare_row *row, const char *subject);

/* Adds the rows that a list of names and patterns asks for. With no list, those that are not on
 * request. A row that needs more than is `given` is left out, or is an error if it is named. */
sit_status compare_choose_rows(const char *list, unsigned given, uint64_t *rows, sit_error *error);

#endif
