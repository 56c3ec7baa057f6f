/* The endings whose files were missed, gathered so that one command can make them all. */
#ifndef SIT_TOOLS_ANSWER_MISSING_H
#define SIT_TOOLS_ANSWER_MISSING_H

#include "probe/prober.h"
#include "tools/cli/options.h"

/* More than there are endings of up to six men. */
#define MISSING_MOST_ENDINGS 512

/* Start one as zeros. */
typedef struct {
    int count;
    sit_material endings[MISSING_MOST_ENDINGS]; /* each once, fewest men first */
} missing_endings;

/* Adds those of the prober's list that have at most `most_men` men. */
void missing_add(missing_endings *missing, const sit_prober *prober, int most_men);
/* Prints the command on standard error, after `lead`; nothing if no ending is listed. */
void missing_tell(const missing_endings *missing, const cli_arguments *arguments, const char *lead);

#endif
