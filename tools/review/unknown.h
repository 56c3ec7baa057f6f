/* The positions that a review could not judge, and the one command that is offered for them. */
#ifndef SIT_TOOLS_REVIEW_UNKNOWN_H
#define SIT_TOOLS_REVIEW_UNKNOWN_H

#include "tools/answer/advice.h"

/* Adds one game's to those of all games. Past some thousands, the rest are left out. */
sit_status unknown_add_game(sit_demand *all, const sit_demand *game, sit_error *error);

/* Adds their endings as "missing", in the order met and as json_put() does, if there are any. */
void unknown_put_endings(json_t **object, const sit_demand *unknown);

typedef struct {
    table_advice advice;
    bool reads_input; /* the games are to be given to the command on standard input */
    uint64_t plies;   /* that it would add, or 0 if that is all of them */
} review_advice;

/* The games are those of the operands. */
review_advice unknown_advise(const sit_demand *unknown, const cli_arguments *arguments);
/* Prints a line on standard error, if there is a command. */
void unknown_tell(const review_advice *advice);

#endif
