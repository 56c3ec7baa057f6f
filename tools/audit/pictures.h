/* The audit page's pictures, as inline SVG. The page gives them their colours and their men. */
#ifndef SIT_TOOLS_AUDIT_PICTURES_H
#define SIT_TOOLS_AUDIT_PICTURES_H

#include <jansson.h>
#include <stdio.h>

/* `fen` is one of our own. */
void audit_draw_board(FILE *out, const char *fen);

/* The mate lengths of one of the report's lone-king endings: solid for quiet positions, and pale
 * for all. `move_rule_moves` is 0 for none. */
void audit_draw_histogram(FILE *out, const json_t *ending, int move_rule_moves);

#endif
