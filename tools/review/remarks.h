/* A review in sentences, each at the ply that it is about. */
#ifndef SIT_TOOLS_REVIEW_REMARKS_H
#define SIT_TOOLS_REVIEW_REMARKS_H

#include "tools/review/review.h"

/* Room for a mistake where every other move is best, and for all else that one ply can bring. */
#define REMARKS_BYTES 4096

/* A later review knows by these whose mark a move has: see own_marks.h. */
#define REMARK_WIN_LOST "This throws the win away"
#define REMARK_DRAW_LOST "This loses"
#define REMARK_WAS_MARKED "The annotator had marked it."

/* What happened at a ply, each sentence after a blank; the last ply has the verdict on the game
 * too. `mistake` is that ply's, or NULL, and `was_marked` says that it came with the NAG of a
 * blunder. Returns `text`, which is empty if nothing happened. */
char *remarks_at(const sit_rules *rules, const game_record *record, const game_review *review,
                 int ply, const review_mistake *mistake, bool was_marked, char text[REMARKS_BYTES]);

#endif
