/* The kinds and filters of `sitb find` as users type them. False is text that will not do. */
#ifndef SIT_TOOLS_FIND_FILTERS_H
#define SIT_TOOLS_FIND_FILTERS_H

#include "gen/study/search.h"

bool find_read_kind(const char *text, sit_search_kind *kind);
/* With NULL for `text`, these two let everything pass. */
bool find_read_to_move(const char *text, bool to_move[2]);
bool find_read_results(const char *text, unsigned *results);
/* Reads "3", "3-5" or "3-", of numbers from 1. A range with no end, or with a greater one, ends at
 * `ceiling`. */
bool find_read_range(const char *text, int ceiling, int *least, int *most);

#endif
