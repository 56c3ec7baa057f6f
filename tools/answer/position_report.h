/* All that the tables say of a game's position, gathered once for whichever form shows it. */
#ifndef SIT_TOOLS_ANSWER_POSITION_REPORT_H
#define SIT_TOOLS_ANSWER_POSITION_REPORT_H

#include "probe/root.h"

typedef struct {
    sit_state state;
    bool brief;        /* the moves were not asked for, and only root.answer is filled */
    bool lacks_table;  /* a result is unknown, or the order of the moves cannot be relied on */
    bool inexact;      /* a result is maybe-win or maybe-loss, and a file is missing */
    sit_prober prober; /* lists the missing files, if anything at all is unknown */
    sitb_root root;
} position_report;

/* A missing table is no failure; a damaged one is. */
sit_status position_report_make(sit_set *set, const sit_game *game, bool brief,
                                position_report *report, sit_error *error);

/* The field of the Lichess API: no mate can come, or the rules have ended the game by material. */
bool has_insufficient_material(const sitb_answer *answer, const sit_position *position);

/* "count", "move-rule" and so on, or NULL for no rule. */
const char *draw_rule_name(sitb_draw_rule rule);

#endif
