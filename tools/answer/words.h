/* The verdict and the limits, in sentences. */
#ifndef SIT_TOOLS_ANSWER_WORDS_H
#define SIT_TOOLS_ANSWER_WORDS_H

#include "probe/answer.h"

#define WORDS_BYTES 512

/* Adds to a string, as far as there is room. */
void words_append(char *text, size_t room, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* "White" or "Black". */
const char *side_words(sit_color color);
/* "the count", "the move rule" and so on. */
const char *draw_rule_words(sitb_draw_rule rule);

/* These return `text`. */

/* Who wins, how fast, and which limit decided. `lacks_file` says that the probe missed one. */
char *verdict_words(const sit_rules *rules, const sit_state *state, const sitb_answer *answer,
                    bool lacks_file, char text[WORDS_BYTES]);
/* Where the count stands, or when one will start. Empty if the rules have none. */
char *count_words(const sit_rules *rules, const sit_state *state, char text[WORDS_BYTES]);
/* Where the move rule stands. Empty if the rules have none. */
char *move_rule_words(const sit_rules *rules, const sit_state *state, const sitb_answer *answer,
                      char text[WORDS_BYTES]);
/* How hard a win or a draw is to find. `mate_moves` is 0 where there is no mate to tell of. */
char *grade_words(int mate_moves, int keeping_moves, int legal_moves, bool wins,
                  char text[WORDS_BYTES]);

#endif
