/* Comparisons as `sitb review --against` prints them, and their totals. */
#ifndef SIT_TOOLS_REVIEW_COMPARISON_REPORT_H
#define SIT_TOOLS_REVIEW_COMPARISON_REPORT_H

#include "tools/review/comparison.h"

#include <jansson.h>
#include <stdio.h>

/* Start one as zeros, with the names. */
typedef struct {
    const char *names[2]; /* of the rule sets */
    long long games, wins;
    long long verdicts[COMPARISON_VERDICTS];
    long long by_rule[SIT_BY_REPETITION + 1]; /* the changes */
} comparison_report;

void comparison_add(comparison_report *report, const game_comparison *comparison);

/* Prints a line if the result changes or the game is illegal. The caller checks the stream. */
void comparison_print(FILE *stream, const comparison_report *report, unsigned long long number,
                      const pgn_game *game, const game_comparison *comparison);
void comparison_print_totals(FILE *stream, const comparison_report *report);

/* These give a new reference, or NULL for lack of memory. */
json_t *comparison_json(const comparison_report *report, const game_comparison *comparison);
json_t *comparison_totals_json(const comparison_report *report);

#endif
