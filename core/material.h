/* Which men are on the board, and the names of endings. */
#ifndef SIT_CORE_MATERIAL_H
#define SIT_CORE_MATERIAL_H

#include "core/board.h"
#include "core/error.h"

#include <stddef.h>

/* The most men, kings included, that a table can hold. */
#define SIT_MAX_TABLE_MEN 8
/* Room for the name of any legal material, with its terminator. */
#define SIT_MATERIAL_NAME_BYTES 34

typedef struct {
    uint8_t men[2][SIT_PIECE_KINDS]; /* by colour and piece, kings included */
} sit_material;

/* The most men of a kind that a side can have. */
static inline int sit_most_men(sit_piece piece) {
    if (piece == SIT_PAWN)
        return 8;
    return piece == SIT_KING || piece == SIT_GENERAL ? 1 : 2;
}

/* Fails with SIT_BAD_INPUT and the cause if a side has no king, or too many of a man. */
sit_status sit_material_check(sit_material material, sit_error *error);

/* Reads a name with either side first and its letters in any order or case. The result is
 * canonical. */
sit_status sit_material_parse(const char *text, sit_material *material, sit_error *error);
/* Writes white's men, 'v', then black's, and returns `name`. */
char *sit_material_name(sit_material material, char name[SIT_MATERIAL_NAME_BYTES]);

int sit_material_men(sit_material material);
int sit_material_side_men(sit_material material, sit_color color);
int sit_material_pawns(sit_material material);
bool sit_material_equal(sit_material a, sit_material b);
sit_material sit_material_swapped(sit_material material);
bool sit_sides_are_alike(sit_material material);
/* Whether white is the side that a table's name puts first. True when the sides are equal. */
bool sit_material_is_canonical(sit_material material);
sit_material sit_material_canonical(sit_material material);
/* Whether one side has only its king. */
bool sit_material_is_lone_king(sit_material material);
/* Whether no mate can ever come of it: KvK, KNvK, KFvK and KPvK. That alone ends no game. */
bool sit_material_is_insufficient(sit_material material);
bool sit_material_can_promote(sit_material material, sit_color color);
sit_material sit_material_promoted(sit_material material, sit_color color);

/* Whether captures and promotions can turn one material into the other, with either side first. */
bool sit_material_leads_to(sit_material from, sit_material to);

sit_material sit_bare_kings(void);
/* Steps through all that white can have against a lone king, from the bare kings and back to them.
 * Returns false at the end. */
bool sit_material_next_force(sit_material *material);

/* The distinct canonical endings one capture or promotion away, KvK left out. Returns how many. */
#define SIT_MAX_SUCCESSORS 12
int sit_material_successors(sit_material material, sit_material successors[SIT_MAX_SUCCESSORS]);

/* Every canonical ending of 3 to `most_men` men, each after all its successors. Stores the first
 * `capacity` and returns how many there are. */
size_t sit_material_list(int most_men, sit_material *endings, size_t capacity);

#endif
