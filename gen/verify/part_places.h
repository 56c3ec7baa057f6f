/* The legal moves of all the positions of a slice at once. Only the kings' squares vary there, so a
 * move is listed once, with the places of the kings at which it is legal. It is legal if the man
 * can go there, no king is in his way, and the mover's king is safe afterwards. */
#ifndef SIT_GEN_VERIFY_PART_PLACES_H
#define SIT_GEN_VERIFY_PART_PLACES_H

#include "core/moves.h"
#include "core/part.h"

/* A set of sit_place_of_kings(): by the black king's square, those of the white king. */
typedef struct {
    sit_bitboard row[64];
} sit_places;

static inline bool sit_has_place(const sit_places *places, unsigned place) {
    return places->row[place / 64] >> place % 64 & 1;
}

/* Where both kings have squares of their own beside `men`, and that of `color` is not attacked. */
void sit_find_safe_places(const sit_position *men, sit_color color, sit_places *safe);

typedef enum { SIT_KING_STEP, SIT_KING_CAPTURE, SIT_OTHER_MOVE } sit_slice_move_kind;

typedef struct {
    sit_slice_move_kind kind;
    int step;      /* what a king's step adds to his square */
    sit_move move; /* of a king's capture only `to` counts, and of his step nothing */
    sit_places legal;
} sit_slice_move;

/* The king has a capture for each other man. */
enum { SIT_MOST_SLICE_MOVES = SIT_MAX_PART_MEN + SIT_MAX_MOVES };

typedef struct {
    sit_position men; /* the caller's to fill: no kings, and the side to move */
    sit_places legal; /* the positions */
    int count;
    sit_slice_move moves[SIT_MOST_SLICE_MOVES]; /* each is legal somewhere */
} sit_slice_moves;

void sit_list_slice_moves(sit_slice_moves *slice);

static inline sit_position sit_with_kings(sit_position men, unsigned place) {
    sit_put(&men, SIT_WHITE, SIT_KING, (int)(place % 64));
    sit_put(&men, SIT_BLACK, SIT_KING, (int)(place / 64));
    return men;
}

/* The men after a move, which has no kings either. */
sit_position sit_men_after(sit_position men, const sit_slice_move *move);

/* For a place at which the move is legal. */
static inline unsigned sit_place_after(const sit_slice_move *move, sit_color mover,
                                       unsigned place) {
    if (move->kind != SIT_KING_CAPTURE)
        return place + (unsigned)(mover == SIT_WHITE ? move->step : 64 * move->step);
    return mover == SIT_WHITE ? place - place % 64 + move->move.to
                              : 64U * move->move.to + place % 64;
}

#endif
