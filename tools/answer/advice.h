/* The command that would settle what is unknown, and what it would take. */
#ifndef SIT_TOOLS_ANSWER_ADVICE_H
#define SIT_TOOLS_ANSWER_ADVICE_H

#include "gen/jobs/estimate.h"
#include "tools/answer/missing.h"
#include "tools/cli/arguments.h"

#include <jansson.h>

typedef struct {
    char *command; /* NULL if there is none to give; release with free() */
    sit_estimate estimate;
} table_advice;

/* The command has the rules and the directory of `arguments`. */
table_advice advice_for_probe(sit_estimator *estimator, const cli_arguments *arguments,
                              const sit_prober *prober, const sit_state *state);
table_advice advice_for_endings(sit_estimator *estimator, const cli_arguments *arguments,
                                const sit_rules *rules, const missing_tables *missing);

enum { ADVICE_WORDS_BYTES = 160 };
/* Such as "about 20 s and 30.0 MB", or empty if that is not known. Returns `words`. */
char *advice_cost_words(const sit_estimate *estimate, char words[ADVICE_WORDS_BYTES]);
/* "to make it, run: ", after the cost if there is one. Returns `words`. */
char *advice_lead(const sit_estimate *estimate, char words[ADVICE_WORDS_BYTES]);

/* Adds "advice" to an object, as json_put() does, if there is a command. */
void advice_put(json_t **object, const table_advice *advice);

#endif
