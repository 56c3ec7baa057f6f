/* One slice of one layer of a part's mate distances: see gen/parts/layers.h. */
#include "gen/kernels/build.h"
#include "gen/kernels/byte_rows.h"
#include "gen/kernels/part_pieces.h"

/* Each way of moving lowers `best` where it leads to a changed row, and returns those rows. */
INLINE uint64_t move_pieces(const sit_part_visit *visit, const sit_part_layer *layer,
                            row best[64]) {
    piece_at pieces[SIT_MAX_PART_PIECES];
    sit_bitboard occupied = 0;
    uint64_t reached = 0;
    for (int i = list_pieces(visit, pieces, &occupied); i-- > 0;) {
        sit_piece kind = pieces[i].digit->piece;
        for (sit_bitboard targets =
                 sit_quiet_targets(SIT_WHITE, kind, pieces[i].square, occupied) & ~occupied;
             targets;) {
            int target = sit_pop(&targets);
            size_t slice = slice_with(&pieces[i], target);
            sit_bitboard crossed = sit_slides(kind) ? sit_between(pieces[i].square, target) : 0;
            uint64_t rows = visit->rows & layer->black_changed[slice] & ~crossed;
            const uint8_t *after = layer->black + slice * SIT_SLICE_POSITIONS;
            row blocked = barred(crossed);
            for (reached |= rows; rows;) {
                size_t at = (size_t)sit_pop(&rows);
                best[at] = least(best[at], most(row_at(after + 64 * at), blocked));
            }
        }
    }
    return reached;
}

/* Each step reads a little way past its row. */
INLINE uint64_t move_king(const sit_part_visit *visit, const sit_part_layer *layer, row best[64]) {
    const uint8_t *own = layer->black + (size_t)visit->slice * SIT_SLICE_POSITIONS;
    uint64_t reached = visit->rows & layer->black_changed[visit->slice];
    for (uint64_t rows = reached; rows;) {
        ptrdiff_t at = sit_pop(&rows);
#define STEP(files, ranks)                                                                         \
    best[at] = least(best[at], most(row_at(own + 64 * at + (files) + 8 * (ranks)),                 \
                                    barred(~SIT_SHIFT(~0ULL, -(files), -(ranks)))));
        SIT_KING_STEPS(STEP)
#undef STEP
    }
    return reached;
}

uint64_t KERNEL(attack_in_part)(const sit_part_visit *visit, const sit_part_layer *layer,
                                uint64_t *delay_rows, uint64_t delays[64]) {
    _Alignas(64) row best[64];
    for (uint64_t rows = visit->rows; rows;)
        best[sit_pop(&rows)] = row_of(SIT_NO_MATE);
    uint64_t reached = move_king(visit, layer, best) | move_pieces(visit, layer, best);
    size_t first = (size_t)visit->slice * SIT_SLICE_POSITIONS;
    int fitting = (layer->number + 1) / 2;
    uint64_t lowered_rows = 0;
    uint64_t closed = 0;
    *delay_rows = 0;
    for (uint64_t rows = layer->number == 1 ? visit->rows : reached; rows;) {
        size_t i = (size_t)sit_pop(&rows);
        uint8_t *own = layer->white + first + 64 * i;
        row before = row_at(own);
        row after = least(best[i], row_of(SIT_NO_MATE - 1));
        EACH_STRETCH ()
            after.stretch[stretch] += 1;
        after = least(after, before);
        memcpy(own, &after, sizeof after);
        /* In the first layer, what the zeroing moves give is new too. */
        sit_bitboard lowered =
            layer->number > 1 ? differing(after, before)
                              : differing(after, row_of(SIT_NO_MATE)) & differing(after, row_of(0));
        delays[i] = lowered & above(after, fitting);
        /* A later layer can only bring a mate of more plies than this one has. */
        sit_bitboard unsettled =
            above(after, fitting + 1) & differing(after, row_at(layer->white_dtm + first + 64 * i));
        lowered_rows |= (uint64_t)(lowered != 0) << i;
        *delay_rows |= (uint64_t)(delays[i] != 0) << i;
        closed |= (uint64_t)!unsettled << i;
    }
    layer->white_open[visit->slice] &= ~closed;
    return lowered_rows;
}

uint64_t KERNEL(defend_in_part)(const sit_part_layer *layer, uint32_t slice, const uint8_t *white,
                                uint64_t changed) {
    size_t first = (size_t)slice * SIT_SLICE_POSITIONS;
    uint64_t reached = 0;
#define STEP(files, ranks) reached |= SIT_SHIFT(changed, files, ranks);
    SIT_KING_STEPS(STEP)
#undef STEP
    uint64_t lowered_rows = 0;
    uint64_t closed = 0;
    for (uint64_t rows = reached & layer->black_open[slice]; rows;) {
        size_t i = (size_t)sit_pop(&rows);
        row floor = row_at(layer->black_floor + first + 64 * i);
        row after = floor;
        for (sit_bitboard targets = sit_open_attacks[SIT_BLACK][SIT_KING][i]; targets;)
            after = most(after, row_at(white + 64 * (size_t)sit_pop(&targets)));
        closed |= (uint64_t)!differing(after, floor) << i;
        if (!differing(after, row_at(layer->black + first + 64 * i)))
            continue;
        lowered_rows |= sit_bit((int)i);
        memcpy(layer->black_next + first + 64 * i, &after, sizeof after);
    }
    layer->black_open[slice] &= ~closed;
    return lowered_rows;
}
